"""Maps results found in a cropped, turned or unwrapped picture back onto the picture it came from."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core.arrays import RecordArray
from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import Box, Point, Points, Polyline, Transform
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.region import Region
from glyphwire_filters.region.deformations import mapped_region
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import MAX_SIDE

_MOST_STEPS, _MOST_NEW_POINTS = 4096, 1_000_000


def _points_to_source(points: Sequence[Point], transform: Transform) -> Sequence[Point]:
    return RecordArray(Point, transform.to_source(np.asarray(points, np.float64).reshape(-1, 2)))


@filter("TransformPointToSource", keywords=("map back", "original", "uncrop"), whole_array=_points_to_source)
def transform_point_to_source(point: Point, transform: Transform) -> Point:
    """Where a point of the new picture lies in the original."""
    return _points_to_source([point], transform)[0]


@filter("TransformPathToSource", keywords=("map back", "original", "uncrop"), output="path")
def transform_path_to_source(path: Polyline, transform: Transform) -> Polyline:
    """Where a path of the new picture lies in the original. It gains points where it has to bend."""
    points = np.array(path.points, np.float64).reshape(-1, 2)
    if len(points) > 1 and not isinstance(transform, MatrixTransform):
        ends = np.roll(points, -1, axis=0) if path.closed else np.vstack((points[1:], points[-1:]))
        most_steps = min(_MOST_STEPS, _MOST_NEW_POINTS // len(points) + 1)
        steps = np.fmin(np.fmax(np.hypot(*(ends - points).T) // 2, 1), most_steps).astype(int)
        leg = np.repeat(np.arange(len(points)), steps)
        shares = (np.arange(len(leg)) - (steps.cumsum() - steps)[leg]) / steps[leg]
        points = points[leg] + shares[:, None] * (ends - points)[leg]
    return Polyline.through(transform.to_source(points), path.closed)


class BoxInSourceOutputs(NamedTuple):
    box: Annotated[Box, "The upright box around the outline."]
    outline: Annotated[Polyline, "Exact, also where the box was turned or bent."]


@filter("TransformBoxToSource", keywords=("map back", "original", "uncrop"))
def transform_box_to_source(box: Box, transform: Transform) -> BoxInSourceOutputs:
    """Where a box of the new picture, such as a character's, lies in the original."""
    outline = transform_path_to_source(Polyline.through(Box(*box).to_rectangle().corners(), closed=True), transform)
    points = np.round(outline.points, 6)
    (left, top), (right, bottom) = map(math.floor, points.min(0)), map(math.ceil, points.max(0))
    return BoxInSourceOutputs(Box(left, top, right - left, bottom - top), outline)


@filter("TransformRegionToSource", keywords=("map back", "original", "uncrop"))
def transform_region_to_source(
    region: Region, transform: Transform, image: Annotated[Image, "The original, which gives the frame."]
) -> Region:
    """The pixels of the original that a region of the new picture covers."""
    height, width = image.shape[:2]
    if (box := region.box) is None:
        return Region.empty(width, height)
    if isinstance(transform, MatrixTransform) and transform.is_affine and max(width, height, *box[2:]) <= MAX_SIDE:
        return mapped_region(region, transform.matrix[:2, :2], transform.matrix[:2, 2], (width, height))
    starts, ends = (transform.to_source(corners) - 0.5 for corners in _outline_edges(region, box))
    return _filled(starts, ends, width, height)


def _outline_edges(region: Region, box: Box) -> tuple[Points, Points]:
    """Both ends of each pixel side that bounds the region, in no order, but all running clockwise."""
    inside = region.patch(Box(box.x - 1, box.y - 1, box.width + 2, box.height + 2)).view(np.int8)
    starts, ends = [], []
    for axis, offset, step in ((0, (-0.5, 0), (0.5, 0)), (1, (0, -0.5), (0, -0.5))):
        changes = np.diff(inside, axis=axis)
        rows, columns = np.nonzero(changes)
        middles = np.column_stack((columns + box.x, rows + box.y)) + offset
        halves = changes[rows, columns, None] * np.array(step)
        starts.append(middles - halves)
        ends.append(middles + halves)
    return np.vstack(starts), np.vstack(ends)


def _filled(starts: Points, ends: Points, width: int, height: int) -> Region:
    """The whole-number points that closed outlines wind round, found from where their edges cross each row."""
    first, last = (np.clip(np.ceil(points[:, 1]), 0, height).astype(np.int64) for points in (starts, ends))
    counts = np.abs(last - first)
    edge = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(edge)) + (np.minimum(first, last) - counts.cumsum() + counts)[edge]
    (x0, y0), (x1, y1) = starts[edge].T, ends[edge].T
    columns = np.clip(np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0)), 0, width).astype(np.int64)
    places, place_of_crossing = np.unique(rows * (width + 1) + columns, return_inverse=True)
    inside = np.bincount(place_of_crossing, np.sign(last - first)[edge]).cumsum() != 0
    y, x = np.divmod(places[np.diff(inside, prepend=False)], width + 1)
    return Region(np.column_stack((y[::2], x[::2], x[1::2])).astype(np.int32), width, height)
