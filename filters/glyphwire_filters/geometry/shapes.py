"""Make shapes from numbers, and one shape from another."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from glyphwire_filters.core import (
    Box,
    Circle,
    CoordinateSystem,
    Mask,
    Point,
    Polyline,
    Range,
    Rectangle,
    Roi,
    Segment,
    aligned,
    filter,
    roi_region,
)
from glyphwire_filters.core.geometry import Shape

Length = Annotated[float, Range(0, None)]
Pixels = Annotated[int, Range(0, 1_000_000)]


@filter("MakePoint", keywords=("create", "coordinates"))
def make_point(x: float, y: float) -> Point:
    """Make a point from its coordinates."""
    return Point(x, y)


@filter("MakeSegment", keywords=("create", "line", "join"))
def make_segment(start: Point, end: Point) -> Segment:
    """Join two points."""
    return Segment(start, end)


@filter("MakeCircle", keywords=("create",))
def make_circle(centre: Point, radius: Length) -> Circle:
    """Make a circle around a point."""
    return Circle(centre, radius)


@filter("MakeBox", keywords=("create",))
def make_box(x: int, y: int, width: Pixels, height: Pixels) -> Box:
    """Make an upright box from its top left pixel and its size."""
    return Box(x, y, width, height)


@filter("MakeRectangle", keywords=("create", "rotated box"))
def make_rectangle(centre: Point, width: Length, height: Length, angle: float = 0.0) -> Rectangle:
    """Make a rotated box around a point."""
    return Rectangle(centre, width, height, angle)


@filter("MakePath", output="path", keywords=("create", "polygon", "polyline"))
def make_path(points: Sequence[Point], closed: bool = False) -> Polyline:
    """Join points into a path or, if it is closed, a polygon."""
    return Polyline.through(points, closed)


@filter("AlignShape", output="aligned_shape", keywords=("move", "follow", "AlignPoint", "AlignRectangle", "AlignPath"))
def align_shape(
    shape: Shape,
    alignment: CoordinateSystem,
    inverse: Annotated[bool, "Go from the picture into the part's own coordinates instead."] = False,
) -> Shape:
    """Move a point, segment, circle, rectangle, path or coordinate system to where a part lies."""
    return aligned(shape, alignment.inverse() if inverse else alignment)


@filter("AlignMask", output="aligned_mask", keywords=("move", "follow", "roi"))
def align_mask(mask: Roi, alignment: CoordinateSystem) -> Roi:
    """Move a mask to where a part lies. A region stays within its own frame."""
    return mask.aligned(alignment) if isinstance(mask, Mask) else roi_region(mask, alignment, mask.width, mask.height)


@filter("SegmentCenter", output="centre", keywords=("middle", "midpoint"))
def segment_center(segment: Segment) -> Point:
    """The point halfway along a segment."""
    return Point(*np.mean(segment, axis=0).tolist())


@filter("RectangleCorners", output="corners", keywords=("outline", "polygon"))
def rectangle_corners(rectangle: Rectangle) -> Polyline:
    """A rectangle's four corners, clockwise from its own top left."""
    return Polyline.through(rectangle.corners(), closed=True)


@filter("ResizeRectangle", keywords=("grow", "shrink", "margin", "inset", "dilate"))
def resize_rectangle(
    rectangle: Rectangle,
    width_factor: Annotated[float, Range(0, 1000)] = 1.0,
    height_factor: Annotated[float, Range(0, 1000)] = 1.0,
    margin: Annotated[float, "Then added on each side; a negative one is taken off."] = 0.0,
) -> Rectangle:
    """Grow or shrink a rectangle about its centre."""
    width, height = rectangle.width * width_factor + 2 * margin, rectangle.height * height_factor + 2 * margin
    return rectangle._replace(width=max(width, 0.0), height=max(height, 0.0))
