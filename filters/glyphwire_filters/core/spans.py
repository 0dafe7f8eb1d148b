"""The pixels whose centres a shape covers, worked out row by row, so that the cost follows its outline."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import Points, Rectangle
from glyphwire_filters.core.region import Region

Reals = npt.NDArray[np.float64]


class Spans(NamedTuple):
    """Stretches of pixels, numbered along the rows of a frame that has a spare column, which keeps rows apart."""

    starts: npt.NDArray[np.int64]
    ends: npt.NDArray[np.int64]

    def complement(self) -> "Spans":
        """Of spans that are in order and do not touch."""
        return Spans(np.append(-1, self.ends), np.append(self.starts, 2**62))


def united(parts: Iterable[Spans]) -> Spans:
    """In order, and with those joined that overlap or touch."""
    starts, ends = np.concatenate([np.empty((2, 0), np.int64), *parts], axis=1)
    starts, ends = np.sort(starts[starts < ends]), np.sort(ends[starts < ends])
    is_apart = starts[1:] > ends[:-1]
    return Spans(np.append(starts[:1], starts[1:][is_apart]), np.append(ends[:-1][is_apart], ends[-1:]))


def without(whole: Spans, parts: Iterable[Spans]) -> Spans:
    kept = united([whole.complement(), *parts])
    return Spans(kept.ends[:-1], kept.starts[1:])


class Frame(NamedTuple):
    width: int
    height: int

    def region(self, spans: Spans) -> Region:
        rows, firsts = np.divmod(spans.starts, self.width + 1)
        return Region(np.column_stack((rows, firsts, firsts + spans.ends - spans.starts)).astype(np.int32), *self)

    def everything(self) -> Spans:
        starts = np.arange(self.height, dtype=np.int64) * (self.width + 1)
        return Spans(starts, starts + self.width)

    def polygon(self, corners: Points) -> Spans:
        """Even-odd fill. OpenCV's fill also takes every pixel that an edge touches."""
        crossings = [np.empty(0, np.int64)]
        for (x0, y0), (x1, y1) in pairwise(np.vstack((corners, corners[:1])).tolist()):
            if len(y := self._rows(np.ceil(min(y0, y1) - 0.5), np.ceil(max(y0, y1) - 0.5))):
                crossings.append(self._numbered(y, np.ceil(x0 + (y - y0) * (x1 - x0) / (y1 - y0) - 0.5)))
        return Spans(*np.sort(np.concatenate(crossings)).reshape(-1, 2).T)

    def ellipse(self, bounds: Rectangle) -> Spans:
        (centre_x, centre_y), angle = bounds.centre, np.radians(bounds.angle)
        across, down, sin, cos = bounds.width / 2, bounds.height / 2, np.sin(angle), np.cos(angle)
        reach = np.hypot(across * sin, down * cos) if across and down else 0.0
        y = self._rows(np.floor(centre_y - reach + 0.5), np.ceil(centre_y + reach - 0.5))
        share = (y - centre_y) / (reach or 1)
        middle = centre_x + share * (across**2 - down**2) * sin * cos / (reach or 1)
        half = abs(across * down) / (reach or 1) * np.sqrt(np.maximum(1 - share**2, 0))
        return Spans(self._numbered(y, np.floor(middle - half + 0.5)), self._numbered(y, np.ceil(middle + half - 0.5)))

    def near_segment(self, start: Points, end: Points, radius: float) -> Spans:
        y = self._rows(np.ceil(min(start[1], end[1]) - radius - 0.5), np.floor(max(start[1], end[1]) + radius + 0.5))
        (along_x, along_y), length, down = end - start, np.hypot(*(end - start)), y - start[1]
        with np.errstate(invalid="ignore"):  # A row that misses a disc gives NaN.
            discs = [x + np.sqrt(radius**2 - (y - level) ** 2) * [[-1], [1]] for x, level in (start, end)]
        lengthwise = _solved(along_x, -down * along_y, length**2 - down * along_y)
        crosswise = _solved(along_y, down * along_x - radius * length, down * along_x + radius * length)
        band = start[0] + np.array([np.maximum(lengthwise[0], crosswise[0]), np.minimum(lengthwise[1], crosswise[1])])
        limits = np.concatenate([*discs, np.where((band[0] <= band[1]) & (length > 0), band, np.nan)])
        left, right = np.fmin.reduce(limits, initial=np.inf), np.fmax.reduce(limits, initial=-np.inf)
        return Spans(self._numbered(y, np.ceil(left - 0.5)), self._numbered(y, np.floor(right + 0.5)))

    def _rows(self, first: float, past: float) -> Reals:
        """The y of the centres of those of these rows that are in the frame."""
        return np.arange(max(int(first), 0) + 0.5, min(int(past), self.height), dtype=np.float64)

    def _numbered(self, y: Reals, columns: Reals) -> npt.NDArray[np.int64]:
        return y.astype(np.int64) * (self.width + 1) + columns.clip(0, self.width).astype(np.int64)


def _solved(slope: float, low: Reals, high: Reals) -> Reals:
    """The least and the most x with `low <= slope * x <= high`; NaN where there is none."""
    if slope:
        return np.array((low, high) if slope > 0 else (high, low), np.float64) / slope
    return np.where((low <= 0) & (high >= 0), [[-np.inf], [np.inf]], np.nan)
