"""Loops that find and measure the edges of strokes in an 8-bit picture."""

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.image import Image
from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs

CREST_STEPS = 64
"""A crest's height is its slope in these fractions of a level."""

_SQUARELY = 0.7  # The rise over two pixels, as a share of the slope.
_SECTOR = np.float32(np.tan(np.radians(22.5)))


@compiled
def slopes_and_crests(padded: Image) -> tuple[Image, Image]:
    """For a picture with a margin of one pixel: each pixel's slope, which is a quarter of Sobel's magnitude; and the
    height of those that are steeper than their neighbours up and down the slope, as in Canny's method.

    One pass serves every threshold, where OpenCV's Canny would start again for each.
    """
    height, width = padded.shape[0] - 2, padded.shape[1] - 2
    slopes, crests = np.empty((height, width), np.uint8), np.empty((height, width), np.uint16)
    heights, directions = np.zeros((3, width + 2), np.uint16), np.empty((3, width), np.uint8)  # Of the last three rows.
    for y in range(height + 1):
        below = heights[y % 3]
        if y < height:
            _sobel_row(padded[y], padded[y + 1], padded[y + 2], below[1:], directions[y % 3])
        else:
            for x in range(width):
                below[x + 1] = 0
        if y:
            _crest_row(heights[(y + 1) % 3], heights[(y - 1) % 3], below, directions[(y - 1) % 3], crests[y - 1])
            level, slope = heights[(y - 1) % 3], slopes[y - 1]
            for x in range(width):
                slope[x] = min((level[x + 1] + CREST_STEPS // 2) // CREST_STEPS, 255)
    return slopes, crests


@compiled
def _sobel_row(above: Image, level: Image, below: Image, heights: Image, directions: Image) -> None:
    """A direction is 0 along the row, 1 along the column, 2 down to the right, and 3 down to the left."""
    for x in range(len(directions)):
        falling, rising = np.int32(below[x + 2]) - np.int32(above[x]), np.int32(above[x + 2]) - np.int32(below[x])
        dx = np.float32(np.int32(falling + rising + 2 * (np.int32(level[x + 2]) - np.int32(level[x]))))
        dy = np.float32(np.int32(falling - rising + 2 * (np.int32(below[x + 1]) - np.int32(above[x + 1]))))
        heights[x] = np.int32(np.sqrt(dx * dx + dy * dy) * np.float32(CREST_STEPS / 4))
        is_flat, is_upright = abs(dy) < abs(dx) * _SECTOR, abs(dx) < abs(dy) * _SECTOR
        directions[x] = 0 if is_flat else 1 if is_upright else 2 if dx * dy >= np.float32(0) else 3


@compiled
def _crest_row(above: Image, level: Image, below: Image, directions: Image, crests: Image) -> None:
    for x in range(len(crests)):
        own, direction = level[x + 1], directions[x]
        is_crest = (direction == 0) & (own > level[x]) & (own >= level[x + 2])
        is_crest |= (direction == 1) & (own > above[x + 1]) & (own >= below[x + 1])
        is_crest |= (direction == 2) & (own > above[x]) & (own > below[x + 2])
        is_crest |= (direction == 3) & (own > above[x + 2]) & (own > below[x])
        crests[x] = own if is_crest else 0


@compiled
def measure_chains(runs: Runs, labels: npt.NDArray[np.int32], count: int, crests: Image) -> npt.NDArray[np.int64]:
    """For each label its number of pixels, and the sum and the greatest of their heights."""
    table = np.zeros((count, 3), np.int64)
    for run in range(len(runs)):
        y, label = np.uint64(runs[run, 0]), np.uint64(labels[run])  # Unsigned spares the test for a negative index.
        for x in range(np.uint64(runs[run, 1]), np.uint64(runs[run, 2])):
            table[label, 0] += 1
            table[label, 1] += crests[y, x]
            table[label, 2] = max(table[label, 2], crests[y, x])
    return table


@compiled
def stroke_widths(runs: Runs, picture: Image, slopes: Image, step: int) -> npt.NDArray[np.int64]:
    """Along every few rows and columns, the distances from an edge that leads about squarely into ink to the next
    edge, if that leads out of it."""
    height, width = picture.shape
    widths = []
    entered_at_y, entered_at_x = np.full(width, -1), np.full(height, -1)
    for run in range(len(runs)):
        y = runs[run, 0]
        for x in range(runs[run, 1], runs[run, 2]):
            if y % step == 0 and 0 < x < width - 1:
                rise = np.int64(picture[y, x + 1]) - np.int64(picture[y, x - 1])
                if rise > 0 and entered_at_x[y] >= 0:
                    widths.append(x - entered_at_x[y])
                entered_at_x[y] = x if rise < -_SQUARELY * slopes[y, x] else -1
            if x % step == 0 and 0 < y < height - 1:
                rise = np.int64(picture[y + 1, x]) - np.int64(picture[y - 1, x])
                if rise > 0 and entered_at_y[x] >= 0:
                    widths.append(y - entered_at_y[x])
                entered_at_y[x] = y if rise < -_SQUARELY * slopes[y, x] else -1
    return np.array(widths)


@compiled
def sum_over(runs: Runs, offsets: npt.NDArray[np.int64], picture: Image, shift: int) -> npt.NDArray[np.int64]:
    sums, halvings = np.empty(len(offsets) - 1, np.int64), np.uint64(shift)
    for region in range(len(sums)):
        own, total = runs[offsets[region] : offsets[region + 1]], 0
        for run in range(len(own)):
            y, x = np.uint64(own[run, 0]) >> halvings, np.uint64(own[run, 1])
            while x < np.uint64(own[run, 2]):
                total += picture[y, x >> halvings]
                x += np.uint64(1)
        sums[region] = total
    return sums


@compiled
def sum_in_cells(runs: Runs, picture: Image, slopes: Image, outward: float, side: int) -> npt.NDArray[np.float32]:
    """For each square cell, two sums over the runs: of the levels weighted by their slopes, and of the slopes.

    A level is taken a share `outward` of the way up its slope.
    """
    cells = np.zeros((-(-picture.shape[0] // side), -(-picture.shape[1] // side), 2), np.float32)
    for run in range(len(runs)):
        y = runs[run, 0]
        for x in range(runs[run, 1], runs[run, 2]):
            cells[y // side, x // side, 0] += (picture[y, x] + outward * slopes[y, x]) * slopes[y, x]
            cells[y // side, x // side, 1] += slopes[y, x]
    return cells
