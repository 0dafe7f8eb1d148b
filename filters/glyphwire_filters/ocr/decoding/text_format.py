"""What a text may be: an alphabet, a pattern and a word list, followed together as one automaton."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from glyphwire_filters.core import FilterError
from glyphwire_filters.ocr.decoding.pattern import PatternAutomaton, Places

MOST_WORDS = 500_000

State = tuple[Places, str]
"""The places reached in the pattern and, if there is a word list, the text so far."""


class TextFormat:
    """Only the steps that some reading takes are ever worked out, so a large format costs little."""

    def __init__(self, alphabet: str, pattern: str, words: Sequence[str]) -> None:
        self._alphabet = frozenset(alphabet + " ") if alphabet else None
        self._pattern = PatternAutomaton(pattern or ".*")
        self._words = sorted({" ".join(word.split()) for word in words} - {""})
        if words and not self._words:
            raise FilterError("every entry of the word list is empty", "words")
        self.start: State = (self._pattern.start, "")
        self.step = lru_cache(maxsize=50_000)(self._step)
        self.asks_for_space = lru_cache(maxsize=5_000)(self._asks_for_space)

    def _step(self, state: State, character: str | None) -> State | None:
        """The state after a character, or None if no allowed text goes on so. None stands for any character."""
        places, prefix = state
        if character is not None and self._alphabet and character not in self._alphabet:
            return None
        if self._words:
            if character is None or not self._word_from(prefix + character).startswith(prefix + character):
                return None
            prefix += character
        places = self._pattern.step(places, character)
        return (places, prefix) if places else None

    def _asks_for_space(self, state: State) -> bool:
        return bool(self._words) or self._pattern.asks_for_space(state[0])

    def is_complete(self, state: State) -> bool:
        places, prefix = state
        return self._pattern.is_complete(places) and self._word_from(prefix) == prefix

    def allows(self, text: str) -> bool:
        state = self.start
        for character in text:
            if (following := self.step(state, character)) is None:
                return False
            state = following
        return self.is_complete(state)

    def _word_from(self, prefix: str) -> str:
        index = bisect_left(self._words, prefix)
        return self._words[index] if index < len(self._words) else ""


_cached_format = lru_cache(maxsize=32)(TextFormat)


def text_format(alphabet: str = "", pattern: str = "", words: Sequence[str] = ()) -> TextFormat | None:
    """The format that asks for all three, or None if nothing is asked."""
    if isinstance(words, str):
        raise FilterError("the word list is a list of texts, not one text", "words")
    if len(words) > MOST_WORDS:
        raise FilterError(f"the word list has {len(words):,} entries; at most {MOST_WORDS:,} are taken", "words")
    return _cached_format(alphabet, pattern, tuple(words)) if alphabet or pattern or words else None
