"""What filters on grey levels share: mask inputs, depths and histograms."""

from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi, roi_region

_FLOAT_BINS = 4096
_EXACT_COUNT = 2**24  # OpenCV gives its counts as float32.


class Histogram(NamedTuple):
    """Evenly spaced levels from the darkest pixel to the brightest, and how many pixels have each."""

    levels: npt.NDArray[np.float64]
    counts: npt.NDArray[np.int64]


def roi_pixels(image: Image, roi: Roi | None, alignment: CoordinateSystem | None) -> Image:
    """The pixels that a mask covers, as a picture of one row, which may be empty; the picture itself on Auto."""
    if roi is None:
        return image
    region = roi_region(roi, alignment, image.shape[1], image.shape[0])
    if (box := region.box) is None:
        return image[:1, :0]
    return image[box.y : box.y + box.height, box.x : box.x + box.width][region.patch(box)][None]


def finite_pixels(pixels: Image) -> Image:
    """Grey pixels without NaN and infinity, which would spoil every statistic."""
    if pixels.dtype.kind != "f" or (finite := np.isfinite(pixels)).all():
        return pixels
    return pixels[finite][None]


def within_roi(result: Image, image: Image, roi: Roi | None, alignment: CoordinateSystem | None) -> Image:
    """The result inside the mask, and the picture as it was outside it."""
    if roi is None:
        return result
    inside = np.asarray(roi_region(roi, alignment, image.shape[1], image.shape[0]))
    return cv2.copyTo(result, inside.view(np.uint8), image.copy())


def at_depth(values: npt.NDArray[Any], depth: np.dtype[Any]) -> Image:
    """Float values, rounded and clipped to a depth. They may be overwritten."""
    if depth.kind == "f":
        return values.astype(depth, copy=False)
    return np.rint(np.fmin(np.fmax(values, 0, out=values), np.iinfo(depth).max, out=values), out=values).astype(depth)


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
    parts = np.array_split(pixels, -(-pixels.size // _EXACT_COUNT), axis=int(pixels.shape[0] == 1))
    counts = [cv2.calcHist([part], [0], None, [size], [0, size]).ravel() for part in parts if part.size]
    return np.sum(counts, axis=0, dtype=np.int64)
