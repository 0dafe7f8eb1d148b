"""Thresholds whose result is a grey picture. Those that give a region are among the region filters."""

import math
from enum import StrEnum
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.levels import check_finite, used_white
from glyphwire_filters.image.parts import in_roi
from glyphwire_filters.image.select_threshold import select_threshold_value

_AUTO_OFFSET = 0.04


class ThresholdMode(StrEnum):
    BINARY = "binary"
    BINARY_INVERTED = "binary_inverted"
    TRUNCATE = "truncate"
    TO_ZERO = "to_zero"
    TO_ZERO_INVERTED = "to_zero_inverted"


class LocalMean(StrEnum):
    MEAN = "mean"
    GAUSSIAN = "gaussian"


_OPENCV_MODES = {
    ThresholdMode.BINARY: cv2.THRESH_BINARY,
    ThresholdMode.BINARY_INVERTED: cv2.THRESH_BINARY_INV,
    ThresholdMode.TRUNCATE: cv2.THRESH_TRUNC,
    ThresholdMode.TO_ZERO: cv2.THRESH_TOZERO,
    ThresholdMode.TO_ZERO_INVERTED: cv2.THRESH_TOZERO_INV,
}


@filter("ThresholdImage", keywords=("binarise", "binarize", "black and white", "truncate"))
def threshold_image(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    threshold: Annotated[
        float | None, Range(-1e9, 1e9), Hint.GREY_LEVEL, Hint.MAIN, "The highest dark value. Auto: Otsu's."
    ] = None,
    mode: ThresholdMode = ThresholdMode.BINARY,
) -> Image:
    """Part dark from bright at one grey level.

    Binary makes bright pixels white and dark ones black. Truncate lowers bright pixels to the threshold. To zero makes
    dark pixels black and keeps the rest. The inverted modes swap the roles of dark and bright.
    """
    grey, white = to_grey(image), full_scale(image)
    if threshold is None:
        threshold = select_threshold_value(grey, roi, roi_alignment)
    level = white / 2 if threshold is None else threshold
    return in_roi(lambda part: cv2.threshold(part, level, white, _OPENCV_MODES[mode])[1], roi, roi_alignment, grey)


@filter("ThresholdImage_Adaptive", keywords=("binarise", "binarize", "dynamic", "local", "uneven light"))
def threshold_image_adaptive(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    method: Annotated[LocalMean, "Gaussian gives near pixels more weight."] = LocalMean.MEAN,
    radius: Annotated[int, Range(1, 1000), "Of the window: more than a stroke's width."] = 15,
    offset: Annotated[
        float | None, Range(-65535, 65535), "How far below the local mean dark begins. Auto: 4% of the used range."
    ] = None,
    inverted: Annotated[bool, "Make the dark pixels white."] = False,
) -> Image:
    """Make pixels black that are darker than their surroundings, and the rest white."""
    grey, side, is_mean = to_grey(image), 2 * radius + 1, method == LocalMean.MEAN
    drop = _AUTO_OFFSET * used_white(grey) if offset is None else offset

    def binarise(part: Image) -> Image:
        if part.dtype == np.uint8:
            weights = cv2.ADAPTIVE_THRESH_MEAN_C if is_mean else cv2.ADAPTIVE_THRESH_GAUSSIAN_C
            mode = cv2.THRESH_BINARY_INV if inverted else cv2.THRESH_BINARY
            # OpenCV would round a fraction one way for each mode.
            return cv2.adaptiveThreshold(part, 255, weights, mode, side, math.ceil(drop))
        check_finite(part)
        values = part.astype(np.float32, copy=False)
        if is_mean:
            mean = cv2.blur(values, (side, side), borderType=cv2.BORDER_REPLICATE)
        else:
            mean = cv2.GaussianBlur(values, (side, side), 0, borderType=cv2.BORDER_REPLICATE)
        mean -= drop
        return (values <= mean if inverted else values > mean) * part.dtype.type(full_scale(part))

    return in_roi(binarise, roi, roi_alignment, grey, reach=radius)
