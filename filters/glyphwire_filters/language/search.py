"""The likeliest spelling of a word or a phrase, by the reader's scores and the words' frequencies together."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from glyphwire_filters.language.model import LanguageModel

Choices: TypeAlias = dict[str, float]
"""The characters that one place may be, the one that was read first, and what each costs beyond that one."""

_UNKNOWN_WORD = 18.0  # The cost of a word that no model has: about that of the rarest that they do have.
_UNKNOWN_IN_CAPITALS = 14.0  # Codes and abbreviations are many.
_UNKNOWN_CHARACTER = 17.0
_MIXED_CASE = 7.0  # The cost of a capital inside a word in lower case, or the reverse.
_EXCLAMATION = 4.0
_MARGIN = 1.0  # For each change: it must make the text about three times as likely.
_MOST_SPELLINGS = 200  # That are followed from one place.


def word_cost(word: str, models: Sequence[LanguageModel]) -> float | None:
    """The least that any model asks. See `LanguageModel.look_up`."""
    key = word.lower().replace("’", "'")
    return min((cost for model in models if (cost := model.look_up(key)) is not None), default=None)


def is_in_capitals(word: str) -> bool:
    return sum(map(str.isupper, word)) > sum(map(str.islower, word))


def likeliest_word(places: Sequence[Choices], models: Sequence[LanguageModel], weight: float) -> str:
    """The word as it was read, unless a known one that differs in few places is likelier."""
    as_read = _as_read(places)
    unknown = _UNKNOWN_IN_CAPITALS if is_in_capitals(as_read) else _UNKNOWN_WORD
    if as_read.endswith("!"):
        unknown = min(unknown, (word_cost(as_read[:-1], models) or math.inf) + _EXCLAMATION)
    spellings = [(weight * (unknown + _case_cost(as_read)), as_read)]
    for word, reader_cost, cost in _known_words(places, 0, models):
        if len(word) == len(places) and 2 * (changes := _changes(word.lower(), as_read.lower())) <= len(word):
            margin = _MARGIN * max(changes, word != as_read)
            spellings.append((reader_cost + margin + weight * (cost + _case_cost(word)), word))
    return min(spellings)[1]


def likeliest_phrase(places: Sequence[Choices], models: Sequence[LanguageModel], weight: float) -> str:
    """For text without spaces: the cheapest way to part it into words."""
    as_read = _as_read(places)
    arrivals = [(0.0, "")] + [(math.inf, "")] * len(places)  # The least cost up to each place, and the last word.
    for start in range(len(places)):
        for word, reader_cost, cost in [
            (as_read[start], 0.0, _UNKNOWN_CHARACTER),
            *_known_words(places, start, models),
        ]:
            changes = _changes(word, as_read[start : start + len(word)])
            if len(word) > 1 or not changes:  # That a character is common is no context.
                arrival = (arrivals[start][0] + reader_cost + weight * cost + _MARGIN * changes, word)
                arrivals[start + len(word)] = min(arrivals[start + len(word)], arrival)
    words, end = [], len(places)
    while end:
        words.append(arrivals[end][1])
        end -= len(words[-1])
    return "".join(reversed(words))


def _known_words(
    places: Sequence[Choices], start: int, models: Sequence[LanguageModel]
) -> Iterator[tuple[str, float, float]]:
    """Each word that can be spelt from `start` on, with the reader's cost and the language's."""
    spellings = [(0.0, "")]
    for at in range(start, len(places)):
        longer = []
        for so_far, stem in spellings:
            for character, reader_cost in places[at].items():
                if (cost := word_cost(stem + character, models)) is not None:
                    longer.append((so_far + reader_cost, stem + character))
                    if cost < math.inf:
                        yield stem + character, so_far + reader_cost, cost
        if not (spellings := sorted(longer)[:_MOST_SPELLINGS]):
            return


def _as_read(places: Sequence[Choices]) -> str:
    return "".join(next(iter(choices)) for choices in places)


def _changes(word: str, as_read: str) -> int:
    return sum(map(str.__ne__, word, as_read))


def _case_cost(word: str) -> float:
    return (
        0 if word[1:] == word[1:].lower() or word.removesuffix("s") == word.removesuffix("s").upper() else _MIXED_CASE
    )
