"""Finds the ink of dark print whose height is known, and joins its dots."""

import math
from enum import StrEnum

import cv2
import numpy as np

from glyphwire_filters.core import Image, RegionArray
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.local_thresholds import threshold_to_region_sauvola
from glyphwire_filters.region.packed import PackedRegion

_INK_SHARE = 0.4  # Of the contrast of the darkest ink nearby.
_FAINTEST_INK = 0.3  # Of the line's contrast; paler marks are taken for show-through.
_LEAST_CONTRAST = 6  # Grey levels.


class TextThreshold(StrEnum):
    AUTO = "auto"  # Follows both the paper and the ink, so that shadows and fading print do no harm.
    OTSU = "otsu"
    SAUVOLA = "sauvola"


def find_ink(grey: Image, height: float, method: TextThreshold = TextThreshold.AUTO, boldness: float = 0.0) -> Image:
    """255 for ink. A `boldness` from -1 to 1 moves the threshold towards the ink or towards the paper."""
    from glyphwire_filters.ocr.survey_loops import level_at

    if method == TextThreshold.SAUVOLA:
        region = threshold_to_region_sauvola(grey, radius=min(round(height), 1000), k=0.2 - 0.15 * boldness)
        return np.asarray(region, np.uint8) * np.uint8(255)
    if method == TextThreshold.OTSU:
        level, ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
        contrast = cv2.mean(grey, ~ink)[0] - cv2.mean(grey, ink)[0]
        return cv2.compare(grey, level + 0.4 * boldness * contrast if contrast > _LEAST_CONTRAST else -1, cv2.CMP_LE)
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.6)
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, _box(0.8 * height, 0.8 * height))
    # The paper's level is its brightest grain, so plain paper has some contrast too: that is the noise.
    low, grain, darkest = level_at(contrast, 0.1), level_at(contrast, 0.4), int(contrast.max())
    noise = max(3.2 * (grain - low), _LEAST_CONTRAST)
    if darkest < grain + 1.4 * noise:
        return np.zeros_like(grey)
    floor = grain + max(noise, _INK_SHARE * _FAINTEST_INK * (darkest - grain))
    nearby = cv2.dilate(contrast, _box(0.55 * height, 1.3 * height))
    share = _INK_SHARE - 0.3 * boldness
    threshold = cv2.convertScaleAbs(cv2.blur(nearby, (int(0.3 * height) | 1, 1)), alpha=share, beta=(1 - share) * grain)
    # Sharpening brings out thin strokes, which blur has made pale, and opens the small holes of bold ones.
    sharpened = cv2.addWeighted(contrast, 2, cv2.blur(contrast, (9, 9)), -1, 0)
    return cv2.compare(sharpened, np.maximum(threshold, np.uint8(min(floor, 255))), cv2.CMP_GT)


def _box(width: float, height: float) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_RECT, (int(width) | 1, int(height) | 1))


def blobs_of(ink: Image) -> RegionArray:
    return split_region_into_blobs(PackedRegion.from_mask(ink))


def dot_gap(blobs: Glyphs, height: float) -> float:
    """The usual gap between the dots of print that is at most `height` high; 0 if most of the ink is in strokes."""
    heights, areas = blobs.heights, blobs.areas
    if np.count_nonzero(is_low := heights <= 0.27 * height) < 8:
        return 0.0
    widths = blobs.widths
    is_dot = (areas >= 0.58 * widths * heights) & (np.maximum(widths, heights) <= 2.2 * np.minimum(widths, heights))
    is_dot &= is_low & (blobs.spans[:, 1] - blobs.spans[:, 0] <= heights + 1)  # A dot has one run in each row.
    if areas[is_dot].sum() < 0.25 * areas.sum():
        return 0.0
    usual_area = np.sort(areas[is_dot])[areas[is_dot].size * 2 // 3]
    dots = blobs.extents[is_dot & (areas >= usual_area / 3)][:2000]
    if len(dots) < 8:
        return 0.0
    some = dots[:: math.ceil(len(dots) / 40), None]
    apart = np.maximum(np.maximum(dots[:, :2] - some[..., 2:4], some[..., :2] - dots[:, 2:4]), 0)
    nearest = np.sort(np.partition(np.hypot(apart[..., 0], apart[..., 1]), 1, axis=1)[:, 1])
    gap, size = float(nearest[len(nearest) // 2]), math.sqrt(usual_area)
    # Bold small characters are compact too, but they do not stand above each other.
    is_stacked = ((apart[..., 0] <= size / 2) & (apart[..., 1] > 0) & (apart[..., 1] <= 2 * gap + size)).any(axis=1)
    return gap if is_stacked.mean() > 0.4 and gap < min(4 * size, 0.22 * height) else 0.0


def joined_dots(ink: Image, gap: float) -> Image:
    """Grow dots until those with this gap between them just touch."""
    side = math.ceil(gap) + 1
    return cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE if side > 3 else cv2.MORPH_RECT, (side, side)))
