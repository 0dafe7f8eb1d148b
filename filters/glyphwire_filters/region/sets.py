"""Set operations. Regions of different frames give a result in a frame that holds both."""

from collections.abc import Sequence

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.region.packed import PackedRegion, Words, WordWindow, words_in, words_of_runs


@filter("RegionUnion", keywords=("or", "add", "join", "merge", "combine"))
def region_union(region1: Region, region2: Region) -> Region:
    """The pixels that are in either of two regions."""
    window = WordWindow.of(region1).joined_with(WordWindow.of(region2))
    return _in_common_frame(words_in(region1, window) | words_in(region2, window), window, region1, region2)


@filter("RegionUnion_OfArray", keywords=("or", "join", "merge", "combine", "blobs"))
def region_union_of_array(regions: Sequence[Region]) -> Region:
    """Put many regions together as one, such as the blobs that ClassifyRegions accepted."""
    table = RegionArray.of(regions)
    window = WordWindow.whole(table.width, table.height)
    return PackedRegion(words_of_runs(table.runs, window), window, table.width, table.height)


@filter("RegionIntersection", keywords=("and", "overlap", "common", "clip"))
def region_intersection(region1: Region, region2: Region) -> Region:
    """The pixels that are in both of two regions."""
    window = WordWindow.of(region1).shared_with(WordWindow.of(region2))
    if 0 in window.shape:
        window = WordWindow(0, 0, 0, 0)
    return _in_common_frame(words_in(region1, window) & words_in(region2, window), window, region1, region2)


@filter("RegionDifference", keywords=("subtract", "minus", "remove", "without"))
def region_difference(region1: Region, region2: Region) -> Region:
    """The pixels of the first region that are not in the second."""
    window = WordWindow.of(region1)
    words = ~words_in(region2, window)
    words &= words_in(region1, window)
    return _in_common_frame(words, window, region1, region2)


@filter("RegionComplement", keywords=("not", "invert", "negate", "background"))
def region_complement(region: Region) -> Region:
    """The pixels of the frame that are not in the region."""
    return complement_in(region, WordWindow.whole(region.width, region.height))


def complement_in(region: Region, window: WordWindow) -> PackedRegion:
    return PackedRegion.cut_at_frame(~words_in(region, window), window, region.width, region.height)


def _in_common_frame(words: Words, window: WordWindow, first: Region, second: Region) -> Region:
    return PackedRegion(words, window, max(first.width, second.width), max(first.height, second.height))
