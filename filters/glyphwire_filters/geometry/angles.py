"""Angles, in degrees clockwise. A segment without length has no direction, and gives Nil."""

import cmath
import math
from typing import Annotated, NamedTuple

from glyphwire_filters.core import Point, Segment, filter
from glyphwire_filters.geometry.vectors import direction


class AngleOutputs(NamedTuple):
    angle: Annotated[float, "Between the two directions, from 0 to 180."]
    acute_angle: Annotated[float, "Between the two lines, whichever way each runs: from 0 to 90."]
    signed_angle: Annotated[float, "The turn from the first to the second: clockwise is positive."]


@filter("SegmentOrientation", output="angle", keywords=("direction", "slope", "tilt"))
def segment_orientation(segment: Segment) -> float | None:
    """A segment's direction, from -180 to 180 degrees: 0 is to the right and 90 is down."""
    return math.degrees(cmath.phase(direction(segment))) if direction(segment) else None


@filter("AngleBetweenSegments", keywords=("measure", "parallel", "square", "lines"))
def angle_between_segments(segment1: Segment, segment2: Segment) -> AngleOutputs | None:
    """Measure the angle between two segments."""
    if not (turn := direction(segment2) * direction(segment1).conjugate()):
        return None
    angle = math.degrees(cmath.phase(turn))
    return AngleOutputs(abs(angle), min(abs(angle), 180 - abs(angle)), angle)


@filter("AngleBetweenThreePoints", keywords=("measure", "corner"))
def angle_between_three_points(point1: Point, vertex: Point, point2: Point) -> AngleOutputs | None:
    """Measure the angle at a corner."""
    return angle_between_segments(Segment(vertex, point1), Segment(vertex, point2))
