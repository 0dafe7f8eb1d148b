"""A mask as the user drew it: shapes and strokes that stay editable, and the pixels they cover."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import groupby, pairwise
from typing import TypeAlias

import numpy as np

from glyphwire_filters.core.geometry import (
    Box,
    Circle,
    CoordinateSystem,
    Point,
    Points,
    Polyline,
    Rectangle,
    aligned,
    checked_shape,
)
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spans import Frame, Spans, united, without

_ROWS_AT_ONCE = 32


class ShapeKind(StrEnum):
    RECTANGLE = "rectangle"
    ELLIPSE = "ellipse"
    POLYGON = "polygon"
    STROKE = "stroke"


@dataclass(frozen=True)
class MaskShape:
    """A rectangle, or the ellipse inside it, has `bounds`; a polygon has `points`; a stroke `points` and `radius`."""

    kind: ShapeKind
    bounds: Rectangle | None = None
    points: tuple[Point, ...] = ()
    radius: float = 0.0
    subtract: bool = False

    def __post_init__(self) -> None:
        if self.kind in (ShapeKind.RECTANGLE, ShapeKind.ELLIPSE) and self.bounds is None:
            raise ValueError(f"a mask's {self.kind} needs its bounds")
        checked_shape((self.bounds or (), self.points, self.radius))

    def outline(self) -> Points:
        """The corners of its bounds, or its points."""
        return self.bounds.corners() if self.bounds else np.array(self.points, np.float64).reshape(-1, 2)

    def aligned(self, alignment: CoordinateSystem) -> "MaskShape":
        return replace(
            self,
            bounds=self.bounds and aligned(self.bounds, alignment),
            points=aligned(Polyline(self.points), alignment).points,
            radius=self.radius * alignment.scale,
        )


@dataclass(frozen=True)
class Mask:
    """Shapes, added or subtracted in order. A mask that starts by subtracting starts from the whole frame."""

    shapes: tuple[MaskShape, ...] = ()
    name: str = ""

    @staticmethod
    def of(shape: Box | Rectangle | Circle | Polyline) -> "Mask":
        if isinstance(shape, Polyline):
            return Mask((MaskShape(ShapeKind.POLYGON, points=shape.points),))
        if isinstance(shape, Circle):
            return Mask((MaskShape(ShapeKind.ELLIPSE, Rectangle(shape.centre, 2 * shape.radius, 2 * shape.radius)),))
        return Mask((MaskShape(ShapeKind.RECTANGLE, shape.to_rectangle() if isinstance(shape, Box) else shape),))

    def aligned(self, alignment: CoordinateSystem | None) -> "Mask":
        if alignment is None:
            return self
        return replace(self, shapes=tuple(shape.aligned(alignment) for shape in self.shapes))


Roi: TypeAlias = Mask | Region
"""What a mask input takes: shapes that were drawn, or a region that was found."""


def roi_region(
    roi: Roi | Box | Rectangle | Circle, alignment: CoordinateSystem | None, width: int, height: int
) -> Region:
    """The pixels of a `width` × `height` picture whose centres the mask covers, once it is aligned."""
    if isinstance(roi, Region):
        return _placed_region(roi, alignment, width, height)
    return _rasterise((roi if isinstance(roi, Mask) else Mask.of(roi)).aligned(alignment), width, height)


def _placed_region(region: Region, alignment: CoordinateSystem | None, width: int, height: int) -> Region:
    if alignment is None and (region.width, region.height) == (width, height):
        return region
    if (box := region.box) is None:
        return Region.empty(width, height)
    alignment = alignment or CoordinateSystem()
    corners = aligned(box.to_rectangle(), alignment).corners()
    limits = np.clip((np.floor(corners.min(0)), np.ceil(corners.max(0))), 0, (width, height)).astype(int)
    (left, top), (right, bottom) = limits.tolist()
    # The border of the patch is empty, so clipping sends everything outside the region's box to "no".
    source = region.patch(Box(box.x - 1, box.y - 1, box.width + 2, box.height + 2))
    (a, b, c), (d, e, f) = alignment.inverse().matrix
    x, bands = np.arange(left, right) + 0.5, [Region.empty(width, height).runs]
    for first in range(top, bottom, _ROWS_AT_ONCE):
        y = np.arange(first, min(first + _ROWS_AT_ONCE, bottom))[:, None] + 0.5
        columns = np.clip(a * x + (b * y + c - box.x + 1), 0, box.width + 1).astype(np.intp)
        rows = np.clip(d * x + (e * y + f - box.y + 1), 0, box.height + 1).astype(np.intp)
        bands.append(Region.from_patch(source[rows, columns], left, first, width, height).runs)
    return Region(np.concatenate(bands), width, height)


@lru_cache(maxsize=64)  # A project applies the same few masks to every picture.
def _rasterise(mask: Mask, width: int, height: int) -> Region:
    frame = Frame(width, height)
    covered = frame.everything() if mask.shapes and mask.shapes[0].subtract else united(())
    for subtracts, shapes in groupby(mask.shapes, lambda shape: shape.subtract):
        parts = [spans for shape in shapes for spans in _spans_of(shape, frame)]
        covered = without(covered, parts) if subtracts else united([covered, *parts])
    return frame.region(covered)


def _spans_of(shape: MaskShape, frame: Frame) -> list[Spans]:
    outline = shape.outline()
    if shape.kind == ShapeKind.STROKE:
        return [frame.near_segment(*ends, shape.radius) for ends in pairwise(np.vstack((outline[:1], outline)))]
    if shape.kind == ShapeKind.ELLIPSE and shape.bounds:
        return [frame.ellipse(shape.bounds)]
    return [frame.polygon(outline)]
