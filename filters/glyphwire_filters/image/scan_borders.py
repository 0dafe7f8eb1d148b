"""Cleans the edges of scans."""

from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.levels import check_finite
from glyphwire_filters.image.limits import check_reach
from glyphwire_filters.image.morphology import close_image, gradient_image_morphological, open_image

_PAPER_QUANTILE = 0.9
_LEAST_SHARE_OF_A_SIDE = 0.2  # A shorter dark stretch at the edge is print that was cut off.
_SOFT_EDGE = 2
_DARK, _FLOODED, _PRINTED, _BORDER = 1, 2, 3, 4  # What is known of a pixel.
_PRINT_CONTRAST = 0.12  # Of the paper's level.
_MOST_PRINT = 0.01  # The share of a border that may be specks.


class ScanBordersOutputs(NamedTuple):
    image: Image
    border: Annotated[Region, "The pixels that were painted over."]


@filter("RemoveScanBorders", keywords=("black border", "margin", "photocopy", "frame", "edge"))
def remove_scan_borders(
    image: Image,
    max_value: Annotated[
        float | None, Hint.GREY_LEVEL, "The brightest that a border is. Auto: half the paper's level."
    ] = None,
    stroke_width: Annotated[int, Range(1, 200), "Print up to this thick stays, even if it touches a border."] = 8,
) -> ScanBordersOutputs:
    """Paint the dark bands along the edges of a scan in the colour of its paper.

    A band with print in it, such as a dark heading or a deep shadow, stays.
    """
    check_finite(image)
    check_reach(image, 2 * stroke_width)
    grey, step = to_grey(image), max(image.shape[:2]) // 300 + 1
    sample, grey_sample = image[::step, ::step], grey[::step, ::step]
    paper_level = float(np.quantile(grey_sample, _PAPER_QUANTILE))
    limit = paper_level / 2 if max_value is None else max_value
    paper = sample[grey_sample > limit]
    if not len(paper):
        return ScanBordersOutputs(image, Region.empty(image.shape[1], image.shape[0]))
    border = _border_mask(grey, limit, (stroke_width + 1) // 2, _PRINT_CONTRAST * paper_level)
    cleaned = image.copy()
    colour = np.median(paper, axis=0).astype(image.dtype)
    np.copyto(cleaned, colour, where=border[..., None] if image.ndim == 3 else border)
    return ScanBordersOutputs(cleaned, Region.from_mask(border))


def _border_mask(grey: Image, limit: float, radius: int, print_contrast: float) -> np.ndarray:
    """The thick dark parts that run along a side. The dark goes on past the edge, so thin borders count as thick."""
    margin = 2 * radius
    thick = open_image(np.pad(grey <= limit, margin, "edge").view(np.uint8), radius_x=radius)
    thick = thick[margin:-margin, margin:-margin].copy()
    height, width = thick.shape
    seeds = [(x, y) for y in (0, height - 1) for x in _long_run_starts(thick[y])]
    seeds += [(x, y) for x in (0, width - 1) for y in _long_run_starts(thick[:, x])]
    for x, y in seeds:
        if thick[y, x] == _DARK:
            left, top, across, down = cv2.floodFill(thick, None, (x, y), _FLOODED)[3]
            box = np.s_[top : top + down, left : left + across]
            band = thick[box] == _FLOODED
            thick[box][band] = _PRINTED if _holds_print(grey[box], band, margin, print_contrast) else _BORDER
    return cv2.dilate((thick == _BORDER).view(np.uint8), None, iterations=_SOFT_EDGE).view(bool)


def _holds_print(grey: Image, band: np.ndarray, gap: int, contrast: float) -> bool:
    # Closing takes in bright letters; erosion leaves out the band's own edge.
    margin = gap + 1
    closed = close_image(np.pad(band.view(np.uint8), margin), radius_x=gap)
    inside = cv2.erode(closed, None, iterations=2 * _SOFT_EDGE)[margin:-margin, margin:-margin]
    calm = cv2.blur(grey, (3, 3))  # Grain and JPEG ripples are no print.
    edges = np.count_nonzero(inside.view(bool) & (gradient_image_morphological(calm) > contrast))
    return bool(edges > _MOST_PRINT * cv2.countNonZero(inside))


def _long_run_starts(line: Image) -> list[int]:
    _, first, past = Region.from_mask(line[None]).runs.T
    return first[past - first >= _LEAST_SHARE_OF_A_SIDE * len(line)].tolist()
