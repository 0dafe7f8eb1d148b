"""Compiled loops that weigh the glyphs of a line, and find the cheapest way through them."""

import math

import numpy as np

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import UNCUT, Integers

_STRANGER_COST = 3.9  # The most that an unknown glyph costs, so that it is marked whole and not cut to fit.
_CUT_COST = 0.4  # Of cutting through ink.
_JOIN_COST = 0.05
_SWALLOW_COST = 4.5  # Of taking what may be a decimal point into its neighbour: more than refusing it costs.


@compiled
def _may_be_speck(extent: Integers, line: Table, tells_dashes: bool) -> bool:
    """A font that was shown both tells a speck from a dash, but a speck on the baseline is just like a point."""
    width, height, middle = extent[2] - extent[0], line[1], ((extent[1] + extent[3]) / 2 - line[0]) / line[1]
    if max(width, extent[3] - extent[1]) > 0.33 * height or extent[4] > 0.03 * height**2:
        return False
    highest = 0.75 if tells_dashes and width < 0.2 * height else 0.35
    return middle < highest or middle > 1.15 or extent[4] <= 0.004 * height**2


@compiled
def _is_stop(extent: Integers, line: Table) -> bool:
    """Whether a piece looks like a full stop or a dash, and has room on both sides as a fragment has not."""
    width, height, middle = extent[2] - extent[0], line[1], ((extent[1] + extent[3]) / 2 - line[0]) / line[1]
    has_room = min(line[2], line[3]) >= max(0.04 * height, 0.4 * min(max(line[2], line[3]), 0.4 * height))
    is_placed = 0.45 < middle < 0.75 if width >= 1.7 * (extent[3] - extent[1]) else 0.85 < middle < 1.1
    return has_room and is_placed and extent[3] - extent[1] <= 0.3 * height and extent[4] > 0.005 * height**2


@compiled
def weigh(
    scores: Table, spans: Integers, extents: Integers, lines: Table, pieces: Integers, tells_dashes: bool
) -> Table:
    """For each glyph: its score as a speck, how sure it is to be a character or a speck, and its cost."""
    weights, is_stop = np.zeros((3, len(scores)), np.float32), np.zeros(pieces[-1, 1] + 1, np.int64)
    for glyph in range(len(scores)):
        best, total = 0.0, 0.0
        for score in scores[glyph]:
            best, total = max(best, score), total + score
        speck = 0.0
        if (spans[glyph, 2], spans[glyph, 3]) == UNCUT:
            if _may_be_speck(extents[glyph], lines[glyph], tells_dashes):
                speck = max(1 - total, 0.0) ** 2
            if pieces[glyph, 0] == pieces[glyph, 1]:
                is_stop[pieces[glyph, 0]] = _is_stop(extents[glyph], lines[glyph])
        # A glyph that is 0 or O, the font cannot say which, is well cut all the same.
        sureness = max(min(total, 2 * best), speck)
        most = _STRANGER_COST * max(1.0, (extents[glyph, 2] - extents[glyph, 0]) / lines[glyph, 1])
        cost = min(-math.log(max((best + sureness) / 2, speck) + 1e-9), most)
        weights[0, glyph], weights[1, glyph], weights[2, glyph] = speck, sureness, cost
    for glyph in range(len(scores)):
        first, last = pieces[glyph, 0], pieces[glyph, 1]
        swallows = last > first and (is_stop[first] or is_stop[last]) > 0
        weights[2, glyph] += _CUT_COST * (spans[glyph, 2] != UNCUT[0]) + _JOIN_COST * (last - first)
        weights[2, glyph] += _SWALLOW_COST * swallows
    return weights


@compiled
def cheapest_ways(links: Integers, costs: Table) -> tuple[Integers, Table]:
    """The glyphs of the cheapest path, and for each glyph how much more the cheapest path through it costs."""
    last_cut = links[-1, 1]
    before, after = np.full(last_cut + 1, np.inf), np.full(last_cut + 1, np.inf)
    before[0] = after[last_cut] = 0
    next_glyphs, extra = np.zeros(last_cut + 1, np.int64), np.empty(len(links), np.float32)
    for glyph in range(len(links)):
        before[links[glyph, 1]] = min(before[links[glyph, 1]], before[links[glyph, 0]] + costs[glyph])
    for glyph in range(len(links) - 1, -1, -1):
        start, onward = links[glyph, 0], costs[glyph] + after[links[glyph, 1]]
        extra[glyph] = before[start] + onward - before[last_cut]
        if onward < after[start]:
            after[start], next_glyphs[start] = onward, glyph
    path, count, cut = np.empty(last_cut, np.int64), 0, 0
    while cut < last_cut:
        path[count], count, cut = next_glyphs[cut], count + 1, links[next_glyphs[cut], 1]
    return path[:count], extra
