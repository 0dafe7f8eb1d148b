"""Completes a table's rules from the blank rows and columns of its text."""

from typing import Annotated, Any, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Box, Hint, filter
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    TOP,
    Edges,
    centred_in,
    each_pair,
    edges_of,
    middle_y,
    overlap_x,
    overlap_y,
    widths,
)
from glyphwire_filters.pages.ink import PrintHeight, ink_of, plain_grey, print_height_in
from glyphwire_filters.tables.areas import ClearedImage
from glyphwire_filters.tables.columns import column_borders
from glyphwire_filters.tables.phrases import level_lines, phrases_in
from glyphwire_filters.tables.rows import RowFinder, spans_of
from glyphwire_filters.tables.rules import (
    MIN_SPACING,
    Rules,
    borders_within,
    ruled_sides,
    segments_of,
    split_rules,
    swapped,
)

Flags: TypeAlias = npt.NDArray[np.bool_]


@filter("SupplyTableRules", keywords=("borderless", "missing", "whitespace", "columns", "rows"), output="rules")
def supply_table_rules(
    image: ClearedImage,
    area: Annotated[Box | None, Hint.MAIN, "The table. Auto: the whole picture."] = None,
    rules: Annotated[Rules, Hint.MAIN] = (),
    print_height: PrintHeight = None,
) -> Rules:
    """Give a table a whole grid: its own rules, and new ones where blank strips part its rows and columns.

    A new rule stops at text that spans columns, and does not part the lines of one cell.
    """
    size, ink = print_height_in(image, print_height), ink_of(plain_grey(image))
    frame = edges_of([area or Box(0, 0, *image.shape[1::-1])])[0].clip(0, image.shape[1::-1] * 2)
    horizontal, vertical = (
        part[np.minimum(overlap_x(part, frame), overlap_y(part, frame)) >= 0] for part in split_rules(rules)
    )
    phrases = phrases_in(ink, vertical, size)
    phrases = phrases[centred_in(phrases, frame)]
    horizontal = horizontal[~_underlines(horizontal, phrases, size)]
    spacing = MIN_SPACING * size
    xs, ys = borders_within(swapped(vertical), swapped(frame), spacing), borders_within(horizontal, frame, spacing)
    if len(phrases):
        xs = column_borders(level_lines(phrases, size), frame, xs[1:-1], size)
        right_across = ys[1:-1][ruled_sides(horizontal, ys, xs, spacing).all(axis=1)]
        is_boxed = len(vertical) >= max(len(xs) - 2, 2)
        ys = RowFinder(ink, phrases, xs, ys, size).borders(right_across.min(initial=np.inf), is_boxed)
    grid = _Grid(phrases, xs, ys, size)
    ruled_below, ruled_right = (
        ruled_sides(horizontal, ys, xs, spacing),
        ruled_sides(swapped(vertical), xs, ys, spacing).T,
    )
    closed_right = grid.closed_right(ruled_right, ruled_below)
    closed_below = grid.closed_below(ruled_right, ruled_below, closed_right)
    return segments_of(np.vstack((_stretches(closed_below, ys, xs), swapped(_stretches(closed_right.T, xs, ys)))))


def _underlines(horizontal: Edges, phrases: Edges, size: float) -> Flags:
    """Rules that only underline some words."""
    rule, phrase = each_pair(horizontal, phrases)
    is_under = np.abs(rule[..., TOP] - phrase[..., BOTTOM]) < 0.4 * size
    return np.asarray((is_under & (overlap_x(rule, phrase) > widths(rule) - 0.6 * size)).any(axis=1))


class _Grid:
    """Decides which sides of the positions in a grid are closed. Only inner sides are listed."""

    def __init__(self, phrases: Edges, xs: Edges, ys: Edges, size: float) -> None:
        self._size = size
        shape = len(ys) - 1, len(xs) - 1
        self._crossed_right = np.zeros((shape[0], shape[1] - 1), bool)
        self._crossed_below = np.zeros((shape[0] - 1, shape[1]), bool)
        self._first_y, self._last_y = np.full(shape, np.inf), np.full(shape, -np.inf)
        rows, spans = np.searchsorted(ys[1:-1], middle_y(phrases)), spans_of(phrases, xs, size)
        depths = spans_of(swapped(phrases), ys, size)
        for row, y, (first, last), (top, bottom) in zip(rows, middle_y(phrases), spans, depths, strict=True):
            covered = row, slice(first, last + 1)
            self._first_y[covered], self._last_y[covered] = (
                self._first_y[covered].clip(None, y),
                self._last_y[covered].clip(y),
            )
            self._crossed_right[row, first:last] = True
            self._crossed_below[top:bottom, first : last + 1] = True
        self._filled = np.isfinite(self._first_y)

    def closed_right(self, ruled_right: Flags, ruled_below: Flags) -> Flags:
        # Where a rule runs down most of the table, a gap in it is meant, unless there is text on each side of it.
        is_meant = (ruled_right.mean(axis=0) >= 0.5) & ~self._has_text_on_each_side(ruled_right)
        closed = ruled_right | ~(self._crossed_right | is_meant)
        for row, below in enumerate(ruled_below):
            for first, end in _runs(below):
                # A short rule under one heading shows which columns it heads.
                texts = self._filled[row, first:end].sum() - self._crossed_right[row, first : end - 1].sum()
                if texts == 1 and end - first < len(below) and not ruled_right[row, first : end - 1].any():
                    closed[row, first : end - 1] = False
        return closed

    def _has_text_on_each_side(self, ruled_right: Flags) -> Flags:
        result = np.zeros_like(ruled_right)
        for row, sides in enumerate(ruled_right):
            for first, end in _runs(~sides):
                filled = self._filled[row, first : end + 1]
                result[row, first:end] = filled.all() and not self._crossed_right[row, first:end].any()
        return result

    def closed_below(self, ruled_right: Flags, ruled_below: Flags, closed_right: Flags) -> Flags:
        closed = ruled_below | ~self._crossed_below
        is_boxed = bool(ruled_right.size) and ruled_right.mean() >= 0.5
        header_rows = int(np.argmax(ruled_below.all(axis=1))) if ruled_below.size else 0
        for row in np.flatnonzero(ruled_below.any(axis=1)).tolist():
            gaps = ~ruled_below[row]
            if row < min(header_rows, 3):
                closed[row, gaps] = False
            elif is_boxed or ruled_below.mean() >= 0.6:
                closed[row, gaps] = self._are_two_records(row, ruled_below[row])[gaps]
        # A cell is a rectangle, so one cannot be merged with two that lie side by side.
        differs = np.pad(closed_right[:-1] != closed_right[1:], ((0, 0), (1, 1)))
        return closed | differs[:, :-1] | differs[:, 1:]

    def _are_two_records(self, row: int, is_ruled: Flags) -> Flags:
        """Whether the texts above and below a gap in a rule are each level with their own row."""
        level = np.ones_like(is_ruled)
        for ys in (self._last_y[row], self._first_y[row + 1]):
            others = ys[is_ruled & np.isfinite(ys)]
            level &= np.abs(ys - np.median(others)) < 0.2 * self._size if len(others) else False
        return level


def _runs(flags: npt.NDArray[Any]) -> list[list[int]]:
    """The start and the end of each run of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def _stretches(closed: Flags, ys: Edges, xs: Edges) -> Edges:
    """The horizontal rules that close these inner sides, and the top and bottom."""
    sides = np.pad(closed, ((1, 1), (0, 0)), constant_values=True)
    return np.array([(xs[first], y, xs[end], y) for y, row in zip(ys, sides, strict=True) for first, end in _runs(row)])
