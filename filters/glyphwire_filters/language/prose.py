"""Tells the words of a text from its numbers and codes, which no language can judge."""

import re
from collections.abc import Iterator, Sequence

from glyphwire_filters.language.model import HAN, LanguageModel
from glyphwire_filters.language.search import is_in_capitals, word_cost

_PHRASE = re.compile(f"[{HAN}](?: ?[{HAN}])+")  # Tesseract puts spaces between them.
_FIELD = re.compile(rf"[^\s{HAN}\u3000-\u303f\uff00-\uffef]+")  # What stands between spaces or Chinese text.
_WORD = re.compile(r"[^\W_]+(?:['’|!][^\W_]+)*!?")  # The bars may be an l.
_ADDRESS = re.compile(r"[@_=#\\]|//|\w\.\w")
_COMMON_COST = 12.5  # About four in a million words.


def phrases(text: str) -> Iterator[Sequence[int]]:
    """The positions of each stretch of Chinese characters. One on its own, as on a number plate, has no context."""
    return ([at for at in range(*phrase.span()) if text[at] != " "] for phrase in _PHRASE.finditer(text))


def words(text: str, models: Sequence[LanguageModel]) -> Iterator[Sequence[int]]:
    """The words in alphabetic scripts. A field that holds a number or a code has none: AB-c1ear, 5ml/dose."""
    for field in _FIELD.finditer(text):
        found = list(_WORD.finditer(text, *field.span()))
        if not _ADDRESS.search(field[0]) and not any(_is_code(word[0], models) for word in found):
            yield from (range(*word.span()) for word in found if not _is_fragment(word, models))


def _is_fragment(word: re.Match[str], models: Sequence[LanguageModel]) -> bool:
    """Initials, and the halves of a word that is broken at the end of a line."""
    text, spelling = word.string, word[0]
    if len(spelling) < (4 if is_in_capitals(spelling) else 2) or text[word.end() : word.end() + 2] in ("-", "-\n"):
        return True
    starts_line = word.start() == 0 or text[word.start() - 1] == "\n"
    return starts_line and any(
        _is_common(whole, models) for model in models for whole in model.words_ending_in(spelling)
    )


def _is_code(word: str, models: Sequence[LanguageModel]) -> bool:
    """A word may have a stray digit or two, as c1ear does. B0X, 10g, 5miles and Gate5 are meant as they stand."""
    digits = sum(map(str.isdigit, word))
    if not digits:
        return False
    letters = len(word) - digits
    if letters < (4 * digits if is_in_capitals(word) else 2 * digits + 1):
        return True
    return _is_common(word.strip("0123456789"), models)


def _is_common(word: str, models: Sequence[LanguageModel]) -> bool:
    cost = word_cost(word, models)
    return cost is not None and cost < _COMMON_COST
