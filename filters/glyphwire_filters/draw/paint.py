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


def painted(image: Image, coverage: Image, colour: Colour, opacity: float) -> Image:
    """A colour copy of the picture, at its depth, with the drawing on it. `coverage` runs from 0 to 255."""
    if not all(0 <= part <= 255 for part in colour):
        raise FilterError("red, green and blue must each be from 0 to 255", "colour")
    canvas = image.copy() if image.ndim == 3 else to_rgb(image)
    # Paint at full scale would turn a 12-bit picture black on any screen that stretches it.
    paint = np.array(colour, np.float32) * np.float32(used_white(image) / 255)
    for top in range(0, len(canvas), _ROWS_PER_BAND):
        covered = coverage[top : top + _ROWS_PER_BAND].ravel()
        if len(places := np.flatnonzero(covered > 0)):
            values, share = canvas[top : top + _ROWS_PER_BAND].ravel(), covered[places] * np.float32(opacity / 255)
            for channel, level in enumerate(paint):  # NumPy is slow at rows of three.
                own = 3 * places + channel
                values[own] = at_depth(values[own] * (1 - share) + level * share, canvas.dtype)
    return canvas
