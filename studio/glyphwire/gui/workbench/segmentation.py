"""The text segmentation editor: tune ExtractText while seeing the characters that it cuts."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from glyphwire.gui.preview.editors.input_editor import InputEditor
from glyphwire.gui.preview.editors.inputs import drawable_inputs, parameter_value
from glyphwire.gui.preview.figures import element_of, first_of, is_array
from glyphwire.gui.preview.layers import make_layer
from glyphwire.gui.preview.scene import Scene, scene_of
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.preview.view import REACH, PictureView
from glyphwire.gui.properties.editors import make_editor
from glyphwire.gui.properties.simple_editors import Context
from glyphwire.gui.session import Session
from glyphwire.gui.tables import Index
from glyphwire.gui.widgets import StatusLine, bar, column, label, push_button, row
from glyphwire.gui.workbench.glyph_grid import GlyphGrid, Tile
from glyphwire.gui.workbench.node_dialog import NodeDialog
from glyphwire.gui.workbench.stepping import SampleStepper, step_through
from glyphwire.project.model import Address
from glyphwire_filters.core.geometry import Point
from glyphwire_filters.core.values import to_json

SETTINGS_PORT = "inSegmentationModel"
_ADVICE = """Each character should be one patch of one colour.

Broken strokes: raise the boldness.
Dots that stay apart: raise the dot gap.
Characters that touch: lower both.
The ground is taken for print: choose the polarity."""


class SegmentationEditor(NodeDialog):
    """Every change is an ordinary edit of the node, so the studio's results, undo and filmstrip all follow."""

    def __init__(self, parent: QWidget, session: Session, node: str) -> None:
        from glyphwire_filters.ocr.extraction import LINE_HEIGHT

        super().__init__(parent, session, node, "Text Segmentation", QSize(1060, 620))
        self._address, self._line, self._lines = Address(node, SETTINGS_PORT), 0, 1
        spec = session.spec(node)
        port = spec and spec.input(SETTINGS_PORT)
        assert port
        self._default = to_json(port.default)
        self.settings = make_editor(replace(port, help=""), Context(session, self._write))
        self.original, self.straight = PictureView(), PictureView()
        self.drawing = InputEditor(session, self.original)
        self.glyphs = GlyphGrid(lambda numbered: Tile(numbered[1], str(numbered[0]), LINE_HEIGHT), is_one_row=True)
        self.stepper, self.verdict = SampleStepper(session, self._step), StatusLine()
        pictures = QWidget()
        caption = bar(label("Straightened", "muted"), None, self.verdict)
        parts = (bar(self.stepper), self.drawing, self.original, caption, self.straight, self.glyphs)
        layout = column(pictures, *parts, spacing=0)
        layout.setStretchFactor(self.original, 3)
        layout.setStretchFactor(self.straight, 2)
        column(self, row(pictures, self._side(), stretch=pictures, spacing=0))
        self.glyphs.selectionModel().currentChanged.connect(self._highlight)
        self.straight.clicked.connect(self._pick)
        for signal in (session.project_changed, session.place_changed):
            signal.connect(self._show_settings)
        session.results_changed.connect(self._show_results)
        session.opened.connect(self.close)
        self.dim_while_late(self.original, self.straight, self.verdict)
        self._show_settings()
        self._show_results()

    def _side(self) -> QWidget:
        reset = push_button("Reset", partial(self.settings.write_once, self._default))
        close = push_button("Close", self.close)
        self._wired = label("A wire gives these settings.", "warning", wrap=True)
        content, side = QWidget(), QWidget()
        form = self.settings.body or self.settings.head
        column(
            content, label("Settings", "title"), self._wired, form, label(_ADVICE, "muted", wrap=True), spacing=10
        ).addStretch()
        scroll = QScrollArea(widgetResizable=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(content)
        column(side, scroll, row(reset, None, close), margin=10)
        side.setFixedWidth(320)
        return side

    @property
    def _has_node(self) -> bool:
        spec = self.session.spec(self.node) if self.session.place == self.place else None
        return bool(spec and spec.input(SETTINGS_PORT))

    def _write(self, data: Any) -> None:
        self.session.set_parameter(self._address, data, merge_key=self._address)

    def _step(self, by: int) -> None:
        """Through the lines of a picture, where array mode cuts several, and then to the next sample."""
        self._line += by
        if not 0 <= self._line < self._lines:
            self._line = 0
            step_through(self.session.project.samples, self.session, by)
        self._show_results()

    def _show_settings(self) -> None:
        if not self._has_node:
            self.close()
            return
        is_wired = self._address in self.session.checked_body.wires
        value = (
            first_of(self.session.value(self._address)) if is_wired else parameter_value(self.session, self._address)
        )
        self.settings.show(to_json(value) or self.session.body.nodes[self.node].parameters.get(SETTINGS_PORT))
        (self.settings.body or self.settings.head).setEnabled(not is_wired)
        self._wired.setVisible(is_wired)
        self.drawing.edit(next(iter(drawable_inputs(self.session, self.node)), None), self._line)

    def _show_results(self) -> None:
        session, characters = self.session, Address(self.node, "outCharacters")
        if not self._has_node:
            return
        results = session.results
        scene = scene_of(results, characters) if results and self.node in results.body.nodes else Scene()
        given, straight, transform = (
            session.value(Address(self.node, port)) for port in ("inImage", "outImage", "outTransform")
        )
        self._lines = len(straight) if is_array(straight) else 1
        regions = (element_of(scene.value, self._line) if is_array(straight) else scene.value) or []
        given, straight, transform = (first_of(element_of(value, self._line)) for value in (given, straight, transform))
        self.original.show_picture(given, list(filter(None, [make_layer(regions, 0, [transform])])))
        self.straight.show_picture(straight, list(filter(None, [make_layer(regions)])))
        self.glyphs.show_items(list(enumerate(regions, 1)) if not is_array(element_of(regions, 0)) else [])
        self.stepper.refresh(f", line {self._line + 1} of {self._lines}" * (self._lines > 1))
        if scene.remark:
            self.verdict.say(scene.remark.text, scene.remark.role)
        else:
            self.verdict.say(
                counted(len(regions), "character") if regions else "No print was found", "" if regions else "warning"
            )
        self._show_settings()

    def _highlight(self, index: Index) -> None:
        for view in (self.original, self.straight):
            for layer in view.layers:
                layer.selected = frozenset({index.row()} if index.isValid() else ())
            view.redraw()

    def _pick(self, at: Point, _modifiers: Qt.KeyboardModifier) -> None:
        for layer in self.straight.layers:
            found = layer.element_at(at, REACH / self.straight.viewport.scale)
            self.glyphs.setCurrentIndex(self.glyphs.model().index(-1 if found is None else found, 0))
