"""Features of a region. Given an array, each filter measures all its regions at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glyphwire_filters.core.arrays import RecordArray
from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import Box, Point, Rectangle
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.region import feature_table
from glyphwire_filters.region.feature_table import RegionFeature, Table


class Moments(NamedTuple):
    """Sums of x^p × y^q over the pixels, with x and y measured from the mass centre."""

    m20: float
    m11: float
    m02: float
    m30: float
    m21: float
    m12: float
    m03: float


class HuMoments(NamedTuple):
    hu1: float
    hu2: float
    hu3: float
    hu4: float
    hu5: float
    hu6: float
    hu7: float


def with_nils(values: Sequence[Any], regions: RegionArray) -> Sequence[Any]:
    """The values, with Nil for those of empty regions."""
    are_empty = feature_table.are_empty(regions)
    if not are_empty.any():
        return values
    return [None if is_empty else value for value, is_empty in zip(values, are_empty, strict=True)]


def numbers(values: Table) -> list[Any]:
    """Python numbers, with Nil for NaN."""
    are_missing = np.isnan(values)
    return (np.where(are_missing, np.array(None), values) if are_missing.any() else values).tolist()


def _records(record: type, table_of: Callable[[RegionArray], Table], regions: Sequence[Region]) -> Sequence[Any]:
    table = RegionArray.of(regions)
    return with_nils(RecordArray(record, table_of(table)), table)


def _values(regions: Sequence[Region], feature: RegionFeature) -> list[Any]:
    return numbers(feature_table.measure(regions, feature))


def _values_of(feature: RegionFeature) -> Callable[[Sequence[Region]], list[Any]]:
    return partial(_values, feature=feature)


def _hole_counts(regions: Sequence[Region]) -> list[int]:
    return feature_table.hole_counts(RegionArray.of(regions)).tolist()


def _rectangles(regions: Sequence[Region]) -> Sequence[Rectangle | None]:
    table = RegionArray.of(regions)
    rows = feature_table.rectangles(table).tolist()
    return with_nils(
        [Rectangle(Point(x, y), length, thickness, angle) for x, y, length, thickness, angle in rows], table
    )


def _moments(regions: Sequence[Region], normalized: bool) -> Sequence[Moments | None]:
    return _records(Moments, feature_table.normalized_moments if normalized else feature_table.central_moments, regions)


_centres = partial(_records, Point, feature_table.centres)
_hu_moments = partial(_records, HuMoments, feature_table.hu_moments)


@filter(
    "RegionArea",
    output="area",
    keywords=("size", "pixels", "count"),
    whole_array=lambda regions: feature_table.areas(regions).tolist(),
)
def region_area(region: Region) -> int:
    """The number of pixels in a region."""
    return region.area


@filter("RegionMassCenter", output="mass_center", keywords=("centre", "centroid", "position"), whole_array=_centres)
def region_mass_center(region: Region) -> Point | None:
    """The mean position of a region's pixels. Nil for an empty region."""
    return _centres([region])[0]


@filter(
    "RegionBoundingBox",
    output="bounding_box",
    keywords=("bounds", "extent", "width", "height"),
    whole_array=partial(_records, Box, feature_table.boxes),
)
def region_bounding_box(region: Region) -> Box | None:
    """The smallest upright box around a region. Nil for an empty region."""
    return region.box


@filter(
    "RegionBoundingRectangle",
    output="bounding_rectangle",
    keywords=("rotated", "minimum area", "length", "thickness"),
    whole_array=_rectangles,
)
def region_bounding_rectangle(region: Region) -> Rectangle | None:
    """The smallest rotated rectangle around a region. Its width is its long side."""
    return _rectangles([region])[0]


@filter(
    "RegionOrientation",
    output="orientation",
    keywords=("angle", "direction", "tilt"),
    whole_array=_values_of(RegionFeature.ORIENTATION),
)
def region_orientation(region: Region) -> float | None:
    """The clockwise angle of a region's long axis: 0 for a lying shape, 90 for an upright one, down to -90."""
    return _values([region], RegionFeature.ORIENTATION)[0]


@filter(
    "RegionElongation",
    output="elongation",
    keywords=("shape", "long", "thin"),
    whole_array=_values_of(RegionFeature.ELONGATION),
)
def region_elongation(region: Region) -> float | None:
    """How many times longer than thick a region is, by its moments: 1 for a disc or a square."""
    return _values([region], RegionFeature.ELONGATION)[0]


@filter(
    "RegionCircularity",
    output="circularity",
    keywords=("shape", "round", "disc"),
    whole_array=_values_of(RegionFeature.CIRCULARITY),
)
def region_circularity(region: Region) -> float | None:
    """The share that a region fills of the circle about its mass centre that just holds it: near 1 for a disc."""
    return _values([region], RegionFeature.CIRCULARITY)[0]


@filter(
    "RegionConvexity",
    output="convexity",
    keywords=("shape", "solidity", "dents"),
    whole_array=_values_of(RegionFeature.CONVEXITY),
)
def region_convexity(region: Region) -> float | None:
    """The share that a region fills of its convex hull: near 1 for a shape without dents or holes."""
    return _values([region], RegionFeature.CONVEXITY)[0]


@filter("RegionNumberOfHoles", output="number_of_holes", keywords=("euler", "loops"), whole_array=_hole_counts)
def region_number_of_holes(region: Region) -> int:
    """The number of parts of the background that a region encloses: 2 for the digit 8."""
    return _hole_counts([region])[0]


@filter("RegionMoments", keywords=("central", "normalised", "inertia"), whole_array=_moments)
def region_moments(region: Region, normalized: bool = False) -> Moments | None:
    """A region's central moments of the second and third order. Normalized, they do not depend on its size."""
    return _moments([region], normalized)[0]


@filter("RegionHuMoments", keywords=("invariant", "shape", "descriptor"), whole_array=_hu_moments)
def region_hu_moments(region: Region) -> HuMoments | None:
    """Hu's seven moments, which describe a shape whatever its place, size and angle."""
    return _hu_moments([region])[0]


@filter(
    "GetRegionFeature",
    output="value",
    keywords=("measure", "perimeter", "rectangularity", "aspect ratio", "width", "height"),
    whole_array=_values,
)
def get_region_feature(region: Region, feature: RegionFeature = RegionFeature.AREA) -> float | None:
    """Any one of the features by which regions can be classified and sorted."""
    return _values([region], feature)[0]
