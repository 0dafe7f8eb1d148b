"""Chooses the cuts of a line.

Every stretch of pieces that is at most about as wide as the line is high gets classified. The characters that are
recognised by shape tell the line's true middle and size; then the cuts are chosen by shape, place and width together.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwire_filters.chinese.model import ChineseModel, Matches, feature_rows, places_on_line, sizes_of
from glyphwire_filters.core import Box, Candidate
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.cuts import Cuts, all_cuts
from glyphwire_filters.ocr.decoding import NOTHING, LatticeEdge
from glyphwire_filters.ocr.decoding.lattice import best_free_path
from glyphwire_filters.ocr.glyphs import UNCUT, Glyphs

_WIDEST = 1.3  # Of the line's height: a wider piece is cut, and no wider stretch is tried.
_WIDEST_PIECE = 1.75  # That is still tried whole, as an m among small letters must be.
_DOUBT = 8.0  # A glyph that costs more is cut in other ways too.
_GLYPH_COST = 4.0  # Favours one character over its two halves.
_CUT_COST = 1.0  # Of cutting through ink.
_LEAST_WEIGHT = 0.45  # Of a narrow glyph's cost, where a square one's counts fully.
_SPECK_AREA, _SPECK_COST = 0.012, 5.0
_BEST_SHAPE = -10.0  # No shape earns more, or a blot would pass for a full stop, whatever its size.
_WORST_PRINT = 12.0  # The usual shape cost beyond which a line is no print at all.
_NEIGHBOURS = 4  # The line's middle at a glyph is that of so many characters to each side.
_ANY_BOX, _ANY_CANDIDATES = Box(0, 0, 0, 0), (Candidate(NOTHING, 1.0),)


@dataclass(frozen=True, eq=False)
class ChineseLine:
    """The ways to cut a line, with what the model makes of each glyph."""

    cuts: Cuts
    matches: Matches
    model: ChineseModel

    @cached_property
    def path(self) -> list[int]:
        """The glyphs that make up the best reading."""
        return self._cheapest(self.costs.min(axis=1), self.height)

    @cached_property
    def costs(self) -> Table:
        """Of each glyph as each class of its shortlist."""
        places = places_on_line(self.cuts.glyphs, self._middles, self.height, self._width)
        return self._shape_costs + self.model.place_costs(self.matches, places)

    @cached_property
    def print_cost(self) -> float:
        """The usual shape cost of this print. A short line leans on that of print in general."""
        costs = self._shape_costs[self._witnesses[0]].min(axis=1)
        return min(float(np.quantile(np.append(costs, [0, 0]), 0.4)), _WORST_PRINT)

    @cached_property
    def is_speck_sized(self) -> np.ndarray:
        glyphs = self.cuts.glyphs
        is_small = np.maximum(glyphs.widths, glyphs.heights) < 0.3 * self.height
        return is_small & (glyphs.areas < _SPECK_AREA * self.height**2)

    @cached_property
    def height(self) -> float:
        """Of a usual Chinese character on this line, even if it has none."""
        witnesses, places = self._witnesses
        if not len(witnesses):  # Only dashes or dots, or 一.
            return float(max(self.cuts.glyphs.heights.max(), np.median(self.cuts.glyphs.widths)))
        return float(np.median(self.cuts.glyphs.heights[witnesses] / sizes_of(places)[:, 0]))

    @cached_property
    def _width(self) -> float:
        witnesses, places = self._witnesses
        shares = sizes_of(places)[:, 1]
        widths = (self.cuts.glyphs.widths[witnesses] / shares)[shares > 0.85]
        return float(np.median([*widths, self.height]).clip(0.7 * self.height, 1.25 * self.height))

    @cached_property
    def _middles(self) -> Table:
        (witnesses, places), extents = self._witnesses, self.cuts.glyphs.extents
        middles = (extents[:, 1] + extents[:, 3]) / 2
        if not len(witnesses):
            return np.full(len(extents), np.median(middles), np.float32)
        told = np.pad(middles[witnesses] - places[:, 0] * self.height, _NEIGHBOURS, "reflect")
        steady = np.median(np.lib.stride_tricks.sliding_window_view(told, 2 * _NEIGHBOURS + 1), axis=1)
        return np.interp(extents[:, 0], extents[witnesses, 0], steady).astype(np.float32)

    @cached_property
    def _witnesses(self) -> tuple[np.ndarray, Table]:
        """The tall glyphs of the best reading by shape alone, and the usual places of their classes."""
        glyphs = self.cuts.glyphs
        height = glyphs.line_height
        path = np.array(self._cheapest(self._shape_costs.min(axis=1), height, is_first_look=True))
        places = self.model.places[self.matches.classes[path, self._shape_costs[path].argmin(axis=1)]]
        is_tall = (sizes_of(places)[:, 0] > 0.45) & (glyphs.heights[path] > 0.45 * height)
        return path[is_tall], places[is_tall]

    @cached_property
    def _shape_costs(self) -> Table:
        costs = self.model.shape_costs(self.matches)
        return costs + np.maximum(_BEST_SHAPE - costs.min(axis=1, keepdims=True), 0)

    def _cheapest(self, costs: Table, height: float, is_first_look: bool = False) -> list[int]:
        cuts, shares = self.cuts, self.cuts.glyphs.widths / height
        usual = 0.0 if is_first_look else self.print_cost
        # A character that the model lacks is better refused whole than read as its two halves.
        unknown = self.model.stranger_cost(usual) + 40 * np.abs(shares - 0.97)
        costs = np.maximum(np.minimum(costs, unknown) - usual, 0)
        if not is_first_look:
            costs = np.where(self.is_speck_sized, np.minimum(costs, _SPECK_COST), costs)
        costs = costs * np.maximum(shares, _LEAST_WEIGHT) + _GLYPH_COST
        costs += _CUT_COST * (cuts.glyphs.spans[:, 2] != UNCUT[0])
        stretches = [(start, end) for start, end in cuts.links.tolist()]
        edges = [
            LatticeEdge(*stretch, _ANY_BOX, _ANY_CANDIDATES, penalty=cost)
            for stretch, cost in zip(stretches, costs.tolist(), strict=True)
        ]
        numbers = {stretch: glyph for glyph, stretch in enumerate(stretches)}
        return [numbers[step.edge[:2]] for step in best_free_path(edges)]


def segmented(pieces: Glyphs, model: ChineseModel) -> ChineseLine:
    """Cuts through ink only in pieces that are too wide, and then in those that read badly."""
    too_wide = set(np.flatnonzero(pieces.widths > _WIDEST * pieces.line_height).tolist())
    cuts = _narrow_cuts(pieces, too_wide)
    line = ChineseLine(cuts, model.matches(feature_rows(cuts.glyphs)), model)
    doubted = [glyph for glyph in line.path if line.costs[glyph].min() > line.print_cost + _DOUBT]
    doubtful = {piece for first, last in cuts.pieces[doubted].tolist() for piece in range(first, last + 1)}
    return _recut(line, _narrow_cuts(pieces, doubtful | too_wide)) if doubtful - too_wide else line


def _narrow_cuts(pieces: Glyphs, doubtful: set[int]) -> Cuts:
    cuts = all_cuts(pieces, doubtful)
    widest = np.where(cuts.pieces[:, 0] == cuts.pieces[:, 1], _WIDEST_PIECE, _WIDEST) * pieces.line_height
    kept = np.flatnonzero((cuts.glyphs.widths <= widest) | (cuts.ends - cuts.starts == 1))
    return Cuts(cuts.glyphs.take(kept), cuts.links[kept], cuts.pieces[kept])


def _recut(line: ChineseLine, cuts: Cuts) -> ChineseLine:
    """Classifies only the glyphs that are new."""
    known = cuts.glyphs.positions_in(line.cuts.glyphs)
    matches = line.matches.take(known)
    if len(new := np.flatnonzero(known < 0)):
        matches.classes[new], matches.distances[new] = line.model.matches(feature_rows(cuts.glyphs.take(new)))
    return ChineseLine(cuts, matches, line.model)
