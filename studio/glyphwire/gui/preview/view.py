"""The widget that shows a picture with its layers, and lets the mouse pan, zoom, pick and draw."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.layers import Layer
from glyphwire.gui.preview.pixels import Levels, Picture
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.preview.viewport import Viewport
from glyphwire.gui.theme import colours, theme, translucent
from glyphwire_filters.core.geometry import Point, Points
from glyphwire_filters.core.image import Image

REACH = 7  # How near, in screen pixels, the mouse must come to pick something.
_MARGIN = 14
_NUMBERED_SCALE = 52  # From this zoom on, each pixel shows its value.
_GRID = QColor(128, 128, 128, 50)
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5}


class Overlay(Protocol):
    """An editor on the picture. It is asked first; what it declines pans the view or picks an element."""

    def paint(self, painter: QPainter, viewport: Viewport) -> None: ...
    def press(self, at: Point, modifiers: Qt.KeyboardModifier) -> bool: ...
    def move(self, at: Point, modifiers: Qt.KeyboardModifier) -> None: ...
    def release(self) -> None: ...
    def double_click(self, at: Point) -> bool: ...
    def wants_key(self, event: QKeyEvent) -> bool: ...
    def key(self, event: QKeyEvent) -> None: ...


class PictureView(QWidget):
    moved = Signal()  # The user panned or zoomed.
    clicked = Signal(Point, Qt.KeyboardModifier)

    def __init__(self) -> None:
        super().__init__()
        self.viewport = Viewport(self.width(), self.height())
        self.picture: Picture | None = None
        self.layers: Sequence[Layer] = ()
        self.levels: Levels | None = None
        self.overlay: Overlay | None = None
        self.is_fitted = True
        self._is_stale = False
        self.frame: Points | None = None
        self._drawn: tuple[object, QImage] | None = None
        self._mouse: Point | None = None
        self._pressed_at: QPointF | None = None
        self._panned_to: QPointF | None = None
        self.installEventFilter(self)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 70)

    def sizeHint(self) -> QSize:
        return QSize(480, 320)

    def show_picture(self, image: Image | None, layers: Sequence[Layer] = (), part: Points | None = None) -> None:
        """The zoom is kept while the pictures keep their size. `part` has the corners of what to fit, if not all."""
        if image is None:
            self.picture = None
        elif self.picture is None or self.picture.image is not image:
            if self.picture and self.picture.image.dtype != image.dtype:
                self.levels = None
            self.picture = Picture(image)
        self.layers = layers
        extents = [extent for layer in layers if image is None and (extent := layer.extent()) is not None]
        corners = np.concatenate([[(0, 0), image.shape[1::-1] if image is not None else (1, 1)], *extents])
        frame = np.array([corners.min(0), corners.max(0)]) if part is None else part
        is_other_size = self.frame is None or not np.array_equal(frame, self.frame)
        self.frame = frame
        if is_other_size:
            self.fit()
        self.redraw()

    def set_levels(self, levels: Levels | None) -> None:
        self.levels = levels
        self.redraw()

    def set_stale(self, is_stale: bool) -> None:
        self._is_stale = is_stale
        self.update()

    def redraw(self) -> None:
        self._drawn = None
        self.update()

    def fit(self) -> None:
        if self.frame is not None:
            (left, top), (right, bottom) = self.frame.tolist()
            self.look(self.viewport.fitted(left, top, right, bottom, _MARGIN), is_fitted=True)

    def look(self, viewport: Viewport, is_fitted: bool = False) -> None:
        self.viewport, self.is_fitted = replace(viewport, width=self.width(), height=self.height()), is_fitted
        self.update()
        self.moved.emit()

    def zoom(self, factor: float) -> None:
        self.look(self.viewport.zoomed(factor, self.width() / 2, self.height() / 2))

    def zoom_to_pixels(self) -> None:
        self.zoom(1 / self.viewport.scale / self.devicePixelRatioF())

    def reveal(self, extent: Points) -> None:
        """Pan, if that is needed to bring something into sight."""
        x, y = self.viewport.to_screen(middle := extent.mean(0))
        if not (0 <= x < self.width() and 0 <= y < self.height()):
            self.look(replace(self.viewport, centre=Point(*middle.tolist())))

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.viewport, self.devicePixelRatioF(), theme.name
        if self._drawn is None or self._drawn[0] != look:
            self._drawn = look, self._draw()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._drawn[1])
            if self._is_stale:
                painter.fillRect(self.rect(), translucent(colours().canvas, 150))
            if self.overlay:
                self.overlay.paint(painter, self.viewport)
            if self._mouse:
                self._draw_note(painter, self.readout, self.height() - 4)
            if self._is_stale:
                self._draw_note(painter, "Out of date", self.fontMetrics().height() + 8)
            elif self.levels and self.picture:
                black, white = map(number_text, self.levels)
                self._draw_note(painter, f"Shown from {black} to {white}", self.fontMetrics().height() + 8)

    @property
    def readout(self) -> str:
        """The zoom, and the pixel under the mouse with its value."""
        parts = [f"{self.viewport.scale * self.devicePixelRatioF():.0%}"]
        if self._mouse:
            x, y = map(math.floor, self._mouse)
            parts.append(f"x {x}  y {y}")
            if self.picture and 0 <= x < self.picture.width and 0 <= y < self.picture.height:
                channels = [number_text(channel) for channel in np.atleast_1d(self.picture.image[y, x]).tolist()]
                parts.append(f"{'RGB' if len(channels) > 1 else 'grey'} {' '.join(channels)}")
        return "   ·   ".join(parts)

    def _draw_note(self, painter: QPainter, text: str, bottom: int) -> None:
        metrics = self.fontMetrics()
        note = QRectF(4, bottom - metrics.height() - 4, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colours().raised, 225))
        painter.drawRoundedRect(note, 4, 4)
        painter.setPen(colours().text)
        painter.drawText(note, Qt.AlignmentFlag.AlignCenter, text)

    def _draw(self) -> QImage:
        drawn = QImage(self.size() * self.devicePixelRatioF(), QImage.Format.Format_RGB32)
        drawn.setDevicePixelRatio(self.devicePixelRatioF())
        drawn.fill(colours().canvas)
        with QPainter(drawn) as painter:
            painter.setFont(self.font())
            if self.picture:
                self.picture.paint(painter, self.viewport, self.levels)
            elif self.frame is not None:
                corners = [QPointF(x, y) for x, y in self.viewport.to_screen(self.frame)]
                painter.fillRect(QRectF(*corners), QColor("black"))
            for layer in self.layers:
                layer.paint(painter, self.viewport)
            if self.picture and self.viewport.scale >= _NUMBERED_SCALE:
                self._draw_values(painter, self.picture)
        return drawn

    def _draw_values(self, painter: QPainter, picture: Picture) -> None:
        side = self.viewport.scale
        seen = np.array([self.viewport.origin, self.viewport.to_picture(self.width() + side, self.height() + side)])
        (left, top), (right, bottom) = np.clip(seen, 0, (picture.width, picture.height)).astype(int)
        middle = sum(self.levels or picture.natural_levels) / 2
        for y in range(top, bottom):
            for x in range(left, right):
                channels = np.atleast_1d(picture.image[y, x]).tolist()
                painter.setPen(QColor("black" if sum(channels) / len(channels) > middle else "white"))
                cell = QRectF(QPointF(*self.viewport.to_screen((x, y))), QSizeF(side, side))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "\n".join(map(number_text, channels)))
                painter.setPen(_GRID)
                painter.drawRect(cell)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport = replace(self.viewport, width=self.width(), height=self.height())
        if self.is_fitted:
            self.fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Delete, for one, must take a shape here and not the node that the shape belongs to."""
        is_mine = (
            event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._wants_key(event)
        )
        if is_mine:
            event.accept()
        return is_mine

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def _wants_key(self, event: QKeyEvent) -> bool:
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        is_mine = event.key() in (*_ZOOM_KEYS, Qt.Key.Key_F, Qt.Key.Key_1, Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        return (is_plain and is_mine) or bool(self.overlay and self.overlay.wants_key(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.overlay and self.overlay.wants_key(event):
            self.overlay.key(event)
        elif event.key() in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[Qt.Key(event.key())])
        elif event.key() == Qt.Key.Key_F:
            self.fit()
        elif event.key() == Qt.Key.Key_1:
            self.zoom_to_pixels()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        at = event.position()
        self.look(self.viewport.zoomed(1.25 ** (event.angleDelta().y() / 120), at.x(), at.y()))

    def _at(self, event: QMouseEvent) -> Point:
        return self.viewport.to_picture(event.position().x(), event.position().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if not (is_left and self.overlay and self.overlay.press(self._at(event), event.modifiers())):
            self._pressed_at = self._panned_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panned_to is not None:
            step = event.position() - self._panned_to
            if self._pressed_at is None or step.manhattanLength() > 3:
                self._pressed_at, self._panned_to = None, event.position()
                self.look(self.viewport.panned(step.x(), step.y()))
        elif self.overlay:
            self.overlay.move(self._at(event), event.modifiers())
        self._mouse = self._at(event)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if self._pressed_at is not None:
                self.clicked.emit(self._at(event), event.modifiers())
            elif self.overlay:
                self.overlay.release()
        self._pressed_at = self._panned_to = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not (self.overlay and self.overlay.double_click(self._at(event))):
            self.mousePressEvent(event)
