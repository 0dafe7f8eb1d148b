"""How far a reading is from the truth, as the fewest edits that turn one into the other."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from rapidfuzz.distance import Levenshtein

from glyphwire_filters.core import FilterError, MaybeNil, filter

_MAX_LENGTH = 200_000  # Aligning takes time in proportion to both lengths multiplied.

_Read = Annotated[MaybeNil[str], "What was read. Nil counts as an empty reading."]


class ErrorRateOutputs(NamedTuple):
    rate: Annotated[float, "Errors divided by the truth's length, or by 1 if it is empty. It can exceed 1."]
    errors: int
    substitutions: int
    deletions: Annotated[int, "In the truth, but not read."]
    insertions: Annotated[int, "Read, but not in the truth."]
    length: Annotated[int, "Of the truth."]


def comparable(text: str | None, ignore_case: bool = False, ignore_spaces: bool = False) -> str:
    """Each run of white space becomes one space, and é is one character however it was typed."""
    text = unicodedata.normalize("NFC", text or "")
    return ("" if ignore_spaces else " ").join((text.upper() if ignore_case else text).split())


def _error_rate(read: Sequence[str], truth: Sequence[str]) -> ErrorRateOutputs:
    if max(len(read), len(truth)) > _MAX_LENGTH:
        raise FilterError(f"texts of more than {_MAX_LENGTH:,} characters are not compared: go page by page")
    edits = Counter(edit.tag for edit in Levenshtein.editops(truth, read))
    errors = edits.total()
    return ErrorRateOutputs(
        errors / (len(truth) or 1), errors, edits["replace"], edits["delete"], edits["insert"], len(truth)
    )


@filter("CharacterErrorRate", keywords=("cer", "accuracy", "edit distance", "levenshtein", "compare"))
def character_error_rate(
    text: _Read, truth: str, ignore_case: bool = False, ignore_spaces: bool = False
) -> ErrorRateOutputs:
    """Count the characters that a reading has wrong, missing or extra. A run of white space is one character."""
    return _error_rate(comparable(text, ignore_case, ignore_spaces), comparable(truth, ignore_case, ignore_spaces))


@filter("WordErrorRate", keywords=("wer", "accuracy", "edit distance", "compare"))
def word_error_rate(text: _Read, truth: str, ignore_case: bool = False) -> ErrorRateOutputs:
    """Count the words that a reading has wrong, missing or extra."""
    return _error_rate(comparable(text, ignore_case).split(), comparable(truth, ignore_case).split())
