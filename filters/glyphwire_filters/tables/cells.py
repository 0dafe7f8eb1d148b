"""From a grid of rules to cells, from cells to the lines that a reader takes, and from its readings to a Table."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Range, Rectangle, filter
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    around,
    box_of,
    centred_in,
    edges_of,
    heights,
    widths,
)
from glyphwire_filters.pages.ink import PrintHeight, ink_of, lines_within, plain_grey, print_height_in
from glyphwire_filters.tables.areas import ClearedImage
from glyphwire_filters.tables.phrases import phrases_in
from glyphwire_filters.tables.rules import Rules, places_of, ruled_sides, split_rules, swapped
from glyphwire_filters.tables.table import Table, TableCell, check_table_size


@filter("FindTableCells", keywords=("grid", "merged", "spans", "crossings"))
def find_table_cells(
    rules: Annotated[Rules, "Those of one table."],
    min_spacing: Annotated[float, Range(0, 1000), "Rules that are closer than this, in pixels, count as one."] = 6.0,
) -> Table:
    """Divide a table into cells by its rules. Where a rule is missing between two positions, they are one cell."""
    horizontal, vertical = split_rules(rules)
    if not len(rules):
        return Table()
    frame = around(np.vstack((horizontal, vertical)))
    xs = places_of(np.concatenate((vertical[:, LEFT], frame[[LEFT, RIGHT]])), min_spacing)
    ys = places_of(np.concatenate((horizontal[:, TOP], frame[[TOP, BOTTOM]])), min_spacing)
    if min(len(xs), len(ys)) < 2:
        return Table()
    check_table_size(len(ys) - 1, len(xs) - 1, "rules")
    below, right = ruled_sides(horizontal, ys, xs, min_spacing), ruled_sides(swapped(vertical), xs, ys, min_spacing).T
    return Table(
        [
            TableCell(top, left, bottom - top, end - left, box_of((xs[left], ys[top], xs[end], ys[bottom])))
            for left, top, end, bottom in _rectangles(below, right)
        ]
    )


def _rectangles(below: npt.NDArray[np.bool_], right: npt.NDArray[np.bool_]) -> Iterator[tuple[int, int, int, int]]:
    """Each cell's extent in the grid: as far right as no rule stops it, then as far down."""
    rows, columns = len(right), below.shape[1]
    taken = np.zeros((rows, columns), bool)
    for top, left in np.ndindex(rows, columns):
        if taken[top, left]:
            continue
        end, bottom = left + 1, top + 1
        while end < columns and not (right[top, end - 1] or taken[top, end]):
            end += 1
        while bottom < rows and not (below[bottom - 1, left:end].any() or right[bottom, left : end - 1].any()):
            bottom += 1
        taken[top:bottom, left:end] = True
        yield left, top, end, bottom


@filter("FindCellLines", keywords=("table", "text", "fields", "wrapped"), output="lines")
def find_cell_lines(image: ClearedImage, table: Table, print_height: PrintHeight = None) -> Sequence[Rectangle]:
    """Find the box around each line of text in each cell, for a reader's inRoi. An empty cell has none."""
    size, ink = print_height_in(image, print_height), ink_of(plain_grey(image))
    cells = edges_of(cell.box for cell in table.cells)
    phrases = phrases_in(ink, cells[:, [RIGHT, TOP, RIGHT, BOTTOM]], size)
    rectangles = []
    for cell in cells:
        if len(own := phrases[centred_in(phrases, cell)]):
            rectangles += [_with_margin(line, size) for line in lines_within(ink, around(own), size) if widths(line)]
    return rectangles


def _with_margin(line: Edges, size: float) -> Rectangle:
    """A lone dash gets much room, or a reader would see it hugely enlarged."""
    is_dash = heights(line) < 0.45 * size and widths(line) < 2 * size
    across, full_height = (1.2 * size, 2.2 * size) if is_dash else (0.25 * size, 1.6 * size)
    down = max(0.18 * size, (full_height - float(heights(line))) / 2)
    return box_of(line + np.round([-across, -down, across, down])).to_rectangle()
