"""Turns mouse gestures on the canvas into signals. It changes nothing in the project."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsSceneMouseEvent

from glyphwire.gui.canvas.comment_item import CommentItem
from glyphwire.gui.canvas.node_item import NodeItem, Socket
from glyphwire.gui.canvas.viewport import Viewport
from glyphwire.gui.canvas.wire_item import LooseWire, WireItem
from glyphwire.gui.ports import misfit
from glyphwire.gui.theme import colours, type_colour
from glyphwire.gui.toolbox.listing import FILTER_MIME
from glyphwire.project.model import Address

OPTIONAL: Any = object  # The type of a signal's argument that may be None.


class WireEnd(NamedTuple):
    """The fixed end of a wire that is being drawn."""

    address: Address
    is_output: bool
    lifted_from: Address | None = None  # The input that it was pulled off.

    def joined_to(self, other: Address) -> tuple[Address, Address]:
        """Source, then target."""
        return (self.address, other) if self.is_output else (other, self.address)


class GraphView(Viewport):
    _LIVE_PIPE: LooseWire

    port_clicked = Signal(Address)
    wired = Signal(WireEnd, Address)
    wired_to_node = Signal(WireEnd, str)
    wire_dropped = Signal(WireEnd, QPointF)
    wires_cut = Signal(object)  # Their targets.
    released = Signal(OPTIONAL)  # After any other gesture: the target of the wire that a node was dropped on, or None.
    filter_dropped = Signal(str, QPointF, OPTIONAL)  # The target of the wire that it was dropped on, or None.
    double_clicked = Signal(OPTIONAL, QPointF)  # The item, or None.
    hint = Signal(str)  # Why the wire in hand would be refused here; empty when it would not.

    def __init__(self, refusal: Callable[[Address, Address], str | None]) -> None:
        super().__init__()
        self._refusal = refusal
        self.scene().removeItem(self._LIVE_PIPE)
        self._LIVE_PIPE = LooseWire()
        self.scene().addItem(self._LIVE_PIPE)
        self._end: WireEnd | None = None
        self._pressed: Socket | None = None
        self._hovered: tuple[Socket | None, str] = None, ""
        self._marked_wire: WireItem | None = None
        self.connection_sliced.connect(lambda pairs: self.wires_cut.emit([target.address for target, _ in pairs]))

    def item_at(self, position: QPointF, *kinds: type) -> Any:
        return next((item for item in self._items_near(position) if isinstance(item, kinds)), None)

    def _items_near(self, position: QPointF, *_: object) -> list[QGraphicsItem]:
        """NodeGraphQt's own looks 20 pixels up and to the left."""
        found = self.scene().items(QRectF(position.x() - 1, position.y() - 1, 2, 2))
        return [item for item in found if isinstance(item, Socket | NodeItem | WireItem | CommentItem)]

    def cancel_gesture(self) -> None:
        """Let go of every item, so that any may be removed."""
        self._end_wire()
        self._mark_wire(None)
        for held in (self._node_positions, self._prev_selection_nodes, self._prev_selection_pipes):
            held.clear()

    # Drawing a wire.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        socket = self.item_at(self.mapToScene(event.position().toPoint()), Socket, NodeItem)
        if event.button() == Qt.MouseButton.LeftButton and isinstance(socket, Socket):
            self._pressed, self._origin_pos = socket, event.position().toPoint()
        else:
            self._end_wire()
            super().mousePressEvent(event)
            self.end_live_connection()  # NodeGraphQt starts one on a Shift-click of a wire.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._pressed is None:
            super().mouseMoveEvent(event)
            if self._rubber_band.isVisible() and self.selected_nodes():
                for wire in self.selected_pipes():  # Delete would take wires that only pass by.
                    wire.setSelected(False)
            self._mark_wire(self._wire_under_dragged_node(self.mapToScene(position)))
            return
        if not self._end and (position - self._origin_pos).manhattanLength() >= QApplication.startDragDistance() / 2:
            self._begin_wire(self._pressed)
        if self._end:
            self._stretch_wire(self._end, self.mapToScene(position))
            self._follow_past_edge(position)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, end, position = self._pressed, self._end, self.mapToScene(event.position().toPoint())
        if pressed is None:
            wire = self._marked_wire
            super().mouseReleaseEvent(event)
            if event.button() == Qt.MouseButton.LeftButton:
                self._mark_wire(None)
                self.released.emit(wire and wire.look.target)
            return
        self._end_wire()
        landing = self.item_at(position, Socket, NodeItem)
        if end is None:
            self.port_clicked.emit(pressed.address)
        elif isinstance(landing, Socket) and landing.is_output != end.is_output:
            self.wired.emit(end, landing.address)
        elif landing is not None:
            self.wired_to_node.emit(end, (landing.node if isinstance(landing, Socket) else landing).id)
        elif end.lifted_from:
            self.wires_cut.emit([end.lifted_from])
        else:
            self.wire_dropped.emit(end, position)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = self.mapToScene(event.position().toPoint())
        item = next(iter(self._items_near(position)), None)
        if event.button() == Qt.MouseButton.LeftButton and not isinstance(item, Socket):
            self.double_clicked.emit(item, position)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_wire()
        super().keyPressEvent(event)

    def sceneMousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        """NodeGraphQt would delete a wire as soon as it is pressed; here a click selects it."""

    def sceneMouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        """The loose wire is drawn by `mouseMoveEvent`."""

    def _begin_wire(self, pressed: Socket) -> None:
        fixed, lifted_from = pressed, None
        if not pressed.is_output and pressed.connected_pipes:
            pressed.connected_pipes[0].hide()
            fixed, lifted_from = pressed.connected_ports[0], pressed.address
        self._end = WireEnd(fixed.address, fixed.is_output, lifted_from)
        self.start_live_connection(fixed)
        self._dim(lambda socket: socket is not fixed and not _may_join(fixed, socket))

    def _stretch_wire(self, end: WireEnd, position: QPointF) -> None:
        socket = self.item_at(position, Socket)
        socket = socket if socket and socket.is_output != end.is_output else None
        if socket is not self._hovered[0]:
            self._hovered = socket, (socket and self._refusal(*end.joined_to(socket.address))) or ""
            self.hint.emit(self._hovered[1])
        colour = colours().error if self._hovered[1] else type_colour(self._start_port.look.type)
        self._LIVE_PIPE.stretch(self._start_port, socket.scene_centre() if socket else position, colour)

    def _follow_past_edge(self, position: QPoint) -> None:
        area = self.viewport().rect()
        inside = QPoint(min(max(position.x(), 0), area.right()), min(max(position.y(), 0), area.bottom()))
        if inside != position:
            self.look_at(self.centre + QPointF(position - inside) / (4 * self.zoom), self.zoom)

    def _end_wire(self) -> None:
        if self._end and self._pressed:
            for wire in self._pressed.connected_pipes:
                wire.show()
            self.end_live_connection()
            self._dim(lambda socket: False)
            self.hint.emit("")
        self._pressed, self._end, self._hovered = None, None, (None, "")

    def _dim(self, is_dimmed: Callable[[Socket], bool]) -> None:
        for socket in self.scene().items():
            if isinstance(socket, Socket) and socket.dimmed != is_dimmed(socket):
                socket.dimmed = not socket.dimmed
                socket.node.update()

    # Dropping a node or a filter on a wire.

    def _wire_under_dragged_node(self, pointer: QPointF) -> WireItem | None:
        node = self.scene().mouseGrabberItem()
        if not isinstance(node, NodeItem) or node.look.is_boundary or len(self.selected_nodes()) > 1:
            return None
        if any(socket.connected_pipes for socket in node.sockets) or not (node.inputs and node.outputs):
            return None
        crossing = (item for item in node.collidingItems() if isinstance(item, WireItem))
        return self.item_at(pointer, WireItem) or next(crossing, None)

    def _mark_wire(self, wire: WireItem | None) -> None:
        if wire is not self._marked_wire:
            if self._marked_wire:
                self._marked_wire.reset()
            if wire:
                wire.activate()
            self._marked_wire = wire

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(FILTER_MIME))  # Files go on to the window.
        self._mark_wire(self.item_at(self.mapToScene(event.position().toPoint()), WireItem))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark_wire(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark_wire(None)
        position = self.mapToScene(event.position().toPoint())
        wire, name = self.item_at(position, WireItem), bytes(event.mimeData().data(FILTER_MIME).data()).decode()
        event.acceptProposedAction()
        self.setFocus()
        self.filter_dropped.emit(name, position, wire and wire.look.target)


def _may_join(one: Socket, other: Socket) -> bool:
    source, target = (one, other) if one.is_output else (other, one)
    is_opposite = one.is_output != other.is_output and one.node is not other.node
    return is_opposite and misfit(source.look.type, target.look.type) is not None
