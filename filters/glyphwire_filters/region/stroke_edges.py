"""The edges of pen strokes and print in a smoothed 8-bit picture, by limits measured from the picture itself."""

from functools import cached_property

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.image import Image
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.image.select_threshold import select_threshold_value
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.feature_table import areas
from glyphwire_filters.region.packed import PackedRegion
from glyphwire_filters.region.sets import region_union, region_union_of_array

_SOBEL_PER_SLOPE = 4  # A slope is a quarter of Sobel's magnitude, so that it fits in a byte.
_BAND_ROWS = 64
_HYSTERESIS = 0.6  # An edge is followed while it has this share of the slope that starts one.

_STRONG_OVER_GRAIN = 6
_USUAL_SHARE = 0.8  # Of the crests. The rest count as no steeper than these.
_STRONG_AT_MOST = 0.65  # Of the usual slope of ink's edges.

_FAINT_OVER_GRAIN = 4.5
_FAINT_SLOPE = 0.2  # Of a strong edge's.
_FAINT_SHARPNESS = 0.88  # Of a strong edge's.
_SHARP_ENOUGH = 0.52  # Slope over contrast. Ruled hairlines reach more, which must not be asked of print.
_FAINT_LENGTH = 5  # Stroke widths.
_DOT_SLOPE = 0.45  # Of a strong edge's. A shorter edge, such as a decimal point's, must be this steep.


class StrokeEdges:
    """`slope` is the steepness of each pixel, and `strong_slope` the least that only the edges of ink reach."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture
        self.slope, crests = _slopes(picture)
        self.strong_slope = max(_least_slope_of_ink(crests), _STRONG_OVER_GRAIN * _grain(self.slope))

    @cached_property
    def strong(self) -> Region:
        return self._traced(self.strong_slope)

    def stroke_width(self, edges: Region) -> float | None:
        """The usual distance, along rows and columns, from an edge into ink to the next edge out of it."""
        layers = np.asarray(edges), self.picture, self.slope
        along_rows = _crossings(*(layer[::5] for layer in layers))
        widths = np.concatenate((along_rows, _crossings(*(layer.T[::5] for layer in layers))))
        return float(np.percentile(widths, 40)) if len(widths) else None

    def with_faint(self, stroke_width: float) -> Region:
        """The strong edges, and weak ones that are as sharp. Faded ink is; stains and show-through are blurred."""
        weak = self._traced(max(_FAINT_SLOPE * self.strong_slope, _FAINT_OVER_GRAIN))
        chains = split_region_into_blobs(weak, min_area=4)
        slopes, lengths = sum_over(chains, self.slope), areas(chains)
        is_notable = (lengths >= _FAINT_LENGTH * stroke_width) | (slopes >= _DOT_SLOPE * self.strong_slope * lengths)
        is_clear = slopes >= _FAINT_OVER_GRAIN * sum_over(chains, self._local_grain())
        contrast = cv2.morphologyEx(self.picture, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
        strong = RegionArray.of([self.strong])
        sharpness = min(sum_over(strong, self.slope)[0] / max(sum_over(strong, contrast)[0], 1) or 1, _SHARP_ENOUGH)
        is_sharp = slopes >= _FAINT_SHARPNESS * sharpness * sum_over(chains, contrast)
        faint = chains.take(np.flatnonzero(is_notable & is_clear & is_sharp))
        return region_union(self.strong, region_union_of_array(faint))

    def _local_grain(self) -> Image:
        medians = cv2.medianBlur(np.maximum(self.slope[::6, ::6], 1), 11)
        return cv2.resize(medians, self.slope.shape[::-1], interpolation=cv2.INTER_NEAREST)

    def _traced(self, least_slope: float) -> Region:
        high = least_slope * _SOBEL_PER_SLOPE
        return PackedRegion.from_mask(cv2.Canny(self.picture, _HYSTERESIS * high, high, L2gradient=True))


def sum_over(regions: RegionArray, picture: Image) -> npt.NDArray[np.int64]:
    """For each region, the sum of an 8-bit picture's values under it."""
    from glyphwire_filters.region import threshold_loops

    return threshold_loops.sum_over(regions.runs, regions.offsets, picture)


def _crossings(is_edge: Image, picture: Image, slope: Image) -> npt.NDArray[np.intp]:
    """The widths of the strokes that the rows cross about squarely."""
    y, x = np.nonzero(is_edge[:, 1:-1])
    rise = picture[y, x + 2].astype(int) - picture[y, x]
    crosses = (y[:-1] == y[1:]) & (rise < -0.7 * slope[y, x + 1])[:-1] & (rise[1:] > 0)
    return np.diff(x)[crosses]


def _slopes(picture: Image) -> tuple[Image, npt.NDArray[np.float64]]:
    """Each pixel's slope, and a histogram of the slopes that are steeper than those on either side."""
    slopes, crests = np.empty_like(picture), np.zeros(256)
    for top in range(0, len(picture), _BAND_ROWS):  # In bands, as the floats would dwarf the picture.
        above = min(top, 1)
        band = picture[top - above : top + _BAND_ROWS + 1]
        dx, dy = (cv2.Sobel(band, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
        slope = cv2.convertScaleAbs(cv2.magnitude(np.float32(dx), np.float32(dy)), alpha=1 / _SOBEL_PER_SLOPE)
        slopes[top : top + _BAND_ROWS] = slope[above:][:_BAND_ROWS]
        is_crest = cv2.Canny(dx, dy, 2 * _SOBEL_PER_SLOPE, 2 * _SOBEL_PER_SLOPE, L2gradient=True)
        crests += cv2.calcHist([slope], [0], is_crest, [256], [0, 256]).ravel()
    return slopes, crests


def _grain(slopes: Image) -> float:
    """A slope that plain paper has: the 30th percentile, between whole numbers. Rounding alone makes slopes of 1."""
    counts = np.bincount(slopes[::5, ::5].ravel())
    return max(float(np.interp(0.3 * counts.sum(), counts.cumsum(), np.arange(len(counts)) + 0.5)), 1)


def _least_slope_of_ink(crests: npt.NDArray[np.float64]) -> float:
    """Otsu's split of the crests. Each counts by its slope, so that a little ink outweighs much grain."""
    levels = np.arange(256, dtype=np.uint8)
    if not (weights := crests * levels).any():
        return 0
    sample = np.repeat(levels, np.rint(weights * 10_000 / weights.sum()).astype(int))
    # A few black things, such as punched holes, must not become a class of their own.
    sample = np.minimum(sample, sample[int(_USUAL_SHARE * len(sample))])
    split = select_threshold_value(sample[None]) or 0
    # On a clean page all crests are ink, and Otsu would split those.
    return min(split, _STRONG_AT_MOST * float(sample[sample > split].mean()))
