"""Measures a table's tilt."""

import math
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import Image, Range, filter
from glyphwire_filters.pages.ink import plain_grey

_MOST_POINTS = 40_000
_LEAST_STEP = 40  # Of the Sobel filter, which gives four times the step in grey levels.


@filter("DetectTableSkew", keywords=("tilt", "crooked", "rules", "deskew", "form"), output="angle")
def detect_table_skew(
    image: Image, max_angle: Annotated[float, Range(1, 45), "How far to search, either way."] = 15.0
) -> float:
    """Measure the clockwise tilt of a table, for DeskewImage. It is 0 if nothing lines up.

    Unlike the lines of a page, a table's rules and rows are level right across, so a few of them give an exact angle.
    """
    slopes = cv2.Sobel(cv2.GaussianBlur(plain_grey(image), (3, 3), 0), cv2.CV_16S, 0, 1)
    stride = math.ceil(np.count_nonzero(is_edge := np.abs(slopes) > _LEAST_STEP) / _MOST_POINTS)
    if not stride:
        return 0.0
    y, x = np.nonzero(is_edge[:, ::stride])
    if len(x) < 20 or not np.ptp(x):
        return 0.0
    weights, x = slopes[y, x * stride].astype(np.float64), x * stride
    pixel = math.degrees(1 / np.ptp(x))  # The angle that moves one end of the table by a pixel.

    def sharpness(angle: float, blur: float) -> float:
        places = 4 * (y - x * math.tan(math.radians(angle))) / blur
        profile = np.bincount((places - places.min() + 0.5).astype(np.intp), weights)
        return float(np.square(np.convolve(profile, np.hanning(13))).sum())

    best, reach = 0.0, max_angle
    for step in (max(4 * pixel, 0.25), max(pixel, 0.06), max(pixel, 0.06) / 4):
        angles = best + step * np.arange(-(reach // step), reach // step + 1)
        best, reach = max(angles.tolist(), key=lambda angle: sharpness(angle, max(step / pixel / 2, 1))), 1.5 * step
    return best if abs(best) > pixel and sharpness(best, 1) > 1.02 * sharpness(0, 1) else 0.0
