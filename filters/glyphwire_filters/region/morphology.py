"""Growing and shrinking regions. As in OpenCV, the edge of the frame neither grows nor wears away a region."""

from enum import StrEnum
from functools import lru_cache
from typing import Annotated, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.region.packed import PackedRegion, Words, WordWindow, words_in
from glyphwire_filters.region.sets import complement_in


class Kernel(StrEnum):
    BOX = "box"
    ELLIPSE = "ellipse"
    CROSS = "cross"


RadiusX: TypeAlias = Annotated[int, Range(0, 2000), "Reach to each side, in pixels."]
RadiusY: TypeAlias = Annotated[int | None, Range(0, 2000), "Reach up and down. Auto: the same as inRadiusX."]


@filter("DilateRegion", keywords=("grow", "thicken", "expand", "join", "morphology"))
def dilate_region(
    region: Region, kernel: Kernel = Kernel.BOX, radius_x: RadiusX = 1, radius_y: RadiusY = None
) -> Region:
    """Grow a region, to join the dots of a character or the characters of a line."""
    radius_y = radius_x if radius_y is None else radius_y
    window = WordWindow.of(region).grown(radius_x, radius_y, region.width, region.height)
    words = _dilated(words_in(region, window), kernel, radius_x, radius_y)
    return PackedRegion.cut_at_frame(words, window, region.width, region.height)


@filter("ErodeRegion", keywords=("shrink", "thin", "separate", "morphology"))
def erode_region(
    region: Region, kernel: Kernel = Kernel.BOX, radius_x: RadiusX = 1, radius_y: RadiusY = None
) -> Region:
    """Shrink a region, to part blobs that touch or to thin thick strokes."""
    # Erosion is dilation of the background, and the nearest background is at most one pixel outside the window.
    window = WordWindow.of(region).grown(1, 1, region.width, region.height)
    words = _dilated(complement_in(region, window).words, kernel, radius_x, radius_x if radius_y is None else radius_y)
    return PackedRegion.cut_at_frame(~words, window, region.width, region.height)


@filter("OpenRegion", keywords=("specks", "noise", "clean", "despeckle", "morphology"))
def open_region(region: Region, kernel: Kernel = Kernel.BOX, radius_x: RadiusX = 1, radius_y: RadiusY = None) -> Region:
    """Remove the specks and thin lines that the kernel does not fit into, and leave the rest its size."""
    return dilate_region(erode_region(region, kernel, radius_x, radius_y), kernel, radius_x, radius_y)


@filter("CloseRegion", keywords=("gaps", "cracks", "join", "bridge", "morphology"))
def close_region(
    region: Region, kernel: Kernel = Kernel.BOX, radius_x: RadiusX = 1, radius_y: RadiusY = None
) -> Region:
    """Fill the gaps and cracks that the kernel does not fit into, and leave the rest its size."""
    return erode_region(dilate_region(region, kernel, radius_x, radius_y), kernel, radius_x, radius_y)


def _dilated(words: Words, kernel: Kernel, radius_x: int, radius_y: int) -> Words:
    from glyphwire_filters.region import packed_loops

    return packed_loops.dilate(words, _kernel_boxes(kernel, radius_x, radius_y))


@lru_cache(maxsize=64)
def _kernel_boxes(kernel: Kernel, radius_x: int, radius_y: int) -> npt.NDArray[np.int64]:
    """The boxes (radius x, radius y) whose union is the kernel, from the widest to the tallest."""
    if kernel == Kernel.BOX or not (radius_x and radius_y):
        return np.array([(radius_x, radius_y)], np.int64)
    if kernel == Kernel.CROSS:
        return np.array([(radius_x, 0), (0, radius_y)], np.int64)
    ellipse = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_x + 1, 2 * radius_y + 1))
    reaches = np.count_nonzero(ellipse[radius_y:], axis=1) // 2
    corners = np.flatnonzero(np.diff(reaches, append=-1))
    return np.column_stack((reaches[corners], corners)).astype(np.int64)
