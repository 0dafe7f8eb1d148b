"""Applies a test of pixels to the part of a picture that a mask covers."""

import math
from typing import Annotated, Any, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi, roi_region
from glyphwire_filters.core.region import Region
from glyphwire_filters.region.packed import PackedRegion, PixelTest
from glyphwire_filters.region.sets import region_intersection

RoiInput: TypeAlias = Annotated[Roi | None, "Where to look. Auto: the whole picture."]
RoiAlignment: TypeAlias = Annotated[CoordinateSystem | None, "Moves the mask with a located part."]
PixelMask: TypeAlias = npt.NDArray[Any]
"""Boolean or 8-bit, and not zero where a pixel is chosen."""


class MaskedImage:
    """The part of a picture around a mask, with `margin` more pixels for tests that look at a pixel's neighbours."""

    def __init__(self, image: Image, roi: Roi | None, alignment: CoordinateSystem | None, margin: int = 0) -> None:
        self._height, self._width = image.shape[:2]
        self._roi = None if roi is None else roi_region(roi, alignment, self._width, self._height)
        self._box = Box(0, 0, self._width, self._height)
        if self._roi is not None:
            x, y, width, height = self._roi.box or Box(0, 0, 1, 1)  # An empty mask discards whatever is found.
            left, top = max(x - margin, 0), max(y - margin, 0)
            image = image[top : y + height + margin, left : x + width + margin]
            self._box = Box(left, top, image.shape[1], image.shape[0])
        self.pixels = image

    def covered(self, values: Image) -> Image:
        """Those of some values, one for each of `pixels`, that lie under the mask."""
        return values if self._roi is None else values[self._roi.patch(self._box)]

    def region(self, chosen: PixelMask, test: PixelTest = np.asarray) -> Region:
        """The chosen ones of `pixels`, or those that pass `test`, that lie under the mask, in the whole frame."""
        found = PackedRegion.from_patch(chosen, self._box.x, self._box.y, self._width, self._height, test)
        return found if self._roi is None else region_intersection(found, self._roi)


def in_range(values: Image, low: float | None, high: float | None) -> PixelMask:
    """Both ends are included, and None leaves a side open. NaN is in no range."""
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if values.dtype.kind == "f":
        return (values >= low) & (values <= high)
    limits = np.iinfo(values.dtype)
    low, high = max(low, limits.min), min(high, limits.max)
    if not low <= high or math.ceil(low) > math.floor(high):
        return np.zeros(values.shape, bool)
    # Whole limits keep the comparison in the picture's own depth.
    low, high = math.ceil(low), math.floor(high)
    if low == limits.min:
        return values <= high
    return values >= low if high == limits.max else cv2.inRange(values, np.array([float(low)]), np.array([float(high)]))


def check_order(low: float | None, high: float | None, high_parameter: str) -> None:
    if low is not None and high is not None and low > high:
        raise FilterError(f"{high:g} is below the minimum, {low:g}, so nothing could pass", high_parameter)


def finite(image: Image) -> Image:
    """The picture with black for NaN and infinity, which would spoil every running sum after them."""
    return np.nan_to_num(image, posinf=0, neginf=0) if image.dtype.kind == "f" else image
