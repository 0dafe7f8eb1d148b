"""The drawing tools: which ones a type of input has, and what shape each makes of the mouse's points."""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from glyphwire.gui.preview.editors.handles import angle_of, box_around
from glyphwire_filters.core.geometry import Box, Circle, Point, Polyline, Rectangle, Segment
from glyphwire_filters.core.mask import Mask, MaskShape, ShapeKind


class Gesture(Enum):
    CLICK = auto()
    DRAG = auto()  # From one point to another.
    CORNERS = auto()  # A click for each point.
    STROKE = auto()  # Every point that the mouse passes.


class Tool(NamedTuple):
    name: str
    icon: str
    key: str
    hint: str
    gesture: Gesture
    make: Callable[[Sequence[Point]], Any]
    least_points: int = 1
    erases: bool = False
    follows_line: bool = False  # Shift then keeps the line's angle to round steps.


def _upright(points: Sequence[Point]) -> Rectangle:
    (x1, y1), (x2, y2) = points
    return Rectangle(Point((x1 + x2) / 2, (y1 + y2) / 2), max(abs(x2 - x1), 1), max(abs(y2 - y1), 1))


def _along(points: Sequence[Point]) -> Rectangle:
    length = max(round(math.dist(*points), 1), 1)
    return Rectangle(_upright(points).centre, length, max(round(length / 4), 1), round(angle_of(*points), 1))


def _circle(points: Sequence[Point]) -> Circle:
    return Circle(points[0], round(math.dist(*points), 1))


def _for_mask(tool: Tool, kind: ShapeKind) -> Tool:
    return tool._replace(make=lambda points: MaskShape(kind, tool.make(points)))


def _through(kind: ShapeKind) -> Callable[[Sequence[Point]], MaskShape]:
    return lambda points: MaskShape(kind, points=tuple(points))


_ACROSS = "Drag from corner to corner."
_CORNERS = "Click each corner; double-click or Enter ends it."
_POINT = Tool("Point", "point", "R", "Click on the picture.", Gesture.CLICK, lambda points: points[-1])
_SEGMENT = Tool("Segment", "segment", "R", "Drag from start to end.", Gesture.DRAG, Segment._make, follows_line=True)
_CIRCLE = Tool("Circle", "circle", "E", "Drag from the centre to the rim.", Gesture.DRAG, _circle)
_RECTANGLE = Tool("Rectangle", "rectangle", "R", _ACROSS, Gesture.DRAG, _upright)
_BOX = _RECTANGLE._replace(name="Box", make=lambda points: box_around(_upright(points)))
_ROTATED = Tool(
    "Rotated rectangle", "rotated_rectangle", "T", "Drag along its middle.", Gesture.DRAG, _along, follows_line=True
)
_PATH = Tool("Path", "path", "R", _CORNERS, Gesture.CORNERS, Polyline.through, 2, follows_line=True)
_POLYGON = Tool(
    "Polygon", "polygon", "P", _CORNERS, Gesture.CORNERS, lambda at: Polyline.through(at, True), 3, follows_line=True
)
_BRUSH = Tool("Brush", "brush", "B", "Drag to paint; [ and ] size it.", Gesture.STROKE, _through(ShapeKind.STROKE))

TOOLS: dict[type, tuple[Tool, ...]] = {
    Point: (_POINT,),
    Segment: (_SEGMENT,),
    Circle: (_CIRCLE,),
    Box: (_BOX,),
    Rectangle: (_RECTANGLE, _ROTATED),
    Polyline: (_PATH, _POLYGON),
    Mask: (
        _for_mask(_RECTANGLE, ShapeKind.RECTANGLE),
        _for_mask(_ROTATED, ShapeKind.RECTANGLE),
        _for_mask(_RECTANGLE, ShapeKind.ELLIPSE)._replace(name="Ellipse", icon="ellipse", key="E"),
        _POLYGON._replace(make=_through(ShapeKind.POLYGON)),
        _BRUSH,
        _BRUSH._replace(name="Eraser", icon="eraser", key="X", hint="Drag to erase; [ and ] size it.", erases=True),
    ),
}
