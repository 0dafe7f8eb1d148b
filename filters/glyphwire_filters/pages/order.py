"""Puts lines in reading order, by cutting the page along its blank strips again and again."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Box, Rectangle, filter
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    around_each,
    box_of,
    heights,
    level_with,
    members_of,
    middle_y,
    overlap_y,
    runs_apart,
    widths,
)

_Lines: TypeAlias = npt.NDArray[np.intp]  # Positions in the table of all lines.

# In line heights:
_NARROW = 6.5  # A column of a table, as against one of prose.
_NUMBER = 3
_BLANK_UNDER_HEADER = 1.3


class OrderTextLinesOutputs(NamedTuple):
    lines: Annotated[Sequence[Rectangle], "In reading order."]
    blocks: Annotated[Sequence[Box], "Paragraphs and headings, in reading order."]
    columns: Sequence[Box]
    block_numbers: Annotated[Sequence[int], "For each line, its block, from 0."]
    column_numbers: Annotated[Sequence[int], "For each line, its column, from 0."]


@filter("OrderTextLines", keywords=("reading order", "layout", "blocks", "columns", "paragraphs", "sort"))
def order_text_lines(lines: Annotated[Sequence[Rectangle], "Of a level page, in any order."]) -> OrderTextLinesOutputs:
    """Group lines into blocks and columns, in reading order: column by column, but a table row by row."""
    if not len(lines):
        return OrderTextLinesOutputs([], [], [], [], [])
    sizes, centres = np.array([line[1:3] for line in lines]).clip(1), np.array([line.centre for line in lines])
    boxes = np.hstack((centres - sizes / 2, centres + sizes / 2))
    columns = _Cutter(boxes).page()
    order = np.concatenate(columns)
    column_numbers = np.repeat(np.arange(len(columns)), list(map(len, columns)))
    block_numbers = np.cumsum(np.concatenate([_starts_block(boxes[column]) for column in columns])) - 1
    return OrderTextLinesOutputs(
        [lines[at] for at in order.tolist()],
        [box_of(edges) for edges in around_each(boxes[order], block_numbers)],
        [box_of(edges) for edges in around_each(boxes[order], column_numbers)],
        block_numbers.tolist(),
        column_numbers.tolist(),
    )


class _Cutter:
    def __init__(self, boxes: Edges) -> None:
        self._height = float(np.median(heights(boxes)))
        # Without their margins, ascenders and descenders, so that neighbours do not touch.
        self._cores = boxes + np.minimum(heights(boxes), widths(boxes))[:, None] * np.array([0.2, 0, -0.2, 0])
        self._cores += heights(boxes)[:, None] * np.array([0, 0.3, 0, -0.3])

    def page(self) -> list[_Lines]:
        """The columns. A running head or a page number, which stands apart, belongs to none of those below or above."""
        everything = np.arange(len(self._cores))
        parts = self._parted(everything, TOP, (_BLANK_UNDER_HEADER + 0.6) * self._height)
        head = parts[:1] if len(parts) > 1 and self._is_one_level(parts[0]) else []
        foot = parts[-1:] if len(parts) > len(head) + 1 and self._is_one_level(parts[-1]) else []
        body = np.concatenate(parts[len(head) : len(parts) - len(foot)])
        return [*map(self._row_by_row, head), *self._columns(body), *map(self._row_by_row, foot)]

    def _parted(self, lines: _Lines, side: int, gap: float = 0) -> list[_Lines]:
        cores = self._cores[lines]
        return [lines[members] for members in members_of(runs_apart(cores[:, side], cores[:, side + 2], gap))]

    def _is_one_level(self, lines: _Lines) -> bool:
        return len(self._parted(lines, TOP)) == 1 and np.ptp(middle_y(self._cores[lines])) < self._height

    def _row_by_row(self, lines: _Lines) -> _Lines:
        ys = middle_y(self._cores[lines])
        return lines[np.lexsort((self._cores[lines, LEFT], runs_apart(ys, ys, 0.35 * self._height)))]

    def _columns(self, lines: _Lines) -> list[_Lines]:
        if len(lines) == 1:
            return [lines]
        if len(sides := self._parted(lines, LEFT)) > 1:
            return self._side_by_side(lines, sides)
        if len(sections := self._sections(lines)) == 1:
            return self._around_inset(lines)
        columns, may_go_on = list[_Lines](), False
        for section in map(self._columns, sections):
            if may_go_on and len(section) == 1:
                columns[-1] = np.concatenate((columns[-1], section[0]))
            else:
                columns += section
            may_go_on = len(section) == 1
        return columns

    def _side_by_side(self, lines: _Lines, sides: list[_Lines]) -> list[_Lines]:
        are_numbers = [widths(self._cores[side]).max() < _NUMBER * self._height for side in sides]
        if len(sides) > 2 and are_numbers == [False, True] * (len(sides) // 2):  # An index in several columns.
            return [self._row_by_row(np.concatenate(sides[at : at + 2])) for at in range(0, len(sides), 2)]
        if self._is_table(lines, sides):
            title, *rest = self._parted(lines, TOP, 1.5 * self._height)
            has_title = len(title) == 1 and rest
            return [title, *self._columns(np.concatenate(rest))] if has_title else [self._row_by_row(lines)]
        columns = [column for side in sides for column in self._columns(side)]
        if len(columns) == 2 and len(few := min(sides, key=len)) <= 3:
            level = overlap_y(self._cores[few, None], self._cores[max(sides[::-1], key=len)]) > 0
            if not level.any() and widths(self._cores[few]).max() < _NARROW * self._height:
                return [self._row_by_row(lines)]  # No gutter: only a short line beside the indents of others.
        return columns if sum(len(side) > 1 for side in sides) > 1 else [np.concatenate(columns)]

    def _sections(self, lines: _Lines) -> list[_Lines]:
        """Strips across, with those that share a gutter kept together."""
        sections: list[list[_Lines]] = []
        sides = self._cores[:0]  # The boxes around what the last section's gutters part.
        for strip in self._parted(lines, TOP):
            sides = _sides_of(np.vstack((sides, self._cores[strip])))
            if sections and len(sides) > 1:
                sections[-1].append(strip)
            else:
                sections.append([strip])
                sides = _sides_of(self._cores[strip])
        return list(map(np.concatenate, sections))

    def _is_table(self, lines: _Lines, sides: list[_Lines]) -> bool:
        narrow = [side for side in sides if np.quantile(widths(self._cores[side]), 0.75) < _NARROW * self._height]
        if 2 * len(narrow) < len(sides):
            return False
        cells = self._cores[np.concatenate(narrow)]
        rows = level_with(self._cores[lines], np.tile(middle_y(cells)[:, None], 4), 0.25 * self._height)
        is_in_a_row = [len(row) > 1 for row in rows]
        is_drop_capital = len(cells) == 1 and heights(cells[0]) > 0.7 * self._height
        return bool(np.mean(is_in_a_row) >= 0.7 and not is_drop_capital)

    def _around_inset(self, lines: _Lines) -> list[_Lines]:
        """No strip is blank. If a few lines block a gutter, as a quotation set between columns does, they come last."""
        cores = self._cores[lines]
        xs = np.linspace(cores[:, LEFT].min(), cores[:, RIGHT].max(), 200)[:, None]
        crossing = (cores[:, LEFT] <= xs) & (xs <= cores[:, RIGHT])
        fewer_side = np.minimum((cores[:, RIGHT] < xs).sum(axis=1), (cores[:, LEFT] > xs).sum(axis=1))
        best = np.argmax(fewer_side - crossing.sum(axis=1))
        if not 0 < crossing[best].sum() < fewer_side[best]:
            return [self._row_by_row(lines)]
        return self._columns(lines[~crossing[best]]) + self._columns(lines[crossing[best]])


def _sides_of(cores: Edges) -> Edges:
    return around_each(cores, runs_apart(cores[:, LEFT], cores[:, RIGHT], 0))


def _starts_block(column: Edges) -> npt.NDArray[np.bool_]:
    """Whether each line follows a wider blank than usual, changes the size of print, or is indented."""
    before, after, high = column[:-1], column[1:], heights(column)
    steps, higher, lower = np.diff(middle_y(column)), np.maximum(high[:-1], high[1:]), np.minimum(high[:-1], high[1:])
    is_below = overlap_y(before, after) < 0.6 * lower
    usual = min(np.median(steps[is_below]), 2 * np.median(high)) if is_below.any() else 0
    indents = np.diff(column[:, LEFT]) / lower
    is_indented = (indents > 0.4) & (indents < 4) & (np.append(indents[1:], -1) < -0.4)
    is_indented &= after[:, RIGHT] > before[:, RIGHT] - lower
    is_apart = (steps > 1.3 * usual) & (after[:, TOP] > before[:, BOTTOM])
    return np.append(True, is_below & (is_apart | (higher > 1.45 * lower) | is_indented))
