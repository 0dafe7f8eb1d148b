"""Finds where the tables of a page are."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np

from glyphwire_filters.core import Box, Hint, Image, filter
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    around,
    around_each,
    box_of,
    centred_in,
    each_pair,
    heights,
    linked_groups,
    members_of,
    middle_y,
    overlap_x,
    overlap_y,
    runs_apart,
    widths,
)
from glyphwire_filters.pages.ink import PrintHeight, ink_of, plain_grey, print_height_in
from glyphwire_filters.tables.phrases import level_lines, phrases_in
from glyphwire_filters.tables.rules import Rules, split_rules, touching

ClearedImage = Annotated[Image, "Dark on white, without its rules: outCleared of FindTableRules."]

# In print heights:
_CELL_GAP = 1.6  # Wider than any space between words.
_LINE_GAP = 0.9  # Between two lines of one cell.
_PROSE_WIDTH = 14
_WIDEST_BLANK = 3.5  # Between two rows of one table.


@filter("FindTables", keywords=("detect", "locate", "borderless", "grid"), output="areas")
def find_tables(
    image: ClearedImage, rules: Annotated[Rules, Hint.MAIN] = (), print_height: PrintHeight = None
) -> Sequence[Box]:
    """Find each table of a page, by its grid, by its horizontal rules, or by text that stands in columns."""
    size = print_height_in(image, print_height)
    horizontal, vertical = split_rules(rules)
    phrases = phrases_in(ink_of(plain_grey(image)), vertical, size)
    areas: list[Edges] = []
    for frame in _ruled_frames(horizontal, vertical, phrases, size):
        area = _grown(frame, phrases, size)
        if _is_table(area, phrases, horizontal, vertical, size):
            areas.append(area)
    is_taken = centred_in(*each_pair(phrases, np.reshape(areas, (-1, 4)))).any(axis=1)
    areas += _unruled_areas(phrases[~is_taken], size)
    merged = np.array(areas).reshape(-1, 4)
    pair = each_pair(merged, merged)
    overlaps = np.minimum(overlap_x(*pair), overlap_y(*pair)) > 0
    merged = around_each(merged, linked_groups(len(merged), np.argwhere(overlaps).tolist()))
    merged = merged[np.array([not _is_picture(area, phrases, size) for area in merged], bool)]
    rows = runs_apart(merged[:, TOP], merged[:, BOTTOM], 0)
    return [box_of(area) for area in merged[np.lexsort((merged[:, LEFT], rows))]]


def _ruled_frames(horizontal: Edges, vertical: Edges, phrases: Edges, size: float) -> Edges:
    """The box around each grid, and around each stack of equally wide rules that have a table's rows between them."""
    rules, meets = np.vstack((horizontal, vertical)), touching(horizontal, vertical, size)
    groups = linked_groups(len(rules), (np.argwhere(meets) + np.array([0, len(horizontal)])).tolist())
    parts = []
    for members in members_of(groups):
        # A plain frame, or the edge of the paper, is no grid.
        is_grid = len(members) > 4 or meets[members[members < len(horizontal)]].sum(axis=0).max(initial=0) > 2
        parts += [_frame_of(rules[members])] if is_grid else list(rules[members[members < len(horizontal)]])
    frames = np.array(sorted(parts, key=lambda part: part[TOP])).reshape(-1, 4)
    links = []
    for at, upper in enumerate(frames):
        later = frames[at + 1 :]
        alike = np.flatnonzero(overlap_x(later, upper) > 0.85 * np.maximum(widths(later), widths(upper)))
        if len(alike) and _holds_rows(upper, later[alike[0]], phrases, size):
            links.append((at, at + 1 + alike[0]))
    frames = around_each(frames, linked_groups(len(frames), links))
    return frames[heights(frames) > size]


def _frame_of(grid: Edges) -> Edges:
    """The box around a grid, but for the ends of single rules that overshoot it."""
    level, upright = grid[heights(grid) == 0], grid[heights(grid) > 0]
    few = len(upright) * 2 // 5
    top, bottom = np.sort(upright[:, TOP])[few], np.sort(upright[:, BOTTOM])[-1 - few]
    longest = level[widths(level).argmax()]
    xs, ys = np.append(upright[:, LEFT], longest[[LEFT, RIGHT]]), np.append(level[:, TOP], (top, bottom))
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()])


def _holds_rows(upper: Edges, lower: Edges, phrases: Edges, size: float) -> bool:
    """Whether what lies between two rules is part of a table, and not the captions and prose between two tables."""
    band = np.array([upper[LEFT], upper[BOTTOM], upper[RIGHT], lower[TOP]])
    inside = phrases[centred_in(phrases, band)]
    if heights(upper) and heights(lower):  # Two grids.
        return not len(inside) and bool(heights(band) < 0.8 * size)
    if not len(inside):
        return bool(heights(band) < 2.5 * size)
    lines = level_lines(inside, size)
    has_cells = [_has_cells(line, size) for line in lines]
    stops = np.vstack((band[[LEFT, TOP, RIGHT, TOP]], inside, band[[LEFT, BOTTOM, RIGHT, BOTTOM]]))
    is_gapped = runs_apart(stops[:, TOP], stops[:, BOTTOM], (_WIDEST_BLANK if any(has_cells) else 2) * size).any()
    is_prose = [
        not cells and widths(around(line)) > 0.8 * widths(band) for line, cells in zip(lines, has_cells, strict=True)
    ]
    if any(has_cells):
        return bool(not (is_gapped and sum(has_cells) < len(lines) / 2) and sum(is_prose) <= max(sum(has_cells), 1))
    return not is_gapped and len(lines) <= 2 and bool(heights(band) < (1.8 * len(lines) + 2.2) * size)


