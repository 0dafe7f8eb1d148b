"""A first look at a picture of print: its polarity, its tilt and slant, and the bands that its lines fill."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Table

_MOST_POINTS = 2500
_TILTS = np.tan(np.radians(np.arange(-12, 12.1, 1.5))).astype(np.float32)
_SLANTS = np.tan(np.radians(np.arange(-24, 24.1, 3))).astype(np.float32)


class TextBand(NamedTuple):
    """The rows of a line, in `y - tilt * x`."""

    top: float
    bottom: float


class TextSurvey(NamedTuple):
    """`tilt` is how far the lines fall for a step to the right; `slant` how far strokes move right for a step down."""

    tilt: float
    slant: float
    height: float
    bands: list[TextBand]


def is_bright_print(grey: Image) -> bool:
    """Print is the rarer of the two tones, and the one that keeps away from the picture's edge."""
    side = max(3, min(grey.shape))
    detail = np.subtract(grey, cv2.blur(grey, (side, side)), dtype=np.float32)
    detail -= detail.mean()
    squares = detail * detail
    spread = math.sqrt(squares.mean()) or 1
    edge = (detail[0].sum() + detail[-1].sum() + detail[:, 0].sum() + detail[:, -1].sum()) / (2 * sum(grey.shape))
    return bool(np.vdot(squares, detail) / detail.size / spread**3 > 1.5 * edge / spread)


def survey(ink: Image, tilt: float | None, slant: float | None) -> TextSurvey | None:
    """Measures whichever of tilt and slant is None. Gives None if there is no ink."""
    if (points := cv2.findNonZero(ink)) is None:
        return None
    points = points.reshape(-1, 2)
    # A stride could fall in step with the picture's columns; multiples of the golden ratio never do.
    chosen = (np.arange(_MOST_POINTS) * 0.6180339887 % 1 * len(points)).astype(np.intp)
    xs, ys = np.ascontiguousarray((points[chosen] if len(points) > _MOST_POINTS else points).T + 0.5, np.float32)
    if tilt is None:
        tilt = (
            _sharpest(xs, ys, _TILTS, 0.015)
            if np.ptp(xs) > 2 * ys.std() * math.sqrt(12) or xs.std() > 8 * _stroke(ink)
            else 0.0
        )
    bands = _bands(points[:, 1] + 0.5 - tilt * points[:, 0])
    height = max(band.bottom - band.top for band in bands)
    if slant is None:
        levels = ys - np.float32(tilt) * xs
        main = max(bands, key=lambda band: band.bottom - band.top)
        is_inside = (levels >= main.top) & (levels <= main.bottom)
        is_long = is_inside.any() and np.ptp(xs[is_inside]) > 1.5 * height
        slant = _sharpest(levels[is_inside], xs[is_inside], _SLANTS, 0.015) if is_long else -tilt
    return TextSurvey(tilt, slant, height, bands)


def _stroke(ink: Image) -> float:
    return cv2.countNonZero(ink) / max(1, np.count_nonzero(ink[:, 1:] > ink[:, :-1]))


def _sharpest(along: Table, across: Table, slopes: Table, least_gain: float) -> float:
    """The slope at which the points crowd into the fewest rows; 0 unless that is clearly better."""
    from glyphwire_filters.ocr.glyph_loops import sheared_projections

    along = along - along.mean()
    reach = float(np.abs(along).max() * slopes[-1]) + 2
    across = across - across.min() + np.float32(reach)
    projections = np.zeros((len(slopes), int(across.max() + reach) + 3), np.float32)
    sheared_projections(along, across, slopes, projections)
    # Smoothing takes away the advantage of slope 0, at which every point falls alike between two rows.
    shares = cv2.GaussianBlur(projections, (5, 1), 0.9) / len(along)
    crowding = (shares * np.log(shares + 1e-9)).sum(axis=1)
    best = int(crowding[1:-1].argmax()) + 1
    before, peak, after = crowding[best - 1 : best + 2].tolist()
    if peak - crowding[len(slopes) // 2] < least_gain:
        return 0.0
    offset = (after - before) / (2 * (2 * peak - before - after)) if peak > max(before, after) else 0.0
    return float(np.interp(best + offset, np.arange(len(slopes)), slopes))


def _bands(levels: np.ndarray) -> list[TextBand]:
    """Stretches of well-inked rows. Those much lower or emptier than the main one are no lines."""
    origin = math.floor(levels.min())
    profile = np.bincount((levels - origin).astype(np.intp))
    usual = np.sort(profile[profile > 0])[np.count_nonzero(profile) * 3 // 4]
    changes = np.flatnonzero(np.diff(profile > 0.12 * usual, prepend=False, append=False)).tolist()
    stretches: list[list[int]] = []
    for top, bottom in zip(changes[::2], changes[1::2], strict=True):
        # A thin pale streak through a line, as from a dead nozzle, does not part it.
        if (
            stretches
            and top - stretches[-1][1] <= 0.06 * (bottom - stretches[-1][0])
            and _is_one_line(*stretches[-1], top, bottom, profile)
        ):
            stretches[-1][1] = bottom
        else:
            stretches.append([top, bottom])
    main_top, main_bottom = max(stretches, key=lambda rows: profile[slice(*rows)].sum() * (rows[1] - rows[0]))
    least_height, least_ink = 0.5 * (main_bottom - main_top), 0.04 * profile[main_top:main_bottom].sum()
    return [
        TextBand(origin + top, origin + bottom)
        for top, bottom in stretches
        if bottom - top >= least_height and profile[top:bottom].sum() >= least_ink
    ]


def _is_one_line(top: int, gap_start: int, gap_end: int, bottom: int, profile: np.ndarray) -> bool:
    return bottom - top < 1.3 * max(gap_start - top, bottom - gap_end) or bool(profile[gap_start:gap_end].all())
