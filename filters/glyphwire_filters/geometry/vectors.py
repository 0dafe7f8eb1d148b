"""Points as complex numbers: x + iy. Multiplying turns, `abs` measures, and a quotient compares two directions."""

from glyphwire_filters.core import Point, Segment


def number(point: Point) -> complex:
    return complex(*point)


def point_at(place: complex) -> Point:
    return Point(float(place.real), float(place.imag))


def direction(segment: Segment) -> complex:
    return number(segment.end) - number(segment.start)


def relative_to(segment: Segment, point: Point) -> complex:
    """A point in units of a segment that has a length: along it from 0 to 1, and to its right as the imaginary part."""
    return (number(point) - number(segment.start)) / direction(segment)


def along(segment: Segment, share: float) -> Point:
    return point_at(number(segment.start) + share * direction(segment))
