"""Fit a segment or a circle to points, ignoring those that do not belong."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Circle, Point, Range, RecordArray, Segment, filter
from glyphwire_filters.geometry.vectors import point_at

_Places: TypeAlias = npt.NDArray[np.complex128]
_TRIALS = 200  # With half the points astray, every one of these missing the circle has odds below 1 in 10**11.
_MOST_JUDGES = 500

MaxDeviation = Annotated[
    float | None, Range(0.001, None), "Points further off are outliers. Auto: judged from the better half."
]


class SegmentFitOutputs(NamedTuple):
    segment: Segment
    deviation: Annotated[float, "The root mean square distance of the inliers."]
    inliers: Sequence[Point]
    outliers: Sequence[Point]


class CircleFitOutputs(NamedTuple):
    circle: Circle
    deviation: Annotated[float, "The root mean square distance of the inliers."]
    inliers: Sequence[Point]
    outliers: Sequence[Point]


@filter("FitSegmentToPoints", keywords=("line", "regression", "ransac", "straight"))
def fit_segment_to_points(points: Sequence[Point], max_deviation: MaxDeviation = None) -> SegmentFitOutputs | None:
    """Fit a segment to points, ignoring outliers. It runs the way the points do. Nil without two distinct points."""
    places = _places(points)
    if (inside := _inliers(places, 2, _distances_to_lines, max_deviation)) is None:
        return None
    middle, way = _lines(places[inside])
    relative = (places[inside] - middle) / way
    ends = [point_at(middle[0] + way[0] * reach) for reach in (relative.real.min(), relative.real.max())]
    segment = Segment(*(ends if relative[0].real <= relative[-1].real else ends[::-1]))
    return SegmentFitOutputs(segment, *_summary(places, inside, relative.imag))


@filter("FitCircleToPoints", keywords=("hole", "radius", "diameter", "ransac", "arc"))
def fit_circle_to_points(points: Sequence[Point], max_deviation: MaxDeviation = None) -> CircleFitOutputs | None:
    """Fit a circle to points, ignoring outliers. Nil for fewer than three points, or points in a line."""
    places = _places(points)
    if (inside := _inliers(places, 3, _distances_to_circles, max_deviation)) is None:
        return None
    kept = places[inside]
    centre = _circles(kept)[0][0]
    for _ in range(5):  # On a short arc the direct fit comes out too small; these steps minimise true distances.
        outwards = np.exp(1j * np.angle(kept - centre))
        x, y, radius = np.linalg.lstsq(np.c_[outwards.real, outwards.imag, np.ones(len(kept))], abs(kept - centre))[0]
        centre += complex(x, y)
    circle = Circle(point_at(centre), float(radius))
    return CircleFitOutputs(circle, *_summary(places, inside, abs(kept - centre) - radius))


def _places(points: Sequence[Point]) -> _Places:
    return np.asarray(points, np.float64).reshape(-1, 2) @ np.array([1, 1j])


def _summary(places: _Places, inside: Any, distances: Any) -> tuple[float, Sequence[Point], Sequence[Point]]:
    table = np.column_stack((places.real, places.imag))
    return float(np.sqrt(np.mean(distances**2))), RecordArray(Point, table[inside]), RecordArray(Point, table[~inside])


def _inliers(
    places: _Places, needed: int, distances: Callable[[_Places, _Places], Any], limit: float | None
) -> npt.NDArray[np.bool_] | None:
    """Try shapes through a few points each, take the one that most points agree with, and refit it to those."""
    if len(places) < needed:
        return None
    trials = places[np.random.default_rng(0).integers(len(places), size=(_TRIALS, needed))]
    with np.errstate(all="ignore"):  # Trials that pick one point twice come out as NaN.
        tried = distances(trials, places[:: len(places) // _MOST_JUDGES + 1])
        costs = np.median(tried, axis=1) if limit is None else np.minimum(tried, limit).sum(axis=1)
        if np.isnan(costs).all():
            return None
        off = distances(trials[np.nanargmin(costs)], places)
        inside = np.ones(len(places), bool)
        for _ in range(3):
            usual = np.median(off if limit is None else off[off <= limit])
            # A handful of points cannot say how much they scatter, so little is an outlier among them.
            bound = 4.5 * usual * (1 + 5 / max(len(places) - needed, 1)) if len(places) > 2 * needed else np.inf
            inside = off <= min(max(bound, 1e-6), limit or np.inf)
            off = distances(places[inside], places)
    return inside if np.isfinite(off).all() else None


def _lines(groups: _Places) -> tuple[_Places, _Places]:
    """A point on, and the direction of, the best line through each row of places."""
    middle = groups.mean(axis=-1, keepdims=True)
    doubled = ((groups - middle) ** 2).sum(axis=-1, keepdims=True)
    return middle, np.sqrt(doubled / abs(doubled))


def _circles(groups: _Places) -> tuple[_Places, Any]:
    """The centre and radius of the algebraically best circle through each row of places."""
    middle = groups.mean(axis=-1, keepdims=True)
    z = groups - middle
    a, b, c = (part.mean(axis=-1, keepdims=True) for part in (abs(z) ** 2, z**2, z * abs(z) ** 2))
    flatness = a**2 - abs(b) ** 2
    centre = (a * c - b * c.conj()) / np.where(flatness > 1e-12 * a**2, flatness, np.nan)
    return middle + centre, np.sqrt(a + abs(centre) ** 2)


def _distances_to_lines(groups: _Places, places: _Places) -> Any:
    middle, way = _lines(groups)
    return abs(((places - middle) / way).imag)


def _distances_to_circles(groups: _Places, places: _Places) -> Any:
    centre, radius = _circles(groups)
    return abs(abs(places - centre) - radius)
