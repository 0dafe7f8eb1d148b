"""Connected parts of a region, and of its background."""

from enum import StrEnum
from typing import Annotated

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.spec import Range
from glyphwire_filters.region import feature_table
from glyphwire_filters.region.masking import check_order
from glyphwire_filters.region.packed import PackedRegion, WordWindow
from glyphwire_filters.region.sets import complement_in, region_intersection, region_union, region_union_of_array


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
    from glyphwire_filters.region import packed_loops

    window = WordWindow.of(region)
    if 0 in window.shape:
        return region
    words = packed_loops.enclosed(complement_in(region, window).words, window.pixels_across(region.width))
    holes: Region = PackedRegion(words, window, region.width, region.height)
    if max_hole_area is not None:
        holes = region_union_of_array(split_region_into_blobs(holes, Connectivity.FOUR, 0, max_hole_area))
    return region_union(region, holes)


def blobs_touching(region: Region, seeds: Region) -> Region:
    """The 8-connected blobs of a region that share a pixel with the seeds."""
    from glyphwire_filters.region import blob_loops

    runs, seed_runs = region.runs, region_intersection(region, seeds).runs
    labels, count = blob_loops.label_runs(runs, True)
    starts, seed_starts = (table[:, 0].astype(np.int64) * region.width + table[:, 1] for table in (runs, seed_runs))
    is_seeded = np.zeros(count, bool)
    is_seeded[labels[np.searchsorted(starts, seed_starts, "right") - 1]] = True
    return Region(runs.compress(is_seeded.take(labels), axis=0), region.width, region.height)
