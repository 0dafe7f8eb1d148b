"""The lines, marks and labels that stand for a value on its picture."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.geometry import (
    Box,
    Circle,
    CoordinateSystem,
    Point,
    Points,
    Polyline,
    Rectangle,
    Segment,
    Transform,
)
from glyphwire_filters.core.mask import Mask, MaskShape, ShapeKind
from glyphwire_filters.core.reading import ReadCharacter, Reading
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import fields_of
from glyphwire_filters.tables.table import Table, TableCell

_TURN = np.linspace(0, 2 * np.pi, 73)
_UNIT_CIRCLE = np.column_stack((np.cos(_TURN), np.sin(_TURN)))
_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], np.float64)
_AXIS_LENGTH = 40

SHAPES = (Point, Segment, Polyline, Circle, Box, Rectangle, CoordinateSystem, MaskShape)


class Figure(NamedTuple):
    """A line through points; one point alone is a mark."""

    points: Points
    label: str = ""
    refused: bool = False


def is_array(value: Any) -> bool:
    """Whether a value is an array of the language, which a string or a structure is not."""
    return isinstance(value, Sequence) and not isinstance(value, str | bytes) and not hasattr(value, "_fields")


def element_of(value: Any, index: int) -> Any:
    """What one run of array mode sees: an array's element, or a single value as it is."""
    if not is_array(value):
        return value
    return value[index] if index < len(value) else None


def first_of(value: Any) -> Any:
    """The first element that is not Nil, however deep the arrays."""
    while is_array(value):
        value = next((element for element in value if element is not None), None)
    return value


def flattened(value: Any) -> list[Any]:
    """Every element that is not Nil, however deep the arrays."""
    if is_array(value):
        return [inner for element in value for inner in flattened(element)]
    return [] if value is None else [value]


def as_one_table(value: Any) -> Table | None:
    """A table, or an array's tables under each other with an empty row between them. None for other values."""
    if isinstance(value, Table):
        return value
    if not (is_array(value) and len(value) and all(isinstance(element, Table) for element in value)):
        return None
    cells, top = list[TableCell](), 0
    for table in value:
        cells += [cell._replace(row=cell.row + top) for cell in table.cells]
        top += table.shape[0] + 1
    return Table(cells)


def is_picture(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 1


def outline(shape: Any) -> Points:
    """The line around or along one of SHAPES. A closed line ends where it began."""
    if isinstance(shape, MaskShape):
        if shape.bounds is None:
            return outline(Polyline(shape.points, closed=shape.kind == ShapeKind.POLYGON))
        if shape.kind == ShapeKind.RECTANGLE:
            return outline(shape.bounds)
        centre, width, height, angle = shape.bounds
        return CoordinateSystem(centre, angle).to_picture(_UNIT_CIRCLE * (width / 2, height / 2))
    if isinstance(shape, Box):
        return _UNIT_SQUARE * shape[2:] + shape[:2]
    if isinstance(shape, Rectangle):
        return shape.corners()[[0, 1, 2, 3, 0]]
    if isinstance(shape, Circle):
        return _UNIT_CIRCLE * shape.radius + shape.centre
    if isinstance(shape, CoordinateSystem):
        arrow = [(0, 0.6), (0, 0), (1, 0), (0.82, -0.1), (1, 0), (0.82, 0.1)]
        return shape.to_picture(np.array(arrow) * _AXIS_LENGTH)
    if isinstance(shape, Polyline):
        shape = shape.points + shape.points[: shape.closed]
    return np.array(shape, np.float64).reshape(-1, 2)


def figures(value: Any) -> Iterator[Figure]:
    """Whatever in a value has a place on a picture, however deep in arrays and structures."""
    if isinstance(value, SHAPES):
        if len(points := outline(value)) and np.isfinite(points).all():
            yield Figure(points)
    elif isinstance(value, Region):
        yield from map(Figure, _contours(value))
    elif isinstance(value, Mask):
        yield from _labelled(figures(value.shapes), value.name)
    elif isinstance(value, ReadCharacter):
        yield Figure(outline(value.box), value.character, not value.accepted)
    elif isinstance(value, Reading):
        yield from figures(value.characters)
    elif is_array(value):
        if len(value) and not isinstance(value[0], int | float | str):
            for element in value:
                yield from figures(element)
    else:
        # An alignment among the fields has its origin far from the thing that the structure stands for.
        parts = [getattr(value, name) for name in fields_of(value.__class__)]
        text = getattr(value, "text", "")
        found = (figure for part in parts if not isinstance(part, CoordinateSystem) for figure in figures(part))
        yield from _labelled(found, text if isinstance(text, str) else "")


def _labelled(found: Iterator[Figure], label: str) -> Iterator[Figure]:
    """The label goes on the first figure, unless the figures bring labels of their own."""
    listed = list(found)
    if listed and not any(figure.label for figure in listed):
        listed[0] = listed[0]._replace(label=label)
    return iter(listed)


def _contours(region: Region) -> list[Points]:
    if (box := region.box) is None:
        return []
    contours, _ = cv2.findContours(region.patch(box).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [np.vstack((found, found[:1])).reshape(-1, 2) + np.add(box[:2], 0.5) for found in contours]


def carried(value: Any, transforms: Sequence[Any]) -> Iterator[Figure]:
    """A value's figures, taken back through transforms. Arrays of transforms go in step with the value's arrays."""
    if is_array(value) and transforms:
        for index, element in enumerate(value):
            yield from carried(element, [element_of(transform, index) for transform in transforms])
    elif all(isinstance(transform, Transform) for transform in transforms):
        for figure in figures(Box(0, 0, *value.shape[1::-1]) if is_picture(value) and transforms else value):
            for transform in transforms:
                figure = figure._replace(points=transform.to_source(_subdivided(figure.points)))
            if np.isfinite(figure.points).all():
                yield figure


def _subdivided(points: Points, pieces: int = 16) -> Points:
    """The same line through more points, so that a curved transform can bend its straight parts."""
    if not 1 < len(points) <= 16:
        return points
    along = np.linspace(0, len(points) - 1, (len(points) - 1) * pieces + 1)
    return np.column_stack([np.interp(along, np.arange(len(points)), column) for column in points.T])


def distance_to(points: Points, at: Point) -> float:
    """How far a point is from the line through `points`."""
    starts, steps = points - at, np.diff(points, axis=0, append=points[-1:])
    share = np.clip(-(starts * steps).sum(1) / np.maximum((steps**2).sum(1), 1e-12), 0, 1)
    return float(np.hypot(*(starts + share[:, None] * steps).T).min())


def encloses(points: Points, at: Point) -> bool:
    is_closed = len(points) > 3 and np.allclose(points[0], points[-1])
    return is_closed and cv2.pointPolygonTest(points.astype(np.float32), tuple(map(float, at)), False) >= 0
