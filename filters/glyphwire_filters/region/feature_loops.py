"""Loops that measure every region of a run table. Region i has the runs from `offsets[i]` to `offsets[i + 1]`."""

from typing import TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs

Integers: TypeAlias = npt.NDArray[np.int64]
Reals: TypeAlias = npt.NDArray[np.float64]


@compiled
def sums(runs: Runs, offsets: Integers) -> Integers:
    """For each region its area, and twice the sums of the x and of the y of its pixels' centres."""
    table = np.empty((len(offsets) - 1, 3), np.int64)
    for region in range(len(table)):
        own = runs[offsets[region] : offsets[region + 1]]
        area = sum_x = sum_y = 0
        for run in range(len(own)):
            length = own[run, 2] - own[run, 1]
            area += length
            sum_x += length * (own[run, 1] + own[run, 2])
            sum_y += length * (2 * own[run, 0] + 1)
        table[region, 0], table[region, 1], table[region, 2] = area, sum_x, sum_y
    return table


@compiled
def boxes(runs: Runs, offsets: Integers) -> Integers:
    table = np.zeros((len(offsets) - 1, 4), np.int64)
    for region in range(len(table)):
        own = runs[offsets[region] : offsets[region + 1]]
        if len(own):
            left, right = own[0, 1], own[0, 2]
            for run in range(len(own)):
                left, right = min(left, own[run, 1]), max(right, own[run, 2])
            table[region, 0], table[region, 1] = left, own[0, 0]
            table[region, 2], table[region, 3] = right - left, own[-1, 0] + 1 - own[0, 0]
    return table


@compiled
def central_moments(runs: Runs, offsets: Integers, centres: Reals) -> Reals:
    """The columns are mu20, mu11, mu02, mu30, mu21, mu12 and mu03."""
    table = np.zeros((len(centres), 7))
    for region in range(len(table)):
        own, moments = runs[offsets[region] : offsets[region + 1]], table[region]
        centre_x, centre_y = centres[region, 0], centres[region, 1]
        x0 = x1 = x2 = x3 = 0.0  # The sums of the powers of x over one row.
        for run in range(len(own)):
            length, middle = float(own[run, 2] - own[run, 1]), (own[run, 1] + own[run, 2]) * 0.5 - centre_x
            spread = (length * length - 1) * (1 / 12)
            x0 += length
            x1 += length * middle
            x2 += length * (middle * middle + spread)
            x3 += length * middle * (middle * middle + 3 * spread)
            if run + 1 == len(own) or own[run + 1, 0] != own[run, 0]:
                y = own[run, 0] + 0.5 - centre_y
                for column, term in enumerate((x2, x1 * y, x0 * y * y, x3, x2 * y, x1 * y * y, x0 * y * y * y)):
                    moments[column] += term
                x0 = x1 = x2 = x3 = 0.0
    return table


@compiled
def contacts(runs: Runs, offsets: Integers) -> Integers:
    """For each region its pairs of touching runs, and its pixels with one straight above or diagonally above them."""
    table = np.zeros((len(offsets) - 1, 3), np.int64)
    for region in range(len(table)):
        own = runs[offsets[region] : offsets[region + 1]]
        above = pairs = straight = diagonal = 0
        for run in range(len(own)):
            y, start, end = own[run, 0] - 1, own[run, 1], own[run, 2]
            while own[above, 0] < y or (own[above, 0] == y and own[above, 2] < start):
                above += 1
            other = above
            while own[other, 0] == y and own[other, 1] <= end:
                first, past = own[other, 1], own[other, 2]
                pairs += 1
                straight += min(end, past) - max(start, first)
                diagonal += max(min(end, past + 1) - max(start, first + 1), 0)
                diagonal += max(min(end, past - 1) - max(start, first - 1), 0)
                other += 1
        table[region, 0], table[region, 1], table[region, 2] = pairs, straight, diagonal
    return table


@compiled
def hulls(runs: Runs, offsets: Integers) -> tuple[Integers, Integers]:
    """The corners of the convex hulls of the pixels' squares, clockwise, in one table; and where each hull starts."""
    rows = 0
    for region in range(len(offsets) - 1):
        own = runs[offsets[region] : offsets[region + 1]]
        if len(own):
            rows += min(len(own), own[-1, 0] + 1 - own[0, 0])
    corners, starts = np.empty((4 * rows, 2), np.int64), np.zeros(len(offsets), np.int64)
    size = 0
    for region in range(len(offsets) - 1):
        own = runs[offsets[region] : offsets[region + 1]]
        for down in (1, -1):  # Down the right side, and then up the left.
            floor = size
            for step in range(len(own)):
                run = step if down > 0 else len(own) - 1 - step
                if step + 1 == len(own) or own[run + down, 0] != own[run, 0]:
                    x, y = (own[run, 2], own[run, 0] + 0) if down > 0 else (own[run, 1], own[run, 0] + 1)
                    size = _push_corner(corners, floor, size, x, y)
                    size = _push_corner(corners, floor, size, x, y + down)
        starts[region + 1] = size
    return corners[:size], starts


@compiled
def _push_corner(corners: Integers, floor: int, size: int, x: int, y: int) -> int:
    """Add a point to a convex chain, after dropping the corners that it hides. Gives the new size."""
    while size - floor >= 2:
        from_x, from_y = corners[size - 2, 0], corners[size - 2, 1]
        if (corners[size - 1, 0] - from_x) * (y - from_y) > (corners[size - 1, 1] - from_y) * (x - from_x):
            break
        size -= 1
    corners[size, 0], corners[size, 1] = x, y
    return size + 1


@compiled
def hull_sizes(corners: Integers, starts: Integers, centres: Reals) -> Reals:
    """For each hull its area, and the squared distance of its farthest corner from the given centre."""
    table = np.zeros((len(centres), 2))
    for region in range(len(table)):
        hull = corners[starts[region] : starts[region + 1]]
        for corner in range(len(hull)):
            x, y = hull[corner, 0], hull[corner, 1]
            table[region, 0] += (hull[corner - 1, 0] * y - hull[corner - 1, 1] * x) / 2
            table[region, 1] = max(table[region, 1], (x - centres[region, 0]) ** 2 + (y - centres[region, 1]) ** 2)
    return table


@compiled
def smallest_rectangles(corners: Integers, starts: Integers) -> Reals:
    """For each hull the centre x and y, width, height and angle in radians. One side lies on an edge of the hull."""
    table = np.zeros((len(starts) - 1, 5))
    for region in range(len(table)):
        hull, smallest = corners[starts[region] : starts[region + 1]], np.inf
        for edge in range(len(hull)):
            x, y = hull[edge - 1, 0], hull[edge - 1, 1]
            along_x, along_y = hull[edge, 0] - x, hull[edge, 1] - y
            back = ahead = depth = 0
            for corner in range(len(hull)):
                to_x, to_y = hull[corner, 0] - x, hull[corner, 1] - y
                back, ahead = min(back, to_x * along_x + to_y * along_y), max(ahead, to_x * along_x + to_y * along_y)
                depth = max(depth, to_y * along_x - to_x * along_y)
            squared = along_x**2 + along_y**2
            area = (ahead - back) * (depth / squared)
            if area < smallest:
                smallest, middle, inward = area, (ahead + back) / (2 * squared), depth / (2 * squared)
                table[region, 0] = x + middle * along_x - inward * along_y
                table[region, 1] = y + middle * along_y + inward * along_x
                table[region, 2], table[region, 3] = (ahead - back) / squared**0.5, depth / squared**0.5
                table[region, 4] = np.arctan2(along_y, along_x)
    return table
