"""A region's outlines and projections, and paths through its blobs."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Point, Points, Polyline
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.region import feature_table
from glyphwire_filters.region.feature_table import Table
from glyphwire_filters.region.features import with_nils

_PATH_STEP = 2.0  # Pixels between the points of a smooth path.
_MOST_PATH_POINTS = 100_000


class RegionProjectionOutputs(NamedTuple):
    columns: Annotated[Sequence[int], "The number of pixels in each column of the frame."]
    rows: Annotated[Sequence[int], Hint.MAIN, "The number of pixels in each row of the frame."]


class _ClosedPaths(Sequence[Polyline]):
    """Path i has `corners[starts[i]:starts[i + 1]]`. Making a page's points takes ten times as long as finding them."""

    def __init__(self, corners: Table, starts: Table) -> None:
        self._corners = corners
        self._starts = starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int | slice) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return Polyline.through(self._corners[self._starts[place] : self._starts[place + 1]], closed=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


@filter("RegionContours", output="contours", keywords=("outline", "boundary", "border", "edge", "trace"))
def region_contours(region: Region, include_holes: bool = True) -> Sequence[Polyline]:
    """The closed outline of each blob and each hole, along the outer edges of the pixels."""
    if (box := region.box) is None:
        return []
    # OpenCV traces the centres of pixels. At twice the size, each of those lies next to one corner of a true pixel.
    doubled = cv2.resize(region.patch(box).view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST_EXACT)
    mode = cv2.RETR_LIST if include_holes else cv2.RETR_EXTERNAL
    traced = cv2.findContours(doubled, mode, cv2.CHAIN_APPROX_SIMPLE)[0][::-1]
    corners = (np.concatenate(traced)[:, 0] + 1) // 2 + np.array(box[:2], np.int32)
    starts = np.cumsum([0, *map(len, traced)])
    previous = np.arange(len(corners)) - 1
    previous[starts[:-1]] = starts[1:] - 1
    kept = np.flatnonzero(np.logical_or(*(corners != corners.take(previous, axis=0)).T))
    return _ClosedPaths(corners.take(kept, axis=0), np.searchsorted(kept, starts))


def _hulls(regions: Sequence[Region]) -> Sequence[Polyline | None]:
    table = RegionArray.of(regions)
    return with_nils(_ClosedPaths(*feature_table.hulls(table)), table)


@filter("RegionConvexHull", output="convex_hull", keywords=("outline", "rubber band", "envelope"), whole_array=_hulls)
def region_convex_hull(region: Region) -> Polyline | None:
    """The smallest convex polygon around a region's pixels. CreatePolygonRegion fills it."""
    return _hulls([region])[0]


@filter("RegionProjection", keywords=("profile", "histogram", "rows", "columns", "gaps"))
def region_projection(region: Region) -> RegionProjectionOutputs:
    """Count a region's pixels in each column and each row. Gaps between characters or lines show as zeros."""
    y, start, end = region.runs.T
    changes = np.bincount(start, minlength=region.width + 1) - np.bincount(end, minlength=region.width + 1)
    rows = np.bincount(y, end - start, region.height).astype(np.int64)
    return RegionProjectionOutputs(changes.cumsum()[:-1].tolist(), rows.tolist())


@filter("SmoothPathThroughPoints", output="path", keywords=("spline", "curve", "fit", "curved text", "arc", "centres"))
def smooth_path_through_points(
    points: Annotated[Sequence[Point | None], "In the order in which the path visits them."],
    tolerance: Annotated[float, Range(0, 1000), "How far the path may miss a point, on average. 0 meets each."] = 2.0,
    extension: Annotated[float, Range(0, 10_000), "How far an open path goes straight on past each end."] = 0.0,
    closed: bool = False,
) -> Polyline | None:
    """A smooth curve through points, such as the centres of sorted characters, for ImageAlongPath to straighten.

    Nil unless there are two different points, or three for a closed path.
    """
    from scipy.interpolate import splev, splprep

    knots = _without_repeats(np.array([point for point in points if point is not None], float).reshape(-1, 2), closed)
    if len(knots) < 2 + closed:
        return None
    if closed:
        knots = np.vstack((knots, knots[:1]))
    length = np.hypot(*np.diff(knots, axis=0).T).sum()
    if not length <= _PATH_STEP * _MOST_PATH_POINTS:
        raise FilterError(f"the path would be longer than {_PATH_STEP * _MOST_PATH_POINTS:,.0f} pixels", "points")
    # With full_output, a fit that only comes near the tolerance is no warning.
    (spline, _), *_ = splprep(knots.T, k=min(3, len(knots) - 1), s=len(knots) * tolerance**2, per=closed, full_output=1)
    path = np.column_stack(splev(np.linspace(0, 1, int(length / _PATH_STEP) + 2, endpoint=not closed), spline))
    if extension and not closed:
        outward = path[[0, -1]] - path[[1, -2]]
        ends = path[[0, -1]] + outward * extension / np.hypot(*outward.T).clip(1e-9)[:, None]
        path = np.vstack((ends[0], path, ends[1]))
    return Polyline.through(path, closed)


def _without_repeats(points: Points, closed: bool) -> Points:
    is_new = (points != np.roll(points, 1, axis=0)).any(axis=1)
    is_new[:1] |= not closed
    return points[is_new]
