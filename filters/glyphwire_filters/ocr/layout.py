"""How glyphs stand to each other: their lines, their order, their baseline and the spaces between them."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from itertools import accumulate, pairwise
from statistics import median

import numpy as np

from glyphwire_filters.core import FilterError, Region, RegionArray
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Glyphs, Integers

MOST_REGIONS = 20_000
_NEIGHBOURS = 3  # The baseline under a glyph is that of so many tall glyphs to each side.


class CharacterSorting(StrEnum):
    LEFT_TO_RIGHT = "left_to_right"  # Line by line, from the top.
    RIGHT_TO_LEFT = "right_to_left"
    TOP_TO_BOTTOM = "top_to_bottom"
    BOTTOM_TO_TOP = "bottom_to_top"
    NONE = "none"


def inked_glyphs(regions: Sequence[Region], parameter: str = "characters") -> Glyphs:
    """The regions that are not empty."""
    if len(regions) > MOST_REGIONS:
        advice = "draw a mask around the text, or remove the specks"
        raise FilterError(f"{len(regions):,} regions are more than the {MOST_REGIONS:,} allowed: {advice}", parameter)
    glyphs = Glyphs.of(RegionArray.of(regions))
    return glyphs if np.count_nonzero(glyphs.areas) == len(glyphs) else glyphs.take(np.flatnonzero(glyphs.areas))


def typical_height(glyphs: Glyphs) -> int:
    """The height that two thirds of the ink does not exceed, so that specks and punctuation do not count."""
    by_height = sorted((bottom - top, area) for _, top, _, bottom, area in glyphs.extents.tolist())
    ink = list(accumulate(area for _, area in by_height))
    return by_height[bisect_left(ink, ink[-1] * 2 / 3)][0]


def lines_of(glyphs: Glyphs) -> list[Integers]:
    """The glyphs of each line from left to right, the top line first. A line may slope or bend."""
    if not len(glyphs):
        return []
    height, extents = typical_height(glyphs), glyphs.extents
    order = glyphs.left_to_right()
    if extents[:, 3].max() - extents[:, 1].min() < 1.7 * height:
        return [order]
    middles, is_tall = (extents[:, 1] + extents[:, 3]) / 2, glyphs.heights >= 0.45 * height
    levels, starts = np.full(len(order), np.inf), list[float]()
    line_of = np.zeros(len(order), np.int64)
    for index in order[is_tall[order]]:
        line = np.abs(levels[: len(starts) + 1] - middles[index]).argmin()
        if abs(levels[line] - middles[index]) > 0.7 * height:
            line = np.intp(len(starts))
            levels[line] = middles[index]
            starts.append(middles[index])
        line_of[index], levels[line] = line, (levels[line] + middles[index]) / 2
    levels = np.array(starts)
    for index in order:  # Once all lines are known, each small mark joins the one that passes nearest.
        if is_tall[index]:
            levels[line_of[index]] = middles[index]
        else:
            line_of[index] = np.abs(levels - middles[index]).argmin()
    by_line = np.split(order[np.argsort(line_of[order], kind="stable")], np.bincount(line_of).cumsum()[:-1])
    return sorted(by_line, key=lambda line: middles[line].mean())


def on_their_line(glyphs: Glyphs, height: float | None = None) -> Glyphs:
    """The glyphs of one line, in order along it, each told where the line's capitals stand."""
    least = 0.62 * typical_height(glyphs)
    boxes = [((left + right) / 2, top, bottom) for left, top, right, bottom, _ in glyphs.extents.tolist()]
    tall = [box for box in boxes if box[2] - box[1] >= least]
    pairs = zip(tall, tall[len(tall) // 2 :], strict=False) if len(tall) > 3 else ()
    slope = median([(b[2] - a[2]) / (b[0] - a[0]) for a, b in pairs if b[0] != a[0]] or [0])
    levels = [bottom - slope * x for x, _, bottom in tall]
    baselines, rises, passed = [], [], 0
    for x, top, bottom in boxes:
        first = max(0, min(passed - _NEIGHBOURS, len(tall) - 2 * _NEIGHBOURS - 1))
        near = sorted(levels[first : first + 2 * _NEIGHBOURS + 1])
        baselines.append(near[(len(near) - 1) // 2] + slope * x)
        if bottom - top >= least:
            rises.append(baselines[-1] - top)
            passed += 1
    lines = np.empty((len(glyphs), 4), np.float32)
    lines[:, 1:] = height or max(sorted(rises)[len(rises) * 3 // 4], least)
    lines[:, 0] = baselines - lines[:, 1]
    lines[1:, 2] = lines[:-1, 3] = glyphs.extents[1:, 0] - glyphs.extents[:-1, 2]
    return glyphs.on_lines(lines)


def in_reading_order(glyphs: Glyphs, sorting: CharacterSorting, height: float | None = None) -> list[Glyphs]:
    """The glyphs in runs that follow each other: lines of text, or one run where the order ignores lines."""
    members = lines_of(glyphs)
    lines = [on_their_line(glyphs.take(line), height) for line in members]
    if sorting == CharacterSorting.LEFT_TO_RIGHT or not lines:
        return lines
    if sorting == CharacterSorting.RIGHT_TO_LEFT:
        return [line.take(np.arange(len(line))[::-1]) for line in lines]
    frames: Table = np.empty_like(glyphs.lines)
    frames[np.concatenate(members)] = np.concatenate([line.lines for line in lines])
    downwards = np.argsort(glyphs.extents[:, 1] + glyphs.extents[:, 3], kind="stable")
    orders = {CharacterSorting.TOP_TO_BOTTOM: downwards, CharacterSorting.BOTTOM_TO_TOP: downwards[::-1]}
    return [glyphs.on_lines(frames).take(orders.get(sorting, np.arange(len(glyphs))))]


def spaces_between(
    extents: Sequence[Sequence[int]], text: Sequence[str], height: float, least: float | None
) -> list[bool]:
    """For each pair of neighbours, whether a space parts them: a gap of `least`, or one that stands out."""
    gaps: list[float] = [
        max(b[0] - a[2], a[0] - b[2], b[1] - a[3] - height, a[1] - b[3] - height) for a, b in pairwise(extents)
    ]
    if least is not None:
        return [gap >= least for gap in gaps]
    if not gaps or max(gaps) < 0.3 * height:
        return [False] * len(gaps)
    # A narrow glyph stands in a cell of full width if it is a digit, or if the font is monospaced.
    widths = [extent[2] - extent[0] for extent in extents]
    cell = max(sorted(widths)[len(widths) * 2 // 3], 0.55 * height)
    margins = [max(cell - width, 0) / 2 for width in widths]
    of_digits = [margin * character.isdigit() for margin, character in zip(margins, text, strict=True)]
    trimmed = ([gap - a - b for gap, (a, b) in zip(gaps, pairwise(each), strict=True)] for each in (margins, of_digits))
    evened = min(trimmed, key=lambda each: _unevenness(each, height))
    usual = min(max(sorted(evened)[(len(evened) - 1) // 3], 0), 0.6 * height)
    return [gap > usual + max(0.3 * height, 0.4 * cell) for gap in evened]


def _unevenness(gaps: list[float], height: float) -> float:
    usual = median(gaps)
    return sum(min(abs(gap - usual), 0.2 * height) for gap in gaps)
