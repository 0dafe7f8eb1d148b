"""Grey morphology: the brightest or darkest value within a kernel."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.parts import in_roi
from glyphwire_filters.region.morphology import Kernel

# An ellipse costs its whole area for each pixel, so the limit is lower than for regions.
RadiusX: TypeAlias = Annotated[int, Range(0, 200), "Reach to each side, in pixels."]
RadiusY: TypeAlias = Annotated[int | None, Range(0, 200), "Reach up and down. Auto: the same as inRadiusX."]

_SHAPES = {Kernel.BOX: cv2.MORPH_RECT, Kernel.ELLIPSE: cv2.MORPH_ELLIPSE, Kernel.CROSS: cv2.MORPH_CROSS}


class MarkShade(StrEnum):
    DARK = "dark"
    BRIGHT = "bright"


@filter("DilateImage", keywords=("maximum", "morphology", "grow", "thin text"))
def dilate_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Grow bright parts, which thins dark print."""
    return _morph([cv2.MORPH_DILATE], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("ErodeImage", keywords=("minimum", "morphology", "shrink", "thicken text", "join dots"))
def erode_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Grow dark parts, which thickens dark print and joins its dots."""
    return _morph([cv2.MORPH_ERODE], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("OpenImage", keywords=("morphology", "glints", "specks"))
def open_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Remove bright details that the kernel does not fit into."""
    return _morph([cv2.MORPH_OPEN], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("CloseImage", keywords=("morphology", "dust", "specks"))
def close_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Remove dark details that the kernel does not fit into."""
    return _morph([cv2.MORPH_CLOSE], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("SmoothImage_Morphological", keywords=("noise", "specks", "salt and pepper", "open", "close"))
def smooth_image_morphological(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.CROSS,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Remove bright specks, then dark ones. Strokes must be wider than the kernel."""
    return _morph([cv2.MORPH_OPEN, cv2.MORPH_CLOSE], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("TopHatImage", keywords=("top-hat", "black hat", "bottom hat", "morphology", "background"))
def top_hat_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    marks: Annotated[MarkShade, "Which details to keep. They come out bright either way."] = MarkShade.BRIGHT,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 7,
    radius_y: RadiusY = None,
) -> Image:
    """Keep only the details that the kernel does not fit into, on black."""
    operation = cv2.MORPH_TOPHAT if marks == MarkShade.BRIGHT else cv2.MORPH_BLACKHAT
    return _morph([operation], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


@filter("GradientImage_Morphological", keywords=("edges", "outline", "local contrast", "range"))
def gradient_image_morphological(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    kernel: Kernel = Kernel.BOX,
    radius_x: RadiusX = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Show local contrast: the brightest value within the kernel less the darkest."""
    return _morph([cv2.MORPH_GRADIENT], image, roi, roi_alignment, _element(kernel, radius_x, radius_y))


def _element(kernel: Kernel, radius_x: int, radius_y: int | None) -> np.ndarray:
    radius_y = radius_x if radius_y is None else radius_y
    shape = _SHAPES[kernel] if radius_x and radius_y else cv2.MORPH_RECT  # OpenCV's flat ellipse is a single dot.
    return cv2.getStructuringElement(shape, (2 * radius_x + 1, 2 * radius_y + 1))


def _morph(
    operations: Sequence[int], image: Image, roi: Roi | None, alignment: CoordinateSystem | None, element: np.ndarray
) -> Image:
    def apply(part: Image) -> Image:
        for operation in operations:
            part = cv2.morphologyEx(part, operation, element)
        return part

    return in_roi(apply, roi, alignment, image, reach=len(operations) * max(element.shape))
