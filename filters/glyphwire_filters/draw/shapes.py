"""Draws regions and shapes."""

import math
from collections.abc import Sequence
from typing import Annotated, TypeAlias, TypeVar

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import (
    Box,
    Circle,
    CoordinateSystem,
    Point,
    Points,
    Polyline,
    Rectangle,
    Segment,
    aligned,
)
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.spec import Range
from glyphwire_filters.draw.paint import RED, Colour, Opacity, painted
from glyphwire_filters.region.feature_table import areas, blob_counts
from glyphwire_filters.region.sets import region_union_of_array

Drawable = TypeVar("Drawable", Point, Segment, Box, Rectangle, Circle, Polyline)
Filled: TypeAlias = Annotated[bool, "Else only the outline."]
Thickness: TypeAlias = Annotated[int, Range(1, 200), "Of lines, in pixels."]

_SHAPE_WORDS = ("point", "segment", "line", "box", "rectangle", "circle", "path", "annotate")
_FRACTION_BITS = 4
_FARTHEST = 2**20  # OpenCV draws in fixed point, which overflows further out.


@filter("DrawRegion", keywords=("overlay", "paint", "highlight", "annotate"))
def draw_region(
    image: Image, region: Region, colour: Colour = RED, opacity: Opacity = 0.5, filled: Filled = True
) -> Image:
    """Paint one region onto a colour copy of a picture."""
    return draw_regions(image, [region], colour, opacity, filled)


@filter("DrawRegions", keywords=("overlay", "paint", "highlight", "blobs", "annotate"))
def draw_regions(
    image: Image,
    regions: Sequence[Region],
    colour: Colour = RED,
    opacity: Opacity = 0.5,
    filled: Filled = True,
) -> Image:
    """Paint an array of regions onto one colour copy of a picture."""
    drawn = region_union_of_array(regions if filled else _outlines(RegionArray.of(regions)))
    coverage = drawn.patch(Box(0, 0, image.shape[1], image.shape[0])).view(np.uint8) * np.uint8(255)
    return painted(image, coverage, colour, opacity)


def _outlines(regions: RegionArray) -> list[Region]:
    """The pixels of each region that touch its outside. All are found at once if no two regions touch."""
    whole = region_union_of_array(regions)
    are_apart = whole.area == areas(regions).sum() and blob_counts([whole])[0] == blob_counts(regions).sum()
    outlines = []
    for region in [whole] if are_apart else regions:
        if (box := region.box) is not None:
            patch = region.patch(box).view(np.uint8)
            outline = patch - cv2.erode(patch, None, borderValue=0)
            outlines.append(Region.from_patch(outline, box.x, box.y, region.width, region.height))
    return outlines


@filter("DrawShape", keywords=_SHAPE_WORDS)
def draw_shape(
    image: Image,
    shape: Annotated[Drawable, "A point, segment, box, rectangle, circle or path."],
    shape_alignment: CoordinateSystem | None = None,
    colour: Colour = RED,
    opacity: Opacity = 1.0,
    thickness: Thickness = 2,
    filled: Filled = False,
) -> Image:
    """Draw one shape onto a colour copy of a picture. A point is a cross."""
    return draw_shapes(image, [shape], shape_alignment, colour, opacity, thickness, filled)


@filter("DrawShapes", keywords=_SHAPE_WORDS)
def draw_shapes(
    image: Image,
    shapes: Annotated[Sequence[Drawable], "Points, segments, boxes, rectangles, circles or paths."],
    shapes_alignment: CoordinateSystem | None = None,
    colour: Colour = RED,
    opacity: Opacity = 1.0,
    thickness: Thickness = 2,
    filled: Filled = False,
) -> Image:
    """Draw an array of shapes onto one colour copy of a picture. A point is a cross."""
    coverage = np.zeros(image.shape[:2], np.uint8)
    for shape in shapes:
        placed = aligned(shape.to_rectangle() if isinstance(shape, Box) else shape, shapes_alignment)
        for points, closed in _strokes(placed, thickness):
            if not len(points) or not np.isfinite(points).all():
                continue
            fixed = np.rint(np.clip(points - 0.5, -_FARTHEST, _FARTHEST) * 2**_FRACTION_BITS).astype(np.int32)
            if filled and closed:
                cv2.fillPoly(coverage, [fixed], 255, cv2.LINE_AA, _FRACTION_BITS)
            else:
                cv2.polylines(coverage, [fixed], closed, 255, thickness, cv2.LINE_AA, _FRACTION_BITS)
    return painted(image, coverage, colour, opacity)


def _strokes(shape: Point | Segment | Rectangle | Circle | Polyline, thickness: int) -> list[tuple[Points, bool]]:
    """The shape as paths, each with whether it is closed."""
    if isinstance(shape, Point):
        return [(np.array([-arm, arm]) + shape, False) for arm in np.eye(2) * (3 + 2 * thickness)]
    if isinstance(shape, Segment):
        return [(np.array(shape, np.float64), False)]
    if isinstance(shape, Rectangle):
        # Through the outermost pixels' centres, so that a box marks its own pixels and not their neighbours.
        return [(shape._replace(width=max(shape.width - 1, 0), height=max(shape.height - 1, 0)).corners(), True)]
    if isinstance(shape, Circle):
        angles = np.linspace(0, math.tau, int(12 + 8 * math.sqrt(min(abs(shape.radius), _FARTHEST))), endpoint=False)
        return [(np.column_stack((np.cos(angles), np.sin(angles))) * shape.radius + shape.centre, True)]
    return [(np.array(shape.points, np.float64).reshape(-1, 2), shape.closed)]
