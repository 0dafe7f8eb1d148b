"""Turns a line network's output, the odds of each class at each frame, into the decoder's alternatives.

A run of frames won by one character is a place for a character. The frames between two runs are a place too if
they hint at a character, so that a faint one lowers the reading's score and a format can call for it.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from glyphwire_filters.core import Candidate
from glyphwire_filters.ocr.decoding import NOTHING
from glyphwire_filters.readers.network.runtime import Floats

_LEAST_ODDS = 0.001
_MOST_CANDIDATES = 6

_Frame = dict[str, float]


class LinePlace(NamedTuple):
    centre: float
    candidates: list[Candidate]
    space_before: bool


class _Run(NamedTuple):
    character: str
    start: int
    end: int


def places_of(odds: Floats, classes: Sequence[str], frame_width: float = 1.0) -> list[LinePlace]:
    frames: list[_Frame] = [{} for _ in odds]
    seen = np.flatnonzero(odds.max(axis=0) > _LEAST_ODDS)
    likely = odds[:, seen]
    rows, columns = np.nonzero(likely > _LEAST_ODDS)
    for row, index, value in zip(rows.tolist(), seen[columns].tolist(), likely[rows, columns].tolist(), strict=True):
        frame, character = frames[row], classes[index]
        frame[character] = frame.get(character, 0.0) + value
    winners = [max(frame, key=frame.__getitem__, default=NOTHING) for frame in frames]
    runs = [_Run(NOTHING, 0, 0), *_runs(winners), _Run(NOTHING, len(frames), len(frames))]
    places = []
    for at, run in enumerate(runs[1:], 1):
        before = runs[at - 1]
        # A space is often shared among frames, and wins none of them.
        space_before = math.prod(1 - frame.get(" ", 0.0) for frame in frames[before.end : run.start]) < 0.5
        places += _hinted_place(frames, before, run)
        if run.character:
            odds_here = _character_odds(frames, before, run, runs[at + 1])
            places.append(LinePlace((run.start + run.end) / 2, _ranked(odds_here), space_before))
            places += _doubled_place(frames, run)
    return [LinePlace(centre * frame_width, candidates, space) for centre, candidates, space in places]


def _runs(winners: list[str]) -> Iterator[_Run]:
    start = 0
    for character, members in groupby(winners):
        end = start + len(list(members))
        if character.strip():
            yield _Run(character, start, end)
        start = end


def _others(frames: list[_Frame], at: int, before: _Run, after: _Run) -> _Frame:
    """A frame's characters, without those of the runs that it touches: CTC would merge them into those runs."""
    touching = (before.character if at == before.end else "", after.character if at == after.start - 1 else "")
    return {name: value for name, value in frames[at].items() if name.strip() and name not in touching}


def _character_odds(frames: list[_Frame], before: _Run, run: _Run, after: _Run) -> _Frame:
    own = run.character
    peak = max(range(run.start, run.end), key=lambda at: frames[at][own])
    rivals = {name: value for name, value in _others(frames, peak, before, after).items() if name != own}
    # The network may share a character between two frames; it is absent only if neither gives it.
    beside = [at for at in (peak - 1, peak + 1) if before.end <= at < after.start]
    absent = max(0.0, 1 - frames[peak][own] - sum(rivals.values()))
    absent *= math.prod(1 - frames[at].get(own, 0.0) for at in beside)
    if before.character == own:  # Without the blank between them, the two would be one.
        absent += math.prod(frames[at].get(own, 0.0) for at in range(before.end, run.start))
    return {own: min(1.0, max(0.0, 1 - absent - sum(rivals.values()))), NOTHING: absent, **rivals}


def _hinted_place(frames: list[_Frame], before: _Run, after: _Run) -> list[LinePlace]:
    gap = [(_others(frames, at, before, after), at) for at in range(before.end, after.start)]
    hints, at = max(gap, key=lambda each: sum(each[0].values()), default=({}, 0))
    if not hints:
        return []
    return [LinePlace(at + 0.5, _ranked({NOTHING: max(0.0, 1 - sum(hints.values())), **hints}), False)]


def _doubled_place(frames: list[_Frame], run: _Run) -> list[LinePlace]:
    """A blank inside a long run would make two characters of it."""
    blank = max((frames[at].get(NOTHING, 0.0) for at in range(run.start + 1, run.end - 1)), default=0.0)
    return [LinePlace(run.end, _ranked({NOTHING: 1 - blank, run.character: blank}), False)] if blank else []


def _ranked(odds: _Frame) -> list[Candidate]:
    ranked = sorted(odds.items(), key=lambda item: -item[1])[:_MOST_CANDIDATES]
    return [Candidate(character, score) for character, score in ranked if score >= _LEAST_ODDS]
