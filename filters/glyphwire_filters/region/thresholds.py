"""Thresholds that test each pixel's own grey level."""

from typing import Annotated

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.select_threshold import select_threshold_value
from glyphwire_filters.region.blobs import blobs_touching
from glyphwire_filters.region.masking import MaskedImage, RoiAlignment, RoiInput, check_order, finite, in_range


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
    masked = MaskedImage(image, roi, roi_alignment)
    grey = to_grey(masked.pixels)
    min_value, max_value = _chosen_range(masked, grey, min_value, max_value)
    return masked.region(in_range(grey, min_value, max_value))


@filter("ThresholdToRegion_Hysteresis", keywords=("binarise", "two thresholds", "weak", "strong", "faint strokes"))
def threshold_to_region_hysteresis(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    min_value: Annotated[float | None, Hint.GREY_LEVEL, "The darkest value that is sure. Auto: no limit."] = None,
    max_value: Annotated[float | None, Hint.GREY_LEVEL, "The brightest value that is sure. Auto: no limit."] = None,
    hysteresis: Annotated[
        float | None, Range(0), "How far outside the range a joined pixel may be. Auto: a tenth of the contrast."
    ] = None,
) -> Region:
    """Find the pixels in a range, and the fainter ones that are joined to them.

    It keeps the weak ends of strokes without taking in specks that are just as weak. With both limits on Auto, the
    sure range is the one that ThresholdToRegion would choose.
    """
    masked = MaskedImage(image, roi, roi_alignment)
    grey = to_grey(masked.pixels)
    min_value, max_value = _chosen_range(masked, grey, min_value, max_value)
    if hysteresis is None:
        hysteresis = float(np.ptp(finite(grey))) / 10
    low = None if min_value is None else min_value - hysteresis
    high = None if max_value is None else max_value + hysteresis
    return blobs_touching(masked.region(in_range(grey, low, high)), masked.region(in_range(grey, min_value, max_value)))


def _chosen_range(
    masked: MaskedImage, grey: Image, low: float | None, high: float | None
) -> tuple[float | None, float | None]:
    """The user's limits, or else those of the smaller of Otsu's classes. A flat picture has no such class."""
    check_order(low, high, "max_value")
    if low is not None or high is not None:
        return low, high
    values = masked.covered(grey)
    threshold = select_threshold_value(np.atleast_2d(values)) if values.size else None
    if threshold is None:
        return np.inf, None
    dark, bright = (np.count_nonzero(in_range(values, *side)) for side in ((None, threshold), (threshold, None)))
    return (threshold, None) if bright < dark else (None, threshold)
