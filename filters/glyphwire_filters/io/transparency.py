"""Flattens a transparent picture onto a background that hides none of it."""

import cv2
import numpy as np

from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.image.levels import at_depth
from glyphwire_filters.image.parts import in_bands

_BACKGROUNDS = (1.0, 0.0, 0.5)  # White, black and mid-grey, in order of preference.
_LEAST_CONTRAST = 0.25


def flatten(pixels: Image, premultiplied: bool = False) -> Image:
    """Grey or RGB from the same, with or without a last channel of opacity."""
    if pixels.shape[2:] not in ((2,), (4,)):
        return pixels
    white, alpha = full_scale(pixels), cv2.extractChannel(pixels, pixels.shape[2] - 1)
    if alpha.min() >= white:
        return _colour(pixels)
    background = _background(to_grey(_colour(pixels)), alpha, premultiplied) * white

    def blend(band: Image) -> Image:
        colour, opacity = _colour(band), band[..., -1] / np.float32(white)
        opacity = opacity[..., None] if colour.ndim == 3 else opacity
        return at_depth((colour if premultiplied else colour * opacity) + background * (1 - opacity), band.dtype)

    return in_bands(blend, pixels)


def _colour(pixels: Image) -> Image:
    return cv2.extractChannel(pixels, 0) if pixels.shape[2] == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)


def _background(grey: Image, alpha: Image, premultiplied: bool) -> float:
    """The background against which the fewest pixels vanish, of those that will touch it."""
    white = full_scale(alpha)
    touching = (alpha > 0) & (cv2.erode(alpha, None) < white)
    weights = alpha[touching].astype(np.float32)
    levels = grey[touching] / (weights if premultiplied else np.float32(white))
    return min(_BACKGROUNDS, key=lambda level: weights[abs(levels - level) < _LEAST_CONTRAST].sum())
