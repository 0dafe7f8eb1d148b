"""Compiled loops that stack, cut and join the pieces of a line. The tables are those of `Glyphs`."""

import numpy as np

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import UNCUT, Integers

_MOST_PARTS = 12  # In one glyph.
_MOST_CUTS = 200  # In one piece.
_THROUGH_INK = -0.1  # The gap, in character heights, that stands for a cut through ink.
_FAR = 1 << 40


@compiled
def stack_starts(extents: Integers) -> Integers:
    """The first glyph of each group in which the glyphs lie above each other."""
    firsts, lefts, rights = np.empty((3, len(extents)), np.int64)
    count = 0
    for glyph in range(len(extents)):
        first, left, right = glyph, extents[glyph, 0], extents[glyph, 2]
        while count:
            shared = min(right, rights[count - 1]) - max(left, lefts[count - 1])
            if shared <= 0.6 * min(right - left, rights[count - 1] - lefts[count - 1]):
                break
            count -= 1
            first, left, right = firsts[count], min(left, lefts[count]), max(right, rights[count])
        firsts[count], lefts[count], rights[count] = first, left, right
        count += 1
    return firsts[:count]


@compiled
def gather(runs: Runs, spans: Integers, firsts: Integers) -> tuple[Runs, Integers]:
    """The runs of uncut glyphs in one block, and the span of each stretch of them that starts at one of `firsts`."""
    total = 0
    for glyph in range(len(spans)):
        total += spans[glyph, 1] - spans[glyph, 0]
    block, joined = np.empty((total, 3), np.int32), np.empty((len(firsts), 4), np.int64)
    filled = 0
    for group in range(len(firsts)):
        joined[group, 0], joined[group, 2], joined[group, 3] = filled, UNCUT[0], UNCUT[1]
        for glyph in range(firsts[group], firsts[group + 1] if group + 1 < len(firsts) else len(spans)):
            for run in range(spans[glyph, 0], spans[glyph, 1]):
                block[filled, 0], block[filled, 1], block[filled, 2] = runs[run, 0], runs[run, 1], runs[run, 2]
                filled += 1
        joined[group, 1] = filled
    return block, joined


