"""Every way of cutting a line that is worth a try: pieces, the places to cut them, and the glyphs between cuts."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glyphwire_filters.core import RegionArray
from glyphwire_filters.ocr.glyphs import UNCUT, Glyphs, Integers
from glyphwire_filters.ocr.layout import lines_of, on_their_line

_MOST_PARTS = 12  # In one glyph.
_THROUGH_INK = -0.1  # The gap, in character heights, that stands for a cut through ink.
_MOST_CUTS = 200  # In one piece.


@dataclass(frozen=True, eq=False)
class Cuts:
    """Glyph i lies between the cuts `starts[i]` and `ends[i]`, and is made of the pieces in `pieces[i]`."""

    glyphs: Glyphs
    starts: list[int]
    ends: list[int]
    pieces: list[range]
    stops: Collection[int] = ()  # The pieces that look and stand like a full stop or a dash.


class _Part(NamedTuple):
    """What lies of a piece between two neighbouring cuts: the x limits, and where its ink starts and ends."""

    piece: int
    least: int
    most: int
    left: int
    right: int


def pieces_of_lines(blobs: Glyphs) -> list[Glyphs]:
    """Each line's pieces from left to right: its blobs, with those that lie above each other joined."""
    return [on_their_line(stacked(blobs.take(line))) for line in lines_of(blobs)]


def stacked(line: Glyphs) -> Glyphs:
    """Join the glyphs of a line that lie above each other, such as the dots of a colon. Each gets runs in one block."""
    groups: list[list[int]] = []  # Left, right, and the first glyph.
    for index, (left, _, right, _, _) in enumerate(line.extents.tolist()):
        first = index
        while groups and _overlap(left, right, *groups[-1][:2]):
            other_left, other_right, first = groups.pop()
            left, right = min(left, other_left), max(right, other_right)
        groups.append([left, right, first])
    is_one_block = len(groups) == len(line) and np.array_equal(line.spans[1:, 0], line.spans[:-1, 1])
    return (
        line
        if is_one_block and line.spans[-1, 1] - line.spans[0, 0] == len(line.runs)
        else joined(line, [first for _, _, first in groups])
    )


def _overlap(left: int, right: int, other_left: int, other_right: int) -> bool:
    return min(right, other_right) - max(left, other_left) > 0.6 * min(right - left, other_right - other_left)


def joined(line: Glyphs, firsts: list[int]) -> Glyphs:
    """Join each stretch of uncut glyphs that starts at one of `firsts`."""
    each = RegionArray(line.runs, line.spans[:, :2].ravel(), 0, 0).take(np.arange(len(line)) * 2)  # Odd ones are gaps.
    return Glyphs.of(RegionArray(each.runs, each.offsets[[*firsts, len(line)]], 0, 0))


def column_ink(pieces: Glyphs, index: int) -> Integers:
    """How many of an uncut piece's pixels lie in each of its columns."""
    box, runs = pieces.box(index), pieces.runs[slice(*pieces.spans[index, :2])]
    starts, ends = (np.bincount(runs[:, side] - box.x, minlength=box.width + 1) for side in (1, 2))
    return (starts - ends).cumsum()[:-1]


