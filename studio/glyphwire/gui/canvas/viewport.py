"""Looking around: NodeGraphQt's viewer with panning, zooming and the themed background."""

import math

from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsView

from glyphwire.gui.theme import colours

SMALLEST_ZOOM, LARGEST_ZOOM = 0.08, 2.5
_GRID = 24


class Viewport(NodeViewer):
    """The middle or the right button pans; a right click that does not move asks for a menu."""

    menu_requested = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self._pan_start = self._pan_last = QPoint()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.look_at(QPointF(), 1)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def centre(self) -> QPointF:
        return self._scene_range.center()

    def look_at(self, centre: QPointF, zoom: float) -> None:
        zoom = min(LARGEST_ZOOM, max(SMALLEST_ZOOM, zoom))
        self._scene_range = QRectF(QPointF(), QSizeF(self.viewport().size()) / zoom)
        self._scene_range.moveCenter(centre)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self._update_scene()

    def fit(self, area: QRectF, smallest_zoom: float = SMALLEST_ZOOM) -> None:
        """Of an area too large for `smallest_zoom`, the top left is shown."""
        area, size = area.adjusted(-16, -12, 16, 12), self.viewport().size()
        zoom = max(smallest_zoom, min(1.0, size.width() / area.width(), size.height() / area.height()))
        corner = area.topLeft() + QPointF(size.width(), size.height()) / zoom / 2
        self.look_at(QPointF(min(area.center().x(), corner.x()), min(area.center().y(), corner.y())), zoom)

    def reveal(self, area: QRectF) -> None:
        """Pan no further than it takes to see an area, or its top left."""
        area, seen = area.adjusted(-16, -12, 16, 12), self._scene_range
        across = min(max(0.0, area.right() - seen.right()), area.left() - seen.left())
        down = min(max(0.0, area.bottom() - seen.bottom()), area.top() - seen.top())
        self.look_at(self.centre + QPointF(across, down), self.zoom)

    def zoom_by(self, factor: float, fixed_point: QPointF | None = None) -> None:
        zoom = min(LARGEST_ZOOM, max(SMALLEST_ZOOM, self.zoom * factor))
        fixed_point = self.centre if fixed_point is None else fixed_point
        self.look_at(fixed_point + (self.centre - fixed_point) * (self.zoom / zoom), zoom)

    def _update_scene(self) -> None:
        """NodeGraphQt would also fit the range into the view, which zooms whenever a dock is resized."""
        self.setSceneRect(self._scene_range)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QGraphicsView.resizeEvent(self, event)
        self.look_at(self.centre, self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0012 ** event.angleDelta().y(), self.mapToScene(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._pan_start = self._pan_last = event.position().toPoint()
            return
        # Read from each press, since a key's release is missed when a dialog opens. Ctrl extends, as Shift does.
        modifier = Qt.KeyboardModifier
        self.ALT_state = bool(event.modifiers() & modifier.AltModifier)
        self.SHIFT_state = bool(event.modifiers() & (modifier.ShiftModifier | modifier.ControlModifier))
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & (Qt.MouseButton.MiddleButton | Qt.MouseButton.RightButton):
            shift, self._pan_last = QPointF(self._pan_last - event.position().toPoint()), event.position().toPoint()
            self.look_at(self.centre + shift / self.zoom, self.zoom)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = (event.position().toPoint() - self._pan_start).manhattanLength() < QApplication.startDragDistance()
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            self.clear_key_state()
        elif event.button() == Qt.MouseButton.RightButton and is_click:
            self.menu_requested.emit(event.position().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area.adjusted(-1, -1, 1, 1), colours().canvas)
        step = _GRID * 2 ** max(0, math.ceil(math.log2(0.9 / self.zoom)))
        columns = range(int(area.left() // step) * step, int(area.right()) + step, step)
        rows = range(int(area.top() // step) * step, int(area.bottom()) + step, step)
        painter.setPen(QPen(colours().border, 1.5 / self.zoom))
        painter.drawPoints([QPointF(x, y) for x in columns for y in rows])
