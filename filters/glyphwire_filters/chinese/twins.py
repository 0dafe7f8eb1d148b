"""Settles characters that print alike by their neighbours and the gaps to them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Shares: TypeAlias = dict[str, float]
"""The score of each character that a glyph may be."""

FULL_WIDTH = dict(zip(",;:?!()", "，；：？！（）", strict=True))

_TWINS = frozenset("1Il0Oo一—“”\"‘’'")
_TIGHT = 0.33  # Of a character's height: the gap between a quotation mark and the text that it encloses.
_STRONG = 30.0  # The odds that one telling neighbour gives.
_SAME_BAR = 1e-4


class Neighbour(NamedTuple):
    """`character` is empty at the end of a line; `gap` is in character heights."""

    character: str
    gap: float

    @property
    def is_chinese(self) -> bool:
        return not self.character.isascii()

    @property
    def is_tight_text(self) -> bool:
        return self.character.isalnum() and self.gap < _TIGHT


def settled(shares: Shares, before: Neighbour, after: Neighbour) -> Shares:
    """Scores move only within a group of twins, so a glyph that looks like none of them stays doubtful."""
    if not _TWINS.isdisjoint(shares):
        _settle_twins(shares, before, after)
    if before.is_chinese or after.is_chinese:
        return {FULL_WIDTH.get(character, character): score for character, score in shares.items()}
    return shares


def _settle_twins(shares: Shares, before: Neighbour, after: Neighbour) -> None:
    sides = (before, after)
    digits = sum(side.character.isdigit() and side.gap < 0.5 for side in sides)
    letters = sum(side.character.islower() and side.character != "l" and side.gap < _TIGHT for side in sides)
    chinese = sum(side.is_chinese for side in sides)
    is_doubled = any(side.character in ("一", "—") for side in sides)
    if stroke := shares.get("一", 0) + shares.get("—", 0):  # In many typefaces the two are the same bar.
        shares.update({twin: shares.get(twin, 0) + _SAME_BAR * stroke for twin in "一—"})
    for twins, odds in (
        ("1Il", (_STRONG ** (digits - letters + 0.5), 1, 1 + 4 * before.character.islower())),
        ("0Oo", (_STRONG ** (digits - letters / 2), 1, 1)),
        ("一—", (_STRONG ** (-2 if is_doubled else 2 * chinese - 1), 1)),
        ('“”"', (_STRONG**after.is_tight_text, _STRONG**before.is_tight_text, 1 / _STRONG)),
        ("‘’'", (_STRONG**after.is_tight_text, _STRONG**before.is_tight_text, _STRONG**letters / _STRONG)),
    ):
        _lean(shares, twins, odds)


def _lean(shares: Shares, twins: str, odds: Sequence[float]) -> None:
    leaning = {twin: shares[twin] * each for twin, each in zip(twins, odds, strict=True) if shares.get(twin)}
    if leaning:
        scale = sum(shares[twin] for twin in leaning) / sum(leaning.values())
        shares.update({twin: score * scale for twin, score in leaning.items()})
