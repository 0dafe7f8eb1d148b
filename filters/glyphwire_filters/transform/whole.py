"""Resizes, mirrors, turns and pads a whole picture."""

import math
from enum import StrEnum
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import Point, Rectangle
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.transform.crop import crop_image_to_rectangle
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import (
    MAX_SIDE,
    OPENCV_INTERPOLATION,
    BorderValue,
    Interpolation,
    TransformedOutputs,
    edge_colour,
    whole_size,
)

_QUARTER_TURNS = {90.0: cv2.ROTATE_90_CLOCKWISE, 180.0: cv2.ROTATE_180, 270.0: cv2.ROTATE_90_COUNTERCLOCKWISE}


class MirrorDirection(StrEnum):
    HORIZONTAL = "horizontal"
    VERTICAL = "vertical"


class RotationSize(StrEnum):
    FIT = "fit"
    PRESERVE = "preserve"


@filter("ResizeImage", keywords=("scale", "zoom", "enlarge", "shrink", "downsample"))
def resize_image(
    image: Image,
    new_width: Annotated[int | None, Range(1, MAX_SIDE), "Auto: keep the proportions."] = None,
    new_height: Annotated[int | None, Range(1, MAX_SIDE), "Auto: keep the proportions."] = None,
    scale: Annotated[float, Range(0.001, 100), "Multiplies the size, after the width and height above."] = 1.0,
    interpolation: Annotated[Interpolation | None, "Auto: average when shrinking, else linear."] = None,
) -> TransformedOutputs:
    """Make a picture larger or smaller."""
    height, width = image.shape[:2]
    scale_x = new_width / width if new_width else new_height / height if new_height else 1
    scale_y = new_height / height if new_height else scale_x
    size = whole_size(max(width * scale_x * scale, 1), max(height * scale_y * scale, 1), "scale")
    if interpolation is None:
        method = cv2.INTER_AREA if size[0] <= width and size[1] <= height else cv2.INTER_LINEAR
    elif interpolation == Interpolation.NEAREST:
        method = cv2.INTER_NEAREST_EXACT  # The plain one shifts the picture by half a pixel.
    else:
        method = OPENCV_INTERPOLATION[interpolation]
    transform = MatrixTransform.affine([[width / size[0], 0, 0], [0, height / size[1], 0]])
    return TransformedOutputs(cv2.resize(image, size, interpolation=method), transform)


@filter("MirrorImage", keywords=("flip", "reflect"))
def mirror_image(
    image: Image,
    direction: Annotated[MirrorDirection, "Horizontal swaps left and right."] = MirrorDirection.HORIZONTAL,
) -> TransformedOutputs:
    """Flip a picture, as for text seen through glass or on a stamp."""
    height, width = image.shape[:2]
    if direction == MirrorDirection.HORIZONTAL:
        return TransformedOutputs(cv2.flip(image, 1), MatrixTransform.affine([[-1, 0, width], [0, 1, 0]]))
    return TransformedOutputs(cv2.flip(image, 0), MatrixTransform.affine([[1, 0, 0], [0, -1, height]]))


@filter("RotateImage", keywords=("turn", "upside down", "tilt"))
def rotate_image(
    image: Image,
    angle: Annotated[float, Range(-3600, 3600), Hint.MAIN, "Degrees, clockwise."] = 0.0,
    size_mode: Annotated[RotationSize, "Fit grows the picture so that no corner is lost."] = RotationSize.FIT,
    inverse: Annotated[bool, "Turn anticlockwise, to undo a measured angle."] = False,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Turn a picture about its centre. Quarter turns lose nothing."""
    height, width = image.shape[:2]
    angle = (-angle if inverse else angle) % 360
    if angle == 0:
        return TransformedOutputs(image, MatrixTransform.shift(0, 0))
    if angle in _QUARTER_TURNS and (size_mode == RotationSize.FIT or angle == 180):
        rows = {
            90.0: [[0, 1, 0], [-1, 0, height]],
            180.0: [[-1, 0, width], [0, -1, height]],
            270.0: [[0, -1, width], [1, 0, 0]],
        }
        return TransformedOutputs(cv2.rotate(image, _QUARTER_TURNS[angle]), MatrixTransform.affine(rows[angle]))
    frame = Rectangle(Point(width / 2, height / 2), width, height, -angle)
    if size_mode == RotationSize.FIT:
        fit_width, fit_height = map(math.ceil, np.ptp(frame.corners(), axis=0) - 0.01)
        frame = frame._replace(width=fit_width, height=fit_height)
    return crop_image_to_rectangle(image, frame, interpolation=interpolation, border_value=border_value)


@filter("PadImage", keywords=("margin", "border", "extend", "quiet zone"))
def pad_image(
    image: Image,
    margin: Annotated[int, Range(0, 10_000), "Added on each side, in pixels."] = 8,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Put a plain margin round a picture, for readers that miss text at the very edge."""
    whole_size(image.shape[1] + 2 * margin, image.shape[0] + 2 * margin, "margin")
    colour = edge_colour(image) if border_value is None else (border_value,) * 3
    padded = cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=colour)
    return TransformedOutputs(padded, MatrixTransform.shift(-margin, -margin))
