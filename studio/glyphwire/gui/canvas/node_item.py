"""Draws a node and its ports."""

from collections.abc import Callable
from functools import cache

from NodeGraphQt.constants import PortTypeEnum
from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from NodeGraphQt.qgraphics.port import PortItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneHoverEvent, QStyleOptionGraphicsItem, QWidget

from glyphwire.gui.canvas.looks import NodeLook, NodeStatus, PortLook
from glyphwire.gui.painting import write_wrapped
from glyphwire.gui.theme import colours, hue_colour, icon, translucent, type_colour
from glyphwire.project.model import OUTPUTS, Address
from glyphwire_filters.core.types import ArrayOf, Conditional, definite

HEADER, ROW, FOOTER, THUMBNAIL, VALUE = 24, 17, 18, 54, 19  # Heights.
NARROWEST, WIDEST = 150, 290
_REACH = 9  # How far from its centre a port can be grabbed.
_ARRIVAL_WIDTH = 110
_LEGIBLE_ZOOM = 0.3
_LEFT = Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignRight


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels, so that a layout looks the same on every screen."""
    sized = QFont()
    sized.setPixelSize(pixels)
    sized.setBold(bold)
    sized.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return sized


def _text_width(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def node_size(look: NodeLook) -> tuple[float, float]:
    rows = max(len(look.inputs), len(look.outputs))
    sides = [
        [_text_width(port.label, font(12)) for port in ports] + [0] * rows for ports in (look.inputs, look.outputs)
    ]
    widest = max(_text_width(look.title, font(12, True)) + 40, max(map(sum, zip(*sides, strict=False)), default=0) + 36)
    widest += _ARRIVAL_WIDTH * (look.node == OUTPUTS)
    return round(min(WIDEST, max(NARROWEST, widest))), HEADER + 6 + ROW * rows + _result_height(look) + _footer(look)


def _result_height(look: NodeLook) -> int:
    return 0 if look.result is None else THUMBNAIL if look.has_thumbnail else VALUE


def _footer(look: NodeLook) -> int:
    return 4 if look.is_boundary else FOOTER


class Socket(PortItem):
    """Where a wire ends. Its node paints it, which spares a call into Python for each port in each frame."""

    def __init__(self, node: "NodeItem", look: PortLook, is_output: bool, centre: QPointF) -> None:
        super().__init__(node)
        self.look, self.is_output, self.centre = look, is_output, centre
        self.address: Address = look.address
        self.dimmed = False  # The wire being drawn does not fit it.
        self.port_type = (PortTypeEnum.OUT if is_output else PortTypeEnum.IN).value
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setPos(centre - self.boundingRect().center())

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 2 * _REACH, ROW)

    def scene_centre(self) -> QPointF:
        return self.node.pos() + self.centre

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        super().hoverEnterEvent(event)
        self.node.update()

    def hoverLeaveEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        super().hoverLeaveEvent(event)
        self.node.update()


class NodeItem(AbstractNodeItem):
    """Its ports and size never change: a node that looks different is a new item."""

    def __init__(self, look: NodeLook, draw_thumbnail: Callable[[str, int, int], QImage | None]) -> None:
        super().__init__(look.title)
        self.id, self.look = look.node, look
        self.width, self.height = node_size(look)
        self.status = NodeStatus()
        self._draw_thumbnail = draw_thumbnail
        self._thumbnail: QImage | None = None
        self.inputs = self._sockets(look.inputs, is_output=False)
        self.outputs = self._sockets(look.outputs, is_output=True)

    def _sockets(self, ports: tuple[PortLook, ...], is_output: bool) -> dict[Address, Socket]:
        return {
            port.address: Socket(self, port, is_output, QPointF(self.width * is_output, HEADER + 3 + ROW * (row + 0.5)))
            for row, port in enumerate(ports)
        }

    @property
    def sockets(self) -> list[Socket]:
        return [*self.inputs.values(), *self.outputs.values()]

    @property
    def frame(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def show_status(self, status: NodeStatus) -> None:
        if status != self.status:
            if status.picture != self.status.picture:
                self._thumbnail = None
            self.status = status
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-7, -2, self._width + 14, self._height + 4)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.frame)
        return path

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        zoom = option.levelOfDetailFromTransform(painter.worldTransform())
        self._paint_frame(painter)
        painter.setOpacity(0.45 if self.look.bypassed else 1)
        if zoom >= _LEGIBLE_ZOOM:
            self._paint_words(painter)
            for socket in self.sockets:
                self._paint_socket(painter, socket)
        self._paint_result(painter, zoom)

    def _paint_frame(self, painter: QPainter) -> None:
        shades, hue = colours(), self.look.style.hue
        body = QPainterPath()
        body.addRoundedRect(self.frame, 6, 6)
        painter.fillPath(body, shades.raised)
        header = QPainterPath()
        header.addRect(0, 0, self.width, HEADER)
        tint = shades.faint if hue is None or self.look.bypassed else hue_colour(hue)
        painter.fillPath(body.intersected(header), translucent(tint, 62))
        if self.status.running:
            pen = QPen(shades.warning, 2.5)
        elif self.isSelected():
            pen = QPen(shades.accent, 2.5)
        else:
            pen = QPen(shades.error, 1.5) if self.status.error else QPen(translucent(shades.faint, 150), 1)
        if self.look.bypassed:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(body, pen)

    def _paint_words(self, painter: QPainter) -> None:
        shades, look = colours(), self.look
        badge = icon("error", "error") if self.status.error else icon("bypass" if look.bypassed else look.style.icon)
        badge.paint(painter, QRectF(8, 5, 14, 14).toRect())
        _write(painter, QRectF(27, 0, self.width - 33, HEADER), look.title, font(12, True), shades.text)
        footer = QRectF(10, self.height - FOOTER - 1, self.width - 20, FOOTER)
        _write(painter, footer, self.status.time, font(11), shades.faint if self.status.stale else shades.muted, _RIGHT)
        footer.setWidth(footer.width() - _text_width(self.status.time, font(11)) - 6)
        _write(painter, footer, look.caption, font(11), shades.muted)
        for socket, text in zip(self.inputs.values(), self.status.arrivals, strict=False):
            left = 22 + _text_width(socket.look.label, font(12))
            row = QRectF(left, socket.centre.y() - ROW / 2, self.width - left - 9, ROW)
            _write(painter, row, text, font(12, True), shades.faint if self.status.stale else shades.text, _RIGHT)

    def _paint_socket(self, painter: QPainter, socket: Socket) -> None:
        """An array's socket is square, and one that may be Nil is hollow."""
        shades, port = colours(), socket.look
        at_fault = port.address.port in self.status.faulty_ports and not socket.is_output
        colour = shades.border if socket.dimmed else type_colour(port.type)
        painter.setPen(QPen(colour, 1.8))
        painter.setBrush(shades.canvas if isinstance(port.type, Conditional) or not port.address.port else colour)
        radius = 5.0 if socket.hovered else 3.6
        square = QRectF(socket.centre.x() - radius, socket.centre.y() - radius, 2 * radius, 2 * radius)
        rounding = 1 if isinstance(definite(port.type), ArrayOf) else radius
        painter.drawRoundedRect(square, rounding, rounding)
        ink = shades.faint if socket.dimmed or not port.address.port else shades.error if at_fault else shades.text
        area = QRectF(11, socket.centre.y() - ROW / 2, self.width - 22, ROW)
        area = self._beside_neighbour(area, socket)
        _write(painter, area, port.label, font(12), ink, _RIGHT if socket.is_output else _LEFT)

    def _beside_neighbour(self, row: QRectF, socket: Socket) -> QRectF:
        """The part of a row that the port on its other side leaves free."""
        others = self.inputs if socket.is_output else self.outputs
        facing = next((other for other in others.values() if other.centre.y() == socket.centre.y()), None)
        if facing is None:
            return row
        room = row.width() - 8
        taken = 8 + min(
            _text_width(facing.look.label, font(12)), max(room / 2, room - _text_width(socket.look.label, font(12)))
        )
        return row.adjusted(taken, 0, 0, 0) if socket.is_output else row.adjusted(0, 0, -taken, 0)

    def _paint_result(self, painter: QPainter, zoom: float) -> None:
        shades, status = colours(), self.status
        if self.look.result is None:
            return
        height = _result_height(self.look)
        well = QRectF(7, self.height - _footer(self.look) - height, self.width - 14, height - 1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(shades.error, 36) if status.error else translucent(shades.canvas, 150))
        painter.drawRoundedRect(well, 3, 3)
        if status.stale:
            painter.setOpacity(0.4)
        if status.error or not self._paint_thumbnail(painter, well.adjusted(2, 2, -2, -2)):
            ink = shades.error if status.error else shades.text if status.has_value else shades.muted
            if zoom >= _LEGIBLE_ZOOM:
                painter.setFont(font(12))
                painter.setPen(ink)
                write_wrapped(painter, well.adjusted(4, 0, -4, 0), status.error or status.text, centred=True)

    def _paint_thumbnail(self, painter: QPainter, area: QRectF) -> bool:
        if not (self.look.has_thumbnail and self.status.has_value):
            return False
        if self._thumbnail is None:  # Made only for nodes in sight, and at twice the size for zooming in.
            self._thumbnail = self._draw_thumbnail(self.id, round(2 * area.width()), round(2 * area.height()))
        if self._thumbnail is None:
            return False
        target = QRectF(
            QPointF(), self._thumbnail.size().toSizeF().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        target.moveCenter(area.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, self._thumbnail)
        return True


def _write(
    painter: QPainter, area: QRectF, text: str, face: QFont, ink: QColor, side: Qt.AlignmentFlag = _LEFT
) -> None:
    painter.setFont(face)
    painter.setPen(ink)
    shortened = QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, area.width() + 1)
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)
