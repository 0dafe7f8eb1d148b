"""Every way of cutting a line that is worth a try: its pieces, and the glyphs between the places to cut them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import RegionArray
from glyphwire_filters.ocr.glyphs import Glyphs, Integers
from glyphwire_filters.ocr.layout import lines_of, on_their_line


class Cuts(NamedTuple):
    """For each glyph, the two cuts that it lies between and its first and last piece. Sorted by the first cut."""

    glyphs: Glyphs
    links: Integers
    pieces: Integers

    @property
    def starts(self) -> Integers:
        return self.links[:, 0]

    @property
    def ends(self) -> Integers:
        return self.links[:, 1]


def pieces_of_lines(blobs: Glyphs) -> list[Glyphs]:
    """Each line's pieces from left to right: its blobs, with those that lie above each other joined."""
    return [on_their_line(stacked(blobs.take(line))) for line in lines_of(blobs)]


def stacked(line: Glyphs) -> Glyphs:
    """Join the glyphs of a line that lie above each other, such as the dots of a colon."""
    from glyphwire_filters.ocr import cut_loops

    return joined(line, cut_loops.stack_starts(line.extents))


def joined(line: Glyphs, firsts: npt.ArrayLike) -> Glyphs:
    """Join each stretch of uncut glyphs that starts at one of `firsts`. Their runs then follow each other."""
    from glyphwire_filters.ocr import cut_loops

    return Glyphs.cut_from(*cut_loops.gather(line.runs, line.spans, np.asarray(firsts, np.int64)))


def as_regions(pieces: Glyphs, width: int, height: int) -> RegionArray:
    """The result of `joined` as regions, whose runs must be in order. No two of a piece's blobs may touch."""
    offsets = np.concatenate((pieces.spans[:, 0], pieces.spans[-1:, 1]))
    owners = (np.arange(len(pieces)) * height).repeat(offsets[1:] - offsets[:-1])
    order = ((owners + pieces.runs[:, 0]) * width + pieces.runs[:, 1]).argsort(kind="stable")
    return RegionArray(pieces.runs.take(order, axis=0), offsets, width, height)


def all_cuts(pieces: Glyphs, doubtful: Collection[int], every_join: bool = True) -> Cuts:
    """Each piece, each part of a doubtful piece, and each stretch of these that is narrow enough for a character.

    Without `every_join`, sure pieces are joined only across gaps that are no wider than those around them.
    """
    from glyphwire_filters.ocr import cut_loops

    height, is_doubtful = pieces.line_height, np.zeros(len(pieces), np.int64)
    if doubtful:
        is_doubtful[list(doubtful)] = 1
    widths = sorted(box[2] - box[0] for box in pieces.extents.tolist() if box[3] - box[1] >= 0.6 * height) or [0]
    widest = max(1.45 * height, 1.25 * min(widths[len(widths) * 2 // 3], 2 * height))
    parts = cut_loops.parts_of(pieces.runs, pieces.spans, pieces.extents, height, is_doubtful)
    links = cut_loops.stretches(parts, height, widest, is_doubtful | 1 if every_join else is_doubtful)
    spans, lines, members = cut_loops.describe(links, parts, pieces.spans, pieces.lines)
    return Cuts(Glyphs.cut_from(pieces.runs, spans, lines), links, members)
