"""Finds labels that look mistyped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from glyphwire.teach.labels import Label
from glyphwire.teach.readers import Attempt

SURE_DEEP, SURE_CLASSIC = 0.95, 0.6
_TRUSTED = 0.8  # A reader whose sure readings agree with fewer of the labels is itself at fault.


class Suspect(NamedTuple):
    label: Label
    reading: str
    score: float

    def __str__(self) -> str:
        where = f"{self.label.place} ({self.label.file.name})" if self.label.place else self.label.file.name
        return f"{where} is labelled {self.label.text!r} but reads {self.reading!r}"


def find_suspects(by_reader: Iterable[tuple[Sequence[Attempt], float]]) -> list[Suspect]:
    """Where a trusted reader is sure of another text, the surest first. Each comes with its least sure score."""
    found: dict[Label, Suspect] = {}
    for attempts, sure_score in by_reader:
        sure = [attempt for attempt in attempts if attempt.score >= sure_score]
        differing = [attempt for attempt in sure if attempt.errors]
        if len(differing) <= (1 - _TRUSTED) * len(sure):
            for example, text, score, _ in differing:
                found.setdefault(example.label, Suspect(example.label, text, score))
    return sorted(found.values(), key=lambda suspect: -suspect.score)
