"""The inputs and outputs that all readers have in common."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

from glyphwire_filters.core import Box, Candidate, Hint, Range, Reading

Alphabet: TypeAlias = Annotated[str, "The only characters that may occur, such as 0123456789.- Empty: any."]
Pattern: TypeAlias = Annotated[str, r"A regular expression for the whole text, such as \d{2}/\d{2}. Empty: any."]
Words: TypeAlias = Annotated[Sequence[str], "The only texts that may occur. Empty: any."]
MinScore: TypeAlias = Annotated[float, Range(0, 1), "A character that scores less is refused."]


class ReadingOutputs(NamedTuple):
    characters: Annotated[str, "The text, with U+FFFD wherever the reader would not vouch for it."]
    accepted: Annotated[bool, Hint.MAIN, "Whether there is text, it fits the format and no character is refused."]
    text: Annotated[str, "The best reading, also when it is refused."]
    score: Annotated[float, "The score of the weakest place, from 0 to 1."]
    reading: Reading
    scores: Annotated[Sequence[float], "One for each character, spaces apart."]
    boxes: Sequence[Box]
    candidates: Annotated[Sequence[Sequence[Candidate]], "The alternatives for each character, best first."]
