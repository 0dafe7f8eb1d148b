"""The Page value, and how it is made from lines and their readings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import (
    REFUSED,
    Box,
    FilterError,
    Hint,
    Image,
    MaybeNil,
    Range,
    ReadCharacter,
    Reading,
    Rectangle,
    Transform,
    filter,
)
from glyphwire_filters.pages.boxes import around, around_each, box_of, edges_of
from glyphwire_filters.readers.field import edges_in_source

_LONGEST_SCRAP = 5  # In line heights.


class PageWord(NamedTuple):
    """`score` is that of the weakest character, here and in a line."""

    text: str
    box: Box
    score: float
    accepted: bool


class PageLine(NamedTuple):
    text: str
    box: Box
    score: float
    accepted: bool
    words: Sequence[PageWord]


class PageBlock(NamedTuple):
    box: Box
    column: int
    lines: Sequence[PageLine]


@dataclass(frozen=True)
class Page:
    """Blocks, lines and words are in reading order."""

    width: int
    height: int
    blocks: Sequence[PageBlock] = ()


class _Found(NamedTuple):
    block: int
    column: int
    place: Rectangle
    words: list[PageWord]


@filter("MakePage", keywords=("document", "words", "assemble", "readings", "layout"))
def make_page(
    image: Annotated[Image, "The picture that the boxes are to lie on."],
    lines: Annotated[Sequence[Rectangle], "In reading order."],
    readings: Annotated[Sequence[MaybeNil[Reading]], "One for each line, from any reader."],
    block_numbers: Annotated[Sequence[int] | None, Hint.MAIN, "Auto: all lines are one block."] = None,
    column_numbers: Annotated[Sequence[int] | None, Hint.MAIN, "Auto: all lines are one column."] = None,
    transform: Annotated[Transform | None, Hint.MAIN, "The way back to inImage, if another picture was read."] = None,
    min_mean_score: Annotated[float, Range(0, 1), "A short line that scores less is a stain, and is left out."] = 0.5,
) -> Page:
    """Join lines and their readings into a page of blocks, lines and words, each with its box."""
    blocks, columns = ([0] * len(lines) if given is None else given for given in (block_numbers, column_numbers))
    for name, given in (("readings", readings), ("block_numbers", blocks), ("column_numbers", columns)):
        if len(given) != len(lines):
            raise FilterError(f"there are {len(given)} of them for {len(lines)} lines", name)
    height, width = image.shape[:2]
    found = [
        _Found(block, column, line, _words(_or_refusal(reading, line), transform, (width, height)))
        for block, column, line, reading in zip(blocks, columns, lines, readings, strict=True)
        if line.width > _LONGEST_SCRAP * line.height or _mean_score(reading) >= min_mean_score
    ]
    return Page(width, height, [_block(list(members)) for _, members in groupby(found, lambda line: line.block)])


def _mean_score(reading: Reading | None) -> float:
    return fmean(read.score for read in reading.characters) if reading and reading.characters else -1.0


def _or_refusal(reading: Reading | None, line: Rectangle) -> Reading:
    """A line that could not be read at all must not vanish from a page that then looks complete."""
    if reading and reading.characters and reading.text.strip():
        return reading
    box = box_of(np.concatenate((line.corners().min(axis=0), line.corners().max(axis=0))))
    return Reading(REFUSED, 0.0, False, [ReadCharacter(REFUSED, box, 0.0, False, ())])


def _words(reading: Reading, transform: Transform | None, size: tuple[int, int]) -> list[PageWord]:
    texts, characters = reading.text.split(), iter(reading.characters)
    spelt = [list(islice(characters, len(text))) or reading.characters[-1:] for text in texts]
    edges = edges_of(read.box for own in spelt for read in own)
    edges = around_each(edges, np.repeat(np.arange(len(spelt)), list(map(len, spelt))))
    boxes = map(box_of, edges_in_source(edges, transform).clip(0, size * 2))
    return [
        PageWord(text, box, min(read.score for read in own), all(read.accepted for read in own))
        for text, box, own in zip(texts, boxes, spelt, strict=True)
    ]


def _block(found: list[_Found]) -> PageBlock:
    """Texts that stand side by side, as the cells of a row do, become one line with tabs between them."""
    rows = [found[:1]]
    for before, after in pairwise(found):
        if abs(after.place.centre.y - before.place.centre.y) > 0.4 * min(after.place.height, before.place.height):
            rows.append([])
        rows[-1].append(after)
    lines = list(map(_line, rows))
    return PageBlock(_around(line.box for line in lines), found[0].column, lines)


def _line(parts: list[_Found]) -> PageLine:
    words = [word for part in parts for word in part.words]
    text = "\t".join(" ".join(word.text for word in part.words) for part in parts)
    box = _around(word.box for word in words)
    return PageLine(text, box, min(word.score for word in words), all(word.accepted for word in words), words)


def _around(boxes: Iterable[Box]) -> Box:
    return box_of(around(edges_of(boxes)))
