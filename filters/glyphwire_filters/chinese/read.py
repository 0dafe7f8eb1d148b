"""The classic reader for Chinese."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, pairwise
from typing import Annotated

from glyphwire_filters.chinese.model import shipped_model
from glyphwire_filters.chinese.pieces import pieces_of
from glyphwire_filters.chinese.segmentation import ChineseLine, segmented
from glyphwire_filters.chinese.twins import FULL_WIDTH, Neighbour, Shares, settled
from glyphwire_filters.core import Candidate, Region, filter
from glyphwire_filters.ocr.decoding import (
    NOTHING,
    Alphabet,
    LatticeEdge,
    MinScore,
    Pattern,
    ReadingOutputs,
    Words,
    decode,
    text_format,
)
from glyphwire_filters.ocr.layout import spaces_between

_MOST_CANDIDATES = 8
_LEAST_ODDS = 1e-5  # Of a candidate against the best one.
_CAPITAL = 0.78  # Of a Chinese character's height.
_WIDE_GAP = 1.1  # In character heights. Punctuation leaves nearly one beside it.
_PLAIN = {wide: plain for plain, wide in FULL_WIDTH.items()}


@filter("ReadText_Chinese", keywords=("ocr", "hanzi", "gb2312", "cjk", "classic", "mandarin", "中文"))
def read_text_chinese(
    lines: Annotated[Sequence[Region], "The print of each line, from SplitRegionIntoLines."],
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = 0.9,
) -> ReadingOutputs:
    """Read level lines of printed simplified Chinese, mixed with digits, Latin letters and punctuation.

    It knows the 3,755 first-level characters of GB 2312. Left-right ones stay whole, and touching ones are parted.
    """
    allowed, edges = text_format(alphabet, pattern, words), list[LatticeEdge]()
    for pieces in pieces_of(lines):
        edges += _edges(segmented(pieces, shipped_model()), first_cut=len(edges))
    return decode(edges, allowed, min_score)


def _edges(line: ChineseLine, first_cut: int) -> list[LatticeEdge]:
    glyphs, shares = line.cuts.glyphs.take(line.path), _shares(line)
    printed = [at for at, each in enumerate(shares) if _best(each) != NOTHING]
    extents = glyphs.extents[printed].tolist()
    gaps = [(after[0] - before[2]) / line.height for before, after in pairwise(extents)]
    first_look = [_best(shares[at]) for at in printed]
    befores = map(Neighbour, ["", *first_look], [math.inf, *gaps])
    afters = map(Neighbour, [*first_look[1:], ""], [*gaps, math.inf])
    for at, before, after in zip(printed, befores, afters, strict=False):
        shares[at] = settled(shares[at], before, after)
    spaced = {0, *(printed[at + 1] for at, gap in enumerate(gaps) if gap > _WIDE_GAP)}
    spaced.update(printed[at] for at in _word_starts(extents, [_best(shares[at]) for at in printed], line.height))
    return [
        LatticeEdge(cut, cut + 1, glyphs.box(at), _candidates(shares[at]), at in spaced, starts_line=not at)
        for at, cut in enumerate(range(first_cut, first_cut + len(shares)))
    ]


def _shares(line: ChineseLine) -> list[Shares]:
    """For each glyph of the best path. The styles and widths of one character count together."""
    scores, found = line.model.scores(line.costs[line.path], line.print_cost).tolist(), []
    for glyph, labels, row in zip(line.path, line.matches.classes[line.path].tolist(), scores, strict=True):
        shares: Shares = defaultdict(float)
        for label, score in zip(labels, row, strict=True):
            character = line.model.characters[label]
            shares[_PLAIN.get(character, character)] += score
        if line.is_speck_sized[glyph]:
            shares[NOTHING] = max(1 - sum(row), 0)
        found.append(shares)
    return found


def _best(shares: Shares) -> str:
    return max(shares, key=shares.__getitem__)


def _candidates(shares: Shares) -> list[Candidate]:
    ranked = sorted(shares.items(), key=lambda share: -share[1])[:_MOST_CANDIDATES]
    return [Candidate(character, min(score, 1.0)) for character, score in ranked if score >= _LEAST_ODDS * ranked[0][1]]


def _word_starts(extents: list[list[int]], text: list[str], height: float) -> Iterator[int]:
    """The places that follow a space inside a stretch of Latin text."""
    for is_latin, members in groupby(range(len(text)), lambda at: text[at].isascii()):
        if is_latin and len(run := list(members)) > 1:
            stretch = slice(run[0], run[-1] + 1)
            yield from compress(run[1:], spaces_between(extents[stretch], text[stretch], _CAPITAL * height, None))
