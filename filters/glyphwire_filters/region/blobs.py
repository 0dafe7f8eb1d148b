"""Connected parts of a region, and of its background."""

from enum import StrEnum
from typing import Annotated

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.spec import Range
from glyphwire_filters.region import feature_table
from glyphwire_filters.region.masking import check_order
from glyphwire_filters.region.packed import WordWindow
from glyphwire_filters.region.sets import complement_in, region_intersection, region_union


class Connectivity(StrEnum):
    """Whether pixels that meet only at a corner touch (eight neighbours) or do not (four)."""

    EIGHT = "eight"
    FOUR = "four"


@filter("SplitRegionIntoBlobs", output="blobs", keywords=("connected components", "label", "objects", "parts", "count"))
def split_region_into_blobs(
    region: Region,
    connectivity: Annotated[Connectivity, "With eight, pixels that meet at a corner touch."] = Connectivity.EIGHT,
    min_area: Annotated[int, Range(0), "Smaller blobs are dropped."] = 1,
    max_area: Annotated[int | None, Range(0), "Larger blobs are dropped. Auto: no limit."] = None,
) -> RegionArray:
    """Split a region into its connected parts, in the order of their top pixels."""
    from glyphwire_filters.region import blob_loops

    check_order(min_area, max_area, "max_area")
    labels, count = blob_loops.label_runs(region.runs, connectivity == Connectivity.EIGHT)
    blobs = RegionArray(*blob_loops.group_runs(region.runs, labels, count), region.width, region.height)
    if min_area <= 1 and max_area is None:
        return blobs
    areas = feature_table.areas(blobs)
    return blobs.take(np.flatnonzero((areas >= min_area) & (areas <= (np.inf if max_area is None else max_area))))


@filter("FillRegionHoles", keywords=("solid", "holes", "flood"))
def fill_region_holes(
    region: Region,
    max_hole_area: Annotated[int | None, Range(0), "Larger holes stay open. Auto: fill them all."] = None,
) -> Region:
    """Fill the parts of the background that the region encloses."""
    from glyphwire_filters.region import blob_loops

    window = WordWindow.of(region)
    runs = complement_in(region, window).runs
    labels, count = blob_loops.label_runs(runs, False)
    y, start, end = runs.T
    at_edge = (y == window.top) | (y == window.bottom - 1) | (start == window.left * 64)
    at_edge |= end == min(window.right * 64, region.width)
    is_hole = ~_marked(labels[at_edge], count)
    if max_hole_area is not None:
        is_hole &= np.bincount(labels, end - start, count) <= max_hole_area
    return region_union(region, Region(runs.compress(is_hole.take(labels), axis=0), region.width, region.height))


def blobs_touching(region: Region, seeds: Region) -> Region:
    """The 8-connected blobs of a region that share a pixel with the seeds."""
    from glyphwire_filters.region import blob_loops

    runs, seed_runs = region.runs, region_intersection(region, seeds).runs
    labels, count = blob_loops.label_runs(runs, True)
    starts, seed_starts = (table[:, 0].astype(np.int64) * region.width + table[:, 1] for table in (runs, seed_runs))
    is_seeded = _marked(labels[np.searchsorted(starts, seed_starts, "right") - 1], count)
    return Region(runs.compress(is_seeded.take(labels), axis=0), region.width, region.height)


def _marked(labels: npt.NDArray[np.int32], count: int) -> npt.NDArray[np.bool_]:
    marks = np.zeros(count, bool)
    marks[labels] = True
    return marks
