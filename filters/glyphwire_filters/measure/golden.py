"""Compare a part with a picture of a good one."""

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
    region = roi_region(taught, alignment, width, height)
    if (box := region.box) is None:
        return GoldenOutputs(region, False)
    if image.ndim != golden_image.ndim:
        image, golden_image = to_grey(image), to_grey(golden_image)
    inside, golden = region.patch(box), _laid_over(golden_image, alignment, box)
    seen = image[box.y : box.y + box.height, box.x : box.x + box.width] / np.float32(full_scale(image))
    seen, golden = (cv2.GaussianBlur(picture, (3, 3), 0) for picture in (seen, golden))
    some_seen, some_golden = (picture[inside][:: region.area // 20_000 + 1] for picture in (seen, golden))
    white = max(float(np.quantile(some_golden, 0.99)), 1e-6)
    if match_brightness and (bright := some_golden > white / 2).any():
        seen /= np.clip(np.median(some_seen[bright] / some_golden[bright]), 1 / _MOST_GAIN, _MOST_GAIN)
    reach = np.ones((2 * edge_tolerance + 1,) * 2, np.uint8)
    # Both ways round: a thin line that is missing lies within the range of its golden surroundings.
    excess = np.maximum(_outside_range(seen, golden, reach), _outside_range(golden, seen, reach))
    differing = Region.from_patch((excess > max_difference * white) & inside, box.x, box.y, width, height)
    blobs = split_region_into_blobs(differing, min_area=min_defect_area)
    defects = region_union_of_array(blobs) if blobs else Region.empty(width, height)
    return GoldenOutputs(defects, not blobs and _is_in_view(taught, alignment, width, height))


def _laid_over(golden: Image, alignment: CoordinateSystem, box: Box) -> Image:
    """The golden picture from 0 to 1, as it would look in this box of the other."""
    matrix = alignment.matrix
    matrix[:, 2] += matrix[:, :2] @ (0.5, 0.5) - 0.5 - box[:2]
    return cv2.warpAffine(golden, matrix, box[2:], borderMode=cv2.BORDER_REPLICATE) / np.float32(full_scale(golden))


def _outside_range(picture: Image, other: Image, reach: Image) -> Image:
    """How far each pixel lies outside the values that the other picture has nearby, in its worst channel."""
    excess = np.maximum(picture - cv2.dilate(other, reach), cv2.erode(other, reach) - picture)
    return excess if excess.ndim == 2 else excess.max(axis=2)


def _is_in_view(taught: Region, alignment: CoordinateSystem, width: int, height: int) -> bool:
    y, first, past = taught.runs.T
    ends = alignment.to_picture(np.column_stack((np.r_[first, past - 1], np.r_[y, y])) + 0.5)
    return bool(((ends > -1) & (ends < (width + 1, height + 1))).all())
