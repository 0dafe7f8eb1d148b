"""Turns a picture upright."""

from typing import Any

import cv2
import numpy as np

from glyphwire_filters.core.image import Image

# By EXIF orientation.
_TURNS = {3: cv2.ROTATE_180, 6: cv2.ROTATE_90_CLOCKWISE, 7: cv2.ROTATE_90_CLOCKWISE, 8: cv2.ROTATE_90_COUNTERCLOCKWISE}
_FLIPS = {2: 1, 4: 0, 7: 0}
_TRANSPOSED = 5


def upright(pixels: Image, orientation: Any) -> Image:
    """`orientation` is whatever a file holds under that EXIF tag. What is no known value changes nothing."""
    if orientation in _TURNS:
        pixels = cv2.rotate(pixels, _TURNS[orientation])
    if orientation in _FLIPS:
        pixels = cv2.flip(pixels, _FLIPS[orientation])
    return cv2.transpose(pixels) if orientation == _TRANSPOSED else np.ascontiguousarray(pixels)
