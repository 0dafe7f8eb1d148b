"""Thresholds that test each pixel's colour. A grey picture counts as one with three equal channels."""

from collections.abc import Callable
from typing import Annotated, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import to_rgb
from glyphwire_filters.image.parts import in_bands
from glyphwire_filters.region.masking import MaskedImage, PixelMask, RoiAlignment, RoiInput, check_order

Channel: TypeAlias = Annotated[float, "In the picture's own levels: up to 255 in an 8-bit picture."]
Hue: TypeAlias = Annotated[float, Range(0, 360), "Degrees: red 0, yellow 60, green 120, blue 240."]
Saturation: TypeAlias = Annotated[float, Range(0, 1), "0 is grey and 1 a pure colour."]
Brightness: TypeAlias = Annotated[float, Range(0, 1), "Of the brightest channel: 0 is black and 1 full scale."]


@filter("ThresholdToRegion_Color", keywords=("colour", "rgb", "distance", "similar", "pick"))
def threshold_to_region_color(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    red: Channel = 255.0,
    green: Channel = 0.0,
    blue: Channel = 0.0,
    max_distance: Annotated[float, Range(0), "The straight distance between two (red, green, blue)."] = 100.0,
    brightness_weight: Annotated[float, Range(0, 1), "Lower it to forgive a lighter or darker shade."] = 1.0,
) -> Region:
    """Find the pixels whose colour is near a given one."""
    shrink_brightness = np.eye(3) - (1 - brightness_weight) / 3
    to_difference = np.column_stack((shrink_brightness, shrink_brightness @ (-red, -green, -blue)))

    def is_near(rgb: Image) -> PixelMask:
        difference = cv2.transform(rgb, to_difference)
        return np.sqrt(cv2.transform(difference * difference, np.ones((1, 3)))) <= max_distance

    return _test_colours(MaskedImage(image, roi, roi_alignment), is_near)


@filter("ThresholdToRegion_HSV", keywords=("colour", "color", "hue", "saturation", "stamp", "red ink"))
def threshold_to_region_hsv(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    begin_hue: Hue = 0.0,
    end_hue: Hue = 360.0,
    min_saturation: Saturation = 0.3,
    max_saturation: Saturation = 1.0,
    min_brightness: Brightness = 0.15,
    max_brightness: Brightness = 1.0,
) -> Region:
    """Find pixels by hue, saturation and brightness. Hues go round: from 340 to 20 is red."""
    check_order(min_saturation, max_saturation, "max_saturation")
    check_order(min_brightness, max_brightness, "max_brightness")
    white = full_scale(image)
    lows = min_saturation, min_brightness * white
    highs = max_saturation, max_brightness * white if max_brightness < 1 else float(np.finfo(np.float32).max)
    hues = [(begin_hue, end_hue)] if begin_hue <= end_hue else [(begin_hue, 360), (0, end_hue)]

    def is_within(rgb: Image) -> PixelMask:
        hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
        return np.bitwise_or.reduce([cv2.inRange(hsv, (begin, *lows), (end, *highs)) for begin, end in hues])

    return _test_colours(MaskedImage(image, roi, roi_alignment), is_within)


def _test_colours(masked: MaskedImage, test: Callable[[Image], PixelMask]) -> Region:
    """The test gets float RGB."""
    return masked.region(in_bands(lambda band: test(to_rgb(band.astype(np.float32))), masked.pixels))
