"""Distances, in the shapes' own unit: pixels, or millimetres after ShapeToWorldPlane."""

import math
from typing import Annotated, NamedTuple

from glyphwire_filters.core import Circle, Point, Segment, filter
from glyphwire_filters.geometry.intersections import segment_segment_intersection
from glyphwire_filters.geometry.vectors import along, direction, number, point_at, relative_to

_KEYWORDS = ("measure", "gap", "length")


class DistanceOutputs(NamedTuple):
    distance: float
    connecting_segment: Annotated[Segment, "The shortest way from the first shape to the second."]


@filter("SegmentLength", output="length", keywords=("measure", "distance"))
def segment_length(segment: Segment) -> float:
    """The distance between a segment's ends."""
    return abs(direction(segment))


@filter("PointToPointDistance", keywords=_KEYWORDS)
def point_to_point_distance(point1: Point, point2: Point) -> DistanceOutputs:
    """Measure the distance between two points."""
    return DistanceOutputs(math.dist(point1, point2), Segment(point1, point2))


@filter("PointToLineDistance", keywords=(*_KEYWORDS, "perpendicular", "project"))
def point_to_line_distance(point: Point, line: Annotated[Segment, "Taken as endless."]) -> DistanceOutputs | None:
    """Measure from a point to a line, at a right angle. Nil if the line's two points are the same."""
    return point_to_point_distance(point, along(line, relative_to(line, point).real)) if direction(line) else None


@filter("PointToSegmentDistance", keywords=_KEYWORDS)
def point_to_segment_distance(point: Point, segment: Segment) -> DistanceOutputs:
    """Measure from a point to the nearest point of a segment."""
    share = relative_to(segment, point).real if direction(segment) else 0
    return point_to_point_distance(point, along(segment, min(max(share, 0), 1)))


@filter("SegmentToSegmentDistance", keywords=_KEYWORDS)
def segment_to_segment_distance(segment1: Segment, segment2: Segment) -> DistanceOutputs:
    """Measure the shortest distance between two segments: 0 if they cross."""
    if crossing := segment_segment_intersection(segment1, segment2):
        return point_to_point_distance(crossing, crossing)
    ways = [point_to_segment_distance(end, segment2).connecting_segment for end in segment1]
    ways += [Segment(*point_to_segment_distance(end, segment1).connecting_segment[::-1]) for end in segment2]
    return point_to_point_distance(*min(ways, key=segment_length))


@filter("PointToCircleDistance", keywords=_KEYWORDS)
def point_to_circle_distance(point: Point, circle: Circle) -> DistanceOutputs:
    """Measure from a point, inside or outside, to a circle's rim."""
    outwards = number(point) - number(circle.centre) or 1
    return point_to_point_distance(point, point_at(number(circle.centre) + outwards / abs(outwards) * circle.radius))
