"""Draws a comment frame. It is moved by its heading, with the nodes in it, and resized by its corner."""

from NodeGraphQt.constants import Z_VAL_BACKDROP
from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneMouseEvent, QStyleOptionGraphicsItem, QWidget

from glyphwire.gui.canvas.node_item import font
from glyphwire.gui.theme import colours, translucent
from glyphwire.project.model import Comment

_CORNER = 16
_SMALLEST = 80.0
_WRAPPED = Qt.TextFlag.TextWordWrap.value


class CommentItem(AbstractNodeItem):
    def __init__(self, name: str, comment: Comment) -> None:
        super().__init__(name)
        self.id, self.text = name, comment.text
        self.width, self.height = comment.width, comment.height
        self.setPos(comment.x, comment.y)
        self.setZValue(Z_VAL_BACKDROP)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self._resizing = False
        self._passengers: list[AbstractNodeItem] = []

    @property
    def comment(self) -> Comment:
        return Comment(self.text, self.x(), self.y(), self.width, self.height)

    def _heading(self) -> QRectF:
        text = QFontMetricsF(font(14)).boundingRect(QRectF(0, 0, self.width - 20, 0), _WRAPPED, self.text or " ")
        return QRectF(0, 0, self.width, min(self.height, text.height() + 12))

    def _corner(self) -> QRectF:
        return QRectF(self.width - _CORNER, self.height - _CORNER, _CORNER, _CORNER)

    def shape(self) -> QPainterPath:
        """The inside is left to the canvas, for selecting the nodes there."""
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(self._heading())
        path.addRect(self._corner())
        return path

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        shades = colours()
        painter.setPen(QPen(shades.accent, 2) if self.isSelected() else QPen(shades.border, 1))
        painter.setBrush(translucent(shades.muted, 18))
        painter.drawRoundedRect(self.boundingRect().adjusted(1, 1, -1, -1), 7, 7)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(shades.muted, 30))
        painter.drawRoundedRect(self._heading().adjusted(2, 2, -2, 0), 6, 6)
        painter.setPen(shades.text)
        painter.setFont(font(14))
        painter.drawText(self._heading().adjusted(10, 7, -10, 0), _WRAPPED, self.text)
        painter.setPen(QPen(shades.faint, 1.2))
        for length in (5, 10):
            end = self._corner().bottomRight() - QPointF(4, 4)
            painter.drawLine(end - QPointF(length, 0), end - QPointF(0, length))

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._resizing = self._corner().contains(event.pos())
        inside = self.scene().items(self.sceneBoundingRect(), Qt.ItemSelectionMode.ContainsItemBoundingRect)
        self._passengers = [item for item in inside if isinstance(item, AbstractNodeItem) and item is not self]
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self._resizing:
            self.prepareGeometryChange()
            self.width, self.height = (
                max(_SMALLEST, side + _CORNER / 2) for side in (event.pos().x(), event.pos().y())
            )
            return
        start = self.pos()
        super().mouseMoveEvent(event)
        for item in self._passengers:
            if not item.isSelected():  # Qt moves the selected ones.
                item.setPos(item.pos() + self.pos() - start)

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._passengers = []
        super().mouseReleaseEvent(event)
