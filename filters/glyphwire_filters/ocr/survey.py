"""A first look at a picture of print: its polarity, its tilt and slant, and the bands that its lines fill."""

from typing import NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import Image, Region
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Integers

_POINTS = 900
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

    def doubled(self) -> "TextSurvey":
        """The same print in a picture of twice the size."""
        bands = [TextBand(2 * top, 2 * bottom) for top, bottom in self.bands]
        return self._replace(height=2 * self.height, bands=bands, left=2 * self.left, right=2 * self.right)


def is_bright_print(grey: Image) -> bool:
    from glyphwire_filters.ocr import survey_loops

    side = min(max(3, min(grey.shape)), 255)
    return survey_loops.brightness_of_print(grey, cv2.blur(grey, (side, side))) > 0


def survey(ink: Region, tilt: float | None, slant: float | None) -> TextSurvey | None:
    """Measures whichever of tilt and slant is None. Gives None if there is no ink."""
    from glyphwire_filters.ocr import survey_loops

    if not len(runs := ink.runs):
        return None
    (xs, ys), area, left, right = survey_loops.ink_points(runs, _POINTS)
    width, height, stroke = right - left, runs.item(-1, 0) - runs.item(0, 0), area / len(runs)
    if tilt is None:  # One or two characters do not show it.
        tilt = _sharpest(xs, ys, _TILTS) if width > min(1.8 * height, 25 * stroke) else 0.0
    profile, origin = survey_loops.row_profile(runs, tilt, ink.width)
    stretches = _stretches(profile)
    bands = [TextBand(origin + top, origin + bottom) for top, bottom in _lines_among(stretches, profile, width)]
    main = max(bands, key=lambda band: band.height)
    if slant is None:
        ys -= tilt * xs
        inside = ((ys >= main.top) & (ys < main.bottom)).nonzero()[0]
        is_long = width > 1.5 * main.height and len(inside) > 0
        slant = _sharpest(ys.take(inside), xs.take(inside), _SLANTS) if is_long else -tilt
    return TextSurvey(tilt, slant, main.height, bands, left, right, len(stretches) == 1 and main.height > 8)


def _sharpest(along: Table, across: Table, slopes: Table) -> float:
    """The slope at which the points crowd into the fewest rows; 0 unless that is clearly better."""
    from glyphwire_filters.ocr import survey_loops

    crowded = survey_loops.crowding(along, across, slopes).tolist()
    best = crowded.index(max(crowded[1:-1]), 1)
    before, peak, after = crowded[best - 1 : best + 2]
    if peak - crowded[len(slopes) // 2] < _LEAST_GAIN:
        return 0.0
    offset = (after - before) / (2 * (2 * peak - before - after)) if peak > max(before, after) else 0.0
    return slopes.item(best) + offset * (slopes.item(best + 1) - slopes.item(best - 1)) / 2


def _stretches(profile: Integers) -> list[TextBand]:
    """Rows that are well inked, one after another."""
    counts = profile.tolist()
    inked = sorted(filter(None, counts))
    least = 0.12 * inked[len(inked) * 3 // 4]
    is_inked = [False, *(count > least for count in counts), False]
    changes = [row for row in range(len(counts) + 1) if is_inked[row] != is_inked[row + 1]]
    return list(map(TextBand, changes[::2], changes[1::2]))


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
