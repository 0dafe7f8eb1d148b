"""Works on a part of a picture: under a mask, a band at a time, or a channel at a time."""

from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np

from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.mask import Roi, roi_region
from glyphwire_filters.image.levels import finite_pixels
from glyphwire_filters.image.limits import check_reach

Operation: TypeAlias = Callable[..., Image]

_VALUES_PER_BAND = 2**17


def masked_pixels(image: Image, roi: Roi | None, alignment: CoordinateSystem | None) -> Image:
    """The pixels under a mask, as a picture of any shape, which may be empty."""
    if roi is None:
        return image
    region = roi_region(roi, alignment, image.shape[1], image.shape[0])
    if (box := region.box) is None:
        return np.empty((1, 0), image.dtype)
    return image[box.y : box.y + box.height, box.x : box.x + box.width][region.patch(box)][None]


def grey_pixels(image: Image, roi: Roi | None, alignment: CoordinateSystem | None) -> Image:
    """The same as finite grey values."""
    return finite_pixels(to_grey(masked_pixels(image, roi, alignment)))


def in_roi(
    operation: Operation, roi: Roi | None, alignment: CoordinateSystem | None, *images: Image, reach: int = 0
) -> Image:
    """The operation's result under the mask, and the first picture as it was elsewhere.

    `reach` is how far from a pixel the operation looks.
    """
    if reach:
        check_reach(images[0], reach)
    if roi is None:
        return operation(*images)
    region = roi_region(roi, alignment, images[0].shape[1], images[0].shape[0])
    if (box := region.box) is None:
        return images[0]
    x, y, width, height = box
    left, top = max(x - reach, 0), max(y - reach, 0)
    patch = operation(*(image[top : y + height + reach, left : x + width + reach] for image in images))
    result, inside = images[0].copy(), region.patch(box)
    where = inside[..., None] if result.ndim == 3 else inside
    np.copyto(result[y : y + height, x : x + width], patch[y - top :, x - left :][:height, :width], where=where)
    return result


def in_bands(operation: Operation, image: Image, reach: int = 0) -> Image:
    """The operation's result, worked out a few rows at a time, so that its float temporaries stay small."""
    rows = max(_VALUES_PER_BAND // image[0].size, 8 * reach, 1)
    if rows >= len(image):
        return operation(image)

    def band(top: int) -> Image:
        first = max(top - reach, 0)
        return operation(image[first : top + rows + reach])[top - first :][:rows]

    first_band = band(0)
    result = np.empty((len(image), *first_band.shape[1:]), first_band.dtype)
    for top in range(0, len(image), rows):
        result[top : top + rows] = band(top) if top else first_band
    return result


def in_channels(operation: Operation, image: Image) -> Image:
    return operation(image) if image.ndim == 2 else cv2.merge([operation(channel) for channel in cv2.split(image)])
