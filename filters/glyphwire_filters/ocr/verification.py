"""Compares a reading with the text that should have been printed."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from rapidfuzz.distance import Levenshtein

from glyphwire_filters.core import REFUSED, Box, FilterError, Hint, ReadCharacter, Reading, filter
from glyphwire_filters.ocr.decoding import MinScore
from glyphwire_filters.ocr.decoding.look_alikes import LOOK_ALIKES
from glyphwire_filters.ocr.samples import printed_characters
from glyphwire_filters.ocr.scoring import MIN_SCORE

_MOST_CHARACTERS = 20_000
_DOUBTFUL = 0.05  # A look-alike that scores less than this was told apart by the reader.


class TextMismatch(NamedTuple):
    """`position` counts the expected characters from 0, without spaces. A missing character has no `found` or `box`."""

    position: int
    expected: str
    found: str
    box: Box | None


class VerifyTextOutputs(NamedTuple):
    matches: Annotated[bool, "Whether the print says the expected text, every character of it legibly."]
    mismatches: Annotated[Sequence[TextMismatch], Hint.MAIN, "Each wrong, illegible, missing or extra character."]


@filter("VerifyText", keywords=("ocv", "check", "compare", "expected", "print inspection", "lot code"))
def verify_text(
    reading: Annotated[Reading, "From any reader. Give the reader no format, so that it reads what is there."],
    expected_text: Annotated[str, "Spaces are ignored."],
    min_score: MinScore = MIN_SCORE,
) -> VerifyTextOutputs:
    """Check that the print says the expected text, and tell which characters do not."""
    expected, read = printed_characters(expected_text), reading.characters
    if not 0 < len(expected) <= _MOST_CHARACTERS:
        raise FilterError(
            f"give the text that should be there, of at most {_MOST_CHARACTERS:,} characters", "expected_text"
        )
    mismatches = []
    for step in Levenshtein.opcodes(expected, [each.character for each in read]):
        start, wanted, found = (
            step.src_start,
            expected[step.src_start : step.src_end],
            read[step.dest_start : step.dest_end],
        )
        if step.tag == "delete":
            mismatches += [TextMismatch(start + at, character, "", None) for at, character in enumerate(wanted)]
            continue
        for at, each in enumerate(found):
            character = wanted[at : at + 1]
            if not (character and _support(each, character) >= min_score):
                said = each.character if each.accepted and each.character != character else REFUSED
                mismatches.append(TextMismatch(start + at * bool(character), character, said, each.box))
    # A reader also refuses for marks that it could neither read nor pass over; they have no place in the text.
    if not mismatches and not reading.accepted and all(each.accepted for each in read):
        mismatches.append(TextMismatch(len(expected), "", REFUSED, None))
    return VerifyTextOutputs(not mismatches, mismatches)


def _support(read: ReadCharacter, character: str) -> float:
    """A glyph that could be 0 or O speaks for whichever of them is expected."""
    scores = {**dict(read.candidates), read.character: read.score}
    own = scores.get(character, 0.0)
    return own + sum(scores.get(twin, 0.0) for twin in LOOK_ALIKES.get(character, "")) * (own >= _DOUBTFUL)
