"""Flattens a transparent picture onto a background that hides none of it."""

import cv2
import numpy as np

from glyphwire_filters.core.image import Image, full_scale, to_grey

_BACKGROUNDS = (1.0, 0.0, 0.5)  # White, black and mid-grey, in order of preference.
_LEAST_CONTRAST = 0.25


def flatten(pixels: Image, premultiplied: bool = False) -> Image:
    """Grey or RGB from the same with a last channel of opacity."""
    colour, alpha = pixels[..., 0] if pixels.shape[2] == 2 else pixels[..., :3], pixels[..., -1]
    white = full_scale(pixels)
    if alpha.min() >= white:
        return colour
    opacity = alpha.astype(np.float32) / white
    grey = to_grey(colour) / np.float32(white)
    if premultiplied:
        grey /= np.maximum(opacity, 1e-6)
    background = _background(grey, opacity) * white
    if colour.ndim == 3:
        opacity = opacity[..., None]
    blended = (colour if premultiplied else colour * opacity) + background * (1 - opacity)
    return blended if pixels.dtype.kind == "f" else blended.round().clip(0, white).astype(pixels.dtype)


def _background(grey: Image, opacity: Image) -> float:
    """The background against which the fewest pixels vanish, of those that will touch it."""
    touching = (opacity > 0) & (cv2.erode(opacity, None) < 1)
    levels, weights = grey[touching], opacity[touching]
    return min(_BACKGROUNDS, key=lambda level: weights[abs(levels - level) < _LEAST_CONTRAST].sum())
