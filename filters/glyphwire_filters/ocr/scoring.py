"""From the glyphs of a line to the lattice that the decoder searches."""

import math

import numpy as np

from glyphwire_filters.core import Box, Candidate, Transform
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.cuts import Cuts, all_cuts
from glyphwire_filters.ocr.decoding import NOTHING, LatticeEdge
from glyphwire_filters.ocr.glyphs import Glyphs, Integers
from glyphwire_filters.ocr.layout import spaces_between
from glyphwire_filters.ocr.look_alike_rules import settle_case, settle_marks, settle_twins
from glyphwire_filters.ocr.model import OcrModel

MIN_SCORE = 0.7

_SURE = 0.85  # A glyph that is less sure to be a character is cut in other ways too.
_CANDIDATES = 4
_CORNERS = np.array([0, 1, 2, 1, 2, 3, 0, 3])  # Of a row of extents.


class ScoredLine:
    """The ways to cut a line, with what the model makes of each glyph."""

    def __init__(self, cuts: Cuts, scores: Table, model: OcrModel) -> None:
        """Applies the look-alike rules to the model's scores, in place."""
        from glyphwire_filters.ocr import path_loops

        glyphs = cuts.glyphs
        if not model.recipe.encoding.features.place_on_line:
            settle_marks(scores, glyphs, model.alphabet)
        settle_case(scores, glyphs, model.alphabet)
        self.cuts, self._scores, self._alphabet = cuts, scores, model.alphabet
        tells_dashes = "-" in model.alphabet and not model.known
        weights = path_loops.weigh(scores, glyphs.spans, glyphs.extents, glyphs.lines, cuts.pieces, tells_dashes)
        self._speck_scores, self._sureness, self._costs = weights
        self._path, self._extra_costs = path_loops.cheapest_ways(cuts.links, self._costs)

    @property
    def cut_count(self) -> int:
        return int(self.cuts.links[-1, 1])

    def doubtful_pieces(self) -> set[int]:
        unsure = self._path[self._sureness.take(self._path) < _SURE]
        return {piece for first, last in self.cuts.pieces[unsure].tolist() for piece in range(first, last + 1)}

    def edges(
        self, first_cut: int, margin: float, min_space_width: float | None, transform: Transform | None
    ) -> list[LatticeEdge]:
        """The glyphs of each path that costs at most `margin` more than the best. Cuts count from `first_cut`."""
        words, links = self._words(min_space_width), self.cuts.links.tolist()
        settle_twins(self._scores, words, self._alphabet)
        spaced = {links[word[0]][0] for word in words[0 if first_cut else 1 :]}
        line_start = links[words[0][0]][0] if words and first_cut else None
        chosen = np.flatnonzero(self._extra_costs <= margin) if margin else self._path
        boxes = _boxes(self.cuts.glyphs.extents.take(chosen, axis=0), transform)
        costs, edges = self._costs.tolist(), []
        for glyph, box, candidates in zip(chosen.tolist(), boxes, self._candidates(chosen), strict=True):
            start, end = links[glyph]
            penalty = costs[glyph] + math.log(max(candidates[0].score, 1e-6))
            edge = first_cut + start, first_cut + end, box, candidates
            edges.append(
                LatticeEdge(*edge, space_before=start in spaced, penalty=penalty, starts_line=start == line_start)
            )
        return edges

    def _candidates(self, glyphs: Integers) -> list[list[Candidate]]:
        scores, alphabet, found = self._scores.take(glyphs, axis=0), self._alphabet, []
        ranks = scores.argsort(axis=1)[:, : -_CANDIDATES - 1 : -1].tolist()
        for row, ranked, speck in zip(scores.tolist(), ranks, self._speck_scores.take(glyphs).tolist(), strict=True):
            found.append([Candidate(alphabet[at], row[at]) for at in ranked])
            if speck:
                found[-1].insert(sum(row[at] > speck for at in ranked), Candidate(NOTHING, speck))
        return found

    def _words(self, min_space_width: float | None) -> list[list[int]]:
        """The characters of the best path, parted at its spaces."""
        specks, sureness, best = (
            self._speck_scores.tolist(),
            self._sureness.tolist(),
            self._scores.argmax(axis=1).tolist(),
        )
        path = [glyph for glyph in self._path.tolist() if not 0 < specks[glyph] >= sureness[glyph]]
        if not path:
            return []
        glyphs, text = self.cuts.glyphs, [self._alphabet[best[glyph]] for glyph in path]
        spaces = spaces_between(glyphs.extents.take(path, axis=0).tolist(), text, glyphs.line_height, min_space_width)
        words = [path[:1]]
        for glyph, follows_space in zip(path[1:], spaces, strict=True):
            if follows_space:
                words.append([])
            words[-1].append(glyph)
        return words


def _boxes(extents: Integers, transform: Transform | None) -> list[Box]:
    if transform:
        moved = transform.to_source(extents.take(_CORNERS, axis=1).reshape(-1, 2).astype(np.float64))
        corners = np.rint(moved).astype(np.int64).reshape(-1, 4, 2)
        extents = np.concatenate((corners.min(axis=1), corners.max(axis=1)), axis=1)
    return [Box(left, top, right - left, bottom - top) for left, top, right, bottom in extents[:, :4].tolist()]


def scored_as_given(line: Glyphs, model: OcrModel) -> ScoredLine:
    each = np.arange(len(line), dtype=np.int64)[:, None]
    return ScoredLine(Cuts(line, np.hstack((each, each + 1)), np.hstack((each, each))), model.scores(line), model)


def scored_with_other_cuts(pieces: Glyphs, model: OcrModel) -> ScoredLine:
    """Tries the plain joins first, and all joins and cuts only where those leave doubt."""
    plain = all_cuts(pieces, (), every_join=False)
    plain_scores = model.scores(plain.glyphs)
    line = ScoredLine(plain, plain_scores.copy(), model)
    if not (doubtful := line.doubtful_pieces()):
        return line
    cuts = all_cuts(pieces, doubtful, every_join=False)
    known = cuts.glyphs.positions_in(plain.glyphs)
    scores = plain_scores.take(known, axis=0)
    if len(new := np.flatnonzero(known < 0)):
        scores[new] = model.scores(cuts.glyphs.take(new))
    return ScoredLine(cuts, scores, model)
