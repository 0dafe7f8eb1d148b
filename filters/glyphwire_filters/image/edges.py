"""Gradients and sharpening."""

from enum import StrEnum
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import at_depth
from glyphwire_filters.image.parts import in_bands, in_roi
from glyphwire_filters.image.smoothing import gauss_blur, gauss_reach


class GradientOperator(StrEnum):
    SOBEL = "sobel"
    SCHARR = "scharr"
    PREWITT = "prewitt"


class GradientAxis(StrEnum):
    X = "x"
    Y = "y"


_DIFFERENCE = np.array([-1, 0, 1], np.float32)
_WEIGHTS_ACROSS = {
    GradientOperator.SOBEL: np.array([1, 2, 1], np.float32) / 4,
    GradientOperator.SCHARR: np.array([3, 10, 3], np.float32) / 16,
    GradientOperator.PREWITT: np.array([1, 1, 1], np.float32) / 3,
}


@filter("GradientImage", keywords=("sobel", "scharr", "prewitt", "derivative", "edges"))
def gradient_image(
    image: Image, axis: GradientAxis = GradientAxis.X, operator: GradientOperator = GradientOperator.SOBEL
) -> Image:
    """How brightness changes rightwards or downwards, as a float picture: 1 from black to white, -1 back."""
    return _gradient(to_grey(image), axis, operator, 1 / full_scale(image))


@filter("GradientMagnitudeImage", keywords=("sobel", "edges", "outline", "embossed", "engraved"))
def gradient_magnitude_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    operator: GradientOperator = GradientOperator.SOBEL,
    scale: Annotated[float, Range(0, 1000), "At 1, a sharp edge is as bright as its step is high."] = 1.0,
) -> Image:
    """Show edges of any direction, as for embossed marks that have no shade of their own."""

    def magnitude(band: Image) -> Image:
        lengths = cv2.magnitude(*(_gradient(band, axis, operator, scale) for axis in GradientAxis))
        return at_depth(lengths, band.dtype)

    return in_roi(lambda part: in_bands(magnitude, part, reach=1), roi, roi_alignment, to_grey(image), reach=1)


@filter("SharpenImage", keywords=("unsharp mask", "blurred", "focus", "crisp"))
def sharpen_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    std_dev: Annotated[float, Range(0.1, 200), "About the width of the blur, in pixels."] = 1.5,
    amount: Annotated[float, Range(0, 20)] = 1.0,
) -> Image:
    """Steepen soft edges by an unsharp mask. It strengthens noise too."""

    def sharpen(part: Image) -> Image:
        return cv2.addWeighted(part, 1 + amount, gauss_blur(part, std_dev, std_dev), -amount, 0)

    return in_roi(sharpen, roi, roi_alignment, image, reach=gauss_reach(std_dev))


def _gradient(grey: Image, axis: GradientAxis, operator: GradientOperator, scale: float) -> Image:
    along, across = _DIFFERENCE, _WEIGHTS_ACROSS[operator] * np.float32(scale)
    kernels = (along, across) if axis == GradientAxis.X else (across, along)
    return cv2.sepFilter2D(grey, cv2.CV_32F, *kernels, borderType=cv2.BORDER_REPLICATE)
