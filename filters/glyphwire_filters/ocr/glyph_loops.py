"""Compiled loops over the runs of glyphs. A span is (first run, run past the last, least x, x past the last)."""

import math

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs

Integers = npt.NDArray[np.int64]
Floats = npt.NDArray[np.float32]


@compiled
def measure(runs: Runs, spans: Integers, extents: Integers) -> None:
    """Fill in each glyph's left, top, right, bottom and area."""
    for glyph in range(len(spans)):
        left, top, right, bottom, area = 1 << 40, 1 << 40, 0, 0, 0
        for run in range(spans[glyph, 0], spans[glyph, 1]):
            y, start, end = runs[run, 0], max(runs[run, 1], spans[glyph, 2]), min(runs[run, 2], spans[glyph, 3])
            if end > start:
                left, top, right, bottom = min(left, start), min(top, y), max(right, end), max(bottom, y + 1)
                area += end - start
        extents[glyph, 0], extents[glyph, 1] = min(left, right), min(top, bottom)
        extents[glyph, 2], extents[glyph, 3], extents[glyph, 4] = right, bottom, area


@compiled
def paint(runs: Runs, spans: Integers, maps: Floats, pictures: Floats) -> None:
    """Add to each pixel the share of it that the glyph covers. A map is (x scale, x shift, y scale, y shift)."""
    height, width = pictures.shape[1:]
    steps = np.empty((height, width + 2), np.float32)  # How the coverage changes along each row.
    for glyph in range(len(spans)):
        steps[:] = 0
        for run in range(spans[glyph, 0], spans[glyph, 1]):
            start = max(max(runs[run, 1], spans[glyph, 2]) * maps[glyph, 0] + maps[glyph, 1], 0.0)
            end = min(min(runs[run, 2], spans[glyph, 3]) * maps[glyph, 0] + maps[glyph, 1], float(width))
            if end > start:
                top = runs[run, 0] * maps[glyph, 2] + maps[glyph, 3]
                bottom, first, last = top + maps[glyph, 2], int(start), int(end)
                for row in range(max(int(top), 0), min(int(bottom) + 1, height)):
                    share = max(min(bottom, row + 1.0) - max(top, float(row)), 0.0)
                    steps[row, first] += share * (first + 1 - start)
                    steps[row, first + 1] += share * (start - first)
                    steps[row, last] -= share * (last + 1 - end)
                    steps[row, last + 1] -= share * (end - last)
        for row in range(height):
            covered = np.float32(0)
            for column in range(width):
                covered += steps[row, column]
                pictures[glyph, row, column] = covered


@compiled
def pool_gradients(pictures: Floats, zones: Floats) -> None:
    """Split each Sobel gradient between the two nearest of eight directions, and share it among the nearest zones.

    `zones` is glyphs × rows × (columns · 8), with a spare zone on every side.
    """
    count, height, width = pictures.shape
    zone_rows, zone_columns = zones.shape[1] - 2, zones.shape[2] // 8 - 2
    padded, row_sums = np.zeros((height + 2, width + 2), np.float32), np.empty(zones.shape[2], np.float32)
    across, down = np.empty(width, np.float32), np.empty(width, np.float32)
    for glyph in range(count):
        for row in range(height):
            for column in range(width):
                padded[row + 1, column + 1] = pictures[glyph, row, column]
        for row in range(height):
            above, level, below = padded[row], padded[row + 1], padded[row + 2]
            for x in range(width):
                across[x] = above[x + 2] - above[x] + 2 * (level[x + 2] - level[x]) + below[x + 2] - below[x]
                down[x] = below[x] - above[x] + 2 * (below[x + 1] - above[x + 1]) + below[x + 2] - above[x + 2]
            row_sums[:] = 0
            for x in range(width):
                dx, dy = abs(across[x]), abs(down[x])
                if dx + dy >= 0.02:
                    place = (x + 0.5) * (zone_columns / width) + 0.5
                    first, share = 8 * int(place), place - int(place)
                    straight = first + (int(across[x] > 0) if dx > dy else 2 + int(down[x] > 0))
                    diagonal = first + 4 + 2 * int(across[x] > 0) + int(down[x] > 0)
                    along_straight, along_diagonal = abs(dx - dy), math.sqrt(2) * min(dx, dy)
                    row_sums[straight] += (1 - share) * along_straight
                    row_sums[straight + 8] += share * along_straight
                    row_sums[diagonal] += (1 - share) * along_diagonal
                    row_sums[diagonal + 8] += share * along_diagonal
            place = (row + 0.5) * (zone_rows / height) + 0.5
            upper, lower, lower_share = zones[glyph, int(place)], zones[glyph, int(place) + 1], np.float32(place % 1)
            for index in range(len(row_sums)):
                upper[index] += row_sums[index] - lower_share * row_sums[index]
                lower[index] += lower_share * row_sums[index]


@compiled
def crowding(along: Floats, across: Floats, slopes: Floats) -> Floats:
    """For each slope, how tightly the points crowd in `across - slope * along`: their counts' negative entropy."""
    least_along, most_along, least_across, most_across = along[0], along[0], across[0], across[0]
    for point in range(len(along)):
        least_along, most_along = min(least_along, along[point]), max(most_along, along[point])
        least_across, most_across = min(least_across, across[point]), max(most_across, across[point])
    middle, reach = (least_along + most_along) / 2, (most_along - least_along) / 2 * slopes[-1] + 4
    counts = np.empty(int(most_across - least_across + 2 * reach) + 1, np.float32)
    result = np.empty(len(slopes), np.float32)
    for index in range(len(slopes)):
        counts[:] = 0
        for point in range(len(along)):
            place = across[point] - least_across + reach - slopes[index] * (along[point] - middle)
            row = int(place)
            counts[row] += row + 1 - place
            counts[row + 1] += place - row
        total = 0.0
        for row in range(2, len(counts) - 2):
            # Smoothing takes away the advantage of slope 0, at which every point falls on a row.
            count = 6 * counts[row] + 4 * (counts[row - 1] + counts[row + 1]) + counts[row - 2] + counts[row + 2]
            if count > 0:
                total += count * math.log(count)
        result[index] = total / (16 * len(along))
    return result
