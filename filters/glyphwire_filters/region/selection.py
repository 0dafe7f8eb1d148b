"""Choosing and ordering regions by a feature."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.region.feature_table import RegionFeature, measure
from glyphwire_filters.region.features import numbers
from glyphwire_filters.region.masking import check_order


class ClassifyRegionsOutputs(NamedTuple):
    accepted: RegionArray
    rejected: RegionArray
    values: Annotated[Sequence[float | None], "The feature of each region that came in, to help set the limits."]


class SortRegionsOutputs(NamedTuple):
    sorted_regions: RegionArray
    sorted_values: Sequence[float | None]


@filter("ClassifyRegions", keywords=("filter", "select", "keep", "blobs", "by size", "by shape"))
def classify_regions(
    regions: Sequence[Region],
    feature: RegionFeature = RegionFeature.AREA,
    minimum: Annotated[float | None, "Auto: no limit."] = None,
    maximum: Annotated[float | None, "Auto: no limit."] = None,
) -> ClassifyRegionsOutputs:
    """Keep the regions whose feature lies in a range, both ends included."""
    check_order(minimum, maximum, "maximum")
    table = RegionArray.of(regions)
    values = measure(table, feature)
    passes = (values >= (-np.inf if minimum is None else minimum)) & (
        values <= (np.inf if maximum is None else maximum)
    )
    return ClassifyRegionsOutputs(
        table.take(np.flatnonzero(passes)), table.take(np.flatnonzero(~passes)), numbers(values)
    )


@filter("SortRegions", keywords=("order", "left to right", "largest", "blobs"))
def sort_regions(
    regions: Sequence[Region], feature: RegionFeature = RegionFeature.CENTRE_X, descending: bool = False
) -> SortRegionsOutputs:
    """Put regions in the order of a feature; from left to right unless another is chosen.

    Equal regions keep their order. Empty regions that have no such feature come last.
    """
    table = RegionArray.of(regions)
    values = measure(table, feature)
    order = np.argsort(-values if descending else values, kind="stable")
    return SortRegionsOutputs(table.take(order), numbers(values[order]))


@filter("GetMaximumRegion", keywords=("largest", "biggest", "best", "select", "blob"))
def get_maximum_region(regions: Sequence[Region], feature: RegionFeature = RegionFeature.AREA) -> Region | None:
    """The region with the greatest value of a feature; the largest unless another is chosen. Nil if there is none."""
    values = measure(regions, feature)
    return None if np.isnan(values).all() else regions[int(np.nanargmax(values))]
