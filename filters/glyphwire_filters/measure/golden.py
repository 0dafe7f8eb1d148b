"""Compare a part with a picture of a good one."""

import math
from functools import reduce
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import (
    Box,
    CoordinateSystem,
    FilterError,
    Hint,
    Image,
    Range,
    Region,
    Roi,
    filter,
    full_scale,
    roi_region,
    to_grey,
)
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.sets import region_union_of_array

_MOST_GAIN = 2.0
_SAMPLES = 20_000  # Pixels that the brightness is judged by.
_PIXELS_PER_BAND = 2**17  # A band's many copies stay in the processor's cache.


class GoldenOutputs(NamedTuple):
    defects: Region
    passed: Annotated[bool, Hint.MAIN, "Whether there is no defect, and the whole mask is in view."]


@filter("CompareGoldenTemplate", keywords=("defects", "difference", "print inspection", "reference", "scratch"))
def compare_golden_template(
    image: Image,
    golden_image: Annotated[Image, "A good part: the picture that the template was drawn on."],
    roi: Annotated[Roi | None, Hint.MAIN, "What to compare. Auto: the whole golden picture."] = None,
    roi_alignment: Annotated[CoordinateSystem | None, Hint.MAIN, "Moves both the mask and the golden picture."] = None,
    max_difference: Annotated[float, Range(0.01, 1), "As a share of the golden part's brightest values."] = 0.15,
    edge_tolerance: Annotated[int, Range(0, 50), "How far an edge may be out of place, in pixels."] = 1,
    min_defect_area: Annotated[int, Range(1, None), "Smaller differences are ignored, in pixels."] = 6,
    match_brightness: Annotated[bool, "Allow for light that is up to twice or half as strong."] = True,
) -> GoldenOutputs:
    """Find where a part differs from a good one: missing print, stains, chips and burrs."""
    height, width = image.shape[:2]
    golden_frame = Box(0, 0, *golden_image.shape[1::-1])
    alignment, mask = roi_alignment or CoordinateSystem(), golden_frame if roi is None else roi
    taught = roi_region(mask, None, golden_frame.width, golden_frame.height)
    if taught.box is None:
        raise FilterError("the mask covers no pixel of the golden picture", "roi")
    region = roi_region(taught, roi_alignment, width, height)
    if (box := region.box) is None:
        return GoldenOutputs(region, False)
    if image.ndim != golden_image.ndim:
        image, golden_image = to_grey(image), to_grey(golden_image)
    inside, golden = region.patch(box), _laid_over(golden_image, alignment, box)
    seen = image[box.y : box.y + box.height, box.x : box.x + box.width]
    white, gain = _light(seen, golden, inside, region.area)
    scales = 1 / full_scale(seen) / (gain if match_brightness else 1), 1 / full_scale(golden)
    rows, margin = max(_PIXELS_PER_BAND // box.width, 8 * edge_tolerance, 8), edge_tolerance + 1
    for top in range(0, box.height, rows):
        band = slice(max(top - margin, 0), top + rows + margin)
        excess = _excess(_soft(seen[band], scales[0]), _soft(golden[band], scales[1]), edge_tolerance)
        # A pixel that is not a number differs too.
        inside[top : top + rows] &= ~(excess[top - band.start :][:rows] <= max_difference * white)
    differing = Region.from_patch(inside, box.x, box.y, width, height)
    blobs = split_region_into_blobs(differing, min_area=min_defect_area)
    defects = region_union_of_array(blobs) if blobs else Region.empty(width, height)
    return GoldenOutputs(defects, not blobs and _is_in_view(taught, alignment, width, height))


def _laid_over(golden: Image, alignment: CoordinateSystem, box: Box) -> Image:
    """The golden picture as it would look in this box of the other."""
    matrix = alignment.matrix
    matrix[:, 2] += matrix[:, :2] @ (0.5, 0.5) - 0.5 - box[:2]
    return cv2.warpAffine(golden, matrix, box[2:], borderMode=cv2.BORDER_REPLICATE)


def _light(seen: Image, golden: Image, inside: Image, area: int) -> tuple[float, float]:
    """The golden part's brightest values, from 0 to 1, and how many times as bright the other part is."""
    step = math.isqrt(area // _SAMPLES) + 1
    step = step if inside[::step, ::step].any() else 1
    some_seen, some_golden = (
        cv2.GaussianBlur(picture, (3, 3), 0)[::step, ::step][inside[::step, ::step]] / full_scale(picture)
        for picture in (seen, golden)
    )
    white = max(float(np.quantile(some_golden, 0.99)), 1e-6)
    bright = some_golden > white / 2
    gain = np.median(some_seen[bright] / some_golden[bright]) if bright.any() else 1
    return white, float(np.clip(gain, 1 / _MOST_GAIN, _MOST_GAIN))


def _soft(picture: Image, scale: float) -> Image:
    return cv2.GaussianBlur(picture * np.float32(scale), (3, 3), 0)


def _excess(seen: Image, golden: Image, tolerance: int) -> Image:
    """How far each pixel lies outside the values that the other picture has nearby, in its worst channel.

    It goes both ways round: a thin line that is missing lies within the range of its golden surroundings.
    """
    reach = np.ones((2 * tolerance + 1,) * 2, np.uint8)
    pairs = (seen, golden), (golden, seen)
    excess = np.maximum(
        *(np.maximum(one - cv2.dilate(other, reach), cv2.erode(other, reach) - one) for one, other in pairs)
    )
    return reduce(np.maximum, cv2.split(excess))


def _is_in_view(taught: Region, alignment: CoordinateSystem, width: int, height: int) -> bool:
    y, first, past = taught.runs.T
    ends = alignment.to_picture(np.column_stack((np.r_[first, past - 1], np.r_[y, y])) + 0.5)
    return bool(((ends > -1) & (ends < (width + 1, height + 1))).all())
