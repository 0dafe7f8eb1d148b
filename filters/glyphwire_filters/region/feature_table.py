"""Measures all the regions of an array at once. Each function gives a table with a row for each region.

A row is NaN where an empty region has no such feature.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.region import Region, RegionArray

Table: TypeAlias = npt.NDArray[Any]


class RegionFeature(StrEnum):
    AREA = "area"
    CENTRE_X = "centre_x"
    CENTRE_Y = "centre_y"
    LEFT = "left"
    TOP = "top"
    RIGHT = "right"
    BOTTOM = "bottom"
    WIDTH = "width"
    HEIGHT = "height"
    ASPECT_RATIO = "aspect_ratio"
    LENGTH = "length"
    THICKNESS = "thickness"
    ORIENTATION = "orientation"
    ELONGATION = "elongation"
    CIRCULARITY = "circularity"
    CONVEXITY = "convexity"
    RECTANGULARITY = "rectangularity"
    PERIMETER = "perimeter"
    HOLES = "holes"
    HU_1 = "hu_1"
    HU_2 = "hu_2"
    HU_3 = "hu_3"
    HU_4 = "hu_4"
    HU_5 = "hu_5"
    HU_6 = "hu_6"
    HU_7 = "hu_7"


def measure(regions: Sequence[Region], feature: RegionFeature) -> npt.NDArray[np.float64]:
    table = RegionArray.of(regions)
    values = _MEASURES[feature](table).astype(np.float64)
    if feature not in (RegionFeature.AREA, RegionFeature.PERIMETER, RegionFeature.HOLES):
        values[are_empty(table)] = np.nan
    return values


def are_empty(regions: RegionArray) -> Table:
    return regions.offsets[1:] == regions.offsets[:-1]


def areas(regions: Sequence[Region]) -> Table:
    return _sums(RegionArray.of(regions))[:, 0]


def centres(regions: Sequence[Region]) -> Table:
    sums = _sums(RegionArray.of(regions))
    return _ratio(sums[:, 1:], 2 * sums[:, :1])


def boxes(regions: Sequence[Region]) -> Table:
    """x, y, width and height; zeros for an empty region."""
    from glyphwire_filters.region import feature_loops

    table = RegionArray.of(regions)
    return feature_loops.boxes(table.runs, table.offsets)


def central_moments(regions: RegionArray) -> Table:
    """mu20, mu11, mu02, mu30, mu21, mu12 and mu03."""
    from glyphwire_filters.region import feature_loops

    return feature_loops.central_moments(regions.runs, regions.offsets, centres(regions))


def normalized_moments(regions: RegionArray) -> Table:
    return _ratio(central_moments(regions), areas(regions)[:, None] ** np.array([2, 2, 2, 2.5, 2.5, 2.5, 2.5]))


def hu_moments(regions: RegionArray) -> Table:
    n20, n11, n02, n30, n21, n12, n03 = normalized_moments(regions).T
    # As complex moments, which a turn multiplies by a phase; the invariants are products whose phases cancel.
    c20, c30, c21 = n20 - n02 + 2j * n11, n30 - 3 * n12 + 1j * (3 * n21 - n03), n30 + n12 + 1j * (n21 + n03)
    third = c30 * c21.conj() ** 3
    mixed = c20 * c21.conj() ** 2
    return np.column_stack((n20 + n02, abs(c20) ** 2, abs(c30) ** 2, abs(c21) ** 2, third.real, mixed.real, third.imag))


def orientations(regions: RegionArray) -> Table:
    """The angle of the long axis, above -90 and up to 90."""
    xx, xy, yy = central_moments(regions)[:, :3].T
    # Rounding noise in xy would send an upright shape to either end of the range.
    xy = np.where(abs(xy) <= 1e-9 * (xx + yy), 0.0, xy)
    return np.degrees(np.arctan2(2 * xy, xx - yy)) / 2


def elongations(regions: RegionArray) -> Table:
    xx, xy, yy = central_moments(regions)[:, :3].T
    # A pixel is a square, not a point, which keeps a line one pixel thick finite.
    spread, difference = xx + yy + areas(regions) / 6, np.hypot(xx - yy, 2 * xy)
    return np.sqrt(_ratio(spread + difference, spread - difference))


def hulls(regions: RegionArray) -> tuple[Table, Table]:
    """The corners of all the convex hulls in one table, and where each hull starts in it."""
    from glyphwire_filters.region import feature_loops

    return feature_loops.hulls(regions.runs, regions.offsets)


def rectangles(regions: RegionArray) -> Table:
    """Centre x and y, long side, short side, and the angle of the long side, above -90 and up to 90."""
    from glyphwire_filters.region import feature_loops

    x, y, width, height, radians = feature_loops.smallest_rectangles(*hulls(regions)).T
    angle = np.degrees(radians) + 90 * (height > width)
    angle = np.where(width == height, 45 - (45 - angle) % 90, 90 - (90 - angle) % 180)
    return np.column_stack((x, y, np.maximum(width, height), np.minimum(width, height), angle))


def perimeters(regions: RegionArray) -> Table:
    """By Crofton's formula: from how often lines in four directions enter the region."""
    _, straight, diagonal = _contacts(regions).T
    area = areas(regions)
    return np.pi / 4 * (np.diff(regions.offsets) + area - straight + (2 * area - diagonal) / np.sqrt(2))


