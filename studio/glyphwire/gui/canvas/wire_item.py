"""Draws a wire in its type's colour: doubled for an array, dashed where it may be Nil."""

from NodeGraphQt.qgraphics.pipe import LivePipeItem, PipeItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from glyphwire.gui.canvas.looks import WireLook
from glyphwire.gui.canvas.node_item import HEADER, NARROWEST, NodeItem, Socket
from glyphwire.gui.canvas.routing import curve, route
from glyphwire.gui.theme import colours, translucent, type_colour
from glyphwire_filters.core.types import ArrayOf, Conditional, definite

_BY_BOUNDS = Qt.ItemSelectionMode.IntersectsItemBoundingRect
_DETOUR = 200  # How far above and below its ends a wire looks for nodes.
_GRIP = 10  # The width within which a wire can be clicked.


class WireItem(PipeItem):
    def __init__(self, look: WireLook, source: Socket, target: Socket) -> None:
        super().__init__()
        self.look = look
        self._dir_pointer.hide()
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)  # A long wire's cache would be a screenful of pixels.
        self.setPen(QPen(Qt.GlobalColor.black, _GRIP))  # Gives the item its shape; `paint` has pens of its own.
        self.set_connections(source, target)

    def draw_path(self, *_: object) -> None:
        start, end, nodes = self.output_port.scene_centre(), self.input_port.scene_centre(), []
        if end.x() - start.x() > NARROWEST:
            near = self.scene().items(QRectF(start, end).normalized().adjusted(0, -_DETOUR, 0, _DETOUR), _BY_BOUNDS)
            nodes = [item.sceneBoundingRect() for item in near if isinstance(item, NodeItem)]
        self.setPath(route(start, end, nodes, self.input_port.centre.y() - HEADER))

    def shape(self) -> QPainterPath:
        """Qt's own would take in the area that the curve bends around."""
        return QPainterPathStroker(self.pen()).createStroke(self.path())

    def set_pipe_styling(self, **_: object) -> None:
        self.update()

    def _draw_direction_pointer(self) -> None:
        """Wires always run from left to right."""

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        path, carried = self.path(), self.output_port.look.type
        if self.isSelected() or self.active():
            painter.strokePath(path, QPen(translucent(colours().accent, 130 if self.isSelected() else 70), 9))
        is_array = isinstance(definite(carried), ArrayOf)
        pen = QPen(self._ink(), 5 if is_array else 2, c=Qt.PenCapStyle.FlatCap)
        if isinstance(carried, Conditional):
            pen.setDashPattern([7 / pen.widthF(), 4 / pen.widthF()])
        painter.strokePath(path, pen)
        if is_array:
            painter.strokePath(path, QPen(colours().canvas, 1.8))
        if self.look.for_each:
            self._paint_for_each_mark(painter)

    def _ink(self) -> QBrush:
        """A wire that converts its value changes colour on the way."""
        if self.look.faulty:
            return QBrush(colours().error)
        first, last = type_colour(self.output_port.look.type), type_colour(self.input_port.look.type)
        if first == last:
            return QBrush(first)
        gradient = QLinearGradient(self.output_port.scene_centre(), self.input_port.scene_centre())
        gradient.setStops([(0.3, first), (0.9, last)])
        return QBrush(gradient)

    def _paint_for_each_mark(self, painter: QPainter) -> None:
        """Three dots: the array goes in one element at a time."""
        path = self.path()
        pill = QRectF(0, 0, 18, 9)
        pill.moveCenter(path.pointAtPercent(0.5))
        colour = type_colour(self.output_port.look.type)
        painter.setPen(QPen(colour, 1))
        painter.setBrush(colours().canvas)
        painter.drawRoundedRect(pill, 4.5, 4.5)
        painter.setBrush(colour)
        for offset in (-4.5, 0, 4.5):
            painter.drawEllipse(pill.center() + QPointF(offset, 0), 0.9, 0.9)


class LooseWire(LivePipeItem):
    """The wire that follows the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable, False)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setAcceptHoverEvents(False)
        for child in self.childItems():
            child.hide()
        self.hide()

    def stretch(self, socket: Socket, end: QPointF, colour: QColor) -> None:
        self.setPen(QPen(colour, 2.5))
        self.setPath(curve(socket.scene_centre(), end) if socket.is_output else curve(end, socket.scene_centre()))
