"""Thresholds that test each pixel's own grey level."""

from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.levels import Histogram, histogram, used_white
from glyphwire_filters.image.select_threshold import threshold_in
from glyphwire_filters.region.blobs import blobs_touching
from glyphwire_filters.region.masking import MaskedImage, RoiAlignment, RoiInput, check_order

_DISTINCT = 4  # In spreads of the ground. The two halves of mere noise lie 2.7 apart, and those of even shading 3.5.
_FAINT = 1 / 8  # Of white.
_OUTLYING = 6  # In spreads: noise reaches this far in one pixel of a billion.


class _Levels(NamedTuple):
    pixel_count: int
    mean: float
    spread: float

    @staticmethod
    def of(found: Histogram, chosen: np.ndarray | slice = slice(None)) -> "_Levels":
        levels, counts = found.levels[chosen], found.counts[chosen]
        mean = float(np.average(levels, weights=counts))
        return _Levels(int(counts.sum()), mean, float(np.average((levels - mean) ** 2, weights=counts)) ** 0.5)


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
    the smaller side: the print, whether it is darker or brighter than its ground. A bare ground gives an empty region.
    """
    masked = MaskedImage(image, roi, roi_alignment)
    grey = to_grey(masked.pixels)
    min_value, max_value = _chosen_range(masked, grey, min_value, max_value)
    return masked.in_range(grey, min_value, max_value)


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
        pixels = masked.covered(grey)
        hysteresis = (float(pixels.max()) - float(pixels.min())) / 10 if pixels.size else 0
    low = None if min_value is None else min_value - hysteresis
    high = None if max_value is None else max_value + hysteresis
    return blobs_touching(masked.in_range(grey, low, high), masked.in_range(grey, min_value, max_value))


def _chosen_range(
    masked: MaskedImage, grey: Image, low: float | None, high: float | None
) -> tuple[float | None, float | None]:
    check_order(low, high, "max_value")
    return auto_range(masked.covered(grey)) if low is None and high is None else (low, high)


def auto_range(pixels: Image) -> tuple[float | None, float | None]:
    """The limits of the smaller of Otsu's classes among finite grey pixels. Flat ones get a minimum of infinity."""
    if not pixels.size or (threshold := threshold_in(found := histogram(pixels))) is None:
        return np.inf, None
    dark, bright = _Levels.of(found, found.levels < threshold), _Levels.of(found, found.levels > threshold)
    is_bright = bright.pixel_count < dark.pixel_count
    if bright.mean - dark.mean < min(_DISTINCT * (dark if is_bright else bright).spread, _FAINT * used_white(pixels)):
        return _outlying_range(found)
    return (threshold, None) if is_bright else (None, threshold)


def _outlying_range(found: Histogram) -> tuple[float | None, float | None]:
    """Where Otsu's method only halved the ground's noise: the few pixels, if any, that stand well clear of it."""
    _, mean, spread = _Levels.of(found)
    below, above = mean - _OUTLYING * spread, mean + _OUTLYING * spread
    is_dark = found.counts[found.levels < below].sum() > found.counts[found.levels > above].sum()
    return (None, below) if is_dark else (above, None)
