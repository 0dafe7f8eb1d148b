"""Many glyphs at once, as views into one run table, so that trying another cut copies nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Box, Region, RegionArray
from glyphwire_filters.core.region import Runs
from glyphwire_filters.learning.tables import Table

Integers: TypeAlias = npt.NDArray[np.int64]

UNCUT = (0, 2**31 - 1)
"""The x limits of a glyph that takes its runs whole."""


class PlaceOnLine(NamedTuple):
    """Where the capitals around a glyph have their top, their height, and the gaps to its neighbours, in pixels."""

    line_top: float
    line_height: float
    gap_before: float
    gap_after: float


@dataclass(slots=True, eq=False)
class Glyphs:
    runs: Runs
    spans: Integers  # First run, run past the last, least x, x past the last.
    extents: Integers  # Left, top, right, bottom, area.
    lines: Table  # A PlaceOnLine for each.

    @staticmethod
    def cut_from(runs: Runs, spans: npt.ArrayLike, lines: Table | None = None) -> "Glyphs":
        """Without `lines`, each glyph is a line of its own."""
        from glyphwire_filters.ocr.glyph_loops import measure

        table = np.asarray(spans, np.int64)
        extents, own_lines = measure(runs, table)
        return Glyphs(runs, table, extents, own_lines if lines is None else lines)

    @staticmethod
    def of(regions: RegionArray, lines: Table | None = None) -> "Glyphs":
        spans = np.empty((len(regions), 4), np.int64)
        spans[:, 0], spans[:, 1], spans[:, 2:] = regions.offsets[:-1], regions.offsets[1:], UNCUT
        return Glyphs.cut_from(regions.runs, spans, lines)

    def __len__(self) -> int:
        return len(self.spans)

    def take(self, chosen: Integers | Sequence[int]) -> "Glyphs":
        at = np.asarray(chosen, np.intp)
        return Glyphs(self.runs, self.spans.take(at, 0), self.extents.take(at, 0), self.lines.take(at, 0))

    def positions_in(self, others: "Glyphs") -> Integers:
        """Where each glyph stands among others that were cut from the same runs; -1 if it is not among them."""
        positions = {span: at for at, span in enumerate(map(tuple, others.spans.tolist()))}
        return np.array([positions.get(span, -1) for span in map(tuple, self.spans.tolist())])

    def on_lines(self, lines: Table) -> "Glyphs":
        return Glyphs(self.runs, self.spans, self.extents, lines)

    @property
    def line_height(self) -> float:
        """Of the capitals, where the glyphs are those of one line."""
        return self.lines.item(0, 1)

    @property
    def widths(self) -> Integers:
        return self.extents[:, 2] - self.extents[:, 0]

    @property
    def heights(self) -> Integers:
        return self.extents[:, 3] - self.extents[:, 1]

    @property
    def areas(self) -> Integers:
        return self.extents[:, 4]

    @property
    def places(self) -> Table:
        """Each glyph's top and bottom: 0 is the top of the capitals and 1 the baseline."""
        return ((self.extents[:, 1:4:2] - self.lines[:, :1]) / self.lines[:, 1:2]).astype(np.float32)

    def left_to_right(self) -> Integers:
        return (self.extents[:, 0] + self.extents[:, 2]).argsort(kind="stable")

    def box(self, index: int) -> Box:
        left, top, right, bottom, _ = self.extents[index].tolist()
        return Box(left, top, right - left, bottom - top)

    def patch(self, index: int) -> npt.NDArray[np.bool_]:
        """The glyph's pixels inside its bounding box."""
        box, (first, past, _, _) = self.box(index), self.spans[index]
        runs = self.runs[first:past]
        runs = runs[(runs[:, 0] >= box.y) & (runs[:, 0] < box.y + box.height)]
        edges = np.clip(runs[:, 1:] - box.x, 0, box.width) + (runs[:, :1] - box.y).astype(np.int64) * (box.width + 1)
        size = box.height * (box.width + 1)
        steps = np.bincount(edges[:, 0], minlength=size) - np.bincount(edges[:, 1], minlength=size)
        return steps.cumsum().reshape(box.height, box.width + 1)[:, :-1] > 0

    def regions(self, width: int, height: int) -> RegionArray:
        patches = ((self.patch(index), *self.box(index)[:2]) for index in range(len(self)))
        found = RegionArray.of([Region.from_patch(*patch, width, height) for patch in patches])
        return RegionArray(found.runs, found.offsets, width, height)
