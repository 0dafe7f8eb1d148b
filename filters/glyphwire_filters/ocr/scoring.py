"""From the glyphs of a line to the lattice that the decoder searches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwire_filters.core import Candidate
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.cuts import Cuts, all_cuts
from glyphwire_filters.ocr.decoding import NOTHING, LatticeEdge
from glyphwire_filters.ocr.glyphs import UNCUT, Glyphs
from glyphwire_filters.ocr.layout import spaces_between
from glyphwire_filters.ocr.look_alike_rules import settle_case, settle_marks, settle_twins
from glyphwire_filters.ocr.model import OcrModel

MIN_SCORE = 0.5

_SURE = 0.9  # A glyph that scores less is cut in other ways too.
_STRANGER = 0.02  # An unknown glyph costs no more than this score does, so that it is marked whole.
_CUT_COST = 0.4  # Of cutting through ink.
_JOIN_COST = 0.05
_SWALLOW_COST = 4.5  # Of taking what may be a decimal point into its neighbour: more than refusing it costs.
_CANDIDATES = 4


@dataclass(frozen=True, eq=False)
class ScoredLine:
    """The ways to cut a line, with what the model makes of each glyph."""

    cuts: Cuts
    alphabet: str
    scores: Table
    speck_scores: Table  # How sure it is that a glyph may be passed over.

    @staticmethod
    def of(cuts: Cuts, scores: Table, model: OcrModel) -> "ScoredLine":
        """Applies the look-alike rules to the model's scores, in place."""
        if not model.recipe.encoding.features.place_on_line:
            settle_marks(scores, cuts.glyphs, model.alphabet)
        settle_case(scores, cuts.glyphs, model.alphabet)
        return ScoredLine(cuts, model.alphabet, scores, _speck_scores(cuts.glyphs, scores, model))

    @cached_property
    def best_scores(self) -> Table:
        return np.maximum(self.scores.max(axis=1), self.speck_scores)

    @cached_property
    def costs(self) -> list[float]:
        glyphs = self.cuts.glyphs
        cost = np.minimum(
            -np.log(self.best_scores + 1e-9), -math.log(_STRANGER) * np.maximum(1, glyphs.widths / glyphs.lines[:, 1])
        )
        cost += _CUT_COST * (glyphs.spans[:, 2] != UNCUT[0])
        stops = self.cuts.stops
        return [
            each
            + _JOIN_COST * (len(pieces) - 1)
            + _SWALLOW_COST * (len(pieces) > 1 and (pieces[0] in stops or pieces[-1] in stops))
            for each, pieces in zip(cost.tolist(), self.cuts.pieces, strict=True)
        ]

    @cached_property
    def best_path(self) -> list[int]:
        path, cut = [], self.cuts.ends[-1]
        while cut:
            path.append(self._arrivals[cut][1])
            cut = self.cuts.starts[path[-1]]
        return path[::-1]

    @cached_property
    def _arrivals(self) -> list[tuple[float, int]]:
        """For each cut, the least cost of reaching it and the last glyph on that way."""
        arrivals = [(0.0, -1)] + [(math.inf, -1)] * self.cuts.ends[-1]
        for glyph, (start, end, cost) in enumerate(zip(self.cuts.starts, self.cuts.ends, self.costs, strict=True)):
            if arrivals[start][0] + cost < arrivals[end][0]:
                arrivals[end] = (arrivals[start][0] + cost, glyph)
        return arrivals

    def within(self, margin: float) -> list[int]:
        """The glyphs on any path that costs at most `margin` more than the best."""
        onward = [math.inf] * self.cuts.ends[-1] + [0.0]
        edges = list(enumerate(zip(self.cuts.starts, self.cuts.ends, self.costs, strict=True)))
        for _, (start, end, cost) in reversed(edges):
            onward[start] = min(onward[start], cost + onward[end])
        most = onward[0] + margin
        return [glyph for glyph, (start, end, cost) in edges if self._arrivals[start][0] + cost + onward[end] <= most]

    def edges(self, first_cut: int, margin: float, min_space_width: float | None) -> list[LatticeEdge]:
        """The line's part of a lattice, in which its first cut has the number `first_cut`."""
        cuts, words = self.cuts, self._words(min_space_width)
        chosen = self.within(margin) if margin else self.best_path
        settle_twins(self.scores, words, self.alphabet)
        word_starts = [cuts.starts[word[0]] for word in words]
        line_start, spaced = word_starts[0] if words and first_cut else None, set(word_starts[1:])
        edges = []
        for glyph, candidates in zip(chosen, self._candidates(chosen), strict=True):
            start, end = cuts.starts[glyph], cuts.ends[glyph]
            edges.append(
                LatticeEdge(
                    first_cut + start,
                    first_cut + end,
                    cuts.glyphs.box(glyph),
                    candidates,
                    space_before=start in spaced or start == line_start,
                    penalty=self.costs[glyph] + math.log(max(candidates[0].score, 1e-6)),
                    starts_line=start == line_start,
                )
            )
        return edges

    def _candidates(self, glyphs: list[int]) -> Iterator[list[Candidate]]:
        scores = self.scores.take(glyphs, axis=0)
        ranks = (-scores).argsort(axis=1)[:, :_CANDIDATES].tolist()
        for row, ranked, speck in zip(scores.tolist(), ranks, self.speck_scores.take(glyphs).tolist(), strict=True):
            candidates = [Candidate(self.alphabet[at], row[at]) for at in ranked]
            yield (
                sorted([*candidates, Candidate(NOTHING, speck)], key=lambda each: -each.score) if speck else candidates
            )

    def _words(self, min_space_width: float | None) -> list[list[int]]:
        """The characters of the best path, parted at its spaces."""
        is_speck = (self.speck_scores >= self.best_scores).tolist()
        path = [glyph for glyph in self.best_path if not (is_speck[glyph] and self.speck_scores[glyph])]
        if not path:
            return []
        glyphs, text = self.cuts.glyphs, [self.alphabet[at] for at in self.scores[path].argmax(axis=1).tolist()]
        spaces = spaces_between(glyphs.extents[path].tolist(), text, float(glyphs.lines[0, 1]), min_space_width)
        words = [path[:1]]
        for glyph, follows_space in zip(path[1:], spaces, strict=True):
            if follows_space:
                words.append([])
            words[-1].append(glyph)
        return words


