"""How each kind of shape answers the mouse and the number fields. No Qt here."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from glyphwire.gui.preview.figures import distance_to, outline
from glyphwire_filters.core.geometry import Box, Circle, CoordinateSystem, Point, Polyline, Rectangle, Segment, aligned
from glyphwire_filters.core.mask import MaskShape, ShapeKind

_KNOB_DISTANCE = 22  # Screen pixels from a rectangle to the knob that turns it.
_ANGLE_STEP = 15


class Handle(NamedTuple):
    at: Point
    drag: Callable[[Point, bool], Any]  # The shape with this handle at a point; True keeps angles to round steps.
    turns: bool = False


def handles(shape: Any, pixel: float) -> list[Handle]:
    """`pixel` is the size of a screen pixel, in the shape's units."""
    if isinstance(shape, Point):
        return [Handle(shape, lambda to, _: to)]
    if isinstance(shape, Segment):
        return [
            Handle(shape.start, lambda to, snap: Segment(straightened(shape.end, to, snap), shape.end)),
            Handle(shape.end, lambda to, snap: Segment(shape.start, straightened(shape.start, to, snap))),
        ]
    if isinstance(shape, Circle):
        rim = [Point(*point) for point in outline(shape)[:-1:18].tolist()]
        return [Handle(at, lambda to, _: Circle(shape.centre, math.dist(shape.centre, to))) for at in rim]
    if isinstance(shape, Rectangle):
        knob = aligned(Point(0, -shape.height / 2 - _KNOB_DISTANCE * pixel), _frame(shape))
        return [*_sizing_handles(shape), Handle(knob, partial(_turned, shape), turns=True)]
    if isinstance(shape, Box):
        return _wrapped(_sizing_handles(shape.to_rectangle()), box_around)
    if isinstance(shape, MaskShape) and shape.bounds:
        return _wrapped(handles(shape.bounds, pixel), lambda bounds: replace(shape, bounds=bounds))
    if not has_corners(shape):
        return []
    return [Handle(point, partial(_with_corner_at, shape, index)) for index, point in enumerate(shape.points)]


def _wrapped(inner: list[Handle], wrap: Callable[[Any], Any]) -> list[Handle]:
    def drag(handle: Handle, to: Point, snap: bool) -> Any:
        return wrap(handle.drag(to, snap))

    return [handle._replace(drag=partial(drag, handle)) for handle in inner]


def _frame(rectangle: Rectangle) -> CoordinateSystem:
    return CoordinateSystem(rectangle.centre, rectangle.angle)


def _sizing_handles(rectangle: Rectangle) -> list[Handle]:
    frame, half = _frame(rectangle), np.array([rectangle.width, rectangle.height]) / 2

    def resized(side: tuple[int, ...], to: Point, snap: bool) -> Rectangle:
        """The opposite side stays where it is."""
        pulled = np.where(side, aligned(to, frame.inverse()), half)
        fixed = np.where(side, -half * side, -half)
        width, height = np.maximum(np.abs(pulled - fixed), 1).tolist()
        return Rectangle(aligned(Point(*(pulled + fixed) / 2), frame), width, height, rectangle.angle)

    sides = sorted((side for side in product((-1, 0, 1), repeat=2) if any(side)), key=lambda side: not all(side))
    return [Handle(aligned(Point(*half * side), frame), partial(resized, side)) for side in sides]


def _turned(rectangle: Rectangle, to: Point, snap: bool) -> Rectangle:
    angle = (angle_of(rectangle.centre, to) + 270) % 360 - 180
    return rectangle._replace(angle=round(angle / _ANGLE_STEP) * _ANGLE_STEP if snap else round(angle, 1))


def _with_corner_at(shape: Any, index: int, to: Point, snap: bool) -> Any:
    to = straightened(shape.points[index - 1], to, snap)
    return replace(shape, points=(*shape.points[:index], to, *shape.points[index + 1 :]))


def angle_of(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end.y - start.y, end.x - start.x))


def straightened(start: Point, end: Point, snap: bool) -> Point:
    if not snap:
        return end
    angle = round(angle_of(start, end) / _ANGLE_STEP) * _ANGLE_STEP
    return aligned(Point(math.dist(start, end), 0), CoordinateSystem(start, angle))


def box_around(rectangle: Rectangle) -> Box:
    corners = rectangle.corners()
    left, top, right, bottom = np.floor([*corners.min(0) + 0.5, *corners.max(0) + 0.5]).astype(int).tolist()
    return Box(left, top, max(right - left, 1), max(bottom - top, 1))


def moved(shape: Any, dx: float, dy: float) -> Any:
    if isinstance(shape, Box):
        return shape._replace(x=shape.x + round(dx), y=shape.y + round(dy))
    shift = CoordinateSystem(Point(dx, dy))
    return shape.aligned(shift) if isinstance(shape, MaskShape) else aligned(shape, shift)


def has_corners(shape: Any) -> bool:
    return isinstance(shape, Polyline) or (isinstance(shape, MaskShape) and shape.kind == ShapeKind.POLYGON)


def with_corner_toggled(shape: Any, at: Point, reach: float) -> Any:
    """A path without the corner at a point, or with a new one if the point is on an edge."""
    points, line = shape.points, outline(shape)
    for index, point in enumerate(points):
        if math.dist(point, at) <= reach:
            is_needed = len(points) <= (3 if len(line) > len(points) else 2)
            return shape if is_needed else replace(shape, points=points[:index] + points[index + 1 :])
    for index in range(1, len(line)):
        if distance_to(line[index - 1 : index + 1], at) <= reach:
            return replace(shape, points=(*points[:index], at, *points[index:]))
    return shape


def numbers(shape: Any, corner: int = 0) -> dict[str, float]:
    """The numbers that can be typed. Those of a path are the numbers of one of its corners."""
    if isinstance(shape, Point | Box):
        return dict(zip("XYWH", shape, strict=False))
    if isinstance(shape, Segment):
        return dict(zip(("X1", "Y1", "X2", "Y2"), (*shape.start, *shape.end), strict=True))
    if isinstance(shape, Circle):
        return {**numbers(shape.centre), "R": shape.radius}
    if isinstance(shape, Rectangle):
        return {**numbers(shape.centre), "W": shape.width, "H": shape.height, "Angle": shape.angle}
    if isinstance(shape, MaskShape) and shape.kind == ShapeKind.STROKE:
        return {"R": shape.radius}
    if isinstance(shape, MaskShape) and shape.bounds:
        return numbers(shape.bounds)
    return numbers(shape.points[min(corner, len(shape.points) - 1)]) if shape.points else {}


def with_number(shape: Any, name: str, value: float, corner: int = 0) -> Any:
    typed = list({**numbers(shape, corner), name: value}.values())
    if isinstance(shape, Point):
        return Point(*typed)
    if isinstance(shape, Box):
        return Box(*map(round, typed))
    if isinstance(shape, Segment):
        return Segment(Point(*typed[:2]), Point(*typed[2:]))
    if isinstance(shape, Circle | Rectangle):
        return type(shape)(Point(*typed[:2]), *typed[2:])
    if isinstance(shape, MaskShape) and shape.kind == ShapeKind.STROKE:
        return replace(shape, radius=value)
    if isinstance(shape, MaskShape) and shape.bounds:
        return replace(shape, bounds=with_number(shape.bounds, name, value))
    return _with_corner_at(shape, min(corner, len(shape.points) - 1), Point(*typed), False)
