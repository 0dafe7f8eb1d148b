"""Builds resources/languages/ from wordfreq 3.1.1: `python -m resources.scripts.languages`."""

import re

from wordfreq import get_frequency_dict

from glyphwire_filters.core import shipped
from glyphwire_filters.language.model import HAN, Language, LanguageModel

_CREDIT = (
    "Adapted from wordfreq 3.1.1 by Robyn Speer (https://github.com/rspeer/wordfreq): its commonest words, with their "
    "frequencies rounded. CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). Its sources include Google "
    "Books Ngrams, Wikipedia, the Leeds Internet Corpus, ParaCrawl, OpenSubtitles, and the freely available SUBTLEX "
    "lists by Marc Brysbaert and others."
)
_LISTS = {  # wordfreq's name for the language, the form of a word, and how many are kept.
    Language.ENGLISH: ("en", "[a-z]+(?:'[a-z]+)?", 80_000),
    Language.CHINESE: ("zh", f"[{HAN}]{{1,6}}", 150_000),
}


def main() -> None:
    for language, (name, form, count) in _LISTS.items():
        shares = {word: share for word, share in get_frequency_dict(name, "large").items() if re.fullmatch(form, word)}
        commonest = sorted(shares, key=lambda word: (-shares[word], word))[:count]
        model = LanguageModel.of({word: shares[word] for word in commonest}, _CREDIT)
        shipped(f"resources/languages/{language.value}.gwmodel").write_bytes(model.to_bytes())


if __name__ == "__main__":
    main()
