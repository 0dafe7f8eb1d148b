"""Operations that change each pixel by its own value alone."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.levels import at_depth, rescaled
from glyphwire_filters.image.parts import Operation, in_bands, in_roi


@filter("NegateImage", keywords=("invert", "negative", "reverse"))
def negate_image(image: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None) -> Image:
    """Swap black and white, as for bright text on a dark ground."""
    return in_roi((lambda part: 1 - part) if image.dtype.kind == "f" else cv2.bitwise_not, roi, roi_alignment, image)


@filter("CorrectGamma", keywords=("brighten", "darken", "shadows", "power"))
def correct_gamma(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    gamma: Annotated[float, Range(0.01, 10), "The exponent: below 1 brightens, above 1 darkens."] = 0.5,
) -> Image:
    """Bend the grey scale, leaving black and white where they are."""
    return in_roi(_gamma_curve(gamma, image.dtype), roi, roi_alignment, image)


@filter("LUTTransformImage", keywords=("look-up table", "lookup", "curve", "tone"))
def lut_transform_image(
    image: Image,
    table: Annotated[Sequence[float], "New values for evenly spaced old ones, from black to white."],
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
) -> Image:
    """Replace each value from a table. 256 entries give each 8-bit level its own; fewer are joined by lines."""
    if len(table) < 2:
        raise FilterError("the table needs at least two entries: one for black and one for white", "table")
    old, new = np.linspace(0, 1, len(table)), np.divide(table, full_scale(image))
    return in_roi(through_curve(lambda x: np.interp(x, old, new), image.dtype), roi, roi_alignment, image)


@filter("RescalePixels", keywords=("brightness", "contrast", "gain", "multiply", "add"))
def rescale_pixels(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    gain: Annotated[float, Range(-65535, 65535)] = 1.0,
    offset: Annotated[float, "Added after the gain."] = 0.0,
) -> Image:
    """Change contrast and brightness: multiply each value, then add to it."""
    return in_roi(lambda part: rescaled(part, gain, offset), roi, roi_alignment, image)


@filter("StretchPixelRange", keywords=("levels", "window", "contrast", "range", "clip"))
def stretch_pixel_range(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    min_value: Annotated[float, Hint.GREY_LEVEL, "Becomes black, with all below it."] = 0.0,
    max_value: Annotated[float | None, Hint.GREY_LEVEL, "Becomes white, with all above it. Auto: white."] = None,
) -> Image:
    """Spread one range of values over the whole grey scale."""
    white = full_scale(image)
    high = white if max_value is None else max_value
    if high <= min_value:
        raise FilterError(f"it must be above the lower value, {min_value:g}", "max_value")
    return in_roi(lambda part: stretched(part, (min_value, high), (0, white)), roi, roi_alignment, image)


@filter("ReplaceInvalidPixels", keywords=("nan", "infinity", "missing", "depth map"))
def replace_invalid_pixels(image: Image, value: Annotated[float, Hint.GREY_LEVEL] = 0.0) -> Image:
    """Give a value to the pixels of a float picture that are NaN or infinite."""
    return np.nan_to_num(image, nan=value, posinf=value, neginf=value) if image.dtype.kind == "f" else image


def through_curve(curve: Callable[[np.ndarray], np.ndarray], depth: np.dtype[Any]) -> Operation:
    """What puts each value of a picture through a function, on the scale where white is 1."""
    if depth.kind == "f":
        return lambda image: in_bands(lambda band: at_depth(curve(band), depth), image)
    white = np.iinfo(depth).max
    table = at_depth(curve(np.arange(white + 1) / white) * white, depth)
    return lambda image: cv2.LUT(image, table) if depth == np.uint8 else in_bands(table.take, image)


@lru_cache(maxsize=16)
def _gamma_curve(gamma: float, depth: np.dtype[Any]) -> Operation:
    return through_curve(lambda values: np.maximum(values, 0) ** gamma, depth)


def stretched(image: Image, old: tuple[float, float], new: tuple[float, float]) -> Image:
    """One range of values mapped onto another, and clipped to it."""
    gain = (new[1] - new[0]) / (old[1] - old[0])
    result = rescaled(image, gain, new[0] - old[0] * gain)
    if image.dtype.kind != "f" and min(new) <= 0 and max(new) >= full_scale(image):
        return result  # The depth has clipped it already.
    return np.clip(result, *at_depth(np.array(sorted(new), np.float64), image.dtype), out=result)
