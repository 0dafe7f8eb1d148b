"""Draws the shapes that are being edited, their handles, and what a mask covers."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from glyphwire.gui.preview.editors.handles import Handle
from glyphwire.gui.preview.editors.sketch import Item, masks_of
from glyphwire.gui.preview.figures import outline
from glyphwire.gui.preview.layers import HIGHLIGHT, draw_indexed, draw_label, draw_line
from glyphwire.gui.preview.viewport import Viewport
from glyphwire.gui.theme import translucent
from glyphwire_filters.core.geometry import Circle, CoordinateSystem, Point, Points, Rectangle, Segment
from glyphwire_filters.core.mask import MaskShape, ShapeKind

INK = QColor("#4da3ff")
_ACTIVE = QColor("#9fd0ff")
_SUBTRACTED = QColor("#ff9f1c")
# Outside the mask, inside it, and on its edge.
_COVER = [QColor(10, 14, 24, 95).rgba(), translucent(INK, 30).rgba(), INK.rgba()]
_FRACTION_BITS = 4
_THICKEST_LINE = 32767  # OpenCV's limit.

Cover = npt.NDArray[np.uint8]


class SketchPainter:
    """Call `look` first, at each painting."""

    def __init__(self) -> None:
        self._kept: tuple[Any, Cover, Cover] | None = None

    def look(self, painter: QPainter, viewport: Viewport, alignment: CoordinateSystem) -> None:
        self._painter, self._viewport, self._alignment = painter, viewport, alignment
        self._screen = viewport.magnified(painter.device().devicePixelRatioF())

    def _on_screen(self, points: npt.ArrayLike) -> Points:
        return self._viewport.to_screen(self._alignment.to_picture(points))

    def paint_cover(self, items: Sequence[Item], drawn: Item | None, frame: Points | None) -> None:
        """The mask is made at the screen's size, and a stroke adds only itself to what is kept of the rest."""
        if frame is None or not (items or drawn):
            return
        field = drawn.field if drawn else None
        key = items, field, self._screen, self._alignment
        if self._kept is None or self._kept[0] != key:
            others, own = np.zeros((2, self._screen.height, self._screen.width), np.uint8)
            for mask in masks_of(items):
                cover = np.full_like(own, mask.shapes[0].subtract)
                for shape in mask.shapes:
                    self._fill(cover, shape)
                (own if mask.name == field else others)[:] |= cover
            self._kept = key, others, own
        _, others, own = self._kept
        if drawn:
            is_first = all(item.field != field for item in items)
            own = np.full_like(own, drawn.shape.subtract) if is_first else own.copy()
            self._fill(own, drawn.shape)
        cover = others | own
        edge = cover - cv2.erode(cover, np.ones((3, 3), np.uint8))
        self._painter.setClipRect(QRectF(*(QPointF(x, y) for x, y in self._viewport.to_screen(frame))))
        draw_indexed(self._painter, self._viewport, cover + edge, _COVER)
        self._painter.setClipping(False)

    def _fill(self, cover: Cover, shape: MaskShape) -> None:
        line = self._screen.to_screen(self._alignment.to_picture(outline(shape))) - 0.5
        if not len(line):
            return
        points = (np.clip(line, -1e6, 1e6) * 2**_FRACTION_BITS).astype(np.int32)
        if shape.kind == ShapeKind.STROKE:
            width = min(max(round(2 * shape.radius * self._alignment.scale * self._screen.scale), 1), _THICKEST_LINE)
            points = np.vstack((points[:1], points))
            cv2.polylines(cover, [points], False, int(not shape.subtract), width, cv2.LINE_8, _FRACTION_BITS)
        else:
            cv2.fillPoly(cover, [points], int(not shape.subtract), cv2.LINE_8, _FRACTION_BITS)

    def paint_shapes(self, items: Sequence[Item], active: int | None, drawn: Item | None, named: bool) -> None:
        if self._alignment != CoordinateSystem():
            axes = self._viewport.to_screen(outline(self._alignment._replace(scale=0.8 / self._viewport.scale)))
            draw_line(self._painter, axes, HIGHLIGHT, 1.2)
        for index, (shape, _) in enumerate([*items, *([drawn] if drawn else [])]):
            is_stroke = isinstance(shape, MaskShape) and shape.kind == ShapeKind.STROKE
            if (is_stroke and index != active) or not len(line := self._on_screen(outline(shape))):
                continue
            subtracts = isinstance(shape, MaskShape) and shape.subtract
            colour = _SUBTRACTED if subtracts else _ACTIVE if index == active else INK
            draw_line(self._painter, line, colour, 1.8 if index == active else 1.2, dashed=subtracts)
            if isinstance(shape, Segment | Rectangle):
                self._paint_direction(line, colour)
            elif isinstance(shape, Circle):
                draw_line(self._painter, self._on_screen(shape.centre), colour, 1)
        for mask in masks_of(items) if named else ():
            if len(line := self._on_screen(outline(mask.shapes[0]))):
                is_active = active is not None and items[active].field == mask.name
                left, top = line.min(0)
                draw_label(self._painter, left, top - 3, mask.name, _ACTIVE if is_active else INK)

    def _paint_direction(self, line: Points, colour: QColor) -> None:
        """An arrow head, since a scan or a line of text runs one way."""
        step = line[1] - line[0]
        middle = line[:4].mean(0)
        arrow = CoordinateSystem(Point(*middle), float(np.degrees(np.arctan2(step[1], step[0]))))
        draw_line(self._painter, arrow.to_picture([(-4, -5), (4, 0), (-4, 5)]), colour, 1.5)

    def paint_handles(self, handles: Sequence[Handle], touched: int | None) -> None:
        painter = self._painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("#10305a"), 1))
        for index, handle in enumerate(handles):
            x, y = self._on_screen(handle.at)[0]
            painter.setBrush(HIGHLIGHT if index == touched else QColor("white"))
            if handle.turns:
                painter.drawEllipse(QPointF(x, y), 4.5, 4.5)
            else:
                painter.drawRect(QRectF(round(x) - 3.5, round(y) - 3.5, 7, 7))

    def paint_brush(self, at: Point, radius: float) -> None:
        draw_line(self._painter, self._on_screen(outline(Circle(at, radius))), QColor("white"), 1)
