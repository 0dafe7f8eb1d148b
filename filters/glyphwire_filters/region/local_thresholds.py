"""Thresholds that compare each pixel with its neighbourhood, and so bear uneven light."""

from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.region.masking import (
    MaskedImage,
    PixelMask,
    RoiAlignment,
    RoiInput,
    check_order,
    finite,
    in_range,
)

_PRINT_BRIGHTNESS = 0.88  # Of the local mean. A share, since print in the shade has less contrast.


@filter("ThresholdToRegion_Dynamic", keywords=("adaptive", "local", "binarise", "binarize", "uneven light", "shadow"))
def threshold_to_region_dynamic(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    radius_x: Annotated[int, Range(0, 1000), "Reach of the local mean; make it wider than a stroke."] = 15,
    radius_y: Annotated[int | None, Range(0, 1000), "Auto: the same as inRadiusX."] = None,
    min_relative_value: Annotated[float | None, "10 finds pixels at least 10 above the mean. Auto: no limit."] = None,
    max_relative_value: Annotated[float | None, "-10 finds pixels at least 10 below the mean. Auto: no limit."] = None,
) -> Region:
    """Find the pixels whose difference from the local mean lies in a range, both ends included.

    With both limits on Auto it finds dark print: pixels more than 12% darker than the mean.
    """
    check_order(min_relative_value, max_relative_value, "max_relative_value")
    radius_y = radius_x if radius_y is None else radius_y
    masked = MaskedImage(image, roi, roi_alignment, margin=max(radius_x, radius_y))
    grey = finite(to_grey(masked.pixels))
    # The sums of a wide window of 16-bit values overflow OpenCV's integers.
    grey = grey.astype(np.float32) if grey.dtype == np.uint16 else grey
    mean = cv2.blur(grey, (2 * radius_x + 1, 2 * radius_y + 1))
    return masked.region(_differing(grey, mean, min_relative_value, max_relative_value))


def _differing(grey: Image, mean: Image, low: float | None, high: float | None) -> PixelMask:
    """Overwrites the mean. With one limit, a difference that stops at zero will do, and so 8 bits stay 8 bits."""
    if low is None and high is None:
        return grey < cv2.addWeighted(mean, _PRINT_BRIGHTNESS, mean, 0, 0, dst=mean)
    if low is None and high is not None and high < 0:
        return in_range(cv2.subtract(mean, grey, dst=mean), -high, None)
    if high is None and low is not None and low > 0:
        return in_range(cv2.subtract(grey, mean, dst=mean), low, None)
    return in_range(np.subtract(grey, mean, dtype=np.result_type(grey, np.int8)), low, high)


@filter("ThresholdToRegion_Sauvola", keywords=("adaptive", "local", "binarise", "binarize", "document", "niblack"))
def threshold_to_region_sauvola(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    radius: Annotated[int, Range(1, 1000), "Reach of the window; about a character's height."] = 15,
    k: Annotated[float, Range(0, 1), "How much darker than plain paper ink must be. Lower finds fainter ink."] = 0.2,
    dynamic_range: Annotated[
        float | None, Range(1e-6), "The deviation that counts as full contrast. Auto: half the range of the depth."
    ] = None,
) -> Region:
    """Find dark print by Sauvola's rule, which lowers the threshold where the neighbourhood is plain.

    A pixel is ink if it is at most mean × (1 + k × (deviation / dynamic range − 1)). The picture is mirrored at its
    borders, and a wide window takes no longer than a narrow one.
    """
    from glyphwire_filters.region import threshold_loops

    masked = MaskedImage(image, roi, roi_alignment, margin=radius)
    grey = np.ascontiguousarray(finite(to_grey(masked.pixels)))
    rows, columns = (np.pad(np.arange(size), radius, "reflect") for size in grey.shape)
    return masked.region(threshold_loops.sauvola(grey, rows, columns, float(k), dynamic_range or _white(image) / 2))


def _white(image: Image) -> float:
    """The top of the range that a picture uses: cameras put 10 or 12 bits in 16, and floats may count to 255."""
    if image.dtype == np.uint8:
        return 255
    brightest = float(finite(image).max())
    return max(brightest, 1) if image.dtype.kind == "f" else 2 ** max(int(brightest).bit_length(), 8) - 1
