"""Coordinate systems from what was found. Wired to an alignment input, one makes masks and boxes follow the part."""

from typing import Annotated

from glyphwire_filters.core import CoordinateSystem, Point, Range, Rectangle, Segment, aligned, filter
from glyphwire_filters.geometry.angles import segment_orientation
from glyphwire_filters.geometry.distances import segment_length

_KEYWORDS = ("alignment", "follow", "fixture", "origin")

Scale = Annotated[float, Range(0.001, 1000)]
Share = Annotated[float, Range(0, 1)]


@filter("CreateCoordinateSystemFromPoint", keywords=_KEYWORDS)
def create_coordinate_system_from_point(point: Point, angle: float = 0.0, scale: Scale = 1.0) -> CoordinateSystem:
    """Make a coordinate system with its origin at a point."""
    return CoordinateSystem(point, angle, scale)


@filter("CreateCoordinateSystemFromSegment", keywords=_KEYWORDS)
def create_coordinate_system_from_segment(
    segment: Segment,
    anchor: Annotated[Share, "Where the origin lies: 0 at the start, 1 at the end."] = 0.0,
    reference_length: Annotated[
        float | None, Range(0.001, None), "The segment's length at scale 1. Auto: the scale is always 1."
    ] = None,
) -> CoordinateSystem | None:
    """Make a coordinate system whose x axis runs along a segment. Nil if the segment has no length."""
    if (angle := segment_orientation(segment)) is None:
        return None
    length = segment_length(segment)
    origin = aligned(Point(anchor * length, 0), CoordinateSystem(segment.start, angle))
    return CoordinateSystem(origin, angle, length / (reference_length or length))


@filter("CreateCoordinateSystemFromRectangle", keywords=(*_KEYWORDS, "rotated box", "region"))
def create_coordinate_system_from_rectangle(
    rectangle: Annotated[Rectangle, "Such as a region's rotated box, from RegionBoundingRectangle."],
    anchor_x: Annotated[Share, "Where the origin lies: 0 on the left side, 1 on the right."] = 0.5,
    anchor_y: Annotated[Share, "0 on the top side, 1 on the bottom."] = 0.5,
    reference_width: Annotated[
        float | None, Range(0.001, None), "The rectangle's width at scale 1. Auto: the scale is always 1."
    ] = None,
) -> CoordinateSystem | None:
    """Make a coordinate system whose x axis runs along a rectangle's width. Nil if the rectangle has none."""
    if rectangle.width <= 0:
        return None
    anchor = Point((anchor_x - 0.5) * rectangle.width, (anchor_y - 0.5) * rectangle.height)
    origin = aligned(anchor, CoordinateSystem(rectangle.centre, rectangle.angle))
    return CoordinateSystem(origin, rectangle.angle, rectangle.width / (reference_width or rectangle.width))


@filter("InvertCoordinateSystem", keywords=("alignment", "back", "undo"))
def invert_coordinate_system(coordinate_system: CoordinateSystem) -> CoordinateSystem:
    """The coordinate system that leads from the picture back into a part's own coordinates."""
    return coordinate_system.inverse()
