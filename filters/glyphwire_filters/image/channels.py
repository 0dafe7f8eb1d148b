"""Colour to grey, channels, HSV and depths."""

from enum import StrEnum
from typing import Annotated, NamedTuple, TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.image.levels import at_depth, check_alike, rescaled, to_rgb
from glyphwire_filters.image.parts import in_bands

Weight: TypeAlias = Annotated[float, Range(0, 1000)]


class ColourChannel(StrEnum):
    RED = "red"
    GREEN = "green"
    BLUE = "blue"


class PixelDepth(StrEnum):
    UINT8 = "uint8"
    UINT16 = "uint16"
    FLOAT32 = "float32"


class ChannelsOutputs(NamedTuple):
    mono_image1: Annotated[Image, "Red, or hue."]
    mono_image2: Annotated[Image, Hint.MAIN, "Green, or saturation."]
    mono_image3: Annotated[Image, Hint.MAIN, "Blue, or value."]


@filter("ConvertToGrey", keywords=("gray", "greyscale", "grayscale", "mono", "luma"))
def convert_to_grey(image: Image) -> Image:
    """Make a colour picture grey, as bright as it looks to the eye."""
    return to_grey(image)


@filter("SelectChannel", keywords=("grey", "gray", "component", "drop out"))
def select_channel(image: Image, channel: ColourChannel = ColourChannel.RED) -> Image:
    """Make a picture grey by keeping one channel. On white paper, ink of that colour fades away."""
    return image if image.ndim == 2 else cv2.extractChannel(image, list(ColourChannel).index(channel))


@filter("MaxChannels", keywords=("grey", "gray", "maximum", "drop out"))
def max_channels(image: Image) -> Image:
    """Make a picture grey by each pixel's brightest channel, so that coloured print fades and black stays."""
    if image.ndim == 2:
        return image
    red, green, blue = cv2.split(image)
    return np.maximum(np.maximum(red, green, out=red), blue, out=red)


@filter("AverageChannels", keywords=("grey", "gray", "mean"))
def average_channels(image: Image) -> Image:
    """Make a picture grey by the mean of its channels."""
    return average_channels_weighted(image, 1, 1, 1)


@filter("AverageChannels_Weighted", keywords=("grey", "gray", "mix"))
def average_channels_weighted(
    image: Image, red_weight: Weight = 0.299, green_weight: Weight = 0.587, blue_weight: Weight = 0.114
) -> Image:
    """Make a picture grey by a weighted mean of its channels. Only the weights' proportions matter."""
    weights = np.array([[red_weight, green_weight, blue_weight]], np.float64)
    if not weights.any():
        raise FilterError("at least one weight must be above 0", "red_weight")
    return image if image.ndim == 2 else cv2.transform(image, weights / weights.sum()).reshape(image.shape[:2])


@filter("SplitChannels", keywords=("rgb", "separate", "colour", "color"))
def split_channels(image: Image) -> ChannelsOutputs:
    """Take a colour picture apart into three grey ones. A grey picture is all three."""
    return ChannelsOutputs(*(cv2.split(image) if image.ndim == 3 else (image,) * 3))


@filter("MergeChannels", keywords=("rgb", "combine", "colour", "color"))
def merge_channels(mono_image1: Image, mono_image2: Image, mono_image3: Image) -> Image:
    """Put three grey pictures together as the channels of a colour one."""
    if mono_image1.ndim == 3:
        raise FilterError("a channel must be a grey picture", "mono_image1")
    check_alike(mono_image1, mono_image2, "mono_image2")
    check_alike(mono_image1, mono_image3, "mono_image3")
    return cv2.merge((mono_image1, mono_image2, mono_image3))


@filter("RgbToHsv", keywords=("hue", "saturation", "colour", "color"))
def rgb_to_hsv(image: Image) -> Image:
    """Convert to hue, saturation and value. Hue goes once round from red to red over the depth's whole range."""
    image = to_rgb(image)
    if image.dtype == np.uint8:
        return cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL)
    scale = np.diag([full_scale(image) / 360, full_scale(image), 1])

    def convert(band: Image) -> Image:
        return at_depth(cv2.transform(cv2.cvtColor(band.astype(np.float32), cv2.COLOR_RGB2HSV), scale), image.dtype)

    return in_bands(convert, image)


@filter("HsvToRgb", keywords=("hue", "saturation", "colour", "color"))
def hsv_to_rgb(image: Image) -> Image:
    """Convert the result of RgbToHsv back."""
    if image.ndim == 2:
        raise FilterError("expected three channels: hue, saturation and value", "image")
    # In 8 bits OpenCV counts 256 to a turn on the way there but 255 on the way back, which would shift colours.
    turn = 256 if image.dtype == np.uint8 else full_scale(image)
    scale = np.diag([360 / turn, 1 / full_scale(image), 1])

    def convert(band: Image) -> Image:
        return at_depth(cv2.cvtColor(cv2.transform(band.astype(np.float32), scale), cv2.COLOR_HSV2RGB), image.dtype)

    return in_bands(convert, image)


@filter("ConvertPixelType", keywords=("depth", "8 bit", "16 bit", "float"))
def convert_pixel_type(image: Image, depth: PixelDepth = PixelDepth.UINT8) -> Image:
    """Change a picture's depth, so that white stays white. Use NormalizeImage first if it is dim."""
    new = np.dtype(depth.value)
    return image if image.dtype == new else rescaled(image, full_scale(np.empty(0, new)) / full_scale(image), 0, new)