def blob_counts(regions: Sequence[Region]) -> Table:
    from glyphwire_filters.region import blob_loops

    table = RegionArray.of(regions)
    return blob_loops.blob_counts(table.runs, table.offsets)


def hole_counts(regions: RegionArray) -> Table:
    """By Euler's formula: each pair of touching runs either joins two blobs or closes a hole."""
    return _contacts(regions)[:, 0] - np.diff(regions.offsets) + blob_counts(regions)


def _sums(regions: RegionArray) -> Table:
    from glyphwire_filters.region import feature_loops

    return feature_loops.sums(regions.runs, regions.offsets)


def _contacts(regions: RegionArray) -> Table:
    from glyphwire_filters.region import feature_loops

    return feature_loops.contacts(regions.runs, regions.offsets)


def _hull_sizes(regions: RegionArray) -> Table:
    from glyphwire_filters.region import feature_loops

    return feature_loops.hull_sizes(*hulls(regions), centres(regions))


def _ratio(numerator: Table, denominator: Table) -> Table:
    with np.errstate(invalid="ignore"):
        return numerator / denominator


def _column(table_of: Callable[[RegionArray], Table], column: int) -> Callable[[RegionArray], Table]:
    return lambda regions: table_of(regions)[:, column]


_MEASURES: dict[RegionFeature, Callable[[RegionArray], Table]] = {
    RegionFeature.AREA: areas,
    RegionFeature.CENTRE_X: _column(centres, 0),
    RegionFeature.CENTRE_Y: _column(centres, 1),
    RegionFeature.LEFT: _column(boxes, 0),
    RegionFeature.TOP: _column(boxes, 1),
    RegionFeature.RIGHT: lambda regions: boxes(regions)[:, 0::2].sum(axis=1),
    RegionFeature.BOTTOM: lambda regions: boxes(regions)[:, 1::2].sum(axis=1),
    RegionFeature.WIDTH: _column(boxes, 2),
    RegionFeature.HEIGHT: _column(boxes, 3),
    RegionFeature.ASPECT_RATIO: lambda regions: _ratio(*boxes(regions)[:, 2:].T),
    RegionFeature.LENGTH: _column(rectangles, 2),
    RegionFeature.THICKNESS: _column(rectangles, 3),
    RegionFeature.ORIENTATION: orientations,
    RegionFeature.ELONGATION: elongations,
    RegionFeature.CIRCULARITY: lambda regions: _ratio(areas(regions), np.pi * _hull_sizes(regions)[:, 1]),
    RegionFeature.CONVEXITY: lambda regions: _ratio(areas(regions), _hull_sizes(regions)[:, 0]),
    RegionFeature.RECTANGULARITY: lambda regions: _ratio(areas(regions), rectangles(regions)[:, 2:4].prod(axis=1)),
    RegionFeature.PERIMETER: perimeters,
    RegionFeature.HOLES: hole_counts,
    **{RegionFeature(f"hu_{column + 1}"): _column(hu_moments, column) for column in range(7)},
}
