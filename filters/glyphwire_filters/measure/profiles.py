"""Grey profiles along scan lines, and the edges in them."""

from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import FilterError, Image, Range, to_grey
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.image.levels import used_white

STEP = 0.5
"""The distance between a profile's samples, in pixels."""
_MOST_SAMPLES = 10_000_000
_WIDER = 2  # An edge that stands alone is placed with this many times the smoothing.
_FLAT = 0.02  # It stands alone if the slopes beside it stay under this share of its own.
_MOST_CORRECTION = 0.02  # Pixels: as far as the pixel grid can mislead. More may be the pull of a faint neighbour.

Indices: TypeAlias = npt.NDArray[np.intp]
ScanWidth = Annotated[int, Range(1, 500), "Pixels averaged across the scan, against noise."]
Smoothing = Annotated[float, Range(0.5, 50), "The standard deviation of the blur along the scan, in pixels."]
MinMagnitude = Annotated[
    float | None, Range(0, None), "The weakest edge, in grey values a pixel. Auto: a fiftieth of white."
]


class EdgeTransition(StrEnum):
    ANY = "any"
    DARK_TO_BRIGHT = "dark_to_bright"
    BRIGHT_TO_DARK = "bright_to_dark"


class EdgeSelection(StrEnum):
    BEST = "best"
    FIRST = "first"
    LAST = "last"

    def among(self, strengths: npt.ArrayLike) -> int:
        """The index to take, of things in the order of the scan."""
        return {"first": 0, "last": -1}.get(self, int(np.argmax(np.abs(strengths))))


class ProfileEdges(NamedTuple):
    """In order along each scan. A positive slope is dark to bright."""

    scans: Indices
    positions: npt.NDArray[np.float64]
    slopes: npt.NDArray[np.float64]


def sample_picture(image: Image, points: Points) -> npt.NDArray[np.floating]:
    """Bilinear grey values at an array of points. Past the border, the border's value."""
    last = np.array(image.shape[1::-1]) - 1
    places = np.clip(points - 0.5, 0, last)
    low = places.astype(np.intp)
    (x, y), (next_x, next_y), (right, down) = (
        np.moveaxis(part, -1, 0) for part in (low, np.minimum(low + 1, last), places - low)
    )
    corners = np.stack([image[y, x], image[y, next_x], image[next_y, x], image[next_y, next_x]])
    if image.ndim == 3:
        corners = to_grey(corners.reshape(4, -1, 3).astype(np.float32)).reshape(corners.shape[:-1])
    upper, lower = (corners[first] * (1 - right) + corners[first + 1] * right for first in (0, 2))
    return upper + (lower - upper) * down


def sample_positions(length: float, lines: int, smoothing: float, parameter: str) -> npt.NDArray[Any]:
    """Where to sample along a scan: a little past both ends, so that an edge at an end is measured like any other."""
    spare = _spare(smoothing)
    if not (length / STEP + 2 * spare) * lines <= _MOST_SAMPLES:
        raise FilterError(f"the scan would take over {_MOST_SAMPLES:,} samples: make it shorter or narrower", parameter)
    return np.arange(-spare, int(length / STEP) + 1 + spare) * STEP


def find_edges(
    image: Image,
    centres: Points,
    across: Points,
    width: int,
    smoothing: float,
    min_magnitude: float | None,
    transition: EdgeTransition,
) -> ProfileEdges:
    """`centres` is scans × `sample_positions` × 2, and `across` the unit vectors at a right angle to the scans."""
    offsets = (np.arange(width) - (width - 1) / 2)[:, None, None, None]
    profiles = sample_picture(image, centres + offsets * across).mean(axis=0)
    slopes, spare = _slopes(profiles, smoothing), _spare(smoothing)
    signed: dict[str, Any] = {"dark_to_bright": slopes, "bright_to_dark": -slopes}
    strength = signed.get(transition, np.abs(slopes))[:, spare - 1 : 1 - spare]
    least = used_white(image[::4, ::4]) / 50 if min_magnitude is None else min_magnitude
    before, here, after = strength[:, :-2], strength[:, 1:-1], strength[:, 2:]
    scans, at = np.nonzero((here >= max(least, 1e-9)) & (here >= before) & (here > after))
    # Past the border a profile only repeats the border's pixels, and their edges are not where it meets them.
    is_seen = ((centres[scans, at + spare] >= 0) & (centres[scans, at + spare] <= image.shape[1::-1])).all(axis=1)
    scans, at = scans[is_seen], at[is_seen] + spare
    return ProfileEdges(scans, (_peaks(profiles, slopes, scans, at, smoothing) - spare) * STEP, slopes[scans, at])


def _peaks(profiles: Points, slopes: Points, scans: Indices, at: Indices, smoothing: float) -> Points:
    """Where the slopes peak, between the samples.

    More smoothing would keep noise and the pixel grid out of the result, but lets neighbours push it. So it is used for
    just those edges that have none.
    """
    beside = np.arange(_reach(smoothing) + 2, _reach(_WIDER * smoothing) + 1)
    flanks = np.abs(slopes[scans[:, None], at[:, None] + np.r_[-beside, beside]]).max(axis=1)
    near = scans[:, None], at[:, None] + (-1, 0, 1)
    sharp, smooth = _vertex(slopes[near]), _vertex(_slopes(profiles, _WIDER * smoothing)[near])
    most = np.where(flanks < _FLAT * np.abs(slopes[scans, at]), _MOST_CORRECTION / STEP, 0)
    return np.clip(smooth, sharp - most, sharp + most) + at


def _vertex(triples: Points) -> Points:
    """Of the parabola through each three values, from the middle one."""
    before, here, after = triples.T
    bend = before - 2 * here + after
    return 0.5 * (before - after) / np.where(bend, bend, np.inf)


def _slopes(profiles: Points, smoothing: float) -> Points:
    x = np.arange(-_reach(smoothing), _reach(smoothing) + 1) * STEP
    kernel = x * np.exp(-0.5 * (x / smoothing) ** 2)
    return cv2.filter2D(profiles, -1, kernel[None] / (kernel @ x), borderType=cv2.BORDER_REPLICATE)


def _reach(smoothing: float) -> int:
    return round(3.5 * smoothing / STEP)


def _spare(smoothing: float) -> int:
    return _reach(_WIDER * smoothing) + 1
