"""Thresholds that compare each pixel with its neighbourhood, and so bear uneven light."""

from functools import lru_cache
from typing import Annotated

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import check_finite, used_white
from glyphwire_filters.image.limits import check_reach
from glyphwire_filters.image.smoothing import box_mean
from glyphwire_filters.region.masking import MaskedImage, RoiAlignment, RoiInput, check_order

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
    grey, low, high = np.ascontiguousarray(to_grey(masked.pixels)), min_relative_value, max_relative_value
    is_auto = low is None and high is None
    share = _PRINT_BRIGHTNESS if is_auto else 1.0
    if grey.dtype == np.uint8:
        from glyphwire_filters.region import threshold_loops

        least, most = -256 if low is None else low, -1 if is_auto else 256 if high is None else high
        rows, columns = _mirrored(grey.shape[0], radius_y), _mirrored(grey.shape[1], radius_x)
        return masked.region(threshold_loops.near_mean(grey, rows, columns, share, float(least), float(most)))
    check_reach(grey, radius_y)
    mean = box_mean(grey.astype(np.float32, copy=False), radius_x, radius_y)
    if is_auto:
        return masked.region(grey < np.multiply(mean, share, out=mean))
    return masked.in_range(np.subtract(grey, mean, out=mean), low, high)


@filter("ThresholdToRegion_Sauvola", keywords=("adaptive", "local", "binarise", "binarize", "document", "niblack"))
def threshold_to_region_sauvola(
    image: Image,
    roi: RoiInput = None,
    roi_alignment: RoiAlignment = None,
    radius: Annotated[int, Range(1, 1000), "Reach of the window; about a character's height."] = 15,
    k: Annotated[float, Range(0, 1), "How much darker than plain paper ink must be. Lower finds fainter ink."] = 0.2,
    dynamic_range: Annotated[
        float | None, Range(1e-6), "The deviation that counts as full contrast. Auto: half the used range."
    ] = None,
) -> Region:
    """Find dark print by Sauvola's rule, which lowers the threshold where the neighbourhood is plain.

    A pixel is ink if it is at most mean × (1 + k × (deviation / dynamic range − 1)). The picture is mirrored at its
    borders, and a wide window takes no longer than a narrow one.
    """
    from glyphwire_filters.region import threshold_loops

    masked = MaskedImage(image, roi, roi_alignment, margin=radius)
    grey = np.ascontiguousarray(to_grey(masked.pixels))
    check_finite(grey)
    rows, columns = (_mirrored(size, radius) for size in grey.shape)
    full_contrast = dynamic_range or used_white(image) / 2
    return masked.region(threshold_loops.sauvola(grey, rows, columns, float(k), float(full_contrast)))


@lru_cache(maxsize=8)
def _mirrored(size: int, radius: int) -> npt.NDArray[np.intp]:
    """The numbers of a picture's rows or columns, with mirrored ones at each end."""
    last = max(size - 1, 1)
    return np.minimum(last - abs(np.arange(-radius, size + radius) % (2 * last) - last), size - 1)
