"""Language correction, for the Reading of any reader."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, NamedTuple

from glyphwire_filters.core import REFUSED, Box, FilterError, Hint, Range, ReadCharacter, Reading, filter
from glyphwire_filters.language import prose
from glyphwire_filters.language.choices import choices_at
from glyphwire_filters.language.model import Language, LanguageModel, is_chinese, shipped_language
from glyphwire_filters.language.search import Choices, likeliest_phrase, likeliest_word


class CharacterCorrection(NamedTuple):
    """`position` counts in the text, from 0."""

    position: int
    read: str
    corrected: str
    box: Box


class CorrectionOutputs(NamedTuple):
    text: str
    accepted: Annotated[bool, Hint.MAIN, "Whether the reader accepted the text and nothing had to be changed."]
    changes: Annotated[Sequence[CharacterCorrection], Hint.MAIN]
    reading: Annotated[Reading, "A changed character has the reader's score for it, and is not accepted."]


@filter(
    "CorrectReading", keywords=("spelling", "language model", "dictionary", "context", "typo", "english", "chinese")
)
def correct_reading(
    reading: Reading,
    language: Annotated[
        Language, "Auto: English and Chinese, each for its script. None: inModel alone."
    ] = Language.AUTO,
    model: Annotated[LanguageModel | None, Hint.MAIN, "Your own words, from TrainLanguageModel."] = None,
    sure_score: Annotated[float, Range(0, 1), "A character that scores this much is never changed."] = 0.98,
    weight: Annotated[float, Range(0, 3), "Of the language against the reader's scores."] = 0.8,
) -> CorrectionOutputs:
    """Choose among the candidates of doubtful characters by the words that they make: "clear", not "c1ear".

    Sure characters, numbers and codes stay as they are. It never accepts what the reader refused, nor its own changes.
    """
    if language == Language.NONE and model is None:
        raise FilterError("with no language chosen, it needs a model from TrainLanguageModel", "model")
    positions = [at for at, character in enumerate(reading.text) if not character.isspace()]
    if [reading.text[at] for at in positions] != [each.character for each in reading.characters]:
        raise FilterError("the reading's text is not made of its characters: wire a reader's outReading", "reading")
    places = dict(zip(positions, reading.characters, strict=True))
    doubtful = {at: place for at, place in places.items() if place.score < sure_score and place.character != REFUSED}
    text = list(reading.text)
    for span, spelling in _spellings(reading.text, doubtful, language, model, weight):
        for at, character in zip(span, spelling, strict=True):
            text[at] = character
    changes = [
        CharacterCorrection(at, place.character, text[at], place.box)
        for at, place in doubtful.items()
        if text[at] != place.character
    ]
    if not changes:
        return CorrectionOutputs(reading.text, reading.accepted, changes, reading)
    places |= {change.position: _changed(places[change.position], change.corrected) for change in changes}
    score = min(reading.score, *(place.score for place in places.values()))
    corrected = Reading("".join(text), score, False, list(places.values()))
    return CorrectionOutputs(corrected.text, False, changes, corrected)


def _spellings(
    text: str, doubtful: dict[int, ReadCharacter], language: Language, own: LanguageModel | None, weight: float
) -> Iterator[tuple[Sequence[int], str]]:
    """The likeliest spelling of each word and phrase that has a doubtful character."""

    def models(shipped: Language, has_script: Callable[[str], bool]) -> list[LanguageModel]:
        is_needed = language in (Language.AUTO, shipped) and any(has_script(text[at]) for at in doubtful)
        return ([shipped_language(shipped)] if is_needed else []) + ([own] if own else [])

    def choices(span: Sequence[int]) -> list[Choices]:
        read = "".join(text[at] for at in span)
        return [
            choices_at(doubtful[at], read[max(number - 1, 0) : number + 2]) if at in doubtful else {text[at]: 0}
            for number, at in enumerate(span)
        ]

    english, chinese = models(Language.ENGLISH, str.isascii), models(Language.CHINESE, is_chinese)
    for spans, likeliest, known in (
        (prose.words(text, english), likeliest_word, english),
        (prose.phrases(text), likeliest_phrase, chinese),
    ):
        for span in spans:
            if known and not doubtful.keys().isdisjoint(span):
                yield span, likeliest(choices(span), known, weight)


def _changed(place: ReadCharacter, character: str) -> ReadCharacter:
    return place._replace(character=character, score=dict(place.candidates).get(character, 0.0), accepted=False)
