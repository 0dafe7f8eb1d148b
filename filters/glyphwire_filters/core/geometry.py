"""Shapes and coordinate systems.

Pixel (x, y) covers [x, x+1) × [y, y+1), so its centre is (x + 0.5, y + 0.5). Angles are degrees, clockwise.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError

Points: TypeAlias = npt.NDArray[np.float64]
"""A table with a row (x, y) for each point."""


class Point(NamedTuple):
    x: float
    y: float


class CoordinateSystem(NamedTuple):
    """Where a part lies: its own (0, 0) in the picture, its turn and its size."""

    origin: Point = Point(0.0, 0.0)
    angle: float = 0.0
    scale: float = 1.0

    @property
    def matrix(self) -> npt.NDArray[np.float64]:
        """The 2 × 3 affine map from the part's coordinates to the picture's."""
        cos, sin = self.scale * math.cos(math.radians(self.angle)), self.scale * math.sin(math.radians(self.angle))
        return np.array([[cos, -sin, self.origin[0]], [sin, cos, self.origin[1]]])

    def to_picture(self, points: npt.ArrayLike) -> Points:
        matrix = self.matrix
        return np.asarray(points, np.float64).reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]

    def inverse(self) -> "CoordinateSystem":
        if not self.scale:
            raise FilterError("a coordinate system's scale cannot be 0")
        turned_back = CoordinateSystem(angle=-self.angle, scale=1 / self.scale)
        return turned_back._replace(origin=aligned(Point(-self.origin[0], -self.origin[1]), turned_back))


class Box(NamedTuple):
    """An upright rectangle of whole pixels."""

    x: int
    y: int
    width: int
    height: int

    def to_rectangle(self) -> "Rectangle":
        return Rectangle(Point(self.x + self.width / 2, self.y + self.height / 2), self.width, self.height)


class Rectangle(NamedTuple):
    """A rotated box. Its width lies along its angle."""

    centre: Point
    width: float
    height: float
    angle: float = 0.0

    def corners(self) -> Points:
        """Clockwise, from the corner that is top left at angle 0."""
        unit_square = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
        return CoordinateSystem(self.centre, self.angle).to_picture(unit_square * (self.width, self.height))


class Circle(NamedTuple):
    centre: Point
    radius: float


class Segment(NamedTuple):
    start: Point
    end: Point


@dataclass(frozen=True)
class Polyline:
    """A path through points."""

    points: tuple[Point, ...]
    closed: bool = False

    @staticmethod
    def through(points: npt.ArrayLike, closed: bool = False) -> "Polyline":
        return Polyline(tuple(map(Point._make, np.asarray(points, np.float64).reshape(-1, 2).tolist())), closed)


class Transform(ABC):
    """The way back from a cropped, turned or unwrapped picture to the picture that it was made from."""

    @abstractmethod
    def to_source(self, points: Points) -> Points:
        """Where points of the new picture lie in the old one."""


Shape = TypeVar("Shape", Point, Segment, Circle, Rectangle, Polyline, CoordinateSystem)
SHAPE_CLASSES = (Point, Segment, Circle, Box, Rectangle, Polyline, CoordinateSystem)
FARTHEST = 1e9
"""No number in a shape is larger. Beyond 32 bits, OpenCV reads memory that is not its own."""


def checked_shape(shape: Any, parameter: str | None = None) -> Any:
    if shape is None:
        return None
    for part in chain.from_iterable(shape.points) if isinstance(shape, Polyline) else shape:
        if isinstance(part, tuple | list | np.ndarray):
            checked_shape(part, parameter)
        elif not -FARTHEST <= part <= FARTHEST:
            raise FilterError(f"a shape's numbers must be between ±{FARTHEST:,.0f}", parameter)
    return shape


def aligned(shape: Shape, alignment: CoordinateSystem | None) -> Shape:
    """A shape given in a part's own coordinates, moved to where the part lies in the picture."""
    return shape if alignment is None else checked_shape(_moved(shape, alignment))


def _moved(shape: Shape, alignment: CoordinateSystem) -> Shape:
    if isinstance(shape, Point):
        return Point(*alignment.to_picture(shape)[0].tolist())
    if isinstance(shape, Segment):
        return Segment(*Polyline.through(alignment.to_picture(shape)).points)
    if isinstance(shape, Polyline):
        return Polyline.through(alignment.to_picture(shape.points), shape.closed)
    anchor, scale = _moved(Point(*shape[0]), alignment), alignment.scale
    if isinstance(shape, Circle):
        return Circle(anchor, shape.radius * scale)
    if isinstance(shape, Rectangle):
        return Rectangle(anchor, shape.width * scale, shape.height * scale, shape.angle + alignment.angle)
    return CoordinateSystem(anchor, shape.angle + alignment.angle, shape.scale * scale)