def likely_cuts(pieces: Glyphs, index: int) -> list[int]:
    """The x of each place where two characters may meet inside a piece: valleys and steps of its projection."""
    box, height = pieces.box(index), float(pieces.lines[index, 1])
    margin = max(2, round(0.13 * height))
    if box.width < 0.5 * height or box.width <= 2 * margin:
        return []
    ink = column_ink(pieces, index)
    # Characters meet where there is little ink, the more likely the closer that is to a stem.
    reach = max(1, margin // 2)
    padded = np.concatenate((ink[:1].repeat(reach), ink, ink[-1:].repeat(reach)))
    cost = np.minimum(ink[:-1], ink[1:]) - 0.15 * (padded[: -2 * reach - 1] + padded[2 * reach + 1 :])
    cuts, is_free = list[int](), [False] * margin + [True] * (box.width - 2 * margin + 1) + [False] * margin
    most = min(round(3.5 * box.width / height), _MOST_CUTS)
    for x in (np.argsort(cost, kind="stable") + 1).tolist():
        if is_free[x]:
            cuts.append(box.x + x)
            is_free[x - margin : x + margin + 1] = [False] * (2 * margin + 1)
            if len(cuts) == most:
                break
    return sorted(cuts)


def all_cuts(pieces: Glyphs, doubtful: Collection[int], every_join: bool = True) -> Cuts:
    """Each piece, each part of a doubtful piece, and each stretch of these that is narrow enough for a character.

    Without `every_join`, sure pieces are joined only across gaps that are no wider than those around them.
    """
    parts, spans, height = _parts(pieces, doubtful), pieces.spans.tolist(), float(pieces.lines[0, 1])
    widest = max(1.45 * height, 1.25 * min(_usual_width(pieces), 2 * height))
    gaps = [math.inf, *(after.left - before.right for before, after in pairwise(parts)), math.inf]
    found, starts, ends, members = [], [], [], []
    for start, first in enumerate(parts):
        inner_gap, is_doubtful = -math.inf, every_join
        for end, last in enumerate(parts[start : start + _MOST_PARTS], start + 1):
            is_doubtful |= last.piece in doubtful
            if last is not first:
                inner_gap = max(inner_gap, gaps[end - 1])
                is_whole = first.piece == last.piece and (first.least, last.most) == UNCUT
                if last.piece != first.piece and (last.right - first.left > widest or inner_gap > 0.5 * height):
                    break
                if last.right - first.left > widest and not is_whole:
                    continue
                if not is_doubtful and inner_gap > min(gaps[start], gaps[end]) + 1:
                    continue
            found.append((spans[first.piece][0], spans[last.piece][1], first.least, last.most))
            starts.append(start)
            ends.append(end)
            members.append(range(first.piece, last.piece + 1))
    table, lines = np.array(found), pieces.lines.take([stretch.start for stretch in members], axis=0)
    lines[:, 3] = pieces.lines[:, 3].take([stretch.stop - 1 for stretch in members])
    lines[:, 2:][table[:, 2:] != UNCUT] = _THROUGH_INK * height
    return Cuts(Glyphs.cut_from(pieces.runs, table, lines), starts, ends, members, _stops(pieces))


def _parts(pieces: Glyphs, doubtful: Collection[int]) -> list[_Part]:
    parts = []
    for index, (left, _, right, _, _) in enumerate(pieces.extents.tolist()):
        if index in doubtful and (inner := likely_cuts(pieces, index)):
            limits, edges = pairwise([UNCUT[0], *inner, UNCUT[1]]), pairwise([left, *inner, right])
            parts += [_Part(index, *limit, *edge) for limit, edge in zip(limits, edges, strict=True)]
        else:
            parts.append(_Part(index, *UNCUT, left, right))
    return parts


def _stops(pieces: Glyphs) -> set[int]:
    found = set()
    for index, (extent, line) in enumerate(zip(pieces.extents.tolist(), pieces.lines.tolist(), strict=True)):
        (left, top, right, bottom, area), (line_top, height, *gaps) = extent, line
        # A fragment clings to its character; punctuation has about as much room on one side as on the other.
        if bottom - top <= 0.3 * height and min(gaps) >= max(0.04 * height, 0.4 * min(max(gaps), 0.4 * height)):
            middle, is_long = ((top + bottom) / 2 - line_top) / height, right - left >= 1.7 * (bottom - top)
            if area > 0.005 * height**2 and (0.45 < middle < 0.75 if is_long else 0.85 < middle < 1.1):
                found.add(index)
    return found


def _usual_width(pieces: Glyphs) -> float:
    least = 0.6 * float(pieces.lines[0, 1])
    widths = sorted(right - left for left, top, right, bottom, _ in pieces.extents.tolist() if bottom - top >= least)
    return widths[len(widths) * 2 // 3] if widths else 0


def as_regions(pieces: Glyphs, width: int, height: int) -> RegionArray:
    """The result of `joined` as regions, whose runs must be in order. No two of a piece's blobs may touch."""
    owners = np.repeat(np.arange(len(pieces)), pieces.spans[:, 1] - pieces.spans[:, 0])
    order = np.argsort((owners * height + pieces.runs[:, 0]) * width + pieces.runs[:, 1], kind="stable")
    return RegionArray(pieces.runs[order], np.append(pieces.spans[:, 0], len(order)), width, height)
