"""Ties the shape editor to an input of the selected node."""

import re
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from glyphwire.gui.preview.editors.inputs import drawable_inputs, parameter_value, with_value
from glyphwire.gui.preview.editors.shape_editor import ShapeEditor
from glyphwire.gui.preview.editors.sketch import SketchKind
from glyphwire.gui.preview.editors.toolbar import DrawingToolbar
from glyphwire.gui.preview.figures import element_of, first_of
from glyphwire.gui.preview.frames import alignment_port, value_at
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, column, label, row
from glyphwire.project.model import Address
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.spec import REQUIRED, Port
from glyphwire_filters.core.types import PortType


def _noun(address: Address, kind: SketchKind) -> str:
    if address.port in ("inRoi", "inMask", "inMasks"):
        return "fields" if kind.has_fields else kind.cls.__name__.lower()
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", address.port).lower().removeprefix("in ")


class InputEditor(QWidget):
    """It has a toolbar for as long as it has an input."""

    chosen = Signal(Address)  # Another of the node's inputs.

    def __init__(self, session: Session, view: PictureView) -> None:
        super().__init__()
        self._session, self._view = session, view
        self.address: Address | None = None
        self.editor: ShapeEditor | None = None
        self.toolbar: DrawingToolbar | None = None
        self._built_for: Any = None
        self._hindrance = StatusLine()
        self._hindrance.setContentsMargins(8, 0, 8, 4)
        self._layout = column(self, self._hindrance, spacing=0)
        self.hide()

    def edit(self, address: Address | None, element: int = 0) -> None:
        """Show an input as the project now has it. `element` says which of array mode's alignments to use."""
        session = self._session
        inputs = drawable_inputs(session, address and address.node)
        port_type = address and session.checked_body.target_type(address)
        if (wanted := (session.place, address, port_type, inputs)) != self._built_for:
            self._built_for, self.address = wanted, address
            self._build(inputs, port_type)
        self.setVisible(self.editor is not None)
        if address is None or self.editor is None or self.toolbar is None:
            return
        alignment = self._alignment(address, element)
        self._view.overlay = self.editor if alignment else None
        self.toolbar.setVisible(bool(alignment))
        self._hindrance.setVisible(not alignment)
        self._hindrance.say(f"To draw {address.port}, choose a picture on which its alignment is found.", "warning")
        self.editor.show(self.editor.kind.items(parameter_value(session, address)), alignment or CoordinateSystem())

    def start_drawing(self) -> None:
        if self.editor and (self.editor.kind.holds_many or not self.editor.items):
            self.editor.take(self.editor.tools[0])
        self._view.setFocus()

    @property
    def _port(self) -> Port:
        spec = self.address and self._session.checked_body.nodes[self.address.node].spec
        port = self.address and spec and spec.input(self.address.port)
        assert port
        return port

    def _build(self, inputs: list[Address], port_type: PortType | None) -> None:
        if self.toolbar:
            self.toolbar.hide()
            self.toolbar.deleteLater()
        self.editor = self.toolbar = self._view.overlay = None
        self._view.unsetCursor()
        self._view.update()
        if self.address is None or port_type is None or (kind := SketchKind.of(port_type)) is None:
            return
        self.editor = ShapeEditor(self._view, kind)
        self.editor.edited.connect(self._store)
        self.editor.finished.connect(self._session.end_gesture)
        self.toolbar = DrawingToolbar(self.editor, self._view, self._title(self.address, inputs, kind))
        self._layout.addWidget(self.toolbar)
        if self._port.default is REQUIRED and not parameter_value(self._session, self.address):
            self.editor.take(self.editor.tools[0])

    def _title(self, address: Address, inputs: list[Address], kind: SketchKind) -> QWidget:
        if len(inputs) < 2:
            return label(f"Draw {_noun(address, kind)}  ")
        chooser = QComboBox()
        chooser.addItems([other.port for other in inputs])
        chooser.setCurrentText(address.port)
        chooser.activated.connect(lambda index: self.chosen.emit(inputs[index]))
        return row(label("Draw"), chooser, label(" "))

    def _alignment(self, address: Address, element: int) -> CoordinateSystem | None:
        """None if one is wired but has no value: a shape drawn then would land in the wrong place."""
        beside, session = alignment_port(address), self._session
        if not any(target[:2] == beside[:2] for target in session.checked_body.wires):
            found = parameter_value(session, beside) or CoordinateSystem()
        else:
            found = session.results and first_of(element_of(value_at(session.results, beside), element))
        return found if isinstance(found, CoordinateSystem) and found.scale > 0 else None

    def _store(self, gesture: str) -> None:
        assert self.editor and self.address
        project = with_value(self._session, self.address, self.editor.kind.json(self.editor.items))
        self._session.apply(project, f"{gesture} {self.address.port}", merge_key=(self.address, gesture))
