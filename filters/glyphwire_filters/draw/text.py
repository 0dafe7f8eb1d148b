"""Draws text in any script that an installed font has."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, TypeAlias

import numpy as np
import PIL.features
import PIL.Image
import PIL.ImageDraw

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import CoordinateSystem, Point, aligned
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.spec import Range
from glyphwire_filters.core.types import File
from glyphwire_filters.draw.fonts import font_runs
from glyphwire_filters.draw.paint import RED, Colour, Opacity, painted
from glyphwire_filters.io.access import checked_path

_LINE_SPACING, _ASCENT = 1.25, 0.95  # In sizes.
_MOST_SQUARE_PIXELS = 10**8  # Of a line, which is rendered whole even where it leaves the picture.
# Right-to-left letters, and the vowel signs that the scripts of India and South-East Asia reorder.
_RIGHT_TO_LEFT, _SPACING_MARK = ("R", "AL"), "Mc"


class TextAnchor(StrEnum):
    TOP_LEFT = "top_left"
    BOTTOM_LEFT = "bottom_left"
    CENTRE = "centre"


_ANCHOR_SHARES = {TextAnchor.TOP_LEFT: (0, 0), TextAnchor.BOTTOM_LEFT: (0, 1), TextAnchor.CENTRE: (0.5, 0.5)}
_TEXT_WORDS = ("text", "label", "caption", "write", "annotate")
_CORNER = Point(4.0, 4.0)

Alignment: TypeAlias = Annotated[CoordinateSystem | None, "Moves the text, which stays upright."]
Anchor: TypeAlias = Annotated[TextAnchor, "The place in the text that lies at its location."]
FontSize: TypeAlias = Annotated[int, Range(4, 1000), "Of the font, in pixels."]
FontFile: TypeAlias = Annotated[File | None, "Auto: an installed font that has the characters."]


@filter("DrawString", keywords=_TEXT_WORDS, reads_files=True)
def draw_string(
    image: Image,
    string: Annotated[str, "It may have several lines."],
    location: Point = _CORNER,
    location_alignment: Alignment = None,
    anchor: Anchor = TextAnchor.TOP_LEFT,
    size: FontSize = 24,
    colour: Colour = RED,
    opacity: Opacity = 1.0,
    font_file: FontFile = None,
) -> Image:
    """Write one text onto a colour copy of a picture."""
    return draw_strings(image, [string], [location], location_alignment, anchor, size, colour, opacity, font_file)


@filter("DrawStrings", keywords=_TEXT_WORDS, reads_files=True)
def draw_strings(
    image: Image,
    strings: Sequence[str],
    locations: Annotated[Sequence[Point], "One for each string."],
    locations_alignment: Alignment = None,
    anchor: Anchor = TextAnchor.TOP_LEFT,
    size: FontSize = 24,
    colour: Colour = RED,
    opacity: Opacity = 1.0,
    font_file: FontFile = None,
) -> Image:
    """Write an array of texts onto one colour copy of a picture."""
    if len(strings) != len(locations):
        raise FilterError(f"there are {len(strings)} strings, but {len(locations)} locations", "locations")
    coverage = PIL.Image.new("L", image.shape[1::-1])
    pen, (share_x, share_y) = PIL.ImageDraw.Draw(coverage), _ANCHOR_SHARES[anchor]
    for string, location in zip(strings, locations, strict=True):
        x, y = aligned(Point(*location), locations_alignment)
        lines = unicodedata.normalize("NFC", string).expandtabs(4).splitlines()
        for index, line in enumerate(lines):
            top = y + (index - share_y * len(lines)) * _LINE_SPACING * size
            if -2 * size < top < coverage.height + size:
                _check_drawable(line, size)
                runs = font_runs(line, size, None if font_file is None else checked_path(font_file, "font_file"))
                widths = [font.getlength(text) for font, text in runs]
                left = x - share_x * sum(widths)
                for (font, text), width in zip(runs, widths, strict=True):
                    if -width - size < left < coverage.width + size:
                        pen.text((left, top + _ASCENT * size), text, 255, font, anchor="ls")
                    left += width
    return painted(image, np.asarray(coverage), colour, opacity)


def _check_drawable(line: str, size: int) -> None:
    if len(line) * max(size, 100) ** 2 > _MOST_SQUARE_PIXELS:
        raise FilterError(f"a line of {len(line):,} characters is too long to draw at size {size}")
    needs_shaping = any(
        unicodedata.bidirectional(character) in _RIGHT_TO_LEFT or unicodedata.category(character) == _SPACING_MARK
        for character in line
    )
    if needs_shaping and not PIL.features.check("raqm"):
        raise FilterError("this script would come out in the wrong order: install the FriBiDi library")
