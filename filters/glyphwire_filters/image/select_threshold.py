"""Chooses a threshold from a picture's histogram."""

from enum import StrEnum
from typing import Annotated

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import Histogram, histogram
from glyphwire_filters.image.parts import grey_pixels

_VALLEY_BINS = 256
_MOST_SMOOTHINGS = 10_000


class ThresholdSelection(StrEnum):
    OTSU = "otsu"
    ITERATIVE_MEAN = "iterative_mean"
    BIMODAL_VALLEY = "bimodal_valley"
    P_TILE = "p_tile"


@filter("SelectThresholdValue", keywords=("otsu", "automatic", "isodata", "valley", "percentile"), output="threshold")
def select_threshold_value(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    method: ThresholdSelection = ThresholdSelection.OTSU,
    dark_fraction: Annotated[float, Range(0, 1), "For P-tile: the share of pixels that are dark."] = 0.5,
) -> float | None:
    """Find the grey level that parts dark from bright.

    It lies between two levels, so it serves as the highest dark value and as the lowest bright one. Nil if there is
    nothing to part: an empty mask, one level only, or no valley.
    """
    pixels = grey_pixels(image, roi, roi_alignment)
    return threshold_in(histogram(pixels), method, dark_fraction) if pixels.size else None


def threshold_in(
    found: Histogram, method: ThresholdSelection = ThresholdSelection.OTSU, dark_fraction: float = 0.5
) -> float | None:
    if len(found.levels) < 2:
        return None
    if method == ThresholdSelection.P_TILE:
        last_dark: int | None = int(np.searchsorted(found.counts.cumsum(), dark_fraction * found.counts.sum()))
    else:
        last_dark = _METHODS[method](found)
    if last_dark is None:
        return None
    # The middle of a gap in the histogram leaves the most room on both sides.
    used = np.flatnonzero(found.counts)
    first_bright = min(int(np.searchsorted(used, last_dark, side="right")), len(used) - 1)
    below, above = used[first_bright - 1], used[first_bright]
    return float(found.levels[(below + above - 1) // 2] + (found.levels[1] - found.levels[0]) / 2)


def _classes(found: Histogram) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a cut after each level but the last: the share of dark pixels, their mean, and the bright ones' mean."""
    counts, sums = found.counts.cumsum(), (found.counts * found.levels).cumsum()
    return counts[:-1] / counts[-1], sums[:-1] / counts[:-1], (sums[-1] - sums[:-1]) / (counts[-1] - counts[:-1])


def _otsu(found: Histogram) -> int:
    share, dark_mean, bright_mean = _classes(found)
    return int(np.argmax(share * (1 - share) * (bright_mean - dark_mean) ** 2))


def _iterative_mean(found: Histogram) -> int:
    """From the picture's mean, move to midway between the two classes' means until nothing changes."""
    _, dark_mean, bright_mean = _classes(found)
    cuts = found.levels[1:-1]
    following = np.searchsorted(cuts, (dark_mean + bright_mean) / 2, side="right")
    cut = int(np.searchsorted(cuts, np.average(found.levels, weights=found.counts), side="right"))
    for _ in found.levels:
        if following[cut] == cut:
            break
        cut = int(following[cut])
    return cut


def _bimodal_valley(found: Histogram) -> int | None:
    """Smooth the histogram until two peaks are left, and take the lowest place between them."""
    group = -(-len(found.counts) // _VALLEY_BINS)
    smooth = np.add.reduceat(found.counts, np.arange(0, len(found.counts), group)).astype(np.float64)
    for _ in range(_MOST_SMOOTHINGS):
        slopes = np.sign(np.diff(smooth, prepend=0, append=0))
        sloping = np.flatnonzero(slopes)
        peaks = sloping[:-1][np.diff(slopes[sloping]) < 0]
        if len(peaks) == 2:
            return int(peaks[0] + np.argmin(smooth[peaks[0] : peaks[1]]) + 1) * group - 1
        if len(peaks) < 2:
            break
        smooth = np.convolve(np.concatenate((smooth[:1], smooth, smooth[-1:])), np.full(3, 1 / 3), "valid")
    return None


_METHODS = {
    ThresholdSelection.OTSU: _otsu,
    ThresholdSelection.ITERATIVE_MEAN: _iterative_mean,
    ThresholdSelection.BIMODAL_VALLEY: _bimodal_valley,
}
