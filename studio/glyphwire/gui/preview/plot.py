"""A bar plot of a numeric array."""

import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.pixels import value_range
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.theme import colours, translucent

Align = Qt.AlignmentFlag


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
