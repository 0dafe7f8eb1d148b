"""Raises contrast by a picture's own histogram."""

from collections.abc import Callable
from itertools import product
from typing import Annotated, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import at_depth, finite_pixels, histogram, used_white
from glyphwire_filters.image.parts import grey_pixels, in_roi, masked_pixels
from glyphwire_filters.image.point import stretched, through_curve

_CLAHE_BINS = 256
_BLOCK = 256

Fraction: TypeAlias = Annotated[float, Range(0, 0.49), "The share of pixels to ignore at this end, such as glints."]


@filter("NormalizeImage", keywords=("normalise", "stretch", "auto contrast", "auto levels"))
def normalize_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    new_minimum: float = 0.0,
    new_maximum: Annotated[float | None, "Auto: white."] = None,
    saturate_darkest_fraction: Fraction = 0.0,
    saturate_brightest_fraction: Fraction = 0.0,
) -> Image:
    """Stretch the values that a picture uses over the whole grey scale. A flat picture stays as it is."""
    new = new_minimum, full_scale(image) if new_maximum is None else new_maximum
    saturates = saturate_darkest_fraction or saturate_brightest_fraction
    # OpenCV would make a flat picture black. A first row that varies is quick proof that it is not flat.
    if roi is None and not saturates and image.dtype.kind != "f" and new[0] <= new[1] and np.ptp(image[0]):
        return cv2.normalize(image, None, *new, cv2.NORM_MINMAX)
    pixels = masked_pixels(image, roi, roi_alignment)
    pixels = finite_pixels(pixels.reshape(len(pixels), -1))
    if not pixels.size:
        return image
    if saturates:
        low, high = _quantiles(pixels, saturate_darkest_fraction, saturate_brightest_fraction)
    else:
        low, high = cv2.minMaxLoc(pixels)[:2]
    if low == high:
        return image
    return in_roi(lambda part: stretched(part, (low, high), new), roi, roi_alignment, image)


@filter("EqualizeImageHistogram", keywords=("equalise", "flatten", "contrast"))
def equalize_image_histogram(
    image: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> Image:
    """Spread brightness so that every level is about equally common."""
    if roi is None and image.dtype == np.uint8:
        return _on_brightness(cv2.equalizeHist, image)
    pixels = grey_pixels(image, roi, roi_alignment)
    if not pixels.size or len((found := histogram(pixels)).levels) < 2:
        return image
    above_darkest = found.counts.cumsum() - found.counts[0]
    old, new = found.levels / full_scale(image), above_darkest / above_darkest[-1]
    equalise = through_curve(lambda values: np.interp(values, old, new), image.dtype)
    return in_roi(lambda part: _on_brightness(equalise, part), roi, roi_alignment, image)


@filter("EqualizeImageHistogram_Adaptive", keywords=("clahe", "equalise", "local contrast"))
def equalize_image_histogram_adaptive(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    clip_limit: Annotated[float, Range(0.1, 100), "Higher gives more contrast, and more noise."] = 2.0,
    tile_count: Annotated[int, Range(1, 16), "Tiles along each side."] = 8,
) -> Image:
    """Raise contrast tile by tile (CLAHE), for faint marks in both shadow and glare."""

    def equalise(grey: Image) -> Image:
        if grey.dtype == np.uint8:
            return cv2.createCLAHE(clip_limit, (tile_count, tile_count)).apply(grey)
        return _deep_clahe(grey, clip_limit, min(tile_count, *grey.shape))

    return in_roi(lambda part: _on_brightness(equalise, part), roi, roi_alignment, image)


def _deep_clahe(grey: Image, clip_limit: float, tiles: int) -> Image:
    """CLAHE with smooth curves of 256 steps. OpenCV's has 65,536 bins, too thinly filled for the limit to hold."""
    white = used_white(grey)
    curves = np.zeros((tiles * tiles, _CLAHE_BINS + 1), np.float32)
    parts = (tile for row in np.array_split(grey, tiles) for tile in np.array_split(row, tiles, axis=1))
    for curve, tile in zip(curves, parts, strict=True):
        counts = cv2.calcHist([tile], [0], None, [_CLAHE_BINS], [0, white * 1.0001]).ravel()
        shares = np.minimum(counts / tile.size, clip_limit / _CLAHE_BINS)
        curve[1:] = (shares + (1 - shares.sum()) / _CLAHE_BINS).cumsum() * full_scale(grey)
    # Where each row and column lies among the tiles' centres.
    down, across = (
        np.clip((np.arange(side, dtype=np.float32) + 0.5) * tiles / side - 0.5, 0, tiles - 1) for side in grey.shape
    )
    result = np.empty(grey.shape, grey.dtype)
    for top, left in product(range(0, len(down), _BLOCK), range(0, len(across), _BLOCK)):
        rows, columns = slice(top, top + _BLOCK), slice(left, left + _BLOCK)
        steps = grey[rows, columns] * np.float32(_CLAHE_BINS / white)
        share, tile_row = np.modf(down[rows, None])
        # Each look-up interpolates along a curve and between neighbours in a row of tiles.
        upper, lower = (
            cv2.remap(curves, steps, row * tiles + across[columns], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for row in (tile_row, tile_row + 1)
        )
        result[rows, columns] = at_depth(upper + (lower - upper) * share, grey.dtype)
    return result


def _on_brightness(operation: Callable[[Image], Image], image: Image) -> Image:
    """Channels equalised one by one would change colour."""
    if image.ndim == 2:
        return operation(image)
    brightness, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    return cv2.cvtColor(cv2.merge((operation(brightness), *colour)), cv2.COLOR_YCrCb2RGB)


def _quantiles(pixels: Image, darkest: float, brightest: float) -> tuple[float, float]:
    ranks = [int(darkest * pixels.size), pixels.size - 1 - int(brightest * pixels.size)]
    if pixels.dtype.kind == "f":  # One wild value would crowd all others into a single bin of a histogram.
        low, high = np.partition(pixels, ranks, axis=None)[ranks]
    else:
        levels, counts = histogram(pixels)
        low, high = levels[np.searchsorted(counts.cumsum(), ranks, side="right")]
    return float(low), float(high)
