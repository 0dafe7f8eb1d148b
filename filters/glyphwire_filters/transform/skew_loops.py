"""Loops that project points onto the axis across tilted lines of text."""

from typing import TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled

Reals: TypeAlias = npt.NDArray[np.float32]


@compiled
def hough_scores(x: Reals, y: Reals, radians: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    """For each angle, how much the points crowd into narrow lines. No coordinate is negative, and a bin is 1 wide."""
    scores, bins = np.zeros(len(radians)), np.empty(len(x), np.uint32)
    width, height = x.max(), y.max()
    for index in range(len(radians)):
        cos, sin = np.float32(np.cos(radians[index])), np.float32(np.sin(radians[index]))
        start = np.float32(width * max(sin, 0) + 6)
        for point in range(len(x)):
            bins[point] = np.int32(y[point] * cos - x[point] * sin + start)
        counts = np.zeros(int(width * abs(sin) + height) + 14, np.int64)
        for voted in bins:
            counts[voted] += 1
        for place in range(len(counts) - 5):
            sides = counts[place] + counts[place + 1] + counts[place + 4] + counts[place + 5]
            scores[index] += (2 * (counts[place + 2] + counts[place + 3]) - sides) ** 2
    return scores


@compiled
def profile(x: Reals, y: Reals, starts: npt.NDArray[np.float64], weights: Reals, radians: float, size: int) -> Reals:
    """Each point's weight, shared between the two bins nearest to its start plus its distance down the tilted page."""
    bins, cos, sin = np.zeros(size, np.float32), np.cos(radians), np.sin(radians)
    for point in range(len(x)):
        place = min(max(y[point] * cos - x[point] * sin + starts[point], 0.0), size - 2.0)
        lower = np.uint32(place)
        upper_part = np.float32(place - lower) * weights[point]
        bins[lower] += weights[point] - upper_part
        bins[lower + np.uint32(1)] += upper_part
    return bins
