"""Results drawn over a picture. A layer holds one value, whose elements can be picked and highlighted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from glyphwire.gui.preview.figures import (
    as_one_table,
    carried,
    distance_to,
    element_of,
    encloses,
    first_of,
    flattened,
    is_array,
)
from glyphwire.gui.preview.outlines import Outlines, crowd_of
from glyphwire.gui.preview.viewport import Viewport
from glyphwire.gui.theme import translucent
from glyphwire_filters.core.geometry import Point, Points
from glyphwire_filters.core.reading import Reading
from glyphwire_filters.core.region import Region, RegionArray

# These lie on pictures, not on the window, so they are the same in every theme. Red is kept for what is refused.
COLOURS = tuple(map(QColor, ("#1fd17a", "#29b6ff", "#ff9f1c", "#c77dff", "#17e0d0", "#b5e61d", "#ff8ad8", "#7c8cff")))
REFUSED = QColor("#ff3b3b")
HIGHLIGHT = QColor("#ffe81f")
HALO = QColor(0, 0, 0, 130)

_FEW_FIGURES = 250  # More than these on the screen are drawn thin, all at once, and without labels.
_FEW_POINTS = 3000
_MOST_MARKS = 10_000
_CROSS = np.array([[(-2, 0), (2, 0)], [(0, -2), (0, 2)]], np.int32)
_CLOSEST_LABELLED = 11  # On the screen. The labels of closer characters would hide each other.


class Layer(ABC):
    selected: frozenset[int] = frozenset()

    @abstractmethod
    def paint(self, painter: QPainter, viewport: Viewport) -> None: ...

    @abstractmethod
    def element_at(self, at: Point, reach: float) -> int | None:
        """The element under a point of the picture."""

    @abstractmethod
    def extent(self, element: int | None = None) -> Points | None:
        """The top left and bottom right of one element, or of the whole layer."""


def make_layer(value: Any, colour: int = 0, transforms: Sequence[Any] = ()) -> Layer | None:
    """A value's layer, carried back through the transforms in order. None if it has no place on a picture."""
    if (table := as_one_table(value)) and not any(map(is_array, transforms)):
        value = [cell.box for cell in table.cells]
    elements = value.characters if isinstance(value, Reading) else value if is_array(value) else [value]
    if not len(elements) or isinstance(elements[0], int | float | str):
        return None
    if not transforms and isinstance(elements, RegionArray):
        return RegionLayer(elements, colour)
    if not transforms and isinstance(first_of(elements), Region):
        groups = [(index, region) for index, element in enumerate(elements) for region in flattened(element)]
        return RegionLayer(RegionArray.of([region for _, region in groups]), colour, [index for index, _ in groups])
    if crowd := crowd_of(elements, transforms):
        return FigureLayer(crowd, colour)
    owned = [
        (index, figure)
        for index, element in enumerate(elements)
        for figure in carried(element, [element_of(transform, index) for transform in transforms])
    ]
    return FigureLayer(Outlines.of(owned), colour) if owned else None


