"""What a doubtful character may really be: the reader's candidates, and what else looks like it."""

import math
from functools import cache

from glyphwire_filters.chinese.model import shipped_model
from glyphwire_filters.core import ReadCharacter
from glyphwire_filters.language.model import is_chinese
from glyphwire_filters.language.search import Choices
from glyphwire_filters.ocr.decoding.look_alikes import LOOK_ALIKES

_NUMERALS = frozenset("零〇一二三四五六七八九十百千万亿两壹贰叁肆伍陆柒捌玖拾佰仟")
_WORN_ALIKE = ("ceo", "bh", "nu", "vy", "ft", "il1", "lt", "ij", "gq", "5s", "!l")
_TWIN_SHARE, _WORN_SHARE, _CHINESE_SHARE = 0.3, 0.1, 0.15
_CHINESE_LOOK_ALIKES = 60
_LEAST_ODDS = 1e-3  # Of an alternative against the character that was read.


def choices_at(place: ReadCharacter, surroundings: str) -> Choices:
    """The doubt that the reader's own candidates leave over goes to look-alikes: Tesseract lists few."""
    own, own_score = place.character, max(place.score, 1e-9)
    if own in _NUMERALS and sum(character in _NUMERALS for character in surroundings) > 1:
        return {own: 0}
    scores = dict(place.candidates) | {own: own_score}
    unexplained = max(1 - sum(scores.values()), 0)
    for character, share in _look_alikes(own).items():
        scores[character] = scores.get(character, 0) + min(unexplained, own_score) * share
    return {own: 0} | {
        character: max(-math.log(score / own_score), 0)
        for character, score in scores.items()
        if score >= _LEAST_ODDS * own_score and _may_replace(own, character)
    }


def _may_replace(own: str, other: str) -> bool:
    """Nothing becomes a digit, and no numeral another: the commonest amount is no likelier to be the printed one."""
    if is_chinese(own):  # Some of Tesseract's candidates are merely common characters.
        looks_alike = other in _look_alikes(own) or not _look_alikes(own)
        return looks_alike and is_chinese(other) and not {own, other} <= _NUMERALS
    return len(other) == 1 and other.isalpha() and not is_chinese(other)


@cache
def _look_alikes(character: str) -> dict[str, float]:
    """Each with the share of misreadings that it stands for."""
    if is_chinese(character):
        nearness = {other: gap**-6 for other, gap in shipped_model().nearest(character, _CHINESE_LOOK_ALIKES).items()}
        return {other: _CHINESE_SHARE * each / sum(nearness.values()) for other, each in nearness.items()}
    worn = "".join(group for group in _WORN_ALIKE if character in group).replace(character, "")
    return dict.fromkeys(worn, _WORN_SHARE) | dict.fromkeys(LOOK_ALIKES.get(character, ""), _TWIN_SHARE)
