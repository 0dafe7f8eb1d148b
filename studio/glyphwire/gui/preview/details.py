"""What a preview shows beside its picture: a table, a plot, a reading's characters, a crop, or the value in large."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QWidget

from glyphwire.gui.preview.figures import as_one_table, element_of, first_of, is_array, is_picture
from glyphwire.gui.preview.grid import TableGrid
from glyphwire.gui.preview.pixels import Picture
from glyphwire.gui.preview.plot import Plot
from glyphwire.gui.preview.reading import ReadingView
from glyphwire.gui.preview.scene import Scene
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.preview.table import ValueTable
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.widgets import Placeholder
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.reading import Reading
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import fields_of

_LONGEST_WRAPPED = 10_000
_WRAPPED, _UNWRAPPED = QPlainTextEdit.LineWrapMode.WidgetWidth, QPlainTextEdit.LineWrapMode.NoWrap
_LONGEST_HEADLINE = 16


def is_numeric(value: Any) -> bool:
    first = next((element for element in value if element is not None), None) if is_array(value) else None
    return isinstance(first, int | float) and not isinstance(first, bool) and len(value) > 1


class Details(QSplitter):
    picked = Signal(frozenset)  # The elements that the user selected.

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.crop, self.plot, self.table, self.grid = PictureView(), Plot(), ValueTable(), TableGrid()
        self.reading, self.headline, self.text = ReadingView(), Placeholder(), QPlainTextEdit(readOnly=True)
        self.parts: list[QWidget] = []  # Those in use.
        self._scene = Scene()
        for part in self._all_parts():
            self.addWidget(part)
            part.hide()
        self.table.picked.connect(self.picked)
        self.grid.picked.connect(self.picked)
        self.plot.picked.connect(lambda index: self.picked.emit(frozenset({index})))
        self.reading.picked.connect(self._pick_characters)

    def _all_parts(self) -> tuple[QWidget, ...]:
        return self.crop, self.plot, self.table, self.grid, self.reading, self.headline, self.text

    def show_scene(self, scene: Scene, type_name: str) -> None:
        self._scene, value = scene, scene.value
        parts: list[QWidget] = []
        if is_picture(first_of(value)) and scene.frame.picture is not scene.own_picture:
            parts.append(self.crop)
        if is_numeric(value):
            self.plot.show_values(value)
            parts.append(self.plot)
        if isinstance(first_of(value), Reading) and not is_array(element_of(value, 0)):
            parts.append(self.reading)
        if table := as_one_table(value):
            self.grid.show_table(table)
            parts.append(self.grid)
        elif isinstance(value, str) and (len(value) > _LONGEST_HEADLINE or "\n" in value):
            # Qt takes seconds to wrap a very long line.
            self.text.setLineWrapMode(_WRAPPED if len(value) <= _LONGEST_WRAPPED else _UNWRAPPED)
            self.text.setPlainText(value)
            parts.append(self.text)
        elif (is_array(value) and len(value)) or isinstance(value, Mapping) or _is_structure(value):
            self.table.show_value(value, scene.names)
            parts.append(self.table)
        elif value is not None and not is_picture(value) and not isinstance(value, Region | Mask | Reading):
            text = value_text(value)
            self.headline.say(
                text,
                type_name.removesuffix("?"),
                title_role="title" if is_array(value) or len(text) > 18 else "display",
            )
            parts.append(self.headline)
        if parts != self.parts:
            self.parts = parts
            for part in self._all_parts():
                part.setVisible(part in parts)
            self.share_room()

    def share_room(self) -> None:
        is_wide = self.orientation() == Qt.Orientation.Horizontal
        self.setSizes([3000 if is_wide and part is self.plot else 1000 for part in self._all_parts()])

    def select(self, elements: frozenset[int]) -> None:
        value, first = self._scene.value, min(elements, default=0)
        if self.table in self.parts:
            self.table.select(elements if is_array(value) else frozenset())
        if self.grid in self.parts:
            self.grid.select(elements)
        self.plot.selected = elements
        self.plot.update()
        self.crop.show_picture(first_of(element_of(value, first)) if self.crop in self.parts else None)
        if self.reading in self.parts:
            picture = first_of(element_of(self._scene.own_picture, first))
            self.reading.show_reading(element_of(value, first), None if picture is None else Picture(picture))
            if not is_array(value):
                self.reading.select(elements)

    def _pick_characters(self, characters: frozenset[int]) -> None:
        if not is_array(self._scene.value):
            self.picked.emit(characters)


def _is_structure(value: Any) -> bool:
    return bool(fields_of(value.__class__)) and not isinstance(value, Reading | Mask)
