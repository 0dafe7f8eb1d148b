"""Plots of numeric arrays, and histograms with marks to drag."""

from collections.abc import Mapping

import cv2
import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QEvent, QLineF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.layers import polygon
from glyphwire.gui.preview.pixels import value_range
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.theme import colours, translucent
from glyphwire_filters.core.image import Image

Align = Qt.AlignmentFlag
_BINS = 256
_MOST_COUNTED = 500_000  # A histogram's shape does not change with more pixels than these.


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """At most so many round numbers in a range."""
    rough = max((high - low) / max(most, 1), 1 if whole else 1e-12)
    step = next(step for step in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if step >= rough)
    return (np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1) * step).tolist()


class Plot(QWidget):
    """Numbers against their positions in the array. Nil leaves a gap."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.values = np.zeros(0)
        self.selected: frozenset[int] = frozenset()
        self._hovered: int | None = None
        self._low, self._high = 0.0, 1.0
        self.setMouseTracking(True)
        self.setMinimumSize(120, 70)

    def show_values(self, values: npt.ArrayLike) -> None:
        self.values, self._hovered = np.asarray(values, np.float64), None
        low, high = value_range(self.values) if len(self.values) else (0, 1)
        self._low = min(low, 0)
        self._high = max(high, 0) + ((max(high, 0) - self._low) * 0.05 or 1)
        self.update()

    def _y_ticks(self) -> list[float]:
        return round_ticks(self._low, self._high, max(self.height() // 45, 2))

    @property
    def _area(self) -> QRectF:
        metrics = self.fontMetrics()
        left = max((metrics.horizontalAdvance(number_text(tick)) for tick in self._y_ticks()), default=0) + 14
        return QRectF(self.rect()).adjusted(left, metrics.height() + 6, -16, -metrics.height() - 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, count = self._area, max(len(self.values), 1)
        step, rise = area.width() / count, area.height() / (self._high - self._low)
        zero = area.bottom() + self._low * rise
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().panel)
            for tick in self._y_ticks():
                y = round(zero - tick * rise)
                painter.setPen(translucent(colours().border, 130))
                painter.drawLine(QLineF(area.left(), y, area.right(), y))
                painter.setPen(colours().muted)
                painter.drawText(
                    QRectF(0, y - 10, area.left() - 6, 20), Align.AlignRight | Align.AlignVCenter, number_text(tick)
                )
            for tick in round_ticks(0, count - 1, int(area.width() / 60), whole=True):
                label = QRectF(area.left() + (tick + 0.5) * step - 40, area.bottom() + 3, 80, 20)
                painter.drawText(label, Align.AlignHCenter, number_text(tick))
            # Where values outnumber the screen's columns, each column spans all of its values, so no peak is lost.
            starts = np.unique(np.linspace(0, count, min(count, max(int(area.width()), 1)), endpoint=False).astype(int))
            heights = np.nan_to_num(self.values if len(self.values) else [0], posinf=0, neginf=0) * rise
            tops, bottoms = (
                np.maximum.reduceat(heights, starts).clip(0),
                np.minimum.reduceat(heights, starts).clip(max=0),
            )
            width = area.width() / len(starts)
            gap = width * 0.15 if width > 5 else 0
            for column, (top, bottom) in enumerate(zip(tops.tolist(), bottoms.tolist(), strict=True)):
                bar = QRectF(area.left() + column * width + gap, zero - top, width - 2 * gap, top - bottom)
                painter.fillRect(bar, colours().accent)
            for index in {*sorted(self.selected)[:1000], self._hovered} - {None}:
                if index is not None and index < len(self.values):
                    band = QRectF(area.left() + index * step, area.top(), max(step, 1.5), area.height())
                    painter.fillRect(band, translucent(colours().warning, 130 if index in self.selected else 60))
            if self._hovered is not None:
                painter.setPen(colours().text)
                text = f"[{self._hovered}] = {number_text(self.values[self._hovered])}".replace("nan", "Nil")
                painter.drawText(QRectF(area.left(), 2, area.width(), 20), Align.AlignRight, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._area.left()) / self._area.width()
        self._hovered = int(share * len(self.values)) if 0 <= share < 1 and len(self.values) else None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._hovered is not None:
            self.picked.emit(self._hovered)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()


class Histogram(QWidget):
    """A picture's grey levels, with named marks that the mouse and the arrow keys move."""

    dragged = Signal(str, float)
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.low, self.high = 0.0, 255.0
        self.marks: dict[str, float] = {}
        self.idle: frozenset[str] = frozenset()  # Marks that are on Auto.
        self.band: tuple[float, float] | None = None  # The levels to show as taken.
        self._counts = np.zeros(_BINS)
        self._is_whole = True
        self._held: str | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setMinimumSize(150, 92)

    def sizeHint(self) -> QSize:
        return QSize(260, 100)

    def show_image(self, image: Image) -> None:
        stride = int(np.sqrt(image.size / _MOST_COUNTED)) + 1
        thinned = np.ascontiguousarray(image[::stride, ::stride]).reshape(-1, 1)
        low, high = (0, 255) if image.dtype == np.uint8 else value_range(image)
        self._is_whole = image.dtype.kind == "u"
        # Whole numbers get the range of their bits, so that the axis holds still from picture to picture.
        self.low, self.high = (
            (0, 2 ** max(int(high).bit_length(), 8) - 1) if self._is_whole else (min(low, 0), max(high, 1))
        )
        top = self.high + (1 if self._is_whole else (self.high - self.low) * 1e-6)
        self._counts = np.sqrt(cv2.calcHist([thinned], [0], None, [_BINS], [self.low, top]).reshape(-1))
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
        labels = ["Auto" if name in self.idle else number_text(level) for name, level in marks]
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
