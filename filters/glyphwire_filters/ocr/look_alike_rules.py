"""Settles characters whose glyphs are alike once normalised, by their size, their place and their neighbours."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Glyphs

_SMALL_LETTER = 0.73  # Of a capital's height.
_SURE_HEIGHTS = dict.fromkeys("123456789ABDEFGHKLMNRTYbdfhk", 1.0) | dict.fromkeys("aemnr", _SMALL_LETTER)
_CASE_PAIRS = ("0Oo", *(letter.upper() + letter for letter in "csuvwxz"))
# Where each mark ends, from 0 at the top of the capitals to 1 on the baseline, and its width over its height.
_MARKS = {".": (1.01, 1.0), ",": (1.19, 0.55), "'": (0.35, 0.45), "-": (0.63, 3.0), "_": (1.2, 6.0)}
_MARK_SPREAD = np.array([0.08, 0.5])
_TWINS = ("0O", "1Il")
_ODDS_BY_NEIGHBOUR = 15


class _Columns(NamedTuple):
    heights: Table  # What each character says of the capitals' height; 0 where it says nothing.
    case_pairs: list[tuple[list[int], int]]  # The tall forms, and the small one.
    marks: list[int]
    mark_kinds: list[int]
    twins: list[tuple[str, list[int]]]


@lru_cache(maxsize=64)
def _columns(alphabet: str) -> _Columns:
    pairs = [([at for at in map(alphabet.find, pair[:-1]) if at >= 0], alphabet.find(pair[-1])) for pair in _CASE_PAIRS]
    twins = ("".join(twin for twin in group if twin in alphabet) for group in _TWINS)
    return _Columns(
        np.array([_SURE_HEIGHTS.get(character, 0) for character in alphabet], np.float32),
        [(tall, small) for tall, small in pairs if tall and small >= 0],
        [alphabet.index(mark) for mark in _MARKS if mark in alphabet],
        [kind for kind, mark in enumerate(_MARKS) if mark in alphabet],
        [(group, [alphabet.index(twin) for twin in group]) for group in twins if len(group) > 1],
    )


def settle_case(scores: Table, glyphs: Glyphs, alphabet: str) -> None:
    """o or O, s or S: by the glyph's height beside characters whose own height is known."""
    columns = _columns(alphabet)
    if not columns.case_pairs:
        return
    sure_heights = columns.heights[scores.argmax(axis=1)] * (scores.max(axis=1) > 0.9)
    if not (is_sure := sure_heights > 0).any():
        return
    share = glyphs.heights / np.median(glyphs.heights[is_sure] / sure_heights[is_sure])
    is_small = 1 / (1 + np.exp(np.clip(45 * (share - (1 + _SMALL_LETTER) / 2), -20, 20)))
    for tall, small in columns.case_pairs:
        of_tall = scores[:, tall] + 1e-12
        together = of_tall.sum(axis=1) + scores[:, small]
        scores[:, tall] = of_tall * (together * (1 - is_small) / of_tall.sum(axis=1))[:, None]
        scores[:, small] = together * is_small


def settle_marks(scores: Table, glyphs: Glyphs, alphabet: str) -> None:
    """Comma or apostrophe, dot or dash: by place and proportions. A mark that the font lacks is refused."""
    columns = _columns(alphabet)
    is_small = glyphs.heights < 0.55 * glyphs.lines[:, 1]
    if not columns.marks or not is_small.any():
        return
    seen = np.column_stack((glyphs.places[:, 1], np.log(glyphs.widths / glyphs.heights)))[is_small]
    usual = np.array([(bottom, np.log(aspect)) for bottom, aspect in _MARKS.values()])
    misfit = np.square((seen[:, None] - usual) / _MARK_SPREAD).sum(axis=2)
    odds = np.exp(-misfit / 2)
    cells = np.flatnonzero(is_small)[:, None], columns.marks
    together = scores[cells].sum(axis=1, keepdims=True)
    # A mark that the font has is likelier than one that it lacks, the more so the better its shape fits.
    odds[:, columns.mark_kinds] *= 10 + 40 * scores[cells] / (together + 1e-12)
    scores[cells] = together * odds[:, columns.mark_kinds] / (odds.sum(axis=1, keepdims=True) + 1e-3)


def settle_twins(scores: Table, words: Sequence[list[int]], alphabet: str) -> None:
    """0 or O; 1, I or l: where the shape leaves it open, a glyph is of the kind of its neighbours in the word."""
    if not (groups := _columns(alphabet).twins):
        return
    best = scores.argmax(axis=1).tolist()
    for word in words:
        text = "".join([alphabet[best[glyph]] for glyph in word])
        for twins, columns in groups:
            for at in (at for at, character in enumerate(text) if character in twins):
                if max(shape := scores[word[at]].take(columns).tolist()) > 0.998:
                    continue
                before, after = text[:at].rstrip(twins), text[at + 1 :].lstrip(twins)
                # A capital at the start of a word says nothing of the case of the rest, nor the rest of it.
                odds = [
                    _odds(twin, before[-1:], len(before) > 1) * _odds(twin, after[:1], at > 0 or after[:1].isupper())
                    for twin in twins
                ]
                leaning = [score * each for score, each in zip(shape, odds, strict=True)]
                scores[word[at], columns] = [each * sum(shape) / max(sum(leaning), 1e-30) for each in leaning]


def _odds(twin: str, neighbour: str, tells_case: bool) -> float:
    if twin.isdigit():
        return _ODDS_BY_NEIGHBOUR if neighbour.isdigit() or neighbour == "/" else 1
    is_alike = neighbour.isalpha() and (twin.isupper() == neighbour.isupper() or not tells_case)
    return _ODDS_BY_NEIGHBOUR if is_alike else 1
