"""Turns the mouse and the keys into edits of a geometric input. It knows nothing of projects."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from glyphwire.gui.preview.editors import handles
from glyphwire.gui.preview.editors.sketch import Item, SketchKind, field_names, new_field_name
from glyphwire.gui.preview.editors.sketch_painter import SketchPainter
from glyphwire.gui.preview.editors.tools import TOOLS, Gesture, Tool
from glyphwire.gui.preview.figures import distance_to, encloses, outline
from glyphwire.gui.preview.view import REACH, PictureView
from glyphwire.gui.preview.viewport import Viewport
from glyphwire_filters.core.geometry import CoordinateSystem, Point, Polyline, aligned
from glyphwire_filters.core.mask import MaskShape

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_BRUSH_KEYS = {Key.Key_BracketLeft: 1 / 1.25, Key.Key_BracketRight: 1.25}
LARGEST_BRUSH = 2000.0


class ShapeEditor(QObject):
    """Shapes are kept in the part's own coordinates; `alignment` says where the part lies in the picture."""

    edited = Signal(str)  # `items` changed, by a gesture of this name that may still go on.
    finished = Signal()  # The gesture is over.
    changed = Signal()  # Anything that a toolbar shows.

    def __init__(self, view: PictureView, kind: SketchKind) -> None:
        super().__init__()
        self.kind = kind
        self.tools = TOOLS[kind.cls]
        self.items: tuple[Item, ...] = ()
        self.alignment = CoordinateSystem()
        self.tool: Tool | None = None  # None selects, moves and resizes.
        self.active: int | None = None
        self.corner: int | None = None  # The handle of the active shape that was last touched.
        self.subtracts = False
        self.brush_radius = 0.0  # Chosen to suit the zoom, when a brush is first taken.
        self._view = view
        self._painter = SketchPainter()
        self._points: list[Point] = []  # Of the shape that is being drawn.
        self._joins_field = False
        self._mouse: Point | None = None
        self._drag: Callable[[Point, bool], Any] | None = None
        self._pressed_at: Point | None = None  # Until the mouse has moved far enough to mean a drag.

    @property
    def shape(self) -> Any:
        return None if self.active is None else self.items[self.active].shape

    @property
    def field(self) -> str | None:
        return None if self.active is None else self.items[self.active].field

    @property
    def _is_placing_corners(self) -> bool:
        return bool(self.tool and self.tool.gesture == Gesture.CORNERS and self._points)

    @property
    def _pixel(self) -> float:
        return 1 / (self._view.viewport.scale * self.alignment.scale)

    def show(self, items: tuple[Item, ...], alignment: CoordinateSystem) -> None:
        self.items, self.alignment = items, alignment
        if not self.kind.holds_many and items:
            self.active = 0
        elif self.active is not None and self.active >= len(items):
            self.active, self._drag = None, None
        self._refresh()

    def take(self, tool: Tool | None) -> None:
        self.tool, self._points = tool, []
        if tool and tool.gesture == Gesture.STROKE and not self.brush_radius:
            self.brush_radius = float(f"{12 * self._pixel:.1g}")
        self._view.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self._refresh()

    def select(self, index: int | None) -> None:
        self.active, self.corner = index, None
        self._refresh()

    def set_subtracts(self, subtracts: bool) -> None:
        self.subtracts = subtracts
        self._refresh()

    def set_brush_radius(self, radius: float) -> None:
        self.brush_radius = min(max(round(radius, 1), 0.5), LARGEST_BRUSH)
        self._refresh()

    def reshape(self, shape: Any, label: str = "Change") -> None:
        """Replace the active shape, as part of a gesture."""
        if self.active is not None:
            items = list(self.items)
            items[self.active] = items[self.active]._replace(shape=shape)
            self._edit(items, label)

    def commit(self, items: Sequence[Item], label: str) -> None:
        """An edit that is an undo step of its own."""
        self.finished.emit()
        self._edit(items, label)
        self.finished.emit()

    def delete(self) -> None:
        if (index := self.active) is not None:
            self.active, self._drag = None, None
            self.commit(self.items[:index] + self.items[index + 1 :], "Delete from")

    def clear(self) -> None:
        self.active = None
        self.commit((), "Clear")

    def rename_field(self, name: str) -> None:
        old = self.field
        self.commit([item._replace(field=name) if item.field == old else item for item in self.items], "Rename in")

    def _edit(self, items: Sequence[Item], label: str) -> None:
        self.items = tuple(items)
        self.edited.emit(label)
        self._refresh()

    def _refresh(self) -> None:
        self._view.update()
        self.changed.emit()

    # The mouse.

    def _local(self, at: Point) -> Point:
        """A point of the picture in the part's coordinates, no more exact than the zoom lets the hand be."""
        x, y = aligned(at, self.alignment.inverse())
        digits = max(0, -math.floor(math.log10(8 * self._pixel)))
        return Point(round(x, digits) + 0.0, round(y, digits) + 0.0)

    def _handle_at(self, at: Point) -> int | None:
        exact = aligned(at, self.alignment.inverse())
        gaps = [math.dist(handle.at, exact) for handle in self._handles()]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= REACH * self._pixel else None

    def _handles(self) -> list[handles.Handle]:
        return [] if self.shape is None or self.tool else handles.handles(self.shape, self._pixel)

    def _item_at(self, at: Point) -> int | None:
        """Lines come before insides, so that a shape that lies under another can be reached."""
        exact, inside = aligned(at, self.alignment.inverse()), None
        for index, (shape, _) in reversed(list(enumerate(self.items))):
            radius = shape.radius if isinstance(shape, MaskShape) else 0
            if len(line := outline(shape)) and distance_to(line, exact) <= max(REACH * self._pixel, radius):
                return index
            if inside is None and encloses(line, exact):
                inside = index
        return inside

    def press(self, at: Point, modifiers: Qt.KeyboardModifier) -> bool:
        self.finished.emit()
        self._pressed_at, start = at, self._local(at)
        if self.tool:
            self._joins_field = bool(modifiers & SHIFT)
            self._add_point(self.tool, start, bool(modifiers & SHIFT))
        elif (corner := self._handle_at(at)) is not None:
            self.corner, self._drag = corner, self._handles()[corner].drag
        elif (index := self._item_at(at)) is not None:
            self.active, self.corner, shape = index, None, self.items[index].shape
            self._drag = lambda to, _: handles.moved(shape, to.x - start.x, to.y - start.y)
        else:
            self.select(None if self.kind.holds_many else self.active)
            return False
        self._refresh()
        return True

    def _add_point(self, tool: Tool, point: Point, snap: bool) -> None:
        if tool.gesture != Gesture.CORNERS or not self._points:
            self._points = [point] if tool.gesture in (Gesture.CLICK, Gesture.STROKE) else [point, point]
        elif len(self._points) > 3 and math.dist(point, self._points[0]) <= REACH * self._pixel:
            self._end_corners(closed=True)
        else:  # The last point follows the mouse.
            self._points[-1:] = [handles.straightened(self._points[-2], point, snap)] * 2

    def move(self, at: Point, modifiers: Qt.KeyboardModifier) -> None:
        point, snap = self._local(at), bool(modifiers & SHIFT)
        self._mouse = point
        if self._pressed_at and math.dist(at, self._pressed_at) * self._view.viewport.scale > 2:
            self._pressed_at = None
        if self.tool and self._points:
            if self.tool.gesture == Gesture.STROKE:
                self._points.append(point)
            else:
                snap = snap and self.tool.follows_line
                self._points[-1] = handles.straightened(self._points[-2], point, True) if snap else point
        elif self._drag and not self._pressed_at:
            self.reshape(self._drag(point, snap))
        elif not self.tool:
            is_on_handle, is_on_shape = self._handle_at(at) is not None, self._item_at(at) is not None
            cursor = "CrossCursor" if is_on_handle else "SizeAllCursor" if is_on_shape else "ArrowCursor"
            self._view.setCursor(Qt.CursorShape[cursor])
        if self.tool:
            self._view.update()

    def release(self) -> None:
        if self.tool and self._points and self.tool.gesture != Gesture.CORNERS:
            if self.tool.gesture == Gesture.STROKE and len(self._points) > 2:
                simpler = cv2.approxPolyDP(np.array(self._points, np.float32), self._pixel / 2, False)
                self._points = list(Polyline.through(simpler).points)
            if self.tool.gesture == Gesture.DRAG and self._pressed_at:
                self.take(self.tool)  # A mere click draws nothing.
            else:
                self._keep(self._drawn())
        self._drag = None
        self.finished.emit()

    def double_click(self, at: Point) -> bool:
        if self._is_placing_corners:
            self._end_corners()
        elif not self.tool and handles.has_corners(self.shape):
            self.corner = None
            self.reshape(handles.with_corner_toggled(self.shape, self._local(at), REACH * self._pixel))
        else:
            return False
        return True

    def _end_corners(self, closed: bool = False) -> None:
        if self.tool and len(self._points) > self.tool.least_points:
            self._points.pop()
            drawn = self._drawn()
            if closed and isinstance(drawn.shape, Polyline):
                drawn = drawn._replace(shape=replace(drawn.shape, closed=True))
            self._keep(drawn)

    def _drawn(self) -> Item:
        assert self.tool
        shape, is_stroke = self.tool.make(self._points), self.tool.gesture == Gesture.STROKE
        if not isinstance(shape, MaskShape):
            return Item(shape)
        shape = replace(shape, subtract=self.subtracts or self.tool.erases, radius=self.brush_radius * is_stroke)
        if not self.kind.has_fields:
            return Item(shape, self.items[0].field if self.items else "")
        if self.items and (shape.subtract or (self.field and (is_stroke or self._joins_field))):
            return Item(shape, self.field or self._field_near(self._points[0]))
        return Item(shape, new_field_name(field_names(self.items)))

    def _field_near(self, at: Point) -> str:
        lines = [(line, item.field) for item in self.items if len(line := outline(item.shape))]
        return min(lines, key=lambda pair: 0 if encloses(pair[0], at) else distance_to(pair[0], at))[1]

    def _keep(self, item: Item) -> None:
        kept = self.items if self.kind.holds_many else ()
        # A field's shapes stay together, as they will be when the project gives them back.
        place = max((index + 1 for index, other in enumerate(kept) if other.field == item.field), default=len(kept))
        self.take(self.tool if self.tool and self.tool.gesture == Gesture.STROKE else None)
        self.active, self.corner = place, None
        self.commit((*kept[:place], item, *kept[place:]), "Draw")

    # The keys.

    def wants_key(self, event: QKeyEvent) -> bool:
        return self._action_of(event) is not None

    def key(self, event: QKeyEvent) -> None:
        if action := self._action_of(event):
            action()

    def _action_of(self, event: QKeyEvent) -> Callable[[], None] | None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return None
        key: Any = event.key()
        if key in _ARROWS and self.shape is not None:
            step = 10 if event.modifiers() & SHIFT else 1
            return lambda: self._nudge(_ARROWS[key][0] * step, _ARROWS[key][1] * step)
        if key in _BRUSH_KEYS and self.brush_radius:
            return lambda: self.set_brush_radius(self.brush_radius * _BRUSH_KEYS[key])
        if key in (Key.Key_Return, Key.Key_Enter) and self._is_placing_corners:
            return self._end_corners
        if key in (Key.Key_Delete, Key.Key_Backspace):
            return self._take_corner_back if self._points else self.delete
        if key == Key.Key_Escape and (self.tool or self.corner is not None):
            return lambda: self.take(self.tool if self._points else None) if self.tool else self.select(self.active)
        for letter, tool in (("V", None), *((tool.key, tool) for tool in self.tools)):
            if key == ord(letter) and not event.modifiers():
                return lambda: self.take(tool)
        return None

    def _nudge(self, dx: float, dy: float) -> None:
        """Moves the corner of a path that was last touched, or else the whole shape."""
        if self.corner is not None and handles.has_corners(self.shape) and self.corner < len(self._handles()):
            at, drag, _ = self._handles()[self.corner]
            self.reshape(drag(Point(at.x + dx, at.y + dy), False), "Move")
        else:
            self.reshape(handles.moved(self.shape, dx, dy), "Move")

    def _take_corner_back(self) -> None:
        self._points = (
            self._points[:-2] + self._points[-1:] if self._is_placing_corners and len(self._points) > 2 else []
        )
        self._refresh()

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        drawn = self._drawn() if self.tool and self._points else None
        items = () if drawn and not self.kind.holds_many else self.items
        self._painter.look(painter, viewport, self.alignment)
        if self.kind.is_mask:
            self._painter.paint_cover(items, drawn, self._view.frame)
        self._painter.paint_shapes(items, None if self.tool else self.active, drawn, self.kind.has_fields)
        self._painter.paint_handles(self._handles(), self.corner)
        if self.tool and self.tool.gesture == Gesture.STROKE and self._mouse and self._view.underMouse():
            self._painter.paint_brush(self._mouse, self.brush_radius)
