"""From the glyphs of a line to the lattice that the decoder searches."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwire_filters.core import Box, Candidate
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.cuts import Cuts, all_cuts
from glyphwire_filters.ocr.decoding import NOTHING, LatticeEdge
from glyphwire_filters.ocr.glyphs import UNCUT, Glyphs
from glyphwire_filters.ocr.layout import spaces_between
from glyphwire_filters.ocr.look_alike_rules import settle_case, settle_digit_twins, settle_marks
from glyphwire_filters.ocr.model import OcrModel

MIN_SCORE = 0.5

_SURE = 0.9  # A glyph that scores less is cut in other ways too.
_STRANGER = 0.02  # An unknown glyph costs no more than this score does, so that it is marked whole.
_CUT_COST = 0.4  # Of cutting through ink.
_JOIN_COST = 0.05
_CANDIDATES = 4


@dataclass(frozen=True, eq=False)
class ScoredLine:
    """The ways to cut a line, with what the model makes of each glyph."""

    cuts: Cuts
    alphabet: str
    scores: Table
    speck_scores: Table  # How sure it is that a glyph may be passed over.

    @staticmethod
    def of(cuts: Cuts, model: OcrModel) -> "ScoredLine":
        scores = model.scores(cuts.glyphs)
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
        joins = np.array([len(pieces) - 1 for pieces in self.cuts.pieces])
        return (cost + _CUT_COST * (glyphs.spans[:, 2] != UNCUT[0]) + _JOIN_COST * joins).tolist()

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
        """The line's part of a lattice. A line that follows another starts with a space."""
        cuts, words = self.cuts, self._words(min_space_width)
        settle_digit_twins(self.scores, words, self.alphabet)
        spaced_cuts = {cuts.starts[word[0]] for word in words[0 if first_cut else 1 :]}
        chosen = self.within(margin) if margin else self.best_path
        scores = self.scores[chosen]
        ranks = np.argsort(-scores, axis=1)[:, :_CANDIDATES]
        columns = (ranks, np.take_along_axis(scores, ranks, 1), self.speck_scores[chosen], cuts.glyphs.extents[chosen])
        edges = []
        for glyph, ranked, ranked_scores, speck, (left, top, right, bottom, _) in zip(
            chosen, *(each.tolist() for each in columns), strict=True
        ):
            candidates = [Candidate(self.alphabet[at], score) for at, score in zip(ranked, ranked_scores, strict=True)]
            if speck:
                candidates = sorted([*candidates, Candidate(NOTHING, speck)], key=lambda each: -each.score)
            start, box = cuts.starts[glyph], Box(left, top, right - left, bottom - top)
            penalty = self.costs[glyph] + math.log(max(candidates[0].score, 1e-6))
            edges.append(
                LatticeEdge(
                    first_cut + start, first_cut + cuts.ends[glyph], box, candidates, start in spaced_cuts, 1.0, penalty
                )
            )
        return edges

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
    """A small mark is a speck as far as it is no character. Dropping a decimal point is costly, so doubt counts thrice."""
    height = glyphs.lines[:, 1]
    is_small = (np.maximum(glyphs.widths, glyphs.heights) <= 0.33 * height) & (glyphs.areas <= 0.03 * height**2)
    if not is_small.any():
        return np.zeros(len(glyphs), np.float32)
    if model.known or not set(".-") <= set(model.alphabet):  # It cannot tell a speck from punctuation; the place must.
        middle = glyphs.places.mean(axis=1)
        is_small &= (middle < 0.35) | (middle > 1.25) | (glyphs.areas <= 0.004 * height**2)
    return is_small * np.maximum(1 - scores.sum(axis=1), 0) ** 3


def scored_as_given(line: Glyphs, model: OcrModel) -> ScoredLine:
    count = len(line)
    return ScoredLine.of(
        Cuts(line, [*range(count)], [*range(1, count + 1)], [range(at, at + 1) for at in range(count)]), model
    )


def scored_with_other_cuts(pieces: Glyphs, model: OcrModel) -> ScoredLine:
    """Tries joining pieces everywhere, but cutting them only where that leaves doubt."""
    line = ScoredLine.of(all_cuts(pieces, ()), model)
    doubtful = {
        piece for glyph in line.best_path if line.best_scores[glyph] < _SURE for piece in line.cuts.pieces[glyph]
    }
    return ScoredLine.of(all_cuts(pieces, doubtful), model) if doubtful else line
