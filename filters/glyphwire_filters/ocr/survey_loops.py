"""Compiled loops that measure a picture of print."""

import math

import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Integers

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@compiled
def level_at(grey: Image, share: float) -> int:
    """The lowest level that this share of the pixels does not exceed, judged from every ninth of them."""
    counts, total = np.zeros(256, np.int64), 0
    for y in range(0, grey.shape[0], 3):
        for x in range(0, grey.shape[1], 3):
            counts[grey[y, x]] += 1
            total += 1
    level, reached = 0, counts[0]
    while reached < share * total:
        level += 1
        reached += counts[level]
    return level


@compiled
def brightness_of_print(grey: Image, mean: Image) -> float:
    """Above 0 if the print is the bright tone: it is the rarer one, and it keeps away from the picture's edge."""
    height, width = grey.shape
    count = total = squares = cubes = edge = 0
    for y in range(height):
        for x in range(y % 2, width, 2):
            detail = np.int64(grey[y, x]) - mean[y, x]
            count, total, squares, cubes = count + 1, total + detail, squares + detail**2, cubes + detail**3
        edge += np.int64(grey[y, 0]) - mean[y, 0] + grey[y, -1] - mean[y, -1]
    for x in range(width):
        edge += np.int64(grey[0, x]) - mean[0, x] + grey[-1, x] - mean[-1, x]
    middle = total / count
    variance = squares / count - middle**2
    return cubes / count - 3 * middle * variance - middle**3 - 1.5 * variance * (edge / (2 * (height + width)) - middle)


@compiled
def ink_points(runs: Runs, most: int) -> tuple[Table, int, int, int]:
    """The x and y of about `most` pixels, spread evenly over the runs; and the runs' area, left and right."""
    area, left, right = 0, runs[0, 1], runs[0, 2]
    for run in range(len(runs)):
        area, left, right = area + runs[run, 2] - runs[run, 1], min(left, runs[run, 1]), max(right, runs[run, 2])
    points, run, passed = np.empty((2, min(area, most)), np.float32), 0, 0
    for point in range(points.shape[1]):
        # A plain stride could fall in step with the strokes; multiples of the golden ratio never do.
        pixel = min(int((point + point * _GOLDEN_RATIO % 1) * area / points.shape[1]), area - 1)
        while pixel >= passed + runs[run, 2] - runs[run, 1]:
            run, passed = run + 1, passed + runs[run, 2] - runs[run, 1]
        points[0, point], points[1, point] = runs[run, 1] + pixel - passed, runs[run, 0]
    return points, area, left, right


@compiled
def row_profile(runs: Runs, tilt: float, width: int) -> tuple[Integers, int]:
    """How many pixels lie in each row of `y - tilt * x`, and the row that the counts start at."""
    origin = runs[0, 0] - max(round(tilt * width), 0)
    counts = np.zeros(runs[-1, 0] - runs[0, 0] + abs(round(tilt * width)) + 1, np.int64)
    for run in range(len(runs)):
        for x in range(runs[run, 1], runs[run, 2]):
            counts[runs[run, 0] - round(tilt * x) - origin] += 1
    return counts, origin


@compiled
def crowding(along: Table, across: Table, slopes: Table) -> Table:
    """For each slope, how tightly the points crowd in `across - slope * along`: their counts' negative entropy."""
    least_along, most_along, least_across, most_across = along[0], along[0], across[0], across[0]
    for point in range(len(along)):
        least_along, most_along = min(least_along, along[point]), max(most_along, along[point])
        least_across, most_across = min(least_across, across[point]), max(most_across, across[point])
    middle, reach = (least_along + most_along) / 2, (most_along - least_along) / 2 * slopes[-1] + 4
    counts, result = np.zeros((len(slopes), int(most_across - least_across + 2 * reach) + 1)), np.empty_like(slopes)
    for point in range(len(along)):
        for index in range(len(slopes)):
            place = across[point] - least_across + reach - slopes[index] * (along[point] - middle)
            row = np.uint64(place)
            counts[index, row] += 1 - (place - row)
            counts[index, row + np.uint64(1)] += place - row
    for index in range(len(slopes)):
        total, own = 0.0, counts[index]
        for at in range(len(own) - 4):
            # Smoothing takes away the advantage of slope 0, at which every point falls on a row.
            count = own[at] + 4 * own[at + 1] + 6 * own[at + 2] + 4 * own[at + 3] + own[at + 4]
            total += count * math.sqrt(count)
        result[index] = 2 * math.log(total)  # Rényi's entropy of order 1.5 needs no logarithm for each row.
    return result


@compiled
def bands_of_blobs(extents: Integers, bands: Table, source_rows: Table, height: int) -> Integers:
    """Each blob's line, or -1. `source_rows` maps (x, y, 1) to 0 at the picture's top and 1 at its foot."""
    band_of, ink, cut_ink = np.full(len(extents), -1), np.zeros(len(bands)), np.zeros(len(bands))
    for blob in range(len(extents)):
        left, top, right, bottom, area = extents[blob]
        band, shared = 0, -np.inf
        for other in range(len(bands)):
            rows = min(bottom, bands[other, 1]) - max(top, bands[other, 0])
            if rows > shared:
                band, shared = other, rows
        level = source_rows[0] * (left + right) / 2 + source_rows[2]
        is_cut_off = top == 0 or level + source_rows[1] * top < 0 or level + source_rows[1] * bottom > 1
        is_accent = abs(bands[band, 0] - bottom) < 0.3 * height and right - left < 0.6 * height and not is_cut_off
        if area >= 4 and (shared >= min(0.3 * (bottom - top), 0.1 * height) or is_accent):
            band_of[blob] = band
            ink[band] += area
            cut_ink[band] += area * is_cut_off
    for blob in range(len(extents)):  # A low line that the picture's edge runs through is part of a neighbour.
        band = band_of[blob]
        if len(bands) > 1 and cut_ink[band] > 0.5 * ink[band] and bands[band, 1] - bands[band, 0] < 0.85 * height:
            band_of[blob] = -1
    return band_of
