"""Regions from masks and shapes, and pictures from regions."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Circle, CoordinateSystem, Point, Polyline, Rectangle, aligned
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Mask, MaskShape, Roi, ShapeKind, roi_region
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range

LARGEST_SIDE = 20_000
FrameSide: TypeAlias = Annotated[int, Range(1, LARGEST_SIDE), "The size of the picture that the region belongs on."]
Alignment: TypeAlias = Annotated[CoordinateSystem | None, "Moves the shape with a located part."]


class FieldMasksOutputs(NamedTuple):
    masks: Sequence[Mask]
    names: Annotated[Sequence[str], Hint.MAIN]
    rectangles: Annotated[Sequence[Rectangle], Hint.MAIN, "Around each field, for ExtractText and the deep readers."]


@filter("MaskToRegion", keywords=("draw", "roi", "area", "shape", "paint"))
def mask_to_region(
    image: Annotated[Image, "The picture to draw the mask on. Only its size is used."],
    roi: Annotated[Roi | None, Hint.MAIN, "Auto: the whole picture."] = None,
    roi_alignment: Alignment = None,
) -> Region:
    """The pixels of a picture that a drawn mask, or a wired shape, covers."""
    height, width = image.shape[:2]
    if roi is None:
        return create_box_region(Box(0, 0, width, height), None, width, height)
    return roi_region(roi, roi_alignment, width, height)


@filter("FieldMasks", keywords=("fields", "zones", "form", "named masks", "roi", "draw"))
def field_masks(
    image: Annotated[Image, "The picture to draw the fields on."],
    masks: Annotated[Sequence[Mask], "One named mask for each field."] = (),
    masks_alignment: Alignment = None,
) -> FieldMasksOutputs:
    """Hold a drawn mask for each field of a card or form. A filter wired to the masks runs once for each field."""
    if not all(isinstance(mask, Mask) for mask in masks):
        raise FilterError("a field is a drawn mask with a name, and cannot be a region", "masks")
    names = [mask.name or f"field{number}" for number, mask in enumerate(masks, 1)]
    if len(set(names)) < len(names):
        raise FilterError(f"two fields are called {max(names, key=names.count)!r}: rename one", "masks")
    rectangles = [aligned(_rectangle_around(mask), masks_alignment) for mask in masks]
    named = [Mask(mask.shapes, name).aligned(masks_alignment) for mask, name in zip(masks, names, strict=True)]
    return FieldMasksOutputs(named, names, rectangles)


def _rectangle_around(mask: Mask) -> Rectangle:
    """At the angle of the mask's first rectangle or ellipse. What it subtracts is not left out."""
    added = [shape for shape in mask.shapes if not shape.subtract and len(shape.outline())]
    if not added:
        return Rectangle(Point(0, 0), 0, 0)
    frame = CoordinateSystem(angle=next((shape.bounds.angle for shape in added if shape.bounds), 0))
    level = [shape.aligned(frame.inverse()) for shape in added]
    low = np.min([shape.outline().min(0) - shape.radius for shape in level], 0)
    high = np.max([shape.outline().max(0) + shape.radius for shape in level], 0)
    return aligned(Rectangle(Point(*((low + high) / 2).tolist()), *(high - low).tolist()), frame)


@filter("RegionToImage", keywords=("binary", "black and white", "mask", "render"))
def region_to_image(
    region: Region, inverted: Annotated[bool, "Black on white, as print is, instead of white on black."] = False
) -> Image:
    """An 8-bit picture of a region's frame: white where the region is, and black elsewhere."""
    if not (region.width and region.height):
        raise FilterError("the region has no frame, as it was made from an empty array", "region")
    pixels = np.asarray(region).view(np.uint8)
    return pixels - np.uint8(1) if inverted else -pixels  # Unsigned bytes wrap, so -1 is 255.


@filter("CreateBoxRegion", keywords=("shape", "rectangle"))
def create_box_region(
    box: Box, box_alignment: Alignment = None, frame_width: FrameSide = 640, frame_height: FrameSide = 480
) -> Region:
    """The pixels of an upright box."""
    return roi_region(box, box_alignment, frame_width, frame_height)


@filter("CreateRectangleRegion", keywords=("shape", "rotated box"))
def create_rectangle_region(
    rectangle: Rectangle,
    rectangle_alignment: Alignment = None,
    frame_width: FrameSide = 640,
    frame_height: FrameSide = 480,
) -> Region:
    """The pixels whose centres lie in a rotated rectangle."""
    return roi_region(rectangle, rectangle_alignment, frame_width, frame_height)


@filter("CreateCircleRegion", keywords=("shape", "disc", "disk"))
def create_circle_region(
    circle: Circle, circle_alignment: Alignment = None, frame_width: FrameSide = 640, frame_height: FrameSide = 480
) -> Region:
    """The pixels whose centres lie in a circle."""
    return roi_region(circle, circle_alignment, frame_width, frame_height)


@filter("CreateEllipseRegion", keywords=("shape", "oval"))
def create_ellipse_region(
    ellipse: Annotated[Rectangle, "The rectangle that just holds the ellipse."],
    ellipse_alignment: Alignment = None,
    frame_width: FrameSide = 640,
    frame_height: FrameSide = 480,
) -> Region:
    """The pixels whose centres lie in an ellipse."""
    return roi_region(Mask((MaskShape(ShapeKind.ELLIPSE, ellipse),)), ellipse_alignment, frame_width, frame_height)


@filter("CreatePolygonRegion", keywords=("shape", "fill", "outline"))
def create_polygon_region(
    polygon: Polyline, polygon_alignment: Alignment = None, frame_width: FrameSide = 640, frame_height: FrameSide = 480
) -> Region:
    """The pixels whose centres lie inside a path, which is closed if it is open."""
    return roi_region(Mask.of(polygon), polygon_alignment, frame_width, frame_height)


@filter("CreatePathRegion", keywords=("shape", "line", "stroke", "band"))
def create_path_region(
    path: Polyline,
    path_alignment: Alignment = None,
    thickness: Annotated[float, Range(1, 2000)] = 1.0,
    frame_width: FrameSide = 640,
    frame_height: FrameSide = 480,
) -> Region:
    """The pixels of a band along a path."""
    points = (*path.points, *path.points[:1]) if path.closed else path.points
    stroke = MaskShape(ShapeKind.STROKE, points=points, radius=thickness / 2)
    return roi_region(Mask((stroke,)), path_alignment, frame_width, frame_height)