def _speck_scores(glyphs: Glyphs, scores: Table, model: OcrModel) -> Table:
    """A small mark is a speck as far as it is no character, unless it lies where punctuation would."""
    height = glyphs.lines[:, 1]
    is_small = (np.maximum(glyphs.widths, glyphs.heights) <= 0.33 * height) & (glyphs.areas <= 0.03 * height**2)
    if not is_small.any():
        return np.zeros(len(glyphs), np.float32)
    # A font that was shown both specks and dashes tells them apart, but a speck on the baseline is just like a point.
    highest = np.where(glyphs.widths < 0.2 * height, 0.75, 0.35) if "-" in model.alphabet and not model.known else 0.35
    is_small &= (glyphs.spans[:, 2:] == UNCUT).all(axis=1)
    middle = glyphs.places.mean(axis=1)
    is_small &= (middle < highest) | (middle > 1.15) | (glyphs.areas <= 0.004 * height**2)
    return is_small * np.maximum(1 - scores.sum(axis=1), 0) ** 2


def scored_as_given(line: Glyphs, model: OcrModel) -> ScoredLine:
    places = range(len(line))
    cuts = Cuts(line, list(places), [at + 1 for at in places], [range(at, at + 1) for at in places])
    return ScoredLine.of(cuts, model.scores(line), model)


def scored_with_other_cuts(pieces: Glyphs, model: OcrModel) -> ScoredLine:
    """Tries the plain joins first, and all joins and cuts only where those leave doubt."""
    plain = all_cuts(pieces, (), every_join=False)
    plain_scores = model.scores(plain.glyphs)
    line = ScoredLine.of(plain, plain_scores.copy(), model)
    doubtful = {piece for glyph in line.best_path if line.best_scores[glyph] < _SURE for piece in plain.pieces[glyph]}
    if not doubtful:
        return line
    cuts = all_cuts(pieces, doubtful, every_join=False)
    rows = {span: row for row, span in enumerate(map(tuple, plain.glyphs.spans.tolist()))}
    known = np.array([rows.get(span, -1) for span in map(tuple, cuts.glyphs.spans.tolist())])
    scores = plain_scores[known]
    if len(new := np.flatnonzero(known < 0)):
        scores[new] = model.scores(cuts.glyphs.take(new))
    return ScoredLine.of(cuts, scores, model)
