"""Measures and undoes the tilt of lines of text."""

import math
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, to_grey, to_uint8
from glyphwire_filters.core.mask import Roi, roi_region
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.deformations import translate_region
from glyphwire_filters.region.feature_table import boxes
from glyphwire_filters.region.masking import pixels_in_range
from glyphwire_filters.region.morphology import Kernel, dilate_region
from glyphwire_filters.region.sets import region_difference, region_union_of_array
from glyphwire_filters.transform.sampling import BorderValue, Interpolation, TransformedOutputs
from glyphwire_filters.transform.whole import RotationSize, rotate_image

_WORKING_PIXELS = 2_000_000
_WIDEST_WINDOW = 201  # Pixels. A very long strip must not ask for more.
_LEAST_CONTRAST = 6  # Grey levels from the local mean. Fainter marks are the grain of blank paper.
_LARGEST_GRAIN = 10  # Pixels.
_LARGEST_CHARACTER = 15  # In usual character sizes. Larger blobs are borders, rules and photographs.
_MOST_VOTERS = 20_000
_PIXELS_PER_INK_POINT = 14  # Dense print is thinned out to this, to bound time and memory.
_LEAST_PEAK = 2.5  # How far the best angle must stand above the usual one.
_TELLING_LENGTH = 15  # Of print, in its own heights. Less may seem tilted by the shapes of its characters alone.
_TILT_OF_SHAPES = 60  # Degrees, divided by that length to the power of 1.5.
_BINS_PER_PIXEL = 4
_PROFILE_BLUR = 1.2  # Pixels. With less, the pixel grid itself would look like lines at 0°.


class _Ink(NamedTuple):
    """The print of a page, at working size."""

    region: Region
    strength: Image
    character_size: float


@filter("DetectSkewAngle", keywords=("tilt", "slant", "rotation", "hough", "crooked"), output="angle")
def detect_skew_angle(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    max_angle: Annotated[float, Range(1, 45), "How far to search, either way."] = 30.0,
) -> float | None:
    """Measure the clockwise tilt of lines of text, dark or bright. Nil if the picture shows no lines.

    A Hough transform of the dilated text finds the angle roughly. It is refined until the profile of each line is
    sharpest, so columns whose lines are not level with each other do not bias it. A few characters give Nil too,
    unless they are plainly tilted.
    """
    region = None if roi is None else roi_region(roi, roi_alignment, image.shape[1], image.shape[0])
    strength = _print_strength(to_grey(image), region)
    ink = _find_ink(*strength) if strength else None
    if ink is None or (rough := _hough_angle(ink, max_angle)) is None:
        return None
    angle = _refined(ink, *rough)
    return None if abs(angle) < _least_telling_angle(ink, angle) else angle


