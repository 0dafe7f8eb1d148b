"""The alternatives that a reader saw, and the best way through them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from glyphwire_filters.core import REFUSED, Box, Candidate
from glyphwire_filters.ocr.decoding.look_alikes import LOOK_ALIKES
from glyphwire_filters.ocr.decoding.text_format import State, TextFormat

NOTHING = ""
"""The candidate that says: this is a speck or a gap, and no character."""

LEAST_SCORE = 0.01
"""A format cannot choose a runner-up that scores less: that would bend the print."""

_BEAM = 48  # Format states kept at each cut.
_LOOK_ALIKE_SHARE = 0.5  # Of a candidate's score, what its look-alikes get in the search, so that it wins if allowed.
_MISFIT_COST = -math.log(LEAST_SCORE / 10)
_SPACE_COST = 0.1  # Of putting in or leaving out a space: gaps are weak evidence.


class LatticeEdge(NamedTuple):
    """One way to read what lies between two cuts. Cuts are numbered along the line; `candidates` are best first.

    A path costs the sum of `penalty - weight * log(score)` over its edges. Those two choose among ways of cutting,
    and do not enter the scores that are reported.
    """

    start: int
    end: int
    box: Box
    candidates: Sequence[Candidate]
    space_before: bool = False
    weight: float = 1.0
    penalty: float = 0.0
    starts_line: bool = False  # Its space is written as a line break. To a format it is a space.

    @property
    def best(self) -> Candidate:
        return self.candidates[0] if self.candidates else Candidate(REFUSED, 0.0)

    def cost(self, score: float) -> float:
        return self.penalty - self.weight * math.log(max(score, 1e-6))


class PathStep(NamedTuple):
    edge: LatticeEdge
    character: str
    space_before: bool
    fits: bool = True  # False where the format allows none of the edge's candidates.


_Gap = bool | None  # Whether a gap lies after the last character; None before the first character.
_Path = tuple[float, _Gap, PathStep | None, Any]  # A path so far: its cost, its gap, its last step, the path before.


def best_free_path(edges: Sequence[LatticeEdge]) -> list[PathStep]:
    """The cheapest way from the first cut to the last. Empty if the edges do not join them."""
    if not edges:
        return []
    edges = sorted(edges, key=itemgetter(0))
    arrivals: dict[int, _Path] = {edges[0].start: (0.0, None, None, None)}
    for edge in edges:
        if (path := arrivals.get(edge.start)) is not None:
            character, score = edge.best
            cost, gap = path[0] + edge.cost(score), _gap_before(edge, path)
            if edge.end not in arrivals or cost < arrivals[edge.end][0]:
                arrivals[edge.end] = (cost, False if character else gap, PathStep(edge, character, bool(gap)), path)
    return _steps(arrivals.get(max(map(itemgetter(1), edges))))


def best_allowed_path(edges: Sequence[LatticeEdge], text_format: TextFormat) -> list[PathStep]:
    """The cheapest way that has the format's shape, with misfits only where nothing else will do. May be empty."""
    if not edges:
        return []
    edges = sorted(edges, key=itemgetter(0))
    arrivals: dict[int, dict[State, _Path]] = defaultdict(dict)
    arrivals[edges[0].start][text_format.start] = (0.0, None, None, None)
    for edge in edges:
        choices, reached = _choices(edge), arrivals[edge.end]
        for state, path in heapq.nsmallest(_BEAM, arrivals[edge.start].items(), key=lambda item: item[1][0]):
            gap = _gap_before(edge, path)
            for following, cost, character, space, fits in _moves(text_format, state, edge, choices, gap):
                if following not in reached or path[0] + cost < reached[following][0]:
                    step = PathStep(edge, character, space, fits)
                    reached[following] = (path[0] + cost, False if character else gap, step, path)
    ends = arrivals[max(map(itemgetter(1), edges))]
    complete = [path for state, path in ends.items() if text_format.is_complete(state)]
    return _steps(min(complete, key=itemgetter(0), default=None))


def _gap_before(edge: LatticeEdge, path: _Path) -> _Gap:
    return None if path[1] is None else path[1] or edge.space_before


def _choices(edge: LatticeEdge) -> dict[str, float]:
    """The cost of each character that the edge may be read as."""
    scores: dict[str, float] = {}
    for rank, (character, score) in enumerate(edge.candidates):
        if rank and score < LEAST_SCORE:
            break
        scores[character] = max(score, scores.get(character, 0.0))
        for twin in LOOK_ALIKES.get(character, ""):
            scores.setdefault(twin, score * _LOOK_ALIKE_SHARE)
    return {character: edge.cost(score) for character, score in scores.items()}


def _moves(
    text_format: TextFormat, state: State, edge: LatticeEdge, choices: dict[str, float], gap: _Gap
) -> Iterator[tuple[State, float, str, bool, bool]]:
    """Each way over an edge: the state reached, the cost, the character, a space before it, whether it fits."""
    if NOTHING in choices:
        yield state, choices[NOTHING], NOTHING, False, True
    best = edge.best
    may_have_space = gap or (gap is not None and text_format.asks_for_space(state))
    for space in (False, True) if may_have_space else (False,):
        before = text_format.step(state, " ") if space else state
        if before is None:
            continue
        extra = _SPACE_COST * (space != bool(gap))
        for character, cost in choices.items():
            if character and (following := text_format.step(before, character)):
                yield following, cost + extra, character, space, True
        if best.character and (following := text_format.step(before, None)):
            yield following, edge.cost(best.score) + extra + _MISFIT_COST, best.character, space, False


def _steps(path: _Path | None) -> list[PathStep]:
    steps = []
    while path and path[2]:
        steps.append(path[2])
        path = path[3]
    return steps[::-1]
