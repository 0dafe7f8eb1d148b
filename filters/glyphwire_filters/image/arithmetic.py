"""Combines two pictures of one size and depth. Whole-number depths stop at black and white."""

from collections.abc import Callable
from typing import Annotated

import cv2

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import check_alike
from glyphwire_filters.image.parts import in_roi


@filter("AddImages", keywords=("sum", "plus"))
def add_images(
    image1: Image, image2: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> Image:
    """Add two pictures."""
    return _combine(cv2.add, image1, image2, roi, roi_alignment)


@filter("SubtractImages", keywords=("minus", "background"))
def subtract_images(
    image1: Image, image2: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> Image:
    """Take the second picture from the first, leaving what is brighter in the first."""
    return _combine(cv2.subtract, image1, image2, roi, roi_alignment)


@filter("DifferenceImage", keywords=("compare", "absolute", "change"))
def difference_image(
    image1: Image, image2: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> Image:
    """Show how much two pictures differ, whichever is brighter."""
    return _combine(cv2.absdiff, image1, image2, roi, roi_alignment)


@filter("DivideImages", keywords=("flat field", "shading", "ratio", "vignette"))
def divide_images(
    image1: Image,
    image2: Annotated[Image, "Such as a blank sheet under the same light."],
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    scale: Annotated[float | None, Range(0), "The result where the two are equal. Auto: white."] = None,
) -> Image:
    """Divide the first picture by the second, to cancel light that is always the same. Dividing by 0 gives 0."""
    scale = full_scale(image1) if scale is None else scale
    return _combine(lambda first, second: divided(first, second, scale), image1, image2, roi, roi_alignment)


@filter("BlendImages", keywords=("mix", "average", "overlay"))
def blend_images(
    image1: Image,
    image2: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    share: Annotated[float, Range(0, 1), "Of the second picture."] = 0.5,
) -> Image:
    """Mix two pictures."""
    return _combine(lambda a, b: cv2.addWeighted(a, 1 - share, b, share, 0), image1, image2, roi, roi_alignment)


def divided(image: Image, divisor: Image, scale: float) -> Image:
    result = cv2.divide(image, divisor, scale=scale)
    if result.dtype.kind == "f":
        result[divisor == 0] = 0
    return result


def _combine(
    operation: Callable[[Image, Image], Image],
    first: Image,
    second: Image,
    roi: Roi | None,
    alignment: CoordinateSystem | None,
) -> Image:
    check_alike(first, second, "image2")
    return in_roi(operation, roi, alignment, first, second)
