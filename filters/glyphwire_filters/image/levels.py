"""What filters on grey levels share: depths and histograms.

A measurement skips NaN and infinity (`finite_pixels`). A filter that would spread them refuses them (`check_finite`).
"""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image

_OPENCV_DEPTHS = {"uint8": cv2.CV_8U, "uint16": cv2.CV_16U, "float32": cv2.CV_32F}
_FLOAT_BINS = 4096
_EXACT_COUNT = 2**24  # OpenCV gives its counts as float32.


class Histogram(NamedTuple):
    """Evenly spaced levels from the darkest pixel to the brightest, and how many pixels have each."""

    levels: npt.NDArray[np.float64]
    counts: npt.NDArray[np.int64]


def finite_pixels(pixels: Image) -> Image:
    """The finite values, as a picture of any shape, which may be empty."""
    if pixels.dtype.kind != "f" or (finite := np.isfinite(pixels)).all():
        return pixels
    return pixels[finite][None]


def check_finite(image: Image) -> None:
    """For running sums and transforms, which would spread one bad value over the whole picture."""
    if image.dtype.kind == "f" and not math.isfinite(sum(cv2.sumElems(image))):
        raise FilterError("the picture has NaN or infinite values: remove them with ReplaceInvalidPixels", "image")


def used_white(image: Image) -> float:
    """The top of the range that a picture uses: cameras put 10 or 12 bits in 16, and floats may count to 255.

    It goes in steps of whole bits, so that it seldom changes from one frame to the next.
    """
    if image.dtype == np.uint8:
        return 255.0
    brightest = float(finite_pixels(image).max(initial=0))
    if image.dtype == np.uint16:
        return 2.0 ** max(int(brightest).bit_length(), 8) - 1
    return 2.0 ** math.ceil(math.log2(brightest)) if 0 < brightest < 1 else max(brightest, 1.0)


def at_depth(values: npt.NDArray[Any], depth: np.dtype[Any]) -> Image:
    """Float values, rounded and clipped to a depth. They may be overwritten."""
    if depth.kind == "f":
        return values.astype(depth, copy=False)
    np.rint(np.clip(values, 0, np.iinfo(depth).max, out=values), out=values)
    with np.errstate(invalid="ignore"):  # NaN becomes black.
        return values.astype(depth)


def histogram(pixels: Image) -> Histogram:
    """Of finite grey pixels, at least one. Whole-number depths get a bin for each level."""
    if pixels.dtype.kind == "f":
        low, high = float(pixels.min()), float(pixels.max())
        if low == high:
            return Histogram(np.array([low]), np.array([pixels.size]))
        bins = cv2.normalize(pixels, None, 0, _FLOAT_BINS - 1, cv2.NORM_MINMAX, cv2.CV_16U)
        return Histogram(np.linspace(low, high, _FLOAT_BINS), _count(bins, _FLOAT_BINS))
    counts = _count(pixels, np.iinfo(pixels.dtype).max + 1)
    first, last = np.flatnonzero(counts)[[0, -1]]
    return Histogram(np.arange(first, last + 1, dtype=np.float64), counts[first : last + 1])


def _count(pixels: Image, size: int) -> npt.NDArray[np.int64]:
    if pixels.size <= _EXACT_COUNT:
        return cv2.calcHist([pixels], [0], None, [size], [0, size]).ravel().astype(np.int64)
    first, second = np.array_split(pixels, 2, axis=int(len(pixels) == 1))
    return _count(first, size) + _count(second, size)


def rescaled(image: Image, gain: float, offset: float, depth: np.dtype[Any] | None = None) -> Image:
    """`image * gain + offset` in one pass, rounded and clipped to the picture's depth or another."""
    return cv2.addWeighted(image, gain, image, 0, offset, dtype=_OPENCV_DEPTHS[(depth or image.dtype).name])


def to_rgb(image: Image) -> Image:
    return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2RGB)


def check_alike(first: Image, second: Image, parameter: str) -> None:
    if (first.shape, first.dtype) != (second.shape, second.dtype):
        raise FilterError(f"this is {_described(second)}, but the first picture is {_described(first)}", parameter)


def _described(image: Image) -> str:
    return f"{image.shape[1]} × {image.shape[0]} {'grey' if image.ndim == 2 else 'colour'} {image.dtype}"
