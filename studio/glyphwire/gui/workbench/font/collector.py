"""Collects samples: it shows a line as the reader is given it, and the user types what it says."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from glyphwire.gui.dialogs import ask_for_text, choose_file, file_kind
from glyphwire.gui.preview.figures import Figure, element_of, first_of, is_array, outline
from glyphwire.gui.preview.layers import FigureLayer, RegionLayer
from glyphwire.gui.preview.outlines import Outlines
from glyphwire.gui.preview.remarks import Remark
from glyphwire.gui.preview.scene import Scene, scene_of
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.preview.view import REACH, PictureView
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import Placeholder, StatusLine, bar, column, push_button
from glyphwire.gui.workbench.font.draft import FontDraft
from glyphwire.gui.workbench.font.line import Line
from glyphwire.gui.workbench.stepping import SampleStepper, step_through
from glyphwire.project.model import Address
from glyphwire_filters.core import FilterError, Point, Region, RegionArray
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.ocr.font_samples import make_character_samples_from_font
from glyphwire_filters.ocr.samples import printed_characters

Modifier = Qt.KeyboardModifier
_MENDING = "Click a speck to leave it out; Shift+click joins a piece to the next; Ctrl+click cuts one."
_USUAL_CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _lines_in(regions: Any, picture: Any) -> Iterator[tuple[Sequence[Region], Any]]:
    """Each line with its picture. Array mode gives several, such as the fields of a form."""
    first = next((element for element in regions if element is not None), None) if is_array(regions) else None
    if isinstance(first, Region):
        yield [region for region in regions if region is not None], first_of(picture)
    elif first is not None:
        for index, inner in enumerate(regions):
            yield from _lines_in(inner, element_of(picture, index))


def _around(regions: Sequence[Region]) -> Points:
    """The line may be a small field of a large picture. There is room above it for the labels."""
    y, left, right = RegionArray.of(regions).runs.T
    margin = min((y.max() + 1 - y.min()) / 4, 12)
    return np.array([(left.min() - margin, y.min() - 1.5 * margin), (right.max() + margin, y.max() + 1 + margin)])


class Collector(QWidget):
    def __init__(self, session: Session, characters: Address, draft: FontDraft) -> None:
        super().__init__()
        self._session, self._characters, self._draft = session, characters, draft
        self.line = Line()
        self._lines: list[tuple[Sequence[Region], Any]] = []
        self._number = 0
        self._source: Any = None
        self.view, self._pages = PictureView(), QStackedWidget()
        self._nothing = Placeholder("Working…", "The line is on its way.")
        self._pages.addWidget(self.view)
        self._pages.addWidget(self._nothing)
        self.stepper, self.hint = SampleStepper(session, self.step), StatusLine()
        self.text = QLineEdit(placeholderText="Type what this line says, then press Enter")
        self.add, self.from_font = push_button("Add", self._add), push_button("From a Font File…", self._add_from_font)
        typing = bar(self.text, self.add, self.from_font, stretch=self.text, spacing=6)
        self.hint.setContentsMargins(8, 0, 8, 4)
        column(self, bar(self.stepper), self._pages, typing, self.hint, spacing=2)
        self.text.textChanged.connect(self._show_line)
        self.text.returnPressed.connect(self._add)
        self.view.clicked.connect(self._mend)
        session.results_changed.connect(self._take_results)
        self._take_results()

    def step(self, by: int) -> None:
        self._number += by
        if 0 <= self._number < len(self._lines):
            self._take_line()
        else:
            self._number = 0
            step_through(self._session.project.samples, self._session, by)
            self._take_line()

    def _take_results(self) -> None:
        session, results = self._session, self._session.results
        if not session.stale:
            has_node = results is not None and self._characters.node in results.body.nodes
            scene = scene_of(results, self._characters) if results and has_node else Scene()
            reason = Remark(
                "No characters", "None were found on this picture. Go on to the next, or mend the nodes before."
            )
            self._nothing.say(*scene.remark or reason)
            if scene.value is not self._source:
                self._source, self._lines = scene.value, list(_lines_in(scene.value, scene.own_picture))
                self._take_line()
        self._show_line()

    def _take_line(self) -> None:
        self._number = min(self._number, max(len(self._lines) - 1, 0))
        try:
            self.line = Line.of(self._lines[self._number][0]) if self._lines else Line()
        except FilterError as error:
            self.line = Line()
            self._nothing.say("Too many pieces", error.cause, "warning")
        self._show_line()

    def _show_line(self) -> None:
        line, typed = self.line, printed_characters(self.text.text())
        self.stepper.refresh(f", line {self._number + 1} of {len(self._lines)}" * (len(self._lines) > 1))
        self._pages.setCurrentWidget(self.view if line.pieces else self._nothing)
        self.add.setEnabled(line.fits(typed) and not self._session.stale)
        if not line.pieces:
            self.hint.say("")
            return
        labels = [*typed[: len(line.kept)].ljust(len(line.kept)), *"×" * len(line.left_out)]
        boxes = [
            (index, Figure(outline(piece.box), labels[index].strip(), refused=index >= len(line.kept)))
            for index, piece in enumerate(line.pieces)
        ]
        regions, picture = self._lines[self._number]
        self.view.show_picture(
            picture, [RegionLayer(RegionArray.of(line.kept), 0), FigureLayer(Outlines.of(boxes), 1)], _around(regions)
        )
        count = counted(len(line.kept), "piece")
        if line.fits(typed):
            self.hint.say(f"{count}, {len(typed)} typed. Check the labels; Enter adds them.", "good")
        else:
            self.hint.say(
                f"{count}, {len(typed)} typed. {_MENDING}", "warning" if len(typed) > len(line.kept) else "muted"
            )

    def _mend(self, at: Point, modifiers: Modifier) -> None:
        index = self.view.layers[-1].element_at(at, REACH / 2 / self.view.viewport.scale)
        if index is not None:
            if modifiers & Modifier.ShiftModifier:
                self.line = self.line.joined_with_next(index)
            elif modifiers & Modifier.ControlModifier:
                self.line = self.line.cut(index, round(at.x))
            else:
                self.line = self.line.toggled(index)
            self._show_line()
        self.text.setFocus()

    def _add(self) -> None:
        typed = printed_characters(self.text.text())
        if self.add.isEnabled():
            self._draft.add(self.line.samples(typed))
            self.text.clear()
            self.step(1)
        elif not typed:
            self.step(1)
        elif self.line.pieces and not self._session.stale:
            self.line = self.line.fitted(len(typed))
            self._show_line()
            if self.line.fits(typed):  # A wrong guess would spoil the font, so the user sees it first.
                self.hint.say("The line was cut again to fit. Check each label; Enter adds them.", "warning")
            else:
                self.hint.say(f"{counted(len(self.line.kept), 'piece')}, but {len(typed)} typed. {_MENDING}", "error")

    def _add_from_font(self) -> None:
        kind = file_kind("Fonts", ".ttf", ".otf", ".ttc")
        if file := choose_file(self, "Choose a Font", self._session.usual_folder, kind):
            ask_for_text(
                self,
                "Samples from a Font",
                "The characters to draw from the font:",
                _USUAL_CHARACTERS,
                lambda characters: self._draft.add(make_character_samples_from_font(file, characters)),
            )
