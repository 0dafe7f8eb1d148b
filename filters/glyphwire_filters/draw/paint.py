"""Lays colour over a picture."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import at_depth, to_rgb, used_white


class Colour(NamedTuple):
    """Each part runs from 0 to 255, whatever the picture's depth."""

    red: int
    green: int
    blue: int


RED = Colour(230, 30, 30)
Opacity: TypeAlias = Annotated[float, Range(0, 1)]

_ROWS_PER_BAND = 64


def blank_coverage(image: Image) -> Image:
    """For each pixel, how much of it the drawing covers, from 0 to 255."""
    return np.zeros(image.shape[:2], np.uint8)


def painted(image: Image, coverage: Image, colour: Colour, opacity: float) -> Image:
    """A colour copy of the picture, at its depth, with the drawing on it."""
    if not all(0 <= part <= 255 for part in colour):
        raise FilterError("red, green and blue must each be from 0 to 255", "colour")
    canvas = image.copy() if image.ndim == 3 else to_rgb(image)
    # Paint at full scale would turn a 12-bit picture black on any screen that stretches it.
    paint = np.array(colour, np.float32) * np.float32(used_white(image) / 255)
    for top in range(0, len(canvas), _ROWS_PER_BAND):
        pixels, covered = (
            canvas[top : top + _ROWS_PER_BAND].reshape(-1, 3),
            coverage[top : top + _ROWS_PER_BAND].ravel(),
        )
        places = np.flatnonzero(covered > 0)
        share = covered[places, None] * np.float32(opacity / 255)
        pixels[places] = at_depth(pixels[places] * (1 - share) + paint * share, canvas.dtype)
    return canvas
