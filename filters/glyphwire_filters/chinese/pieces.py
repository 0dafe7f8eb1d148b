"""The pieces of each line: its blobs without dust, rules and neighbours' slivers, joined where they are stacked."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from glyphwire_filters.core import FilterError, Region
from glyphwire_filters.ocr.cuts import stacked
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.layout import inked_glyphs, typical_height
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.sets import region_union_of_array

MOST_PIECES = 40_000  # About five dense pages.

_DUST = 0.0015  # Of the square of the characters' size.
_SHORT_LINE = 4  # Characters.


def pieces_of(lines: Sequence[Region]) -> list[Glyphs]:
    """Each piece is told the height of its line. Empty lines are left out."""
    found, count = [], 0
    for blobs in chain.from_iterable(map(_blobs_by_line, _rejoined([line for line in lines if line.area]))):
        pieces = stacked(blobs.take(blobs.left_to_right()))
        if (count := count + len(pieces)) > MOST_PIECES:
            advice = "read a part at a time, or remove the specks"
            raise FilterError(f"the print falls into more than {MOST_PIECES:,} pieces: {advice}", "lines")
        frames = np.zeros((len(pieces), 4), np.float32)
        frames[:, 1] = _line_height(pieces)
        found.append(pieces.on_lines(frames))
    return found


def _rejoined(lines: list[Region]) -> list[Region]:
    """A projection parts 二 or 三元 into several lines, which together are no higher than a stroke is long."""
    if not 2 <= len(lines) <= 4:
        return lines
    whole = region_union_of_array(lines)
    box, blobs = whole.box, Glyphs.of(split_region_into_blobs(whole))
    assert box
    return [whole] if box.width < _SHORT_LINE * box.height < _SHORT_LINE * 1.25 * blobs.widths.max() else lines


def _blobs_by_line(line: Region) -> list[Glyphs]:
    """A projection takes a line of flat strokes, such as 一 or 三, for a part of its neighbour. It is parted again."""
    blobs = inked_glyphs(split_region_into_blobs(line), "lines")
    size, tops, bottoms = typical_height(blobs), blobs.extents[:, 1], blobs.extents[:, 3]
    is_tall = blobs.heights >= 0.6 * size
    top, bottom = tops[is_tall].min(), bottoms[is_tall].max()
    is_sliver = ((tops == 0) & (bottoms <= top)) | ((bottoms == line.height) & (tops >= bottom - 0.1 * size))
    is_sliver &= blobs.widths.sum() > _SHORT_LINE * (bottom - top)  # A lone character may have a dot at the edge.
    is_far = (bottoms < top - 0.6 * size) | (tops > bottom + 0.6 * size)
    is_rule = (blobs.widths > 2.5 * size) & (is_far | (tops > bottom - 0.2 * size))
    is_print = is_tall | ~(is_sliver | is_rule | (blobs.areas < _DUST * size**2))
    strokes = np.flatnonzero(is_print & is_far & (blobs.widths > 0.5 * size))  # Blobs come from the top down.
    flat_lines = np.split(strokes, np.flatnonzero(tops[strokes[1:]] - bottoms[strokes[:-1]] > 0.75 * size) + 1)
    found = [members for members in (np.flatnonzero(is_print & ~is_far), *flat_lines) if len(members)]
    return [blobs.take(members) for members in sorted(found, key=lambda members: tops[members[0]])]


def _line_height(pieces: Glyphs) -> float:
    heights, span = pieces.heights, pieces.widths[0]
    if len(pieces) == 1 and 7 < span / heights[0] < 35:
        return float(span)  # A lone 一.
    return float(np.quantile(heights[heights >= 0.7 * typical_height(pieces)], 0.8))
