"""Splits a region into characters, by geometry alone."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import Hint, Range, Region, filter
from glyphwire_filters.ocr.cuts import joined, pieces_of_lines
from glyphwire_filters.ocr.glyphs import UNCUT, Glyphs, Integers
from glyphwire_filters.ocr.layout import inked_glyphs, on_their_line, typical_height
from glyphwire_filters.region.blobs import split_region_into_blobs

_DUST = 0.003  # Of the square of the characters' height.


class SplitIntoCharactersOutputs(NamedTuple):
    regions: Annotated[Sequence[Region], "From left to right, line by line."]
    projection: Annotated[Sequence[int], "The number of pixels in each column."]


@filter("SplitRegionIntoMultipleCharacters", keywords=("ocr", "segment", "glyphs", "touching", "broken", "projection"))
def split_region_into_multiple_characters(
    region: Region,
    character_width: Annotated[
        float | None, Range(1, 10_000), Hint.MAIN, "The expected width. Auto: the usual one in each line."
    ] = None,
) -> SplitIntoCharactersOutputs:
    """Split print into characters: cut pieces far wider than expected, and join close pieces far narrower.

    Parts that lie above each other, as in i, j, a colon or an accented letter, stay together. Dust is dropped.
    """
    characters: list[Region] = []
    for pieces in _pieces(region):
        width = character_width or _usual_width(pieces)
        height = pieces.line_height
        pieces = _with_fragments_joined(pieces, width, max(1, 0.25 * width if character_width else 0.09 * height))
        counts = [_character_count(pieces, at, width, character_width is not None) for at in range(len(pieces))]
        characters += _cut_evenly(pieces, counts).regions(region.width, region.height)
    return SplitIntoCharactersOutputs(characters, _column_projection(region))


@filter("SplitRegionIntoExactlyNCharacters", keywords=("ocr", "segment", "fixed length", "count", "touching"))
def split_region_into_exactly_n_characters(
    region: Region, character_count: Annotated[int, Range(1, 1000), Hint.MAIN] = 1
) -> SplitIntoCharactersOutputs | None:
    """Split one line into a known number of characters, by joining the closest pieces and cutting the widest.

    Gives Nil if that would make a character far too wide or too narrow for the line's height.
    """
    if len(lines := _pieces(region)) != 1:
        return None
    pieces, height = lines[0], lines[0].line_height
    width = (pieces.extents[:, 2].max() - pieces.extents[:, 0].min()) / character_count
    whole_width = min(width, _usual_width(pieces))
    pieces = min(
        (pieces, _with_fragments_joined(pieces, whole_width, max(1, 0.1 * height))),
        key=lambda each: abs(
            sum(max(1, round(each_width / width)) for each_width in each.widths.tolist()) - character_count
        ),
    )
    while len(pieces) > character_count:
        joint_widths = pieces.extents[1:, 2] - pieces.extents[:-1, 0]
        gaps = pieces.extents[1:, 0] - pieces.extents[:-1, 2]
        closest = int((joint_widths + 2 * gaps).argmin())
        if joint_widths[closest] > 1.1 * max(height, whole_width) or gaps[closest] > 0.4 * height:
            return None
        pieces = joined(pieces, [at for at in range(len(pieces)) if at != closest + 1])
    counts = np.ones(len(pieces), np.int64)
    for _ in range(character_count - len(pieces)):
        counts[(pieces.widths / (counts + 0.5)).argmax()] += 1
    if (pieces.widths / counts)[counts > 1].min(initial=np.inf) < max(2, 0.3 * height, 0.6 * whole_width):
        return None
    if (pieces.widths / counts).max() > 1.7 * height:
        return None
    characters = _cut_evenly(pieces, counts.tolist()).regions(region.width, region.height)
    return SplitIntoCharactersOutputs(characters, _column_projection(region))


def _pieces(region: Region) -> list[Glyphs]:
    blobs = inked_glyphs(split_region_into_blobs(region), "region")
    if not len(blobs):
        return []
    return pieces_of_lines(
        blobs.take(np.flatnonzero(blobs.areas >= min(_DUST * typical_height(blobs) ** 2, blobs.areas.max())))
    )


def _column_projection(region: Region) -> list[int]:
    starts, ends = (np.bincount(region.runs[:, side], minlength=region.width + 1) for side in (1, 2))
    return (starts - ends).cumsum()[:-1].tolist()


def _column_ink(pieces: Glyphs, index: int) -> Integers:
    return pieces.patch(index).sum(axis=0)


def _usual_width(pieces: Glyphs) -> float:
    widths, height = pieces.widths, pieces.line_height
    single = np.sort(widths[(widths >= 0.38 * height) & (widths <= 1.05 * height) & (pieces.heights >= 0.6 * height)])
    return float(single[len(single) // 2]) if len(single) else 0.68 * height


def _with_fragments_joined(pieces: Glyphs, width: float, max_gap: float) -> Glyphs:
    height, firsts = pieces.line_height, list[int]()
    left = right = 0
    was_stop = False
    for index, (next_left, top, next_right, bottom, _) in enumerate(pieces.extents.tolist()):
        # A full stop or comma may stand close to a narrow character, but is no part of it.
        is_stop = top > pieces.lines[index, 0] + 0.65 * height and next_right - next_left <= 1.5 * (bottom - top)
        is_narrow = min(right - left, next_right - next_left) < 0.7 * width
        is_close = next_left - right <= (0 if is_stop or was_stop else max_gap)
        if not (firsts and is_narrow and is_close and next_right - left <= 1.2 * width):
            firsts.append(index)
            left = next_left
        right, was_stop = max(right, next_right), is_stop and firsts[-1] == index
    return on_their_line(joined(pieces, firsts)) if len(firsts) < len(pieces) else pieces


def _character_count(pieces: Glyphs, index: int, width: float, is_width_given: bool) -> int:
    share, height = pieces.box(index).width / width, pieces.lines[index, 1]
    if share < 1.4 or pieces.box(index).height < 0.5 * height:
        return 1
    if not is_width_given and share < 2.1:  # An m or a W is as wide, but has no neck much thinner than its strokes.
        ink, runs = _column_ink(pieces, index), pieces.runs[slice(*pieces.spans[index, :2])]
        has_neck = ink[len(ink) // 4 : -(len(ink) // 4) or None].min() < 0.45 * np.median(runs[:, 2] - runs[:, 1])
        return 2 if has_neck or (share > 1.75 and pieces.box(index).width > 1.36 * height) else 1
    return max(2, round(share - 0.1)) if share >= 1.5 else 1


def _cut_evenly(pieces: Glyphs, counts: list[int]) -> Glyphs:
    """Cut each piece into so many parts, at the least ink near to where equal parts would meet."""
    spans = []
    for index, count in enumerate(counts):
        box, cuts = pieces.box(index), []
        if count > 1:
            ink, pitch = _column_ink(pieces, index), box.width / count
            for even in (pitch * step for step in range(1, count)):
                xs = np.arange(max(1, round(even - 0.3 * pitch)), min(box.width - 1, round(even + 0.3 * pitch)) + 1)
                cost = np.minimum(ink[xs - 1], ink[xs]) + 6 * box.height * np.square((xs - even) / pitch)
                cuts.append(box.x + int(xs[cost.argmin()]))
        spans += [(*pieces.spans[index, :2], *limits) for limits in pairwise([UNCUT[0], *cuts, UNCUT[1]])]
    return Glyphs.cut_from(pieces.runs, spans)