@compiled
def _cut_costs(runs: Runs, left: int, width: int, margin: int) -> Table:
    """Characters meet where there is little ink next to a stem, or, if they are round, between two notches."""
    ink, tops, bottoms = np.zeros(width, np.int64), np.full(width, _FAR), np.zeros(width, np.int64)
    for run in range(len(runs)):
        for x in range(runs[run, 1] - left, runs[run, 2] - left):
            ink[x], tops[x], bottoms[x] = ink[x] + 1, min(tops[x], runs[run, 0]), max(bottoms[x], runs[run, 0])
    reach, costs = max(1, margin // 2), np.full(width + 1, np.inf, np.float32)
    for x in range(margin, width - margin + 1):
        costs[x] = min(ink[x - 1], ink[x]) - 0.15 * (ink[x - 1 - reach] + ink[min(x + reach, width - 1)])
        before, after = max(x - margin - reach, 0), min(x + margin + reach, width - 1)
        upper, lower = tops[x] - max(tops[before], tops[after]), min(bottoms[before], bottoms[after]) - bottoms[x]
        if ink[x] and min(upper, lower) >= reach:
            costs[x] = min(costs[x], -upper - lower)
    return costs


@compiled
def _mark_cuts(runs: Runs, left: int, width: int, height: float, is_cut: Integers) -> None:
    """Mark the likeliest places to cut a piece, keeping them apart."""
    margin = max(2, round(0.13 * height))
    costs = _cut_costs(runs, left, width, margin)
    for _ in range(min(round(3.5 * width / height), _MOST_CUTS)):
        best = 0
        for x in range(width):
            if costs[x] < costs[best]:
                best = x
        if best == 0:
            return
        is_cut[best] = 1
        costs[best - margin : best + margin + 1] = np.inf


@compiled
def parts_of(runs: Runs, spans: Integers, extents: Integers, height: float, is_doubtful: Integers) -> Integers:
    """What lies between neighbouring cuts: for each part its piece, its x limits, and where its ink starts and ends."""
    most = len(spans)
    for piece in range(len(spans)):
        most += is_doubtful[piece] * min(extents[piece, 2] - extents[piece, 0], _MOST_CUTS)
    parts, count = np.empty((most, 5), np.int64), 0
    for piece in range(len(spans)):
        left, right = extents[piece, 0], extents[piece, 2]
        parts[count, 0], parts[count, 1], parts[count, 3] = piece, UNCUT[0], left
        if is_doubtful[piece] and right - left >= 0.5 * height:
            is_cut = np.zeros(right - left, np.int64)
            _mark_cuts(runs[spans[piece, 0] : spans[piece, 1]], left, right - left, height, is_cut)
            for x in range(left, right):
                if is_cut[x - left]:
                    parts[count, 2] = parts[count, 4] = parts[count + 1, 1] = parts[count + 1, 3] = x
                    count += 1
                    parts[count, 0] = piece
        parts[count, 2], parts[count, 4] = UNCUT[1], right
        count += 1
    return parts[:count]


@compiled
def stretches(parts: Integers, height: float, widest: float, joins_freely: Integers) -> Integers:
    """The first and past-the-last part of each stretch that may be a character."""
    found, count = np.empty((len(parts) * _MOST_PARTS, 2), np.int64), 0
    for start in range(len(parts)):
        gap_before = parts[start, 3] - parts[start - 1, 4] if start else _FAR
        inner_gap, is_free = -_FAR, 0
        for last in range(start, min(start + _MOST_PARTS, len(parts))):
            is_free |= joins_freely[parts[last, 0]]
            if last > start:
                inner_gap = max(inner_gap, parts[last, 3] - parts[last - 1, 4])
                gap_after = parts[last + 1, 3] - parts[last, 4] if last + 1 < len(parts) else _FAR
                is_whole = parts[start, 0] == parts[last, 0] and (parts[start, 1], parts[last, 2]) == UNCUT
                is_too_wide = parts[last, 4] - parts[start, 3] > widest and not is_whole
                if (
                    is_too_wide
                    or parts[last, 4] <= parts[start, 3]  # Its pieces overhang, and nothing lies between the cuts.
                    or inner_gap > 0.5 * height
                    or not (is_free or inner_gap <= min(gap_before, gap_after) + 1)
                ):
                    continue
            found[count, 0], found[count, 1] = start, last + 1
            count += 1
    return found[:count]


@compiled
def describe(ends: Integers, parts: Integers, spans: Integers, lines: Table) -> tuple[Integers, Table, Integers]:
    """For each stretch of parts, its span, its place on the line, and its first and last piece."""
    new_spans, new_lines = np.empty((len(ends), 4), np.int64), np.empty((len(ends), 4), np.float32)
    pieces = np.empty((len(ends), 2), np.int64)
    for glyph in range(len(ends)):
        first, least = parts[ends[glyph, 0], 0], parts[ends[glyph, 0], 1]
        last, most = parts[ends[glyph, 1] - 1, 0], parts[ends[glyph, 1] - 1, 2]
        pieces[glyph, 0], pieces[glyph, 1] = first, last
        new_spans[glyph, 0], new_spans[glyph, 1] = spans[first, 0], spans[last, 1]
        new_spans[glyph, 2], new_spans[glyph, 3] = least, most
        new_lines[glyph, 0], new_lines[glyph, 1] = lines[first, 0], lines[first, 1]
        new_lines[glyph, 2] = lines[first, 2] if least == UNCUT[0] else _THROUGH_INK * lines[first, 1]
        new_lines[glyph, 3] = lines[last, 3] if most == UNCUT[1] else _THROUGH_INK * lines[first, 1]
    return new_spans, new_lines, pieces
