"""The print of a document: how high it is, which pixels it covers, and where its lines part.

Layout analysis measures every distance in print heights, so that resolution does not matter.
"""

import math
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import FilterError, Image, Range, Transform, filter, to_grey, to_uint8
from glyphwire_filters.pages.boxes import BOTTOM, TOP, Edges, blob_boxes, heights, widths, window
from glyphwire_filters.transform.sampling import MAX_SIDE, Interpolation
from glyphwire_filters.transform.whole import resize_image

PrintHeight: TypeAlias = Annotated[
    float | None, Range(3, 500), "The height of a capital or digit, in pixels. Auto: measure it."
]

_USUAL_HEIGHT = 16.0  # For a picture without print.
_SURVEY_PIXELS = 3_000_000
_MOST_ENLARGED_PIXELS = 40_000_000
_LONGEST_STROKE = 61  # Pixels, in the survey. Longer ones are rules, which would join the letters that touch them.
_LEAST_DARKNESS = 36


class NormalizePrintSizeOutputs(NamedTuple):
    image: Image
    print_height: Annotated[float, "The height of a capital or digit in the new picture."]
    transform: Annotated[Transform, "The way back to the picture that came in."]


@filter("NormalizePrintSize", keywords=("enlarge", "small print", "resolution", "dpi", "scale", "document"))
def normalize_print_size(
    image: Image,
    min_height: Annotated[float, Range(3, 100), "Lower print is enlarged to this, in pixels."] = 16.0,
    max_height: Annotated[float, Range(3, 500), "Higher print is shrunk to this."] = 36.0,
) -> NormalizePrintSizeOutputs:
    """Enlarge a document whose print is too small to analyse, or shrink one whose print is needlessly large."""
    if max(image.shape) > MAX_SIDE:
        raise FilterError(f"a document has at most {MAX_SIDE:,} pixels a side: use CropImage first", "image")
    height = print_height_in(image)
    room = min(math.sqrt(_MOST_ENLARGED_PIXELS / math.prod(image.shape[:2])), MAX_SIDE / max(image.shape))
    scale = min(min(max(height, min_height), max_height) / height, max(room, 1))
    interpolation = Interpolation.CUBIC if scale > 1 else None
    resized, transform = resize_image(image, scale=scale, interpolation=interpolation)
    height *= scale
    if scale > 1.5:  # Letters of a few pixels run together, and seem higher than they are.
        height = min(max(print_height_in(resized), 0.75 * height), height)
    return NormalizePrintSizeOutputs(resized, height, transform)


def plain_grey(image: Image) -> Image:
    return to_grey(to_uint8(image))


def flat(width: float, height: float) -> Image:
    """A box kernel. Its sides are odd, since OpenCV's opening and closing shift the picture with an even one."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def opened(image: Image, width: float, height: float) -> Image:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, flat(width, height), borderValue=0)


def closed(image: Image, width: float, height: float) -> Image:
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, flat(width, height))


def print_height_in(image: Image, given: float | None = None) -> float:
    """The height of the commonest print's capitals and digits, unless it is given."""
    if given:
        return given
    grey = plain_grey(image)
    shrink = min(math.ceil(math.sqrt(grey.size / _SURVEY_PIXELS)), *grey.shape)
    grey = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    marks = cv2.morphologyEx(cv2.GaussianBlur(grey, (3, 3), 0.6), cv2.MORPH_BLACKHAT, flat(21, 21))
    for rule in ((_LONGEST_STROKE, 1), (1, _LONGEST_STROKE)):
        marks = cv2.subtract(marks, opened(marks, *rule))
    level = max(0.7 * cv2.threshold(marks, 0, 1, cv2.THRESH_OTSU)[0], 16)
    blobs = blob_boxes((marks > level).view(np.uint8))
    high, wide = heights(blobs), widths(blobs)
    could_be_print = (high >= 4) & (wide <= 12 * high) & (high <= 8 * wide)
    if not could_be_print.any():
        return _USUAL_HEIGHT
    high, wide = high[could_be_print], wide[could_be_print]
    # Weighed by width, so that specks count for little; capped, so that frames and photographs do too.
    weights = np.minimum(wide, np.minimum(high, 3 * np.median(high)))
    usual = np.quantile(high, 0.5, weights=weights, method="inverted_cdf")
    alike = (high >= 0.6 * usual) & (high <= 1.7 * usual)
    return shrink * float(np.quantile(high[alike], 0.75, weights=weights[alike], method="inverted_cdf"))


def ink_of(grey: Image) -> Image:
    """1 where there is print, in a picture of dark print on white. Faint print beside black print is kept."""
    darkness = 255 - grey
    level = max(0.6 * cv2.threshold(darkness[::2, ::2], 0, 1, cv2.THRESH_OTSU)[0], _LEAST_DARKNESS)
    return (darkness > level).view(np.uint8)


def inked_box(ink: Image, edges: Edges) -> Edges:
    """The box shrunk to the ink in it."""
    x, y, width, height = cv2.boundingRect(window(ink, edges))
    return np.array([x, y, x + width, y + height]) + np.tile(np.maximum(edges[:2], 0), 2)


def lines_within(ink: Image, edges: Edges, print_height: float) -> list[Edges]:
    """The box of ink cut into its lines of text, even where they touch."""
    if heights(edges) < 1.9 * print_height:
        return [edges]
    profile = window(ink, edges).sum(axis=1)
    lines = []
    for top, bottom in pairwise([0, *_valleys(profile, print_height), len(profile)]):
        line = edges.copy()
        line[[TOP, BOTTOM]] = edges[TOP] + top, edges[TOP] + bottom
        lines.append(inked_box(ink, line))
    return lines


def _valleys(profile: npt.NDArray[Any], print_height: float) -> list[int]:
    """Rows with next to no ink that have a line's worth of it on each side."""
    cuts, waiting, least = [], [(0, len(profile))], max(round(0.6 * print_height), 1)
    while waiting:
        start, end = waiting.pop()
        part = profile[start:end]
        inked = np.flatnonzero(part)
        if len(inked) < 2 * least + 1 or inked[-1] - inked[0] < 1.8 * print_height:
            continue
        above, below = np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1]
        rows = np.arange(inked[least - 1] + 1, inked[-least])
        depth = part[rows] / np.minimum(above, below)[rows]
        if depth.min() <= 0.15:
            lowest = rows[depth == depth.min()]
            cuts.append(start + int(max(np.split(lowest, np.flatnonzero(np.diff(lowest) > 1) + 1), key=len).mean()))
            waiting += [(start, cuts[-1]), (cuts[-1], end)]
    return sorted(cuts)
