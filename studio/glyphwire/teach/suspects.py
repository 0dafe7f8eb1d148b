"""Finds labels that look mistyped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from glyphwire.teach.labels import Label
from glyphwire.teach.readers import Attempt

_SURE = 0.9
_TRUSTED = 0.8  # A reader whose sure readings agree with fewer of the labels is itself at fault.


class Suspect(NamedTuple):
    label: Label
    reading: str
    score: float

    def __str__(self) -> str:
        where = f"{self.label.place} ({self.label.file.name})" if self.label.place else self.label.file.name
        return f"{where} is labelled {self.label.text!r} but reads {self.reading!r}"


def find_suspects(by_reader: Iterable[Sequence[Attempt]]) -> list[Suspect]:
    """Where a trusted reader is sure of another text, the surest first."""
    found: dict[Label, Suspect] = {}
    for attempts in by_reader:
        sure = [attempt for attempt in attempts if attempt.score >= _SURE]
        differing = [attempt for attempt in sure if attempt.errors]
        if len(differing) <= (1 - _TRUSTED) * len(sure):
            for example, text, score, _ in differing:
                found.setdefault(example.label, Suspect(example.label, text, score))
    return sorted(found.values(), key=lambda suspect: -suspect.score)
