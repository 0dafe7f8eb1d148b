"""Applies a test of pixels to the part of a picture that a mask covers."""

import math
from functools import lru_cache
from typing import Annotated, Any, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi, roi_region
from glyphwire_filters.core.region import Region
from glyphwire_filters.image.levels import finite_pixels
from glyphwire_filters.region.packed import PackedRegion, WordWindow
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
        """Those of some values, one for each of `pixels`, that are finite and lie under the mask."""
        return finite_pixels(values if self._roi is None else values[self._roi.patch(self._box)][None])

    def region(self, chosen: PixelMask) -> Region:
        """The chosen ones of `pixels` that lie under the mask, in the whole frame."""
        return self._under_mask(PackedRegion.from_patch(chosen, *self._box[:2], self._width, self._height))

    def in_range(self, values: Image, low: float | None, high: float | None) -> Region:
        """The same for those whose value lies in a range. None leaves a side open, and NaN is in no range."""
        from glyphwire_filters.region import threshold_loops

        limits = _limits_as(values.dtype, low, high)
        words = threshold_loops.in_range(np.ascontiguousarray(values), *limits, self._box.x % 64)
        return self._under_mask(PackedRegion(words, WordWindow.around(self._box), self._width, self._height))

    def _under_mask(self, found: Region) -> Region:
        return found if self._roi is None else region_intersection(found, self._roi)


def pixels_in_range(values: Image, low: float | None, high: float | None) -> Region:
    return MaskedImage(values, None, None).in_range(values, low, high)


@lru_cache(maxsize=64)
def _limits_as(depth: np.dtype[Any], low: float | None, high: float | None) -> tuple[Any, Any]:
    """Limits in the picture's own depth, in which the processor compares many pixels at once."""
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if depth.kind == "f":
        with np.errstate(over="ignore"):
            return depth.type(low), depth.type(high)
    first, last = np.ceil(max(low, 0.0)), np.floor(min(high, np.iinfo(depth).max))
    return (depth.type(first), depth.type(last)) if first <= last else (depth.type(1), depth.type(0))


def check_order(low: float | None, high: float | None, high_parameter: str) -> None:
    if low is not None and high is not None and low > high:
        raise FilterError(f"{high:g} is below the minimum, {low:g}, so nothing could pass", high_parameter)
