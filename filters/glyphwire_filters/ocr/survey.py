"""A first look at a picture of print: its polarity, its tilt and slant, and the bands that its lines fill."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Integers

# A stride could fall in step with the picture's columns; multiples of the golden ratio never do.
_SAMPLE_PLACES = np.arange(1500) * ((math.sqrt(5) - 1) / 2) % 1
_TILTS = np.tan(np.radians(np.arange(-14, 14.1, 2))).astype(np.float32)
_SLANTS = np.tan(np.radians(np.arange(-24, 24.1, 4))).astype(np.float32)
_LEAST_GAIN = 0.015  # In the entropy of the projection. The shapes of a few characters can give as much.


class TextBand(NamedTuple):
    """The rows of a line, in `y - tilt * x`."""

    top: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top


class TextSurvey(NamedTuple):
    """`tilt` is how far the lines fall for a step to the right; `slant` how far strokes move right for a step down."""

    tilt: float
    slant: float
    height: float
    bands: list[TextBand]
    left: int
    right: int
    is_one_stretch: bool  # False if there are empty rows between inked ones, as between lines or rows of dots.


def is_bright_print(grey: Image) -> bool:
    """Print is the rarer of the two tones, and the one that keeps away from the picture's edge."""
    grey = cv2.resize(grey, None, fx=0.5, fy=1, interpolation=cv2.INTER_NEAREST) if grey.shape[1] > 100 else grey
    side = max(3, min(grey.shape))
    detail = cv2.subtract(grey, cv2.blur(grey, (side, side)), dtype=cv2.CV_32F)
    mean, spread = (moment.item() for moment in cv2.meanStdDev(detail))
    detail -= mean
    inner = detail[1:-1, 1:-1]
    edge = -float(inner.sum()) / (detail.size - inner.size)
    return float(np.vdot(detail * detail, detail)) / detail.size > 1.5 * edge * spread**2


def survey(ink: Image, tilt: float | None, slant: float | None) -> TextSurvey | None:
    """Measures whichever of tilt and slant is None. Gives None if there is no ink."""
    if (points := cv2.findNonZero(ink)) is None:
        return None
    points = points.reshape(-1, 2)
    sample = (
        points.take((_SAMPLE_PLACES * len(points)).astype(np.intp), 0) if len(points) > len(_SAMPLE_PLACES) else points
    )
    xs, ys = sample.T.astype(np.float32, order="C")
    left, _, width, height = cv2.boundingRect(ink)
    if tilt is None:  # One or two characters do not show it.
        is_long = width > 1.8 * height or width > 25 * len(points) / max(1, np.count_nonzero(ink[:, 1:] > ink[:, :-1]))
        tilt = _sharpest(xs, ys, _TILTS) if is_long else 0.0
    levels = points[:, 1] - np.rint(tilt * points[:, 0]).astype(np.int32) if tilt else points[:, 1]
    origin = int(levels.min())
    profile = np.bincount(levels - origin)
    stretches = _stretches(profile)
    bands = [TextBand(origin + top, origin + bottom) for top, bottom in _lines_among(stretches, profile, width)]
    main = max(bands, key=lambda band: band.height)
    if slant is None:
        ys -= np.float32(tilt) * xs
        is_inside = (ys >= main.top) & (ys < main.bottom)
        is_long = width > 1.5 * main.height and is_inside.any()
        slant = _sharpest(ys[is_inside], xs[is_inside], _SLANTS) if is_long else -tilt
    return TextSurvey(tilt, slant, main.height, bands, left, left + width, len(stretches) == 1 and main.height > 8)


def _sharpest(along: Table, across: Table, slopes: Table) -> float:
    """The slope at which the points crowd into the fewest rows; 0 unless that is clearly better."""
    from glyphwire_filters.ocr.glyph_loops import crowding

    crowded = crowding(along, across, slopes).tolist()
    best = crowded.index(max(crowded[1:-1]), 1)
    before, peak, after = crowded[best - 1 : best + 2]
    if peak - crowded[len(slopes) // 2] < _LEAST_GAIN:
        return 0.0
    offset = (after - before) / (2 * (2 * peak - before - after)) if peak > max(before, after) else 0.0
    return float(slopes[best] + offset * (slopes[best + 1] - slopes[best - 1]) / 2)


def _stretches(profile: Integers) -> list[TextBand]:
    """Rows that are well inked, one after another."""
    counts = profile.tolist()
    inked = sorted(filter(None, counts))
    least, stretches = 0.12 * inked[len(inked) * 3 // 4], list[TextBand]()
    for row, count in enumerate(counts):
        if count > least:
            top = stretches.pop().top if stretches and stretches[-1].bottom == row else row
            stretches.append(TextBand(top, row + 1))
    return stretches


def _lines_among(stretches: list[TextBand], profile: Integers, width: int) -> list[TextBand]:
    """Stretches much lower or emptier than the main one are no lines."""
    if len(stretches) == 1:
        return stretches
    bands = stretches[:1]
    for stretch in stretches[1:]:
        both, gap = TextBand(bands[-1].top, stretch.bottom), stretch.top - bands[-1].bottom
        # A pale streak, as from a dead nozzle, parts neither a lone character nor a line from a sliver of itself.
        is_sliver = (
            both.height < 1.3 * max(bands[-1].height, stretch.height) and profile[slice(*stretch)].max() < width / 2
        )
        if gap <= 0.08 * both.height and (is_sliver or width < both.height):
            bands[-1] = both
        else:
            bands.append(stretch)
    inks = [int(profile[top:bottom].sum()) for top, bottom in bands]
    main_ink, main = max(zip(inks, bands, strict=True), key=lambda each: each[0] * each[1].height)
    return [
        band
        for ink, band in zip(inks, bands, strict=True)
        if band.height >= 0.5 * main.height and ink >= 0.04 * main_ink
    ]
