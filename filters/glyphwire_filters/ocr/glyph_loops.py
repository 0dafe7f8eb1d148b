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
def pool_gradients(across: Floats, down: Floats, zones: Floats) -> None:
    """Split each gradient between the two nearest of eight directions, and add it to the four nearest zones.

    `zones` is glyphs × rows × columns × 8, with a spare zone on every side.
    """
    count, height, width = across.shape
    zones_a_row, zones_a_column = (zones.shape[1] - 2) / height, (zones.shape[2] - 2) / width
    for glyph in range(count):
        for row in range(height):
            y = (row + 0.5) * zones_a_row + 0.5
            upper, lower_share = int(y), y - int(y)
            for column in range(width):
                dx, dy = across[glyph, row, column], down[glyph, row, column]
                if abs(dx) + abs(dy) < 0.02:
                    continue
                x = (column + 0.5) * zones_a_column + 0.5
                left, right_share = int(x), x - int(x)
                straight = int(dx > 0) if abs(dx) > abs(dy) else 2 + int(dy > 0)
                diagonal = 4 + 2 * int(dx > 0) + int(dy > 0)
                along_straight, along_diagonal = abs(abs(dx) - abs(dy)), math.sqrt(2) * min(abs(dx), abs(dy))
                for below in range(2):
                    for beside in range(2):
                        share = (lower_share if below else 1 - lower_share) * (
                            right_share if beside else 1 - right_share
                        )
                        zones[glyph, upper + below, left + beside, straight] += share * along_straight
                        zones[glyph, upper + below, left + beside, diagonal] += share * along_diagonal


@compiled
def sheared_projections(along: Floats, across: Floats, slopes: Floats, projections: Floats) -> None:
    """For each slope, count the points by `across - slope * along`, which must fall inside a projection."""
    for index in range(len(slopes)):
        for point in range(len(along)):
            place = across[point] - slopes[index] * along[point]
            bucket = int(place)
            projections[index, bucket] += bucket + 1 - place
            projections[index, bucket + 1] += place - bucket