def _cells_of(line: Edges, size: float) -> Edges:
    return around_each(line, runs_apart(line[:, LEFT], line[:, RIGHT], _CELL_GAP * size))


def _has_cells(line: Edges, size: float) -> bool:
    return len(_cells_of(line, size)) > 1


def _grown(frame: Edges, phrases: Edges, size: float) -> Edges:
    """The frame with the rows that go on above and below it, as under a header that alone has rules."""
    phrases = phrases[overlap_x(phrases, frame) > 0]
    area = around(np.vstack((frame, phrases[centred_in(phrases, frame)])))
    above, below = phrases[middle_y(phrases) < frame[TOP]], phrases[middle_y(phrases) >= frame[BOTTOM]]
    is_only_header = heights(frame) < 8 * size
    for lines, patience in (
        (level_lines(above, size)[::-1], 0),
        (level_lines(below, size), 8 if is_only_header else 0),
    ):
        reached, misses = area, 0
        for line in lines:
            box = around(line)
            is_row = _has_cells(line, size) and _fits_columns(line, phrases[centred_in(phrases, area)], size)
            is_short = widths(box) < 0.7 * widths(frame)
            # The cells of a last row that has no rule under it may run on for some lines.
            runs_on = is_short and box[TOP] > frame[BOTTOM] < area[BOTTOM] and overlap_y(box, area) > -_LINE_GAP * size
            misses = 0 if is_row or runs_on else misses + (1 if is_short else 4)
            if overlap_y(box, reached) < -_WIDEST_BLANK * size or misses > patience:
                break
            reached = around(np.vstack((reached, box)))
            area = area if misses else reached
    return area


def _fits_columns(line: Edges, phrases: Edges, size: float) -> bool:
    """Whether some gap of the line is also a gap in the table, which those of a caption or a footnote are not."""
    cells = _cells_of(line, size)
    return bool(np.mean(widths(cells) > 2 * _PROSE_WIDTH * size) < 0.5) and any(
        np.mean((phrases[:, LEFT] < before[RIGHT]) & (phrases[:, RIGHT] > after[LEFT])) < 0.1
        for before, after in pairwise(cells)
        if len(phrases)
    )


def _is_table(area: Edges, phrases: Edges, horizontal: Edges, vertical: Edges, size: float) -> bool:
    inner = area + np.array([size, 0, -size, 0])
    inside = phrases[centred_in(phrases, area)]
    if centred_in(vertical, inner).any():
        return True
    rows = [line for line in level_lines(inside, size) if _has_cells(line, size)]
    return len(rows) >= 2 and (centred_in(horizontal, area).sum() >= 3 or not _is_prose(rows, size))


def _is_picture(area: Edges, phrases: Edges, size: float) -> bool:
    """A photograph has straight edges too, but much of it is blots higher than any line of text."""
    blots = phrases[centred_in(phrases, area) & (heights(phrases) > 3 * size)]
    return bool((widths(blots) * heights(blots)).sum() > 0.4 * widths(area) * heights(area))


def _is_prose(lines: list[Edges], size: float) -> bool:
    """Columns of prose also stand side by side, but all of them are wide."""
    narrowest = [widths(_cells_of(line, size)).min() for line in lines]
    return bool(np.median(narrowest) > _PROSE_WIDTH * size)


def _unruled_areas(phrases: Edges, size: float) -> list[Edges]:
    """Runs of three or more lines that fall into cells, with only short lines between them."""
    runs: list[list[Edges]] = [[]]
    previous = None
    for line in level_lines(phrases, size):
        box, has_cells = around(line), _has_cells(line, size)
        is_apart = previous is not None and overlap_y(box, previous) < -_WIDEST_BLANK * size
        if runs[-1] and (is_apart or (not has_cells and widths(box) > 0.7 * widths(around(np.vstack(runs[-1]))))):
            runs.append([])
        if has_cells or runs[-1]:
            runs[-1].append(line)
        previous = box
    areas = []
    for run in runs:
        rows = [line for line in run if _has_cells(line, size)]
        if len(rows) >= max(3, len(run) / 4) and not _is_prose(rows, size):
            area = around(np.vstack(rows))
            for box in map(around, run):  # The last row's cells may run on for some lines.
                if overlap_y(box, area) > -_LINE_GAP * size:
                    area = around(np.vstack((area, box)))
            areas.append(area + np.array([-1, -1, 1, 1]) * 0.3 * size)
    return areas
