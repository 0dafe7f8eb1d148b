"""Labelled glyphs to train on."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from glyphwire_filters.core import Box, FilterError, Region, RegionArray, filter
from glyphwire_filters.core.region import Runs, checked_regions
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Glyphs, Integers, PlaceOnLine
from glyphwire_filters.ocr.layout import CharacterSorting, in_reading_order, inked_glyphs


@dataclass(frozen=True)
class CharacterSample:
    """A glyph and what it says; an empty `character` marks a stain or a bad cut that must be refused.

    Without a `place` it is a line of its own.
    """

    region: Region
    character: str
    place: PlaceOnLine | None = None

    @property
    def line(self) -> PlaceOnLine:
        if self.place:
            return self.place
        box = self.region.box or Box(0, 0, 1, 1)
        return PlaceOnLine(box.y, box.height, box.height, box.height)


@dataclass(frozen=True, eq=False)
class SampleTable:
    """Many samples as plain arrays: how a model keeps them."""

    characters: tuple[str, ...]
    runs: Runs
    offsets: Integers
    frames: Integers  # The width and height of each sample's picture.
    lines: Table

    def __post_init__(self) -> None:
        count = len(self.characters)
        shapes = (self.runs.shape[1:], self.offsets.shape, self.frames.shape, self.lines.shape)
        if shapes != ((3,), (count + 1,), (count, 2), (count, 4)):
            raise ValueError("the samples' arrays do not fit each other")
        checked_regions(self.runs, self.offsets, *self.frames.max(axis=0, initial=0).tolist())
        if not (np.isfinite(self.lines).all() and (self.lines[:, 1] > 0).all()):
            raise ValueError("a sample's line has no height")

    @staticmethod
    def of(samples: Sequence[CharacterSample]) -> "SampleTable":
        regions = RegionArray.of([sample.region for sample in samples])
        return SampleTable(
            tuple(sample.character for sample in samples),
            regions.runs,
            regions.offsets,
            np.array([(sample.region.width, sample.region.height) for sample in samples], np.int64).reshape(-1, 2),
            np.array([sample.line for sample in samples], np.float32).reshape(-1, 4),
        )

    def glyphs(self) -> Glyphs:
        return Glyphs.of(RegionArray(self.runs, self.offsets, 0, 0), self.lines)

    def samples(self) -> list[CharacterSample]:
        regions = RegionArray(self.runs, self.offsets, 0, 0)
        columns = zip(regions, self.frames.tolist(), self.characters, self.lines.tolist(), strict=True)
        return [
            CharacterSample(Region(bare.runs, *frame), text, PlaceOnLine(*line)) for bare, frame, text, line in columns
        ]


def printed_characters(text: str) -> str:
    """A typed text as one character for each glyph: without spaces, and with accents joined to their letters."""
    return "".join(unicodedata.normalize("NFC", text).split())


def samples_of(glyphs: Glyphs, characters: Sequence[str], width: int, height: int) -> list[CharacterSample]:
    columns = zip(glyphs.regions(width, height), characters, glyphs.lines.tolist(), strict=True)
    return [CharacterSample(region, character, PlaceOnLine(*line)) for region, character, line in columns]


@filter("MakeCharacterSamples", keywords=("label", "teach", "train", "font", "ground truth"))
def make_character_samples(
    character_regions: Sequence[Region],
    characters: Annotated[str, "What the regions say, one character for each. Spaces are ignored."],
    sorting: Annotated[
        CharacterSorting, "The order in which the characters are typed."
    ] = CharacterSorting.LEFT_TO_RIGHT,
) -> Sequence[CharacterSample]:
    """Label the regions of characters, to train a font on them."""
    regions, text = RegionArray.of(character_regions), printed_characters(characters)
    glyphs = inked_glyphs(regions, "character_regions")
    if len(glyphs) != len(text):
        advice = "mend the text, or the splitting that made the regions"
        raise FilterError(f"there are {len(glyphs)} regions but {len(text)} characters: {advice}", "characters")
    samples: list[CharacterSample] = []
    for line in in_reading_order(glyphs, sorting):
        samples += samples_of(line, text[len(samples) : len(samples) + len(line)], regions.width, regions.height)
    return samples
