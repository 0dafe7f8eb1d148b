"""Finds the borders between a table's rows: which lines of text start a row, and which go on with one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.pages.boxes import BOTTOM, LEFT, RIGHT, TOP, Edges, around, middle_x, middle_y, widths
from glyphwire_filters.tables.phrases import baseline_of, first_word_width, level_lines

# From baseline to baseline, in print heights:
_HALF_A_LINE = 1.15
_WIDEST_LEADING = 2.4

_TIGHT = 0.86  # Lines that are closer than this share of the rows' pitch belong to one row.
_MOST_HEADER_LINES = 7

Span: TypeAlias = tuple[int, int]
"""The first and the last column that a text covers."""


class _Line(NamedTuple):
    baseline: float
    texts: dict[Span, Edges]


_Row: TypeAlias = list[_Line]


def spans_of(phrases: Edges, xs: Edges, size: float) -> Edges:
    """The first and last column of each phrase. A slight overhang does not count."""
    slack = np.minimum(0.3 * size, widths(phrases) / 2)
    return np.searchsorted(xs[1:-1], np.column_stack((phrases[:, LEFT] + slack, phrases[:, RIGHT] - slack)))


class RowFinder:
    """`ruled` holds the y of the table's top, of each horizontal rule, and of its bottom."""

    def __init__(self, ink: Image, phrases: Edges, xs: Edges, ruled: Edges, size: float) -> None:
        self._ink, self._xs, self._ruled, self._size = ink, xs, ruled, size
        band_of = np.searchsorted(ruled[1:-1], middle_y(phrases))
        self._bands = [
            [self._line(line) for line in level_lines(phrases[band_of == band], size)] for band in np.unique(band_of)
        ]
        self._room: dict[Span, float] = {}
        for (first, last), box in (text for band in self._bands for line in band for text in line.texts.items()):
            known = self._room.get((first, last), xs[last + 1] - xs[first] - 5 * size)
            self._room[first, last] = max(known, 0.95 * float(widths(box)))
        pairs = [pair for band in self._bands for pair in pairwise(band) if self._step(*pair) > _HALF_A_LINE]
        starts = [self._step(*pair) for pair in pairs if self._is_full(pair[1]) and not self._wraps(pair[:1], pair[1])]
        self._pitch = float(np.median(starts)) if starts else 0.0
        self._spaces_its_rows = any(self._step(*pair) < _TIGHT * self._pitch for pair in pairs)

    def borders(self, header_end: float, is_boxed: bool) -> Edges:
        """The y of each border, the ruled ones included. `header_end` is that of the first rule right across."""
        header = [band for band in self._bands if band[0].baseline < header_end]
        if sum(map(len, header)) > _MOST_HEADER_LINES or len(header) == len(self._bands):
            header = []
        body = self._bands[len(header) :]
        records = [self._records_in(band) for band in body]
        rules_each_row = len(body) >= (2 if is_boxed else 3) and np.median(records) <= 1
        rows = [self._rows(band, partial(self._goes_on_heading, is_boxed)) for band in header]
        for band, count in zip(body, records, strict=True):
            if not rules_each_row or count > 1 + is_boxed:
                rows.append(self._rows(band, self._goes_on))
        return np.sort([*self._ruled, *(self._between(*pair) for band in rows for pair in pairwise(band))])

    def _line(self, phrases: Edges) -> _Line:
        texts: dict[Span, Edges] = {}
        for (first, last), phrase in zip(spans_of(phrases, self._xs, self._size).tolist(), phrases, strict=True):
            texts[first, last] = around(np.vstack((texts.get((first, last), phrase), phrase)))
        return _Line(float(np.median([baseline_of(self._ink, box, self._size) for box in texts.values()])), texts)

    def _rows(self, band: list[_Line], goes_on: Callable[[_Row, _Line], bool]) -> list[_Row]:
        rows = [band[:1]]
        for line in band[1:]:
            if not _subdivides(rows[-1], line) and goes_on(rows[-1], line):
                rows[-1].append(line)
            else:
                rows.append([line])
        return rows

    def _between(self, upper: _Row, lower: _Row) -> float:
        top = min(box[TOP] for box in lower[0].texts.values())
        bottom = max(box[BOTTOM] for box in upper[-1].texts.values())
        return float(min((bottom + top) / 2, lower[0].baseline - self._size))

    def _step(self, upper: _Line, lower: _Line) -> float:
        return (lower.baseline - upper.baseline) / self._size

    def _is_full(self, line: _Line) -> bool:
        return len(line.texts) >= max(2, 0.6 * (len(self._xs) - 1))

    def _records_in(self, band: list[_Line]) -> int:
        """How many lines of a band between two rules fill nearly all of its columns, and are not wrapped text."""
        used = {span for line in band for span in line.texts} - {(0, 0)}
        full = [line for line in band if self._is_full(line) and len(used & line.texts.keys()) >= 0.75 * len(used)]
        return bool(full) + sum(not self._wraps([upper], lower) for upper, lower in pairwise(full))

    def _goes_on_heading(self, is_boxed: bool, row: _Row, line: _Line) -> bool:
        """Headings wrap at will, but one that is out of line with the text below it heads several columns."""
        pairs = [(row[-1].texts[span], box) for span, box in line.texts.items() if span in row[-1].texts]
        astray = sum(not self._are_aligned(*pair) for pair in pairs)
        return astray < max(2, 0.5 * len(pairs)) and (is_boxed or self._step(row[-1], line) <= _WIDEST_LEADING)

    def _are_aligned(self, upper: Edges, lower: Edges) -> bool:
        shifts = upper[LEFT] - lower[LEFT], upper[RIGHT] - lower[RIGHT], middle_x(upper) - middle_x(lower)
        return bool(np.abs(shifts).min() < 0.6 * self._size)

    def _goes_on(self, row: _Row, line: _Line) -> bool:
        above = [_line_above(row, span) for span in line.texts]
        steps = [self._step(upper, line) for upper in above if upper]
        if self._step(row[-1], line) < _HALF_A_LINE:
            # Cells of unequal depth are centred, or one label stands between the two rows that it spans.
            is_record = len(steps) >= 2 and self._is_full(line) and not self._wraps(row, line)
            leading = _TIGHT * self._pitch if self._spaces_its_rows else _WIDEST_LEADING
            return not is_record and min(steps, default=0) <= leading
        if len(steps) < len(above) or max(steps) > _WIDEST_LEADING:
            return False
        if self._spaces_its_rows:
            return max(steps) < _TIGHT * self._pitch and not ((0, 0) in line.texts and _looks_alike(row[-1], line))
        is_sparse = len(line.texts) < len({span for earlier in row for span in earlier.texts})
        return is_sparse and self._wraps(row, line)

    def _wraps(self, row: Sequence[_Line], line: _Line) -> bool:
        """Whether each text of the line could be the rest of one above, which had no room for its first word."""
        is_long = []
        for span, box in line.texts.items():
            if (upper := _line_above(row, span)) is None:
                return False
            above = upper.texts[span]
            is_outdented = box[LEFT] < above[LEFT] - 0.4 * self._size and not self._are_aligned(above, box)
            needed = widths(above) + 0.5 * self._size + first_word_width(self._ink, box, self._size)
            if is_outdented or needed < self._room[span]:
                return False
            is_long.append(widths(above) > 6 * self._size)
        # A number under a number never had room either.
        return bool(np.mean(is_long) >= 0.5) and not _looks_alike(row[-1], line)


def _line_above(row: Sequence[_Line], span: Span) -> _Line | None:
    return next((line for line in reversed(row) if span in line.texts), None)


def _subdivides(row: _Row, line: _Line) -> bool:
    """Whether the line has two texts under one of the row, as subheadings are."""
    wide = {span for earlier in row for span in earlier.texts if span[1] > span[0]}
    return any(sum(first <= span[1] and span[0] <= last for span in line.texts) > 1 for first, last in wide)


def _looks_alike(upper: _Line, lower: _Line) -> bool:
    """Two records have texts of much the same width, where the rest of a wrapped text is of any width."""
    shared = [(widths(upper.texts[span]), widths(box)) for span, box in lower.texts.items() if span in upper.texts]
    return len(shared) >= 2 and bool(np.mean([min(pair) > 0.75 * max(pair) for pair in shared]) >= 0.5)
