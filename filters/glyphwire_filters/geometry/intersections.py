"""Where shapes cross. A line is a segment taken as endless."""

import math
from collections.abc import Sequence

from glyphwire_filters.core import Circle, Point, Segment, filter
from glyphwire_filters.geometry.vectors import along, direction, number, point_at, relative_to

_KEYWORDS = ("cross", "meet", "corner")
_ROUNDING = 1e-9


@filter("LineLineIntersection", keywords=_KEYWORDS)
def line_line_intersection(line1: Segment, line2: Segment) -> Point | None:
    """Where two segments meet if both are extended, as at a rounded corner. Nil if they are parallel."""
    if not direction(line1):
        return None
    start, end = (relative_to(line1, point) for point in line2)
    if abs(start.imag - end.imag) <= _ROUNDING * abs(start - end):
        return None
    return along(line2, start.imag / (start.imag - end.imag))


@filter("SegmentSegmentIntersection", keywords=_KEYWORDS)
def segment_segment_intersection(segment1: Segment, segment2: Segment) -> Point | None:
    """Where two segments cross. Nil if they are parallel, or end before they meet."""
    point = line_line_intersection(segment1, segment2)
    is_on_both = point and all(
        abs(relative_to(one, point).real - 0.5) <= 0.5 + _ROUNDING for one in (segment1, segment2)
    )
    return point if is_on_both else None


@filter("LineCircleIntersection", keywords=_KEYWORDS)
def line_circle_intersection(line: Segment, circle: Circle) -> Sequence[Point]:
    """Where an extended segment crosses a circle: up to two points, in the segment's direction."""
    if not direction(line):
        return []
    centre, radius = relative_to(line, circle.centre), circle.radius / abs(direction(line))
    return [along(line, centre.real + reach) for reach in _half_chords(radius, centre.imag)]


@filter("CircleCircleIntersection", keywords=_KEYWORDS)
def circle_circle_intersection(circle1: Circle, circle2: Circle) -> Sequence[Point]:
    """Where two circles cross: up to two points."""
    between = number(circle2.centre) - number(circle1.centre)
    if not (distance := abs(between)):
        return []
    to_chord = (distance**2 + circle1.radius**2 - circle2.radius**2) / (2 * distance)
    places = [complex(to_chord, reach) for reach in _half_chords(circle1.radius, to_chord)]
    return [point_at(number(circle1.centre) + place * between / distance) for place in places]


def _half_chords(radius: float, offset: float) -> list[float]:
    """How far each way a chord reaches, at this offset from a circle's centre."""
    square = radius**2 - offset**2
    if abs(square) <= _ROUNDING * radius**2:
        return [0.0]
    return [-math.sqrt(square), math.sqrt(square)] if square > 0 else []
