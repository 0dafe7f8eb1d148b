"""A picture's histogram, with marks to drag."""

from collections.abc import Mapping

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.layers import polygon
from glyphwire.gui.preview.pixels import value_range
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.theme import colours, translucent
from glyphwire_filters.core.image import Image

Align = Qt.AlignmentFlag
_BINS = 256
_MOST_COUNTED = 2_000_000  # Beyond this, a sample of the pixels gives the same shape.


class Histogram(QWidget):
    """A picture's grey levels, with named marks that the mouse and the arrow keys move."""

    dragged = Signal(str, float)
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.low, self.high = 0.0, 255.0
        self.marks: dict[str, float] = {}
        self.idle: Mapping[str, str] = {}  # The marks that are on Auto, and what each says.
        self.band: tuple[float, float] | None = None  # The levels to show as taken.
        self._counts = np.zeros(_BINS)
        self._is_whole = True
        self._held: str | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setMinimumSize(150, 92)

    def sizeHint(self) -> QSize:
        return QSize(260, 100)

    def show_image(self, image: Image, counted: Image | None = None) -> None:
        """The image sets the scale. `counted` are the pixels to count, if not all of them."""
        pixels = (image if counted is None else counted).reshape(-1)
        thinned = np.ascontiguousarray(pixels[:: pixels.size // _MOST_COUNTED * 6 + 1]).reshape(-1, 1)
        low, high = (0, 255) if image.dtype == np.uint8 else value_range(image)
        self._is_whole = image.dtype.kind == "u"
        # Whole numbers get the range of their bits, so that the axis holds still from picture to picture.
        self.low, self.high = (
            (0, 2 ** max(int(high).bit_length(), 8) - 1) if self._is_whole else (min(low, 0), max(high, 1))
        )
        top = self.high + (1 if self._is_whole else (self.high - self.low) * 1e-6)
        counts = cv2.calcHist([thinned], [0], None, [_BINS], [self.low, top]) if thinned.size else np.zeros(_BINS)
        self._counts = np.sqrt(counts.reshape(-1))  # Print is a small hill beside the peak of its ground.
        self.update()

    @property
    def _area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(8, line + 5, -8, -line - 3)

    def x_of(self, level: float) -> float:
        share = min(max((level - self.low) / (self.high - self.low), 0), 1)
        return self._area.left() + share * self._area.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self._area
        heights = np.repeat(self._counts / (self._counts.max() or 1), 2) * area.height()
        xs = np.repeat(np.linspace(area.left(), area.right(), _BINS + 1), 2)
        hill = polygon(np.column_stack((xs, area.bottom() - np.array([0, *heights, 0]))))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(area, colours().field)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours().faint)
            painter.drawPolygon(hill)
            if self.band and self.band[0] <= self.band[1]:
                left, right = map(self.x_of, self.band)
                painter.fillRect(
                    QRectF(left, area.top(), right - left, area.height()), translucent(colours().accent, 70)
                )
            painter.setPen(colours().muted)
            under = area.translated(0, area.height() + 2)
            painter.drawText(under, Align.AlignLeft, number_text(self.low))
            painter.drawText(under, Align.AlignRight, number_text(self.high))
            self._paint_marks(painter, area)

    def _paint_marks(self, painter: QPainter, area: QRectF) -> None:
        marks = sorted(self.marks.items(), key=lambda mark: mark[1])
        labels = [self.idle.get(name) or number_text(level) for name, level in marks]
        widths = [self.fontMetrics().horizontalAdvance(label) + 8 for label in labels]
        free = 0.0
        for index, (name, level) in enumerate(marks):
            x, colour = self.x_of(level), colours().faint if name in self.idle else colours().accent
            painter.setPen(QPen(colour, 2))
            painter.drawLine(QLineF(x, area.top() - 2, x, area.bottom()))
            left = min(max(x - widths[index] / 2, free), self.width() - sum(widths[index:]) - len(widths[index:]) + 1)
            tag, free = QRectF(left, 1, widths[index], area.top() - 3), left + widths[index] + 1
            painter.setPen(QPen(colours().text, 1) if self.hasFocus() and name == self._held else Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawRoundedRect(tag, 3, 3)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(tag, Align.AlignCenter, labels[index])

    def set_marks(self, marks: Mapping[str, float], band: tuple[float, float] | None) -> None:
        self.marks, self.band = dict(marks), band
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        # Of marks that lie together, the first is taken from the left and the last from the right.
        gaps = {
            name: abs(self.x_of(level) + order * 0.01 - x) for order, (name, level) in enumerate(self.marks.items())
        }
        self._held = min(gaps, key=gaps.__getitem__, default=None)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._area.left()) / self._area.width()
        self._drag_to(self.low + share * (self.high - self.low))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right) or not self.marks:
            return super().keyPressEvent(event)
        self._held = self._held if self._held in self.marks else next(iter(self.marks))
        step = 1 if self._is_whole else (self.high - self.low) / 200
        step *= 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        return self._drag_to(self.marks[self._held] + (step if event.key() == Qt.Key.Key_Right else -step))

    def _drag_to(self, level: float) -> None:
        if self._held is not None:
            level = min(max(level, self.low), self.high)
            self.dragged.emit(self._held, round(level) if self._is_whole else float(f"{level:.4g}"))
