"""A language model from the user's own text."""

import re
import unicodedata
from collections import Counter
from typing import Annotated

from glyphwire_filters.core import File, FilterError, Hint, filter
from glyphwire_filters.io.access import opened
from glyphwire_filters.language.model import HAN, LanguageModel

MOST_BYTES = 5_000_000

_WORD = re.compile(rf"[^\W_{HAN}]+(?:'[^\W_{HAN}]+)*")
_PHRASE = re.compile(f"[{HAN}]+")
_AS_PRINTED = str.maketrans("’", "'", "\u00ad\u200b")  # Soft hyphens and zero-width spaces part no words.
_LONGEST_CHINESE_WORD = 4
_LEAST_TOTAL = 20_000  # A word of a short list is common, but not so common that it outweighs the print.


@filter(
    "TrainLanguageModel", keywords=("dictionary", "vocabulary", "word list", "corpus"), output="model", reads_files=True
)
def train_language_model(
    file: Annotated[File | None, Hint.MAIN, "Plain UTF-8 text: prose of your field, or a list of its words."] = None,
    text: Annotated[str, "More text, or text instead of a file."] = "",
) -> LanguageModel:
    """Count the words of your own text, so that CorrectReading knows your trade's terms, or another language."""
    if len(text) > MOST_BYTES:
        raise FilterError(f"at most {MOST_BYTES:,} characters are taken", "text")
    whole = unicodedata.normalize("NFKC", f"{_text_in(file) if file else ''}\n{text}").lower().translate(_AS_PRINTED)
    counts = Counter(word for word in _WORD.findall(whole) if word.replace("'", "").isalpha())
    counts += _chinese_words(_PHRASE.findall(whole))
    if not counts:
        raise FilterError("there are no words to learn: give a text file, or text", "file")
    total = max(counts.total(), _LEAST_TOTAL)
    return LanguageModel.of({word: count / total for word, count in counts.items()})


def _text_in(file: File) -> str:
    with opened(file) as stream:
        if len(data := stream.read(MOST_BYTES + 1)) > MOST_BYTES:
            raise FilterError(f"it is over the limit of {MOST_BYTES // 10**6} MB: a part of it will do")
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise FilterError("it is not UTF-8 text: save it as UTF-8") from None
        if "\0" in text:
            raise FilterError("it is not plain text: save it as UTF-8")
        return text


def _chinese_words(phrases: list[str]) -> Counter[str]:
    """No spaces part the words, so each short stretch that recurs counts as one, as does each entry of a list."""
    words = Counter("".join(phrases))
    for length in range(2, _LONGEST_CHINESE_WORD + 1):
        stretches = (phrase[at : at + length] for phrase in phrases for at in range(len(phrase) - length + 1))
        counts = Counter(stretch for stretch in stretches if stretch[:-1] in words and stretch[1:] in words)
        words.update({stretch: count - 1 for stretch, count in counts.items() if count > 1})
    words.update(phrase for phrase in phrases if 1 < len(phrase) <= 2 * _LONGEST_CHINESE_WORD)
    return words
