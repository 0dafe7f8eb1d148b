"""Removes noise."""

import math
from enum import StrEnum
from typing import Annotated, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import at_depth, check_finite
from glyphwire_filters.image.parts import in_channels, in_roi

RadiusY: TypeAlias = Annotated[int | None, Range(0, 1000), "Auto: the same as inRadiusX."]
NoiseLevel: TypeAlias = Annotated[
    float | None, Range(0, 65535), "The noise's standard deviation, in grey levels. Auto: measured in the picture."
]

_MEDIAN_TO_STD_DEV = 1.4826  # For the absolute values of Gaussian noise.


class WaveletKind(StrEnum):
    HAAR = "haar"
    DAUBECHIES_2 = "db2"
    SYMLET_4 = "sym4"


@filter("SmoothImage_Mean", keywords=("blur", "box", "average", "noise"))
def smooth_image_mean(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    radius_x: Annotated[int, Range(0, 1000), "Reach to each side, in pixels."] = 1,
    radius_y: RadiusY = None,
) -> Image:
    """Blur by the mean of a box, in a time that does not depend on its size."""
    radius_y = radius_x if radius_y is None else radius_y
    return in_roi(
        lambda part: box_mean(part, radius_x, radius_y), roi, roi_alignment, image, reach=max(radius_x, radius_y)
    )


@filter("SmoothImage_Gauss", keywords=("blur", "gaussian", "noise", "grain"))
def smooth_image_gauss(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    std_dev_x: Annotated[float, Range(0, 200), "In pixels."] = 1.0,
    std_dev_y: Annotated[float | None, Range(0, 200), "Auto: the same as inStdDevX."] = None,
) -> Image:
    """Blur softly: the usual remedy for camera grain, and it joins the dots of dot-matrix print."""
    std_dev_y = std_dev_x if std_dev_y is None else std_dev_y
    reach = gauss_reach(max(std_dev_x, std_dev_y))
    return in_roi(lambda part: gauss_blur(part, std_dev_x, std_dev_y), roi, roi_alignment, image, reach=reach)


@filter("SmoothImage_Median", keywords=("salt and pepper", "specks", "despeckle", "noise"))
def smooth_image_median(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    radius: Annotated[int, Range(0, 100), "Reach to each side, in pixels."] = 1,
) -> Image:
    """Remove specks and keep edges sharp."""

    def median(part: Image) -> Image:
        if part.dtype == np.uint8 or radius <= 2:  # OpenCV has no wider window for deeper pictures.
            return cv2.medianBlur(part, 2 * radius + 1)
        return in_channels(lambda channel: _deep_median(channel, radius), part)

    return in_roi(median, roi, roi_alignment, image, reach=radius)


@filter("SmoothImage_Wiener", keywords=("adaptive", "denoise", "noise", "grain"))
def smooth_image_wiener(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    radius: Annotated[int, Range(1, 100), "Reach to each side, in pixels."] = 2,
    noise: NoiseLevel = None,
) -> Image:
    """Smooth flat parts strongly and leave strokes nearly alone (the adaptive Wiener filter)."""
    return in_roi(
        lambda part: in_channels(lambda channel: _wiener(channel, radius, noise), part),
        roi,
        roi_alignment,
        image,
        reach=radius,
    )


@filter("SmoothImage_Wavelet", keywords=("denoise", "shrinkage", "noise", "grain"))
def smooth_image_wavelet(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    wavelet: WaveletKind = WaveletKind.SYMLET_4,
    levels: Annotated[int, Range(1, 8), "Each level reaches grain twice as coarse."] = 3,
    noise: NoiseLevel = None,
) -> Image:
    """Remove grain of several sizes and keep edges, by shrinking wavelet details (BayesShrink)."""
    return in_roi(
        lambda part: in_channels(lambda channel: _shrink_details(channel, wavelet, levels, noise), part),
        roi,
        roi_alignment,
        image,
        reach=8 << levels,
    )


def box_mean(image: Image, radius_x: int, radius_y: int) -> Image:
    check_finite(image)
    size = 2 * radius_x + 1, 2 * radius_y + 1
    if image.dtype == np.uint16 and size[0] * size[1] > 2**15:  # OpenCV's 32-bit sums would overflow.
        return at_depth(cv2.blur(image.astype(np.float32), size), image.dtype)
    return cv2.blur(image, size)


def gauss_reach(std_dev: float) -> int:
    return math.ceil(3 * std_dev)


def gauss_blur(image: Image, std_dev_x: float, std_dev_y: float) -> Image:
    size = 2 * gauss_reach(std_dev_x) + 1, 2 * gauss_reach(std_dev_y) + 1
    return cv2.GaussianBlur(image, size, sigmaX=std_dev_x, sigmaY=std_dev_y)


def _deep_median(channel: Image, radius: int) -> Image:
    """Exact at any depth: within a tile, the median of the values' ranks is the rank of their median."""
    from glyphwire_filters.image.median_loops import median_of_ranks

    padded, result = np.pad(channel, radius, mode="edge"), np.empty(channel.shape, channel.dtype)
    side = max(64, 4 * radius)
    for top in range(0, channel.shape[0], side):
        for left in range(0, channel.shape[1], side):
            tile = padded[top : top + side + 2 * radius, left : left + side + 2 * radius]
            values, ranks = np.unique(tile, return_inverse=True)
            medians = median_of_ranks(ranks.reshape(tile.shape), len(values), 2 * radius + 1)
            result[top : top + side, left : left + side] = values[medians]
    return result


def _wiener(channel: Image, radius: int, noise: float | None) -> Image:
    check_finite(channel)
    size = (2 * radius + 1,) * 2
    level = cv2.mean(channel)[0]  # Squares of values near zero keep their precision in float32.
    values = np.subtract(channel, level, dtype=np.float32)
    mean, variance = cv2.blur(values, size), cv2.sqrBoxFilter(values, cv2.CV_32F, size)
    variance -= np.square(mean)
    # Most windows of a page hold only paper. The mean variance, the textbook's choice, would count ink as noise.
    noise_variance = max(float(np.median(variance[::3, ::3])) if noise is None else noise**2, 1e-20)
    smoothing = np.divide(noise_variance, np.maximum(variance, noise_variance, out=variance), out=variance)
    mean -= values
    mean *= smoothing
    mean += channel
    return at_depth(mean, channel.dtype)


def _shrink_details(channel: Image, wavelet: WaveletKind, levels: int, noise: float | None) -> Image:
    import pywt

    check_finite(channel)
    levels = min(levels, pywt.dwtn_max_level(channel.shape, wavelet.value))
    if not levels:
        return channel
    coefficients = pywt.wavedec2(channel.astype(np.float32, copy=False), wavelet.value, level=levels)
    if noise is None:
        noise = _MEDIAN_TO_STD_DEV * float(np.median(np.abs(coefficients[-1][-1])))
    for details in coefficients[1:]:
        for band in details:
            signal_variance = cv2.norm(band, cv2.NORM_L2SQR) / band.size - noise**2
            threshold = noise**2 / math.sqrt(max(signal_variance, 1e-20))
            band -= np.clip(band, -threshold, threshold)
    restored = pywt.waverec2(coefficients, wavelet.value)
    return at_depth(restored[: channel.shape[0], : channel.shape[1]], channel.dtype)
