"""Compiled loops over the runs of glyphs. A span is (first run, run past the last, least x, x past the last)."""

import math

import numpy as np

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Integers

_MOST_STRETCH = 1.6  # Beyond this a glyph no longer fills its normalised picture, so that a bar stays a bar.


@compiled
def measure(runs: Runs, spans: Integers) -> tuple[Integers, Table]:
    """Each glyph's left, top, right, bottom and area; and its place if it were a line of its own."""
    extents, lines = np.empty((len(spans), 5), np.int64), np.empty((len(spans), 4), np.float32)
    for glyph in range(len(spans)):
        left, top, right, bottom, area = 1 << 40, 1 << 40, 0, 0, 0
        for run in range(spans[glyph, 0], spans[glyph, 1]):
            y, start, end = runs[run, 0], max(runs[run, 1], spans[glyph, 2]), min(runs[run, 2], spans[glyph, 3])
            if end > start:
                left, top, right, bottom = min(left, start), min(top, y), max(right, end), max(bottom, y + 1)
                area += end - start
        extents[glyph, 0], extents[glyph, 1] = min(left, right), min(top, bottom)
        extents[glyph, 2], extents[glyph, 3], extents[glyph, 4] = right, bottom, area
        lines[glyph, 0] = extents[glyph, 1]
        lines[glyph, 1] = lines[glyph, 2] = lines[glyph, 3] = max(bottom - top, 1)
    return extents, lines


@compiled
def paint(runs: Runs, spans: Integers, extents: Integers, window: tuple[int, int], pictures: Table) -> None:
    """Fit each glyph's box, widened to the window, into its picture; give each pixel the share of it that is ink."""
    height, width = pictures.shape[1:]
    steps = np.empty((height, width + 2), np.float32)  # How the coverage changes along each row.
    for glyph in range(len(spans)):
        left, upper, right, lower, _ = extents[glyph]
        x_scale, y_scale = (width - 2) / max(right - left, window[0]), (height - 2) / max(lower - upper, window[1])
        x_scale, y_scale = min(x_scale, _MOST_STRETCH * y_scale), min(y_scale, _MOST_STRETCH * x_scale)
        x_shift, y_shift = (width - x_scale * (left + right)) / 2, (height - y_scale * (upper + lower)) / 2
        steps[:] = 0
        for run in range(spans[glyph, 0], spans[glyph, 1]):
            start = max(max(runs[run, 1], spans[glyph, 2]) * x_scale + x_shift, 0.0)
            end = min(min(runs[run, 2], spans[glyph, 3]) * x_scale + x_shift, float(width))
            if end > start:
                top = runs[run, 0] * y_scale + y_shift
                bottom, first, last = top + y_scale, int(start), int(end)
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
def pool_gradients(pictures: Table, zones: Table) -> None:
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
def line_measures(extents: Integers, lines: Table) -> Table:
    """For each glyph, scaled as features: its aspect ratio; its top, bottom and width on the line; its two gaps."""
    measures = np.empty((len(extents), 6), np.float32)
    for glyph in range(len(extents)):
        left, top, right, bottom, _ = extents[glyph]
        line_top, height, gap_before, gap_after = lines[glyph]
        measures[glyph, 0] = math.log((right - left + 1) / (bottom - top + 1))
        for column, length in ((1, top - line_top), (2, bottom - line_top), (3, (right - left) / 2)):
            measures[glyph, column] = 4 * min(max(length / height, -0.7), 1.7)
        for column, gap in ((4, gap_before), (5, gap_after)):
            measures[glyph, column] = 5 * min(max(gap / height, -0.1), 0.3)
    return measures
