"""Ranks filters for what the user typed: parts of names, everyday words, either spelling, and small slips."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from glyphwire_filters.core.spec import NodeSpec

_AMERICAN = {"iz": "is", "yz": "ys", "color": "colour", "gray": "grey", "center": "centre"}
_FILLERS = frozenset(("a", "an", "the", "of", "to", "in", "from", "into"))
_EVERYDAY = (  # Offered before others that fit about as well.
    "LoadImage",
    "ThresholdToRegion",
    "ThresholdToRegion_Dynamic",
    "SmoothImage_Gauss",
    "CropImage",
    "ExtractText",
    "ReadText",
    "SplitRegionIntoBlobs",
    "SplitRegionIntoMultipleCharacters",
    "RecognizeCharacters",
    "ClassifyRegions",
    "DilateRegion",
    "ArraySize",
    "RegionArea",
    "ParseInteger",
    "ParseDate",
    "MergeDefault",
    "Formula",
)
_EVERYDAY_BONUS = 2.5
_NAME, _KEYWORD, _SUMMARY = 10.0, 9.0, 3.0  # What a word is worth, by where it is found.


def search(query: str, specs: Iterable[NodeSpec]) -> list[NodeSpec]:
    """The filters that match every word of the query, best first."""
    words = [word for word in _words(query) if word not in _FILLERS] or _words(query)
    scored = [(_score(words, "".join(_words(query)), spec), spec) for spec in specs]
    scored.sort(key=lambda pair: (-pair[0], rarity(pair[1]), len(pair[1].name), pair[1].name))
    return [spec for score, spec in scored if score]


def rarity(spec: NodeSpec) -> int:
    return _EVERYDAY.index(spec.name) if spec.name in _EVERYDAY else len(_EVERYDAY)


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    return tuple(re.findall(r"[^\W_]+", re.sub("|".join(_AMERICAN), lambda found: _AMERICAN[found[0]], text)))


def _score(words: Sequence[str], whole_query: str, spec: NodeSpec) -> float:
    if not whole_query:
        return 0
    name = "".join(_words(spec.name))
    places = ((_NAME, spec.name), (_KEYWORD, " ".join(spec.keywords)), (_SUMMARY, spec.summary))
    worths = [max(worth * _best_match(word, text) for worth, text in places) for word in words]
    score = sum(worths) if all(worths) else 0
    if name == whole_query:
        return 1000
    if score and spec.name in _EVERYDAY:
        score += _EVERYDAY_BONUS
    if len(whole_query) > 2 and whole_query in name:
        score += 4 if name.startswith(whole_query) else 1
    if len(words) > 1 and any(whole_query == "".join(_words(keyword)) for keyword in spec.keywords):
        score += 3
    return score


def _best_match(word: str, text: str) -> float:
    return max((_likeness(word, other) for other in _words(text)), default=0)


@lru_cache(maxsize=65536)
def _likeness(typed: str, word: str) -> float:
    if word.startswith(typed):
        return 1 if word == typed else 0.9
    if len(typed) < 5:
        return 0
    if typed[:6] == word[:6] or (len(word) >= 4 and typed.startswith(word) and len(typed) - len(word) <= 4):
        return 0.7  # Another form of the word: binarisation, blurring.
    return 0.5 if OSA.distance(typed, word, score_cutoff=1) <= 1 else 0
