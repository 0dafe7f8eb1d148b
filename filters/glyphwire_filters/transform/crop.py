"""Cuts a part out of a picture."""

from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, CoordinateSystem, Polyline, Rectangle, aligned
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi, roi_region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import (
    MAX_SIDE,
    BorderValue,
    Interpolation,
    Scale,
    TransformedOutputs,
    resample,
    whole_size,
)


@filter("CropImage", keywords=("cut", "trim", "box"))
def crop_image(
    image: Image,
    box: Box,
    box_alignment: Annotated[CoordinateSystem | None, "The crop is the upright box around the moved one."] = None,
    margin: Annotated[int, Range(0, MAX_SIDE), "Added on each side, in pixels."] = 0,
) -> TransformedOutputs:
    """Cut out the part of a box that lies in the picture, without copying any pixel."""
    x, y, width, height = box
    left, top, right, bottom = x, y, x + width, y + height
    if box_alignment is not None:
        corners = aligned(Box(*box).to_rectangle(), box_alignment).corners().round().astype(int)
        (left, top), (right, bottom) = corners.min(0).tolist(), corners.max(0).tolist()
    left, top = max(left - margin, 0), max(top - margin, 0)
    view = image[top : max(bottom + margin, 0), left : max(right + margin, 0)]
    if not view.size or width < 0 or height < 0:
        raise FilterError(f"{tuple(box)} covers no pixel of the {image.shape[1]} × {image.shape[0]} picture", "box")
    return TransformedOutputs(view, MatrixTransform.shift(left, top))


@filter("CropImageToRegion", keywords=("cut", "mask", "blob", "field"))
def crop_image_to_region(
    image: Image,
    roi: Annotated[Roi, "A drawn mask or a found region."],
    roi_alignment: CoordinateSystem | None = None,
    margin: Annotated[int, Range(0, MAX_SIDE), "Added on each side, in pixels."] = 0,
) -> TransformedOutputs | None:
    """Cut out the upright box around a mask or region. Nil if it covers no pixel."""
    box = roi_region(roi, roi_alignment, image.shape[1], image.shape[0]).box
    return None if box is None else crop_image(image, box, margin=margin)


@filter("CropImageToRectangle", keywords=("cut", "straighten", "rotated", "field"))
def crop_image_to_rectangle(
    image: Image,
    rectangle: Rectangle,
    rectangle_alignment: CoordinateSystem | None = None,
    scale: Scale = 1.0,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Cut out a rotated rectangle and turn it upright."""
    rectangle = aligned(rectangle, rectangle_alignment)
    width, height = whole_size(rectangle.width * scale, rectangle.height * scale, "rectangle")
    rows = CoordinateSystem(rectangle.centre, rectangle.angle, 1 / scale).matrix
    rows[:, 2] -= rows[:, :2] @ (width / 2, height / 2)
    return resample(image, MatrixTransform.affine(rows), (width, height), interpolation, border_value)


@filter("CropImageToQuadrangle", keywords=("perspective", "four point", "rectify", "keystone", "warp", "card"))
def crop_image_to_quadrangle(
    image: Image,
    corners: Annotated[Polyline, "Four points in order round the shape, the result's top left first."],
    corners_alignment: CoordinateSystem | None = None,
    width: Annotated[int | None, Range(1, MAX_SIDE), "Auto: the longer of the top and bottom sides."] = None,
    height: Annotated[int | None, Range(1, MAX_SIDE), "Auto: the longer of the left and right sides."] = None,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Undo perspective: stretch a card, sign or display seen at a slant into an upright rectangle."""
    if len(corners.points) != 4:
        raise FilterError(f"expected 4 corners, got {len(corners.points)}", "corners")
    points = np.array(aligned(corners, corners_alignment).points)
    sides = np.roll(points, -1, axis=0) - points
    turns = np.linalg.det(np.stack((sides, np.roll(sides, -1, axis=0)), axis=1))
    if (turns < 0).all():  # Taken as given, anticlockwise corners would mirror the text.
        points, sides = points[[0, 3, 2, 1]], -sides[::-1]
    elif not (turns > 0).all():
        raise FilterError("the corners must go round a convex shape, in order", "corners")
    top, right, bottom, left = np.hypot(*sides.T)
    size = whole_size(width or max(top, bottom), height or max(left, right), "corners")
    upright = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    matrix = cv2.getPerspectiveTransform(upright.astype(np.float32), points.astype(np.float32))
    return resample(image, MatrixTransform(matrix), size, interpolation, border_value)