@filter("DeskewImage", keywords=("straighten", "tilt", "level", "crooked"))
def deskew_image(
    image: Image,
    angle: Annotated[float | None, Range(-360, 360), Hint.MAIN, "The clockwise tilt. Auto: measure it."] = None,
    size_mode: Annotated[RotationSize, "Fit grows the picture so that no corner is lost."] = RotationSize.FIT,
    interpolation: Interpolation = Interpolation.CUBIC,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Turn a page so that its lines are level. On Auto, a picture without lines stays as it is."""
    tilt = detect_skew_angle(image) if angle is None else angle
    if angle is None and abs(math.radians(tilt or 0)) * max(image.shape[:2]) < 1:
        tilt = 0  # Less than a pixel from end to end is not worth the blur.
    return rotate_image(image, -(tilt or 0.0), size_mode, interpolation=interpolation, border_value=border_value)


def _print_strength(grey: Image, region: Region | None) -> tuple[Image, bool] | None:
    """At working size: how far each pixel is from the paper towards the print, and whether that side is clear."""
    inside = None
    if region is not None:
        if (box := region.box) is None:
            return None
        grey, inside = grey[box.y : box.y + box.height, box.x : box.x + box.width], region.patch(box).view(np.uint8)
    grey = to_uint8(grey)
    shrink = min(math.ceil(math.sqrt(grey.size / _WORKING_PIXELS)), *grey.shape)
    grey = cv2.GaussianBlur(
        cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA), (3, 3), 0
    )
    side = min(max(31, max(grey.shape) // 30), _WIDEST_WINDOW)
    mean = cv2.blur(grey, (side, side))
    darker, brighter = cv2.subtract(mean, grey), cv2.subtract(grey, mean)
    if inside is not None:
        inside = cv2.resize(inside, grey.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        darker, brighter = darker * inside, brighter * inside
    # Print is rarer than paper, so it lies further from the mean.
    dark, bright = cv2.norm(darker), cv2.norm(brighter)
    return darker if dark > bright else brighter, max(dark, bright) > 1.1 * min(dark, bright)


def _find_ink(strength: Image, is_one_sided: bool) -> _Ink | None:
    level = max(cv2.threshold(strength, 0, 1, cv2.THRESH_OTSU)[0], _LEAST_CONTRAST)
    blobs = split_region_into_blobs(pixels_in_range(strength, level + 1, None))
    if not blobs:
        return None
    sizes = boxes(blobs)[:, 2:]
    heights = np.sort(sizes[:, 1])
    size = float(heights[np.searchsorted(heights.cumsum(), heights.sum() / 2)])  # A median that specks hardly move.
    if size < _LARGEST_GRAIN and not is_one_sided:
        return None  # Specks that are as often bright as dark are noise.
    characters = blobs.take(np.flatnonzero(sizes.max(axis=1) <= _LARGEST_CHARACTER * size))
    # Without characters there are rules alone, or joined-up writing.
    return _Ink(region_union_of_array(characters or blobs), strength, max(size, 4.0))


def _pixels_of(region: Region, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a region's pixels; if there are too many, of those in every few columns."""
    y, first, past = region.runs.T
    step = math.ceil(region.area / most)
    first = first + (first[0] - first) % step
    counts = (past - first + step - 1) // step
    return np.repeat(first - step * (counts.cumsum() - counts), counts) + step * np.arange(counts.sum()), y.repeat(
        counts
    )


def _hough_angle(ink: _Ink, max_angle: float) -> tuple[float, float] | None:
    """The angle at which the lower edges of words line up best, and the step at which it was sought."""
    from glyphwire_filters.transform.skew_loops import hough_scores

    radius, bin_size = min(int(ink.character_size / 4), _WIDEST_WINDOW), ink.character_size / 4
    margin, (height, width) = radius + 1, ink.strength.shape
    # Words that were cut off by the frame would line up along it.
    with_margin = Region(ink.region.runs + np.int32(margin), width + 2 * margin, height + 2 * margin)
    words = dilate_region(with_margin, Kernel.ELLIPSE, radius)
    x, y = _pixels_of(region_difference(words, translate_region(words, 0, -1)), _MOST_VOTERS)
    step = min(max(math.degrees(2 * bin_size / (np.ptp(x) + 1)), 0.05), 1.0)
    # The search is never narrow, so that a peak has something to stand out from.
    reach = math.ceil(max(max_angle, 20) / step)
    angles = np.arange(-reach, reach + 1) * step
    x, y = (((side - side.min()) / bin_size).astype(np.float32) for side in (x, y))
    scores = hough_scores(x, y, np.radians(angles))
    best = int(np.argmax(np.where(np.abs(angles) <= max_angle + step, scores, 0)))
    is_peak = 0 < best < len(scores) - 1 and scores[best] >= max(_LEAST_PEAK * np.median(scores), scores.max() / 2)
    return (float(angles[best]), step) if is_peak else None


def _refined(ink: _Ink, rough: float, step: float) -> float:
    from glyphwire_filters.transform.skew_loops import profile

    x, y = _pixels_of(dilate_region(ink.region), max(ink.strength.size // _PIXELS_PER_INK_POINT, _MOST_VOTERS))
    weights = ink.strength[y, x].astype(np.float32)
    reach = max(2 * step, 0.5)
    x, y, starts, length = _stacked_lines(x, y, rough, reach, ink.character_size)
    x, y = ((side * _BINS_PER_PIXEL).astype(np.float32) for side in (x, y))
    starts *= _BINS_PER_PIXEL
    size = int(length * _BINS_PER_PIXEL)
    taps = np.arange(-4 * _BINS_PER_PIXEL, 4 * _BINS_PER_PIXEL + 1) / (_BINS_PER_PIXEL * _PROFILE_BLUR)
    slope = (taps * np.exp(-(taps**2) / 2)).astype(np.float32)

    def sharpness(angle: float) -> float:
        bins = profile(x, y, starts, weights, math.radians(angle), size)
        return cv2.norm(cv2.sepFilter2D(bins[None], -1, slope, np.ones(1, np.float32)), cv2.NORM_L2SQR)

    best = rough
    for spacing in (reach / 2, reach / 6, reach / 18):
        angles = best + spacing * np.arange(-2, 3)
        scores = [sharpness(angle) for angle in angles.tolist()]
        best = float(angles[np.argmax(scores)])
    fine = np.linspace(-2, 2, 41)
    return float(angles[2] + spacing * fine[np.argmax(np.polyval(np.polyfit(np.arange(-2, 3), scores, 2), fine))])


def _least_telling_angle(ink: _Ink, angle: float) -> float:
    """The tilt that so little print could seem to have when it is level."""
    x, y = _pixels_of(ink.region, _MOST_VOTERS)
    along, across = (float(np.ptp(_across(x, y, side))) + 1 for side in (angle - 90, angle))
    length = along * across / min(across, 2 * ink.character_size) ** 2  # Of all its lines, end to end.
    return _TILT_OF_SHAPES / length**1.5 if length < _TELLING_LENGTH else 0.0


def _stacked_lines(
    x: np.ndarray, y: np.ndarray, angle: float, reach: float, character_size: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Each point from its line's middle, that middle's place in a profile where no lines overlap, and its length."""
    cell = max(character_size / 6, 1)
    along, across = _across(x, y, angle - 90), _across(x, y, angle)
    columns, rows = (((side - side.min()) / cell).astype(np.intp) for side in (along, across))
    level = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    level[rows, columns] = 1
    word_gap = np.ones((1, int(1.5 * character_size / cell) + 1), np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(level, word_gap))
    line = labels[rows, columns]
    counts = np.maximum(np.bincount(line, minlength=len(stats)), 1)
    middle_x, middle_y = (np.bincount(line, side, len(stats)) / counts for side in (x, y))
    swing = stats[:, cv2.CC_STAT_WIDTH] * math.radians(2 * reach)
    room = (stats[:, cv2.CC_STAT_HEIGHT] + swing) * cell + 4 * _PROFILE_BLUR
    room[0] = 0
    return x - middle_x[line], y - middle_y[line], (2 * room.cumsum() - room)[line], 2 * room.sum()


def _across(x: np.ndarray, y: np.ndarray, angle: float) -> np.ndarray:
    """How far down points lie on a page that is tilted by this angle."""
    return y * math.cos(math.radians(angle)) - x * math.sin(math.radians(angle))
