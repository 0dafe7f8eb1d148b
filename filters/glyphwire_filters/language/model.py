"""A language as the words that it has, and how common each one is."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import shipped
from glyphwire_filters.learning.storage import model_from_bytes, model_to_bytes

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
"""The Chinese characters, as they are written inside a regular expression's brackets."""

_STEPS = 10  # To each unit of a cost, so that a cost fits one byte.
_LOOSE_SHARE = 0.03  # Of a Chinese character's uses, those in names and other words that no list has.


class Language(StrEnum):
    AUTO = "auto"  # English for Latin words, Chinese for Chinese ones.
    ENGLISH = "english"
    CHINESE = "chinese"
    NONE = "none"  # Only the user's own model.


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """A word's cost is the negative logarithm of its share of all words."""

    spellings: str = field(repr=False)  # The words in lower case, sorted, one to a line.
    cost_steps: npt.NDArray[np.uint8] = field(repr=False)
    word_count: int
    credit: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if self.cost_steps.shape != (self.word_count,) or self.spellings.count("\n") + 1 != self.word_count:
            raise ValueError("each word must have one cost")

    @staticmethod
    def of(shares: Mapping[str, float], credit: str = "") -> "LanguageModel":
        """Each Chinese character becomes a word too, so that any text can be parted into words."""
        every = Counter[str](shares)
        for word, share in shares.items():
            if is_chinese(word[0]):
                every.update(dict.fromkeys(word, share * _LOOSE_SHARE))
        words = sorted(every)
        steps = np.rint(-_STEPS * np.log([every[word] for word in words])).clip(0, 255).astype(np.uint8)
        return LanguageModel("\n".join(words), steps, len(words), credit)

    def look_up(self, word: str) -> float | None:
        """The word's cost; infinite if it only starts longer words, and None if it does not even that."""
        at = bisect_left(self._words, word)
        if at == self.word_count or not self._words[at].startswith(word):
            return None
        return int(self.cost_steps[at]) / _STEPS if self._words[at] == word else math.inf

    def words_ending_in(self, ending: str) -> Iterator[str]:
        for found in re.finditer(f"{re.escape(ending)}\n", self.spellings):
            yield self.spellings[self.spellings.rfind("\n", 0, found.start()) + 1 : found.end() - 1]

    @cached_property
    def _words(self) -> list[str]:
        return self.spellings.split("\n")

    def to_bytes(self) -> bytes:
        return model_to_bytes(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "LanguageModel":
        return model_from_bytes(cls, data)


def is_chinese(character: str) -> bool:
    return HAN[0] <= character <= HAN[2] or HAN[3] <= character <= HAN[5]


@cache
def shipped_language(language: Language) -> LanguageModel:
    return LanguageModel.from_bytes(shipped(f"resources/languages/{language.value}.gwmodel").read_bytes())
