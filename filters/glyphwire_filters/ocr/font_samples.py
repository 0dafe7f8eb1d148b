"""Samples drawn from a TrueType or OpenType font."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphwire_filters.core import File, FilterError, Hint, Range, Region, filter
from glyphwire_filters.io.access import opened
from glyphwire_filters.ocr.glyphs import PlaceOnLine
from glyphwire_filters.ocr.samples import CharacterSample, printed_characters

_NEVER_A_CHARACTER = "\U0010ffff"  # Every font draws its "missing" sign for this.


def drawn_glyph(font: ImageFont.FreeTypeFont, character: str) -> tuple[np.ndarray, int, int]:
    """A glyph's coverage from 0 to 255, and where its top left lies from the pen on the baseline."""
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    picture = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(picture).text((-left, -top), character, 255, font, anchor="ls")
    return np.asarray(picture), left, top


def has_glyph(font: ImageFont.FreeTypeFont, character: str) -> bool:
    coverage = drawn_glyph(font, character)[0]
    return bool(coverage.any()) and not np.array_equal(coverage, drawn_glyph(font, _NEVER_A_CHARACTER)[0])


def capital_height(font: ImageFont.FreeTypeFont) -> float:
    measured = (-drawn_glyph(font, character)[2] for character in "8H" if has_glyph(font, character))
    return next(measured, 0.7 * font.size)


@filter("MakeCharacterSamples_FromFont", keywords=("truetype", "ttf", "otf", "typeface", "train"), reads_files=True)
def make_character_samples_from_font(
    file: Annotated[File, "A .ttf, .otf or .ttc file."],
    characters: Annotated[str, Hint.MAIN, "The characters to draw."] = "0123456789",
    character_height: Annotated[int, Range(8, 200), "Of a capital, in pixels."] = 32,
) -> Sequence[CharacterSample]:
    """Draw a sample of each character from a font file, to train on print that you have no pictures of yet."""
    with opened(file) as stream:
        try:
            font = ImageFont.truetype(stream, 100, layout_engine=ImageFont.Layout.BASIC)
            font = font.font_variant(size=100 * character_height / max(capital_height(font), 10))
        except OSError:
            raise FilterError("it is not a TrueType or OpenType font") from None
    wanted = dict.fromkeys(printed_characters(characters))
    if missing := [character for character in wanted if not has_glyph(font, character)]:
        raise FilterError(f"the font has no glyph for: {' '.join(missing)}", "characters")
    samples = []
    for character in wanted:
        coverage, _, top = drawn_glyph(font, character)
        region = Region.from_mask(coverage > coverage.max() // 2)
        samples.append(
            CharacterSample(region, character, PlaceOnLine(-top - character_height, *[character_height] * 3))
        )
    return samples
