"""The edges of pen strokes and print in a smoothed 8-bit picture, by limits measured from the picture itself."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.image import Image
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.image.levels import Histogram
from glyphwire_filters.image.select_threshold import threshold_in
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.feature_table import Table
from glyphwire_filters.region.masking import pixels_in_range
from glyphwire_filters.region.sets import region_union, region_union_of_array

_AMPLE_SAMPLE = 50_000  # Pixels.
_HYSTERESIS = 0.6  # An edge is followed while it has this share of the slope that starts one.

_STRONG_OVER_GRAIN = 6
_PLAIN_OVER_GRAIN = 11
_MOST_CHANCE_EDGES = 0.003  # Of the pixels.
_USUAL_SHARE = 0.8  # Of the crests. The rest count as no steeper than these.
_STRONG_AT_MOST = 0.65  # Of the usual slope of ink's edges.

_FAINT_OVER_GRAIN = 4.5
_FAINT_SLOPE = 0.2  # Of a strong edge's.
_FAINT_SHARPNESS = 0.88  # Of a strong edge's.
_SHARP_ENOUGH = 0.52  # Slope over contrast. Ruled hairlines reach more, which must not be asked of print.
_FAINT_LENGTH = 5  # Stroke widths.
_SHORTEST_FAINT = 4  # Pixels.
_DOT_SLOPE = 0.45  # Of a strong edge's. A shorter edge, such as a decimal point's, must be this steep.


class StrokeEdges:
    """`slope` is the steepness of each pixel, and `strong_slope` the least that only the edges of ink reach."""

    def __init__(self, picture: Image) -> None:
        from glyphwire_filters.region.edge_loops import slopes_and_crests

        self.picture = picture
        self.slope, self._crests = slopes_and_crests(cv2.copyMakeBorder(picture, 1, 1, 1, 1, cv2.BORDER_REPLICATE))
        self._grain = _grain(self.slope)
        self.strong_slope = max(_least_slope_of_ink(self._crests), _STRONG_OVER_GRAIN * self._grain)

    @cached_property
    def strong(self) -> Region:
        return self._traced(self.strong_slope)

    @cached_property
    def show_ink(self) -> bool:
        """The grain of a blank page makes a few strong edges too, but only just."""
        is_plain = self.slope.max() >= _PLAIN_OVER_GRAIN * self._grain
        return self.strong.area > (0 if is_plain else _MOST_CHANCE_EDGES * self.slope.size)

    def stroke_width(self, edges: Region) -> float | None:
        """The usual distance, along rows and columns, from an edge into ink to the next edge out of it."""
        from glyphwire_filters.region.edge_loops import stroke_widths

        widths = stroke_widths(edges.runs, self.picture, self.slope, 5)
        return float(np.percentile(widths, 40)) if len(widths) else None

    def with_faint(self, stroke_width: float) -> Region:
        """The strong edges, and weak ones that are as sharp. Faded ink is; stains and show-through are blurred."""

        def is_notable(lengths: Table, slopes: Table) -> Table:
            is_dot = slopes >= _DOT_SLOPE * self.strong_slope * lengths
            return (lengths >= _SHORTEST_FAINT) & ((lengths >= _FAINT_LENGTH * stroke_width) | is_dot)

        chains = split_region_into_blobs(
            self._traced(max(_FAINT_SLOPE * self.strong_slope, _FAINT_OVER_GRAIN), is_notable)
        )
        slopes = sum_over(chains, self.slope)
        grain = cv2.medianBlur(np.maximum(self.slope[::8, ::8], 1), 9)
        is_clear = slopes >= _FAINT_OVER_GRAIN * sum_over(chains, grain, halvings=3)
        contrast = cv2.morphologyEx(self.picture, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
        strong = RegionArray.of([self.strong])
        sharpness = min(sum_over(strong, self.slope)[0] / max(sum_over(strong, contrast)[0], 1) or 1, _SHARP_ENOUGH)
        is_sharp = slopes >= _FAINT_SHARPNESS * sharpness * sum_over(chains, contrast)
        faint = chains.take(np.flatnonzero(is_clear & is_sharp))
        return region_union(self.strong, region_union_of_array(faint))

    def _traced(self, least_slope: float, is_wanted: Callable[[Table, Table], Table] | None = None) -> Region:
        """The chains of crests that reach a slope somewhere, and pass a test of their lengths and summed slopes."""
        from glyphwire_filters.region.blob_loops import label_runs
        from glyphwire_filters.region.edge_loops import CREST_STEPS, measure_chains

        least = least_slope * CREST_STEPS
        followed = pixels_in_range(self._crests, _HYSTERESIS * least, None)
        labels, count = label_runs(followed.runs, True)
        lengths, sums, highest = measure_chains(followed.runs, labels, count, self._crests).T
        is_kept = (highest > least) & (is_wanted(lengths, sums / CREST_STEPS) if is_wanted else True)
        return Region(followed.runs.compress(is_kept.take(labels), axis=0), followed.width, followed.height)


def sum_over(regions: RegionArray, picture: Image, halvings: int = 0) -> npt.NDArray[np.int64]:
    """For each region, the sum of an 8-bit picture's values under it. The picture may have been halved in size."""
    from glyphwire_filters.region import edge_loops

    return edge_loops.sum_over(regions.runs, regions.offsets, picture, halvings)


def _grain(slopes: Image) -> float:
    """A slope that plain paper has: the 30th percentile, between whole numbers. Rounding alone makes slopes of 1."""
    counts = cv2.calcHist([slopes[::5, ::5]], [0], None, [256], [0, 256]).ravel()
    return max(float(np.interp(0.3 * counts.sum(), counts.cumsum(dtype=np.float64), np.arange(len(counts)) + 0.5)), 1)


def _least_slope_of_ink(crests: Image) -> float:
    """Otsu's split of the crests. Each counts by its slope, so that a little ink outweighs much grain."""
    from glyphwire_filters.region.edge_loops import CREST_STEPS

    sample = crests[:: min(crests.size // _AMPLE_SAMPLE + 1, 7)]
    counts = cv2.calcHist([sample], [0], None, [254], [1.5 * CREST_STEPS, 255.5 * CREST_STEPS]).ravel()
    counts[0] /= 2
    levels = np.arange(2.0, 256.0)
    if not (weights := np.rint(counts * levels).astype(np.int64)).any():
        return 0
    # A few black things, such as punched holes, must not become a class of their own.
    first, last = np.flatnonzero(weights)[0], np.searchsorted(weights.cumsum(), _USUAL_SHARE * weights.sum())
    weights[last] = weights[last:].sum()
    levels, weights = levels[first : last + 1], weights[first : last + 1]
    split = threshold_in(Histogram(levels, weights)) or 0
    # On a clean page all crests are ink, and Otsu would split those.
    return min(split, _STRONG_AT_MOST * float(np.average(levels, weights=weights * (levels > split))))
