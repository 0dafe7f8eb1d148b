"""What every text reader gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glyphwire_filters.core.geometry import Box

REFUSED = "\ufffd"
"""Stands for a character that a reader would not vouch for."""


class Candidate(NamedTuple):
    character: str
    score: float


class ReadCharacter(NamedTuple):
    """One place of a reading. `character` is the best guess, also when it is not accepted."""

    character: str
    box: Box
    score: float
    accepted: bool
    candidates: Sequence[Candidate]


@dataclass(frozen=True)
class Reading:
    """`text` is the best reading, also when refused. Scores run from 0 to 1; spaces have no ReadCharacter."""

    text: str
    score: float
    accepted: bool
    characters: Sequence[ReadCharacter]
