"""Makes the picture that a Transform describes."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Transform
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.limits import check_size
from glyphwire_filters.transform.mappings import MatrixTransform, PolarTransform, StripTransform

MAX_SIDE = 32_766  # OpenCV's warps hold coordinates in 16 bits.
_PIXELS_PER_BAND = 2**18
_KNOT_SPACING = 4  # Pixels.

# OpenCV puts a pixel's centre at whole coordinates.
_FROM_OPENCV, _TO_OPENCV = MatrixTransform.shift(0.5, 0.5).matrix, MatrixTransform.shift(-0.5, -0.5).matrix


class Interpolation(StrEnum):
    NEAREST = "nearest"
    LINEAR = "linear"
    CUBIC = "cubic"


OPENCV_INTERPOLATION = {
    Interpolation.NEAREST: cv2.INTER_NEAREST,
    Interpolation.LINEAR: cv2.INTER_LINEAR,
    Interpolation.CUBIC: cv2.INTER_CUBIC,
}

BorderValue: TypeAlias = Annotated[
    float | None, Hint.GREY_LEVEL, "Fills what lies outside the picture. Auto: the usual colour of its edge."
]
Scale: TypeAlias = Annotated[float, Range(0.01, 100), "New pixels for each old one."]


class TransformedOutputs(NamedTuple):
    image: Image
    transform: Annotated[Transform, "The way back to the picture that came in."]


def whole_size(width: float, height: float, parameter: str) -> tuple[int, int]:
    """The size of a new picture in whole pixels, if it is one that can be made."""
    if not (0.5 <= width <= MAX_SIDE and 0.5 <= height <= MAX_SIDE):
        cause = f"the result would be {width:.0f} × {height:.0f} pixels: each side must be from 1 to {MAX_SIDE:,}"
        raise FilterError(cause, parameter)
    size = int(width + 0.5), int(height + 0.5)
    check_size(*size, parameter)
    return size


def resample(
    image: Image, transform: Transform, size: tuple[int, int], interpolation: Interpolation, border_value: float | None
) -> TransformedOutputs:
    """The picture of this (width, height) whose pixels lie where the transform says."""
    if max(image.shape) > MAX_SIDE:
        raise FilterError(f"this works on at most {MAX_SIDE:,} pixels a side: use CropImage first", "image")
    flags = OPENCV_INTERPOLATION[interpolation]
    if isinstance(transform, MatrixTransform) and _stays_inside(transform, size, image):
        border = {"borderMode": cv2.BORDER_REPLICATE}
    else:
        border = {"borderValue": edge_colour(image) if border_value is None else (border_value,) * 3}
    if isinstance(transform, MatrixTransform):
        matrix = _TO_OPENCV @ transform.matrix @ _FROM_OPENCV
        warp, rows = (cv2.warpAffine, 2) if transform.is_affine else (cv2.warpPerspective, 3)
        warped = warp(image, matrix[:rows] / matrix[2, 2], size, flags=flags | cv2.WARP_INVERSE_MAP, **border)
        return TransformedOutputs(warped, transform)
    width, height = size
    source, result = np.ascontiguousarray(image), np.empty((height, width, *image.shape[2:]), image.dtype)
    band_height = _PIXELS_PER_BAND // width  # The coordinates of all pixels at once would dwarf the picture.
    places_of = _source_places(transform, width)
    for top in range(0, height, band_height):
        band = result[top : top + band_height]
        band[:] = cv2.remap(source, *places_of(np.arange(top, top + len(band)) + 0.5), flags, **border)
    return TransformedOutputs(result, transform)


def _source_places(transform: Transform, width: int) -> Callable[[np.ndarray], Sequence[np.ndarray]]:
    """What gives OpenCV's maps of x and of y for consecutive rows, from the heights of their centres."""
    if isinstance(transform, StripTransform | PolarTransform):
        # Each column is a straight line in the source, so two rows give them all.
        tops, next_row = _places_at(transform, np.arange(width) + 0.5, np.arange(2)).swapaxes(0, 1)
        lines = np.stack((tops, next_row - tops), axis=1).astype(np.float32)
        return lambda heights: [top + heights[:, None].astype(np.float32) * step for top, step in lines]

    def between_knots(heights: np.ndarray) -> list[np.ndarray]:
        """Any other way back, such as through a lens, is smooth, and dear to work out for each pixel."""
        step, rows = _KNOT_SPACING, len(heights)
        across, down = (np.arange(-step, side + 2 * step, step) + step / 2 for side in (width, rows))
        knots = _places_at(transform, across, down + heights[0] - 0.5).astype(np.float32)
        return [cv2.resize(plane, None, fx=step, fy=step)[step : step + rows, step : step + width] for plane in knots]

    return between_knots


def _places_at(transform: Transform, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return (transform.to_source(points) - 0.5).T.reshape(2, len(y), len(x))


def edge_colour(image: Image) -> list[float]:
    """The median of each channel along the picture's edge: on a page, the colour of the paper."""
    step = max(image.shape[:2]) // 256 + 1
    edge = np.concatenate((image[0, ::step], image[-1, ::step], image[::step, 0], image[::step, -1]))
    return np.sort(edge.reshape(len(edge), -1), axis=0)[len(edge) // 2].tolist()


def _stays_inside(transform: MatrixTransform, size: tuple[int, int], image: Image) -> bool:
    corners = transform.to_source(np.array([[0.0, 0.0], [1, 0], [1, 1], [0, 1]]) * size)
    return bool((corners > -0.01).all() and (corners < np.add(image.shape[1::-1], 0.01)).all())
