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
from glyphwire_filters.transform.sampling import BorderValue, Interpolation, TransformedOutputs
from glyphwire_filters.transform.whole import RotationSize, rotate_image

_WORKING_PIXELS = 2_000_000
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

    mask: Image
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
    side = max(31, max(grey.shape) // 30)
    mean = cv2.blur(grey, (side, side))
    darker, brighter = cv2.subtract(mean, grey), cv2.subtract(grey, mean)
    if inside is not None:
        inside = cv2.resize(inside, grey.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        darker, brighter = darker * inside, brighter * inside
    # Print is rarer than paper, so it lies further from the mean.
    opposite, strength = sorted((darker, brighter), key=cv2.norm)
    return strength, cv2.norm(strength) > 1.1 * cv2.norm(opposite)


def _find_ink(strength: Image, is_one_sided: bool) -> _Ink | None:
    level = max(cv2.threshold(strength, 0, 1, cv2.THRESH_OTSU)[0], _LEAST_CONTRAST)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((strength > level).view(np.uint8))
    if count < 2:
        return None
    heights = np.sort(stats[1:, cv2.CC_STAT_HEIGHT])
    size = float(
        heights[np.searchsorted(heights.cumsum(), heights.sum() / 2)]
    )  # A median in which specks weigh little.
    if size < _LARGEST_GRAIN and not is_one_sided:
        return None  # Specks that are as often bright as dark are noise.
    is_print = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) <= _LARGEST_CHARACTER * size
    is_print[0] = False
    if not is_print.any():  # Rules alone, or joined-up writing.
        is_print[1:] = True
    return _Ink(is_print[labels].view(np.uint8), strength, max(size, 4.0))


def _pixels_of(mask: Image, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a mask's pixels; if there are too many, of those in every few columns."""
    x, y = cv2.findNonZero(mask).reshape(-1, 2).T
    kept = (x - x[0]) % math.ceil(len(x) / most) == 0
    return x[kept], y[kept]


def _hough_angle(ink: _Ink, max_angle: float) -> tuple[float, float] | None:
    """The angle at which the lower edges of words line up best, and the step at which it was sought."""
    gap = int(ink.character_size / 4) * 2 + 1
    words = cv2.dilate(np.pad(ink.mask, gap), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (gap, gap)))
    lower_edges = cv2.subtract(words[:-1], words[1:])
    x, y = (side.astype(np.float32) for side in _pixels_of(lower_edges, _MOST_VOTERS))
    bin_size = ink.character_size / 4
    step = min(max(math.degrees(2 * bin_size / (np.ptp(x) + 1)), 0.05), 1.0)
    # The search is never narrow, so that a peak has something to stand out from.
    reach = math.ceil(max(max_angle, 20) / step)
    angles = np.arange(-reach, reach + 1) * step

    def votes(angle: float) -> float:
        across = _across(x, y, angle) / bin_size
        counts = np.bincount((across - across.min()).astype(np.intp) + 2, minlength=int(np.ptp(across)) + 5)
        return float(np.square(np.convolve(counts, [-1, -1, 2, 2, -1, -1])).sum())

    scores = np.array([votes(angle) for angle in angles.tolist()])
    best = int(np.argmax(np.where(np.abs(angles) <= max_angle + step, scores, 0)))
    is_peak = 0 < best < len(scores) - 1 and scores[best] >= max(_LEAST_PEAK * np.median(scores), scores.max() / 2)
    return (float(angles[best]), step) if is_peak else None


def _refined(ink: _Ink, rough: float, step: float) -> float:
    x, y = _pixels_of(cv2.dilate(ink.mask, None), max(ink.mask.size // _PIXELS_PER_INK_POINT, _MOST_VOTERS))
    weights = ink.strength[y, x].astype(np.float64)
    reach = max(2 * step, 0.5)
    x, y, starts = _stacked_lines(x, y, rough, reach, ink.character_size)
    taps = np.arange(-4 * _BINS_PER_PIXEL, 4 * _BINS_PER_PIXEL + 1) / (_BINS_PER_PIXEL * _PROFILE_BLUR)
    slope = taps * np.exp(-(taps**2) / 2)

    def sharpness(angle: float) -> float:
        places = (_across(x, y, angle) + starts) * _BINS_PER_PIXEL
        bins = places.astype(np.intp)
        upper = (places - bins) * weights
        profile = np.append(np.bincount(bins, weights - upper), 0) + np.bincount(bins + 1, upper)
        return float(np.square(np.convolve(profile, slope)).sum())

    best = rough
    for spacing in (reach / 2, reach / 6, reach / 18):
        angles = best + spacing * np.arange(-2, 3)
        scores = [sharpness(angle) for angle in angles.tolist()]
        best = float(angles[np.argmax(scores)])
    curve = np.polynomial.Polynomial.fit(angles, scores, 2)
    fine = np.linspace(angles[0], angles[-1], 41)
    return float(fine[np.argmax(curve(fine))])


def _least_telling_angle(ink: _Ink, angle: float) -> float:
    """The tilt that so little print could seem to have when it is level."""
    x, y = _pixels_of(ink.mask, _MOST_VOTERS)
    along, across = (float(np.ptp(_across(x, y, side))) + 1 for side in (angle - 90, angle))
    length = along * across / min(across, 2 * ink.character_size) ** 2  # Of all its lines, end to end.
    return _TILT_OF_SHAPES / length**1.5 if length < _TELLING_LENGTH else 0.0


def _stacked_lines(
    x: np.ndarray, y: np.ndarray, angle: float, reach: float, character_size: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point from the middle of its line of text, and that middle's place in a profile where no lines overlap."""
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
    return x - middle_x[line], y - middle_y[line], (2 * room.cumsum() - room)[line]


def _across(x: np.ndarray, y: np.ndarray, angle: float) -> np.ndarray:
    """How far down points lie on a page that is tilted by this angle."""
    return y * math.cos(math.radians(angle)) - x * math.sin(math.radians(angle))