class RegionLayer(Layer):
    """Samples the runs at the screen's pixels, so that neither many regions nor large ones cost more."""

    def __init__(self, regions: RegionArray, colour: int, elements: Sequence[int] | None = None) -> None:
        """`elements` says, for an array of arrays, which element each region is in."""
        self.regions = regions
        self._elements = np.arange(len(regions)) if elements is None else np.array(elements)
        self._colour = colour
        counts = np.diff(regions.offsets)
        runs = regions.runs[regions.offsets[0] : regions.offsets[-1]]
        owners = np.repeat(np.arange(len(regions), dtype=np.int32), counts)
        if len(regions) > 1:
            order = np.argsort(runs[:, 0].astype(np.min_scalar_type(regions.height)), kind="stable")
            runs, owners = runs.take(order, axis=0), owners[order]
        self._runs, self._owners = runs, owners
        self._row_starts = np.searchsorted(runs[:, 0], np.arange(regions.height + 2))
        self._filled = np.flatnonzero(counts)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        shades = np.zeros(len(self.regions), np.uint8)
        shades[:] = 1 + (np.arange(len(shades)) + self._colour) % len(COLOURS)
        shades[np.isin(self._elements, list(self.selected))] = len(COLOURS) + 1
        indexed = self._sampled(viewport.magnified(painter.device().devicePixelRatioF()), shades)
        edges = cv2.morphologyEx(indexed, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        cv2.add(indexed, indexed, dst=indexed)
        cv2.subtract(indexed, cv2.min(edges, 1), dst=indexed)  # Odd on a region's edge, even inside, 0 outside.
        table = [0]
        for colour in (*COLOURS, HIGHLIGHT):
            table += [colour.rgba(), translucent(colour, 170 if colour is HIGHLIGHT else 105).rgba()]
        draw_indexed(painter, viewport, indexed, table)
        if len(self.selected) <= _FEW_FIGURES:
            for extent in (self.extent(element) for element in self.selected):
                if extent is not None:
                    (left, top), (right, bottom) = viewport.to_screen(extent) + np.array([[-3], [3]])
                    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
                    draw_line(painter, np.array(corners), HIGHLIGHT, 1)

    def _sampled(self, screen: Viewport, shades: npt.NDArray[np.uint8]) -> npt.NDArray[np.uint8]:
        rows = np.floor(screen.origin.y + (np.arange(screen.height) + 0.5) / screen.scale).astype(np.int64)
        rows[(rows < 0) | (rows >= self.regions.height)] = self.regions.height  # That row has no runs.
        rows, repeats = np.unique(rows, return_inverse=True)
        counts = self._row_starts[rows + 1] - self._row_starts[rows]
        chosen = _ranges(self._row_starts[rows], counts)
        columns = np.ceil((self._runs[chosen, 1:] - screen.origin.x) * screen.scale - 0.5)
        firsts, pasts = np.clip(columns, 0, screen.width).astype(np.int32).T
        starts = np.repeat(np.arange(len(rows), dtype=np.int32), counts) * screen.width + firsts
        lines = np.zeros((len(rows), screen.width), np.uint8)
        lines.ravel()[_ranges(starts, pasts - firsts)] = np.repeat(shades[self._owners[chosen]], pasts - firsts)
        indexed = lines[repeats]
        if screen.scale < 1:  # A region smaller than a screen pixel still gets one.
            x, y = np.floor(screen.to_screen(self.regions.runs[self.regions.offsets[self._filled], 1::-1])).T
            seen = (x >= 0) & (x < screen.width) & (y >= 0) & (y < screen.height)
            indexed[y[seen].astype(int), x[seen].astype(int)] = shades[self._filled[seen]]
        return indexed

    def element_at(self, at: Point, reach: float) -> int | None:
        first, past = self._row_starts[np.clip([int(at.y - reach), int(at.y + reach) + 1], 0, self.regions.height)]
        y, left, right = self._runs[first:past].T
        gaps = np.hypot(np.clip(at.x, left, right) - at.x, np.clip(at.y, y, y + 1) - at.y)
        return int(self._elements[self._owners[first + gaps.argmin()]]) if len(gaps) and gaps.min() <= reach else None

    def extent(self, element: int | None = None) -> Points | None:
        if element is None:
            return np.array([(0, 0), (self.regions.width, self.regions.height)], np.float64)
        y, left, right = self.regions.take(np.flatnonzero(self._elements == element)).runs.T
        return np.array([(left.min(), y.min()), (right.max(), y.max() + 1)], np.float64) if len(y) else None


def _ranges(starts: npt.NDArray[Any], counts: npt.NDArray[Any]) -> npt.NDArray[np.int32]:
    """Several ranges of whole numbers, one after another."""
    skips = (starts - np.cumsum(counts) + counts).astype(np.int32)
    return np.repeat(skips, counts) + np.arange(counts.sum(), dtype=np.int32)


class FigureLayer(Layer):
    def __init__(self, outlines: Outlines, colour: int) -> None:
        self._outlines, self._colour = outlines, COLOURS[colour % len(COLOURS)]
        self._points, self._offsets, self._owners, labels, self._refused = outlines
        self._lows = np.minimum.reduceat(self._points, self._offsets[:-1])
        self._highs = np.maximum.reduceat(self._points, self._offsets[:-1])
        characters = self._lows[[index for index, label in enumerate(labels) if len(label) == 1]]
        self._pitch = np.median(np.hypot(*np.diff(characters, axis=0).T)) if len(characters) > 1 else np.inf

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        shown = self._touching(viewport.origin, viewport.to_picture(viewport.width, viewport.height))
        shades = np.where(np.isin(self._owners, list(self.selected)), 2, self._refused)
        colours = (self._colour, REFUSED, HIGHLIGHT)
        if len(shown) > _FEW_FIGURES or np.diff(self._offsets)[shown].sum() > _FEW_POINTS:
            self._paint_crowd(painter, viewport, shown, shades, colours)
            shown = shown[shades[shown] == 2][:_FEW_FIGURES]
        for index in sorted(shown, key=shades.__getitem__):
            line = viewport.to_screen(self._outlines.line(index))
            draw_line(painter, line, colours[shades[index]], 2.5 if shades[index] == 2 else 1.5)
        for index in shown:
            label, refused = self._outlines.labels[index], self._refused[index]
            if len(label) > 1 or (label and self._pitch * viewport.scale >= _CLOSEST_LABELLED):
                left, top = viewport.to_screen(self._lows[index])
                draw_label(painter, left, top, label, REFUSED if refused else colours[shades[index]])

    def _paint_crowd(
        self, painter: QPainter, viewport: Viewport, shown: Any, shades: Any, colours: Sequence[QColor]
    ) -> None:
        screen = viewport.magnified(painter.device().devicePixelRatioF())
        points = np.clip(screen.to_screen(self._points), -1e6, 1e6).astype(np.int32)
        indexed = np.zeros((screen.height, screen.width), np.uint8)
        is_tiny = (self._highs - self._lows).max(1) * screen.scale < 1.5
        is_dot = is_tiny & (len(shown) > _MOST_MARKS)  # So many crosses would cover the picture.
        for shade in range(len(colours)):
            chosen = shown[shades[shown] == shade]
            x, y = points[self._offsets[chosen[is_dot[chosen]]]].T
            indexed[y.clip(0, screen.height - 1), x.clip(0, screen.width - 1)] = shade + 1
            chosen = chosen[~is_dot[chosen]]
            firsts, pasts = self._offsets[chosen], self._offsets[chosen + 1]
            lines = [points[first:past] for first, past in zip(firsts.tolist(), pasts.tolist(), strict=True)]
            marks = points[firsts[pasts - firsts == 1], None]
            for batch in (lines, *(marks + arm for arm in _CROSS)):
                if len(batch):
                    cv2.polylines(indexed, batch, False, shade + 1)
        draw_indexed(painter, viewport, indexed, [0, *(colour.rgba() for colour in colours)])

    def _touching(self, low: npt.ArrayLike, high: npt.ArrayLike) -> npt.NDArray[np.intp]:
        return np.flatnonzero(((self._highs >= low) & (self._lows <= high)).all(1))

    def element_at(self, at: Point, reach: float) -> int | None:
        near = self._touching(np.subtract(at, reach), np.add(at, reach))
        smallest_first = sorted(near, key=lambda index: (self._highs[index] - self._lows[index]).sum())
        for index in smallest_first:
            if distance_to(points := self._outlines.line(index), at) <= reach or encloses(points, at):
                return int(self._owners[index])
        return None

    def extent(self, element: int | None = None) -> Points | None:
        chosen = np.ones(len(self._owners), bool) if element is None else self._owners == element
        return np.array([self._lows[chosen].min(0), self._highs[chosen].max(0)]) if chosen.any() else None


def polygon(points: Points) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def draw_line(painter: QPainter, points: Points, colour: QColor, width: float, dashed: bool = False) -> None:
    """A line on the screen, with a dark halo that shows it on any picture. One point is drawn as a cross."""
    if len(points) == 1:
        points = points + np.array([(-5, 0), (5, 0), (0, 0), (0, -5), (0, 5)])
    line = polygon(points)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(HALO, width + 1.5))
    painter.drawPolyline(line)
    painter.setPen(QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawPolyline(line)


def draw_label(painter: QPainter, left: float, bottom: float, text: str, colour: QColor) -> None:
    """A tag that stands on a point of the screen."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, 320)
    tag = QRectF(left - 1, max(bottom - metrics.height() - 2, 0), metrics.horizontalAdvance(text) + 6, metrics.height())
    painter.fillRect(tag, colour)
    painter.setPen(QColor("white" if colour is REFUSED else "black"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def draw_indexed(painter: QPainter, viewport: Viewport, indexed: npt.NDArray[np.uint8], table: list[int]) -> None:
    image = QImage(indexed.data, indexed.shape[1], indexed.shape[0], indexed.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable(table)
    painter.drawImage(QRectF(0, 0, viewport.width, viewport.height), image)
