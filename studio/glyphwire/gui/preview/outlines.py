"""The figures of a layer in one table. A speckled picture gives too many of them to make one by one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire.gui.preview.figures import Figure, outline
from glyphwire_filters.core.arrays import RecordArray
from glyphwire_filters.core.geometry import Box, Point, Points, Transform
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.region.sets import region_union_of_array

_FEW_SHAPES = 500
_FEW_RUNS = 10_000


class Outlines(NamedTuple):
    """Figure i is the line through `points[offsets[i]:offsets[i + 1]]`, and belongs to the element `owners[i]`."""

    points: Points
    offsets: npt.NDArray[np.intp]
    owners: npt.NDArray[np.intp]
    labels: Sequence[str]
    refused: npt.NDArray[np.bool_]

    @staticmethod
    def of(owned: Sequence[tuple[int, Figure]]) -> "Outlines":
        owners, figures = zip(*owned, strict=True)
        lines, labels, refused = zip(*figures, strict=True)
        return Outlines(
            np.concatenate(lines), np.cumsum([0, *map(len, lines)]), np.array(owners), labels, np.array(refused)
        )

    def line(self, index: int) -> Points:
        return self.points[self.offsets[index] : self.offsets[index + 1]]


def crowd_of(elements: Sequence[Any], transforms: Sequence[Any]) -> Outlines | None:
    """Many points, boxes or regions, all carried back at once. None for what must go figure by figure."""
    if not all(isinstance(transform, Transform) for transform in transforms):
        return None
    if isinstance(elements, RecordArray) and elements.record in (Point, Box) and len(elements) > _FEW_SHAPES:
        table = elements.table[:, None].astype(np.float64)
        lines = table if elements.record is Point else table[..., :2] + outline(Box(0, 0, 1, 1)) * table[..., 2:]
        points, counts, owners = lines.reshape(-1, 2), np.full(len(lines), lines.shape[1]), np.arange(len(lines))
    elif (regions := _regions_in(elements)) is not None and len(regions.runs) > _FEW_RUNS:
        points, counts, owners = _contours(regions)
    else:
        return None
    for transform in transforms:
        points = transform.to_source(points)
    is_kept = np.logical_and.reduceat(np.isfinite(points).all(1), np.cumsum(counts) - counts)
    points, counts, owners = points[np.repeat(is_kept, counts)], counts[is_kept], owners[is_kept]
    offsets = np.concatenate(([0], np.cumsum(counts)))
    return Outlines(points, offsets, owners, [""] * len(owners), np.zeros(len(owners), bool)) if len(owners) else None


def _regions_in(elements: Sequence[Any]) -> RegionArray | None:
    are_regions = isinstance(elements, RegionArray) or all(isinstance(element, Region) for element in elements)
    return RegionArray.of(elements) if are_regions else None


def _contours(regions: RegionArray) -> tuple[Points, npt.NDArray[np.intp], npt.NDArray[np.intp]]:
    """Of the regions' union, so regions that touch share a line. With each line's length and owner."""
    mask = np.asarray(region_union_of_array(regions)).view(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    points, counts = np.concatenate(contours).reshape(-1, 2), np.array(list(map(len, contours)))
    firsts = points[np.cumsum(counts) - counts]
    closed = np.insert(points, np.cumsum(counts), firsts, axis=0)

    # A line belongs to the region of the last run that starts at or before its first point.
    rows_and_columns = np.array([regions.width, 1], np.int64)
    starts = regions.runs[regions.offsets[0] : regions.offsets[-1], :2] @ rows_and_columns
    order = np.argsort(starts, kind="stable")
    runs = order[np.searchsorted(starts[order], firsts[:, ::-1] @ rows_and_columns, "right") - 1]
    return closed + 0.5, counts + 1, np.searchsorted(regions.offsets - regions.offsets[0], runs, "right") - 1
