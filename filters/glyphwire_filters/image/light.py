"""Evens out light, and cleans the edges of scans."""

from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.arithmetic import divided
from glyphwire_filters.image.levels import to_rgb
from glyphwire_filters.image.morphology import MarkShade, close_image, open_image
from glyphwire_filters.image.parts import in_roi
from glyphwire_filters.image.smoothing import box_mean

_PAPER_QUANTILE = 0.9
_LEAST_SHARE_OF_A_SIDE = 0.2  # A shorter dark stretch at the edge is print that was cut off.
_SOFT_EDGE = 2
_BORDER = 2  # What the flood fill writes, among the 0 and 1 of a mask.


class ScanBordersOutputs(NamedTuple):
    image: Image
    border: Annotated[Region, "The pixels that were painted over."]


@filter("NormalizeLocalBrightness", keywords=("normalise", "uneven light", "shadow", "shading", "vignette"))
def normalize_local_brightness(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    radius: Annotated[int, Range(1, 1000), "Of the window: a character's height or more."] = 30,
    target_mean: Annotated[float | None, Range(0, 65535), "Auto: 70% of white."] = None,
) -> Image:
    """Divide each pixel by the brightness around it, so that one threshold fits light and shadow alike."""
    target = 0.7 * full_scale(image) if target_mean is None else target_mean

    def normalise(part: Image) -> Image:
        mean = box_mean(to_grey(part), radius, radius)
        return divided(part, mean if part.ndim == 2 else to_rgb(mean), target)

    return in_roi(normalise, roi, roi_alignment, image, reach=radius)


@filter("RemoveBackground", keywords=("shadow", "stain", "uneven light", "whiten", "flatten", "rolling ball"))
def remove_background(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    marks: Annotated[MarkShade, "Dark marks end up on white, bright ones on black."] = MarkShade.DARK,
    radius: Annotated[int, Range(1, 200), "More than half the width of the thickest stroke."] = 15,
) -> Image:
    """Remove shadows, stains and the colour of the paper, even where they have sharp edges."""

    def remove(part: Image) -> Image:
        calm = box_mean(part, 1, 1)  # Else the background would ride on the peaks of the noise.
        if marks == MarkShade.BRIGHT:  # Glow and reflections add to a display's light, where a shadow multiplies.
            return cv2.subtract(part, open_image(calm, radius_x=radius))
        return divided(part, close_image(calm, radius_x=radius), full_scale(part))

    return in_roi(remove, roi, roi_alignment, image, reach=2 * radius + 1)


@filter("RemoveScanBorders", keywords=("black border", "margin", "photocopy", "frame", "edge"))
def remove_scan_borders(
    image: Image,
    max_value: Annotated[
        float | None, Hint.GREY_LEVEL, "The brightest that a border is. Auto: half the paper's level."
    ] = None,
    stroke_width: Annotated[int, Range(1, 200), "Print up to this thick stays, even if it touches a border."] = 8,
) -> ScanBordersOutputs:
    """Paint the dark bands along the edges of a scan in the colour of its paper."""
    grey, step = to_grey(image), max(image.shape[:2]) // 300 + 1
    sample, grey_sample = image[::step, ::step], np.nan_to_num(grey[::step, ::step])
    limit = float(np.quantile(grey_sample, _PAPER_QUANTILE)) / 2 if max_value is None else max_value
    paper = sample[grey_sample > limit]
    if not len(paper):
        return ScanBordersOutputs(image, Region.empty(image.shape[1], image.shape[0]))
    border = _border_mask((grey <= limit).view(np.uint8), (stroke_width + 1) // 2)
    cleaned = image.copy()
    colour = np.median(paper, axis=0).astype(image.dtype)
    np.copyto(cleaned, colour, where=border[..., None] if image.ndim == 3 else border)
    return ScanBordersOutputs(cleaned, Region.from_mask(border))


def _border_mask(dark: Image, radius: int) -> np.ndarray:
    """The thick dark parts that run along a side. The dark goes on past the edge, so thin borders count as thick."""
    margin = 2 * radius
    padded = cv2.copyMakeBorder(dark, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    thick = open_image(padded, radius_x=radius)[margin:-margin, margin:-margin].copy()
    height, width = thick.shape
    seeds = [(x, y) for y in (0, height - 1) for x in _long_run_starts(thick[y])]
    seeds += [(x, y) for x in (0, width - 1) for y in _long_run_starts(thick[:, x])]
    for seed in seeds:
        cv2.floodFill(thick, None, seed, _BORDER)
    return cv2.dilate((thick == _BORDER).view(np.uint8), None, iterations=_SOFT_EDGE).view(bool)


def _long_run_starts(line: Image) -> list[int]:
    _, first, past = Region.from_mask(line[None]).runs.T
    return first[past - first >= _LEAST_SHARE_OF_A_SIDE * len(line)].tolist()
