"""Editors for single values. Values go in and out as their JSON."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QFileInfo
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from glyphwire.gui.dialogs import choose_file, choose_folder, choose_new_file
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.properties.fields import ChoiceBox, NumberBox, NumberSlider, guarded, show_text
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import ShortenedLabel, icon_button, row, set_role, tip
from glyphwire_filters.core.spec import Hint, Port, Range
from glyphwire_filters.core.types import (
    INTEGER,
    ArrayOf,
)


@dataclass(frozen=True)
class Context:
    session: Session
    write: Callable[[Any], None]
    white: Callable[[], float] = lambda: 255.0  # Of the picture that a grey level belongs to.


class Editor:
    """`head` goes beside the value's name, and `body`, if there is one, below it. None shows as blank."""

    head: QWidget
    body: QWidget | None = None

    def __init__(self, port: Port, context: Context) -> None:
        self.port, self.context = port, context
        self.data: Any = None
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show(self, data: Any) -> None:
        self.data = data

    def write_once(self, data: Any) -> None:
        """An edit that is a whole gesture, such as a click."""
        self.context.session.end_gesture()
        self.context.write(data)
        self.context.session.end_gesture()


class BoolEditor(Editor):
    def build(self) -> None:
        self.head = self.box = QCheckBox()
        self.box.clicked.connect(lambda: self.write_once(self.box.isChecked()))

    def show(self, data: Any) -> None:
        self.box.setChecked(data is True)


class ChoiceEditor(Editor):
    def build(self) -> None:
        self.head = self.box = ChoiceBox()
        for choice in getattr(self.port.type, "cls", ()):
            self.box.addItem(str(choice.value), choice.value)
        self.box.activated.connect(lambda: self.write_once(self.box.currentData()))

    def show(self, data: Any) -> None:
        self.box.setCurrentIndex(self.box.findData(data))


class NumberEditor(Editor):
    def build(self) -> None:
        self._limits = self.port.range or Range()
        self.head = self.box = NumberBox(self.port.type == INTEGER, self._limits)
        self.box.edited.connect(self.context.write)
        self.box.editingFinished.connect(self.context.session.end_gesture)
        self.slider: NumberSlider | None = None
        if Hint.GREY_LEVEL in self.port.hints or None not in (self._limits.low, self._limits.high):
            self.body = self.slider = NumberSlider()
            self.slider.edited.connect(self._slide)
            self.slider.sliderReleased.connect(self.context.session.end_gesture)

    def show(self, data: Any) -> None:
        number = data if isinstance(data, int | float) else None
        if number != self.data or not self.box.hasFocus():  # Results may arrive while the user types.
            self.box.show_number(number)
        self.data = number
        if self.slider and Hint.GREY_LEVEL in self.port.hints:
            white = self.context.white()
            self.slider.show_number(number, 0, white, is_whole=white > 1, is_even=True)
        elif self.slider and self.box.maximum() > self.box.minimum():
            self.slider.show_number(number, self.box.minimum(), self.box.maximum(), self.port.type == INTEGER, False)

    def _slide(self, number: float) -> None:
        number = min(self.box.maximum(), max(self.box.minimum(), number))
        self.context.write(round(number) if self.port.type == INTEGER else number)


class TextEditor(Editor):
    """A line break is shown, and typed, as ⏎."""

    def build(self) -> None:
        self.head = self.line = guarded(QLineEdit(maxLength=2**24))
        self.line.textEdited.connect(lambda text: self.context.write(text.replace("⏎", "\n")))
        self.line.editingFinished.connect(self.context.session.end_gesture)

    def show(self, data: Any) -> None:
        self.data = data
        show_text(self.line, "" if data is None else str(data).replace("\n", "⏎"))


class FileEditor(TextEditor):
    def build(self) -> None:
        super().build()
        self.browse_button = icon_button("open", "Choose…", self._browse)
        self.head = row(self.line, self.browse_button, stretch=self.line, spacing=1)

    def show(self, data: Any) -> None:
        super().show(data)
        path = self.context.session.folder / str(data or "")
        is_missing = Hint.NEW_FILE not in self.port.hints and not QFileInfo.exists(str(path))
        set_role(self.line, "error" * is_missing)
        self.line.setToolTip(tip(f"{path} is missing" if is_missing else str(path)))

    def _browse(self) -> None:
        session, hints = self.context.session, self.port.hints
        near = session.folder / str(self.data) if self.data else session.usual_folder
        choose = choose_folder if Hint.FOLDER in hints else choose_new_file if Hint.NEW_FILE in hints else choose_file
        if chosen := choose(self.line, f"Choose {self.port.name}", near):
            self.write_once(session.stored_path(chosen))


class JsonEditor(Editor):
    """For a type that is still open, or has no editor of its own. What is not JSON is taken as text."""

    def build(self) -> None:
        self.head = self.line = guarded(QLineEdit(maxLength=2**24, placeholderText='7, 0.5, "text", [1, 2]'))
        self.line.editingFinished.connect(lambda: self._commit())

    def show(self, data: Any) -> None:
        if data != self.data or not self.line.hasFocus():
            show_text(self.line, "" if data is None else json.dumps(data, ensure_ascii=False))
        self.data = data

    def _commit(self) -> None:
        data: Any = self.line.text() or None
        with suppress(ValueError, RecursionError):
            data = json.loads(data or "null", parse_constant=str)
        if self.line.isModified():
            self.line.setModified(False)
            self.write_once(data)


class MaskSummary(Editor):
    """A mask is edited on the picture."""

    def build(self) -> None:
        self.head = self.text = ShortenedLabel(role="muted")

    def show(self, data: Any) -> None:
        parts = data.get("shapes") if isinstance(data, dict) else data
        noun = "field" if isinstance(self.port.type, ArrayOf) else "shape"
        self.text.setText(counted(len(parts), noun) if isinstance(parts, list) else "")
