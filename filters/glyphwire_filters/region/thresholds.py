"""Thresholds that test each pixel's own grey level."""

from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey, to_uint8
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.region.blobs import blobs_touching
from glyphwire_filters.region.masking import MaskedImage, RoiAlignment, RoiInput, check_order, in_range


@filter("ThresholdToRegion", keywords=("binarise", "binarize", "segment", "otsu", "dark", "bright", "mask"))
def threshold_to_region(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    min_value: Annotated[float | None, Hint.GREY_LEVEL, "The darkest value that is taken. Auto: no limit."] = None,
    max_value: Annotated[float | None, Hint.GREY_LEVEL, "The brightest value that is taken. Auto: no limit."] = None,
) -> Region:
    """Find the pixels whose grey level lies in a range, both ends included.

    With both limits on Auto, Otsu's method splits the pixels under the mask into dark and bright, and the region is
    the smaller side: the print, whether it is darker or brighter than its ground.
    """
    check_order(min_value, max_value, "max_value")
    masked = MaskedImage(image, roi, roi_alignment)
    grey = to_grey(masked.pixels)
    if min_value is None and max_value is None:
        min_value, max_value = _minority_range(masked.covered(grey))
    return masked.region(in_range(grey, min_value, max_value))


@filter("ThresholdToRegion_Hysteresis", keywords=("binarise", "two thresholds", "weak", "strong", "faint strokes"))
def threshold_to_region_hysteresis(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    min_value: Annotated[float | None, Hint.GREY_LEVEL, "The darkest value that is sure. Auto: no limit."] = None,
    max_value: Annotated[float | None, Hint.GREY_LEVEL, "The brightest value that is sure. Auto: no limit."] = None,
    hysteresis: Annotated[float, Range(0), "How far outside the range a pixel joined to a sure one may be."] = 20.0,
) -> Region:
    """Find the pixels in a range, and the fainter ones that are joined to them.

    It keeps the weak ends of strokes without taking in specks that are just as weak. With both limits on Auto, the
    sure range is the one that ThresholdToRegion would choose.
    """
    check_order(min_value, max_value, "max_value")
    masked = MaskedImage(image, roi, roi_alignment)
    grey = to_grey(masked.pixels)
    if min_value is None and max_value is None:
        min_value, max_value = _minority_range(masked.covered(grey))
    low = None if min_value is None else min_value - hysteresis
    high = None if max_value is None else max_value + hysteresis
    return blobs_touching(masked.region(in_range(grey, low, high)), masked.region(in_range(grey, min_value, max_value)))


def _minority_range(values: Image) -> tuple[float | None, float | None]:
    """The range of the smaller of Otsu's two classes. Values that are all the same have no such class."""
    if values.dtype.kind == "f":
        values = values[np.isfinite(values)]
    if not values.size or values.min() == values.max():
        return np.inf, None
    levels = to_uint8(values - values.min()) if values.dtype.kind == "f" else values
    last_dark, is_bright = cv2.threshold(levels, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    first_bright = last_dark + 1
    if values.dtype.kind == "f":
        dark = is_bright.ravel() == 0
        last_dark, first_bright = float(values[dark].max()), float(values[~dark].min())
    return (first_bright, None) if 2 * cv2.countNonZero(is_bright) < values.size else (None, last_dark)
