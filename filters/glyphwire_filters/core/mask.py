"""A mask as the user drew it: shapes and strokes that stay editable, and the pixels they cover."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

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
    reach = _pixels_around(aligned(box.to_rectangle(), alignment).corners(), 0, width, height)
    x, y = _centres(reach, alignment.inverse())
    # The border of the patch is empty, so clipping sends everything outside the region's box to "no".
    source = region.patch(Box(box.x - 1, box.y - 1, box.width + 2, box.height + 2))
    columns = np.clip(np.floor(x) - box.x + 1, 0, box.width + 1).astype(np.intp)
    rows = np.clip(np.floor(y) - box.y + 1, 0, box.height + 1).astype(np.intp)
    return Region.from_patch(source[rows, columns], reach.x, reach.y, width, height)


@lru_cache(maxsize=64)  # A project applies the same few masks to every picture.
def _rasterise(mask: Mask, width: int, height: int) -> Region:
    if not mask.shapes:
        return Region.empty(width, height)
    starts_full = mask.shapes[0].subtract
    window = Box(0, 0, width, height)
    if not starts_full:
        outline = np.concatenate([shape.outline() for shape in mask.shapes])
        window = _pixels_around(outline, max(shape.radius for shape in mask.shapes), width, height)
    canvas = np.full((window.height, window.width), starts_full)
    to_window = CoordinateSystem(Point(-window.x, -window.y))
    for shape in mask.shapes:
        _paint(canvas, shape.aligned(to_window))
    return Region.from_patch(canvas, window.x, window.y, width, height)


def _paint(canvas: npt.NDArray[np.bool_], shape: MaskShape) -> None:
    outline = shape.outline()
    if not len(outline):
        return
    # A stroke is painted a segment at a time, so that its cost follows its length and not its bounding box.
    parts = pairwise(np.vstack((outline[:1], outline))) if shape.kind == ShapeKind.STROKE else [outline]
    for part in map(np.array, parts):
        box = _pixels_around(part, shape.radius, canvas.shape[1], canvas.shape[0])
        if shape.kind == ShapeKind.STROKE:
            covered = _near_segment(part, shape.radius, box)
        elif shape.kind == ShapeKind.ELLIPSE and shape.bounds:
            covered = _inside_ellipse(shape.bounds, box)
        else:
            covered = _inside_polygon(part, box)
        canvas[box.y : box.y + box.height, box.x : box.x + box.width][covered] = not shape.subtract


def _pixels_around(points: Points, margin: float, width: int, height: int) -> Box:
    if not len(points):
        return Box(0, 0, 0, 0)
    left, top = np.clip(np.floor(points.min(0) - margin), 0, (width, height)).astype(int).tolist()
    right, bottom = np.clip(np.ceil(points.max(0) + margin), 0, (width, height)).astype(int).tolist()
    return Box(left, top, right - left, bottom - top)


def _centres(box: Box, system: CoordinateSystem) -> tuple[Points, Points]:
    """The x and the y of each pixel centre of a box, mapped through a coordinate system."""
    x, y = np.arange(box.width) + box.x + 0.5, np.arange(box.height)[:, None] + box.y + 0.5
    (a, b, c), (d, e, f) = system.matrix
    return a * x + (b * y + c), d * x + (e * y + f)


def _inside_ellipse(bounds: Rectangle, box: Box) -> npt.NDArray[np.bool_]:
    x, y = _centres(box, CoordinateSystem(bounds.centre, bounds.angle).inverse())
    return (x * bounds.height) ** 2 + (y * bounds.width) ** 2 < (bounds.width * bounds.height / 2) ** 2


def _near_segment(ends: Points, radius: float, box: Box) -> npt.NDArray[np.bool_]:
    x, y = _centres(box, CoordinateSystem(Point(*-ends[0])))
    along_x, along_y = ends[1] - ends[0]
    share = np.clip((x * along_x + y * along_y) / (along_x**2 + along_y**2 or 1), 0, 1)
    return (x - share * along_x) ** 2 + (y - share * along_y) ** 2 <= radius**2


def _inside_polygon(corners: Points, box: Box) -> npt.NDArray[np.bool_]:
    """Even-odd fill by pixel centres. OpenCV's fill also takes every pixel that an edge touches."""
    crossings = np.zeros((box.height, box.width + 1), bool)
    for (x0, y0), (x1, y1) in pairwise(np.vstack((corners, corners[:1])) - (box.x + 0.5, box.y + 0.5)):
        rows = np.arange(*np.clip(np.ceil(sorted((y0, y1))), 0, box.height).astype(int))
        if len(rows):
            columns = np.clip(np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0)), 0, box.width).astype(int)
            crossings[rows, columns] ^= True
    return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]
