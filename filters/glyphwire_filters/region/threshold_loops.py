"""Loops over pixels for the local thresholds."""

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.image import Image
from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs


@compiled
def sauvola(
    grey: Image, rows: npt.NDArray[np.intp], columns: npt.NDArray[np.intp], k: float, dynamic_range: float
) -> npt.NDArray[np.bool_]:
    """`rows` and `columns` list the picture's own, with the window's radius of mirrored ones at each end."""
    height, width = grey.shape
    side = len(rows) - height + 1
    share, gain = 1 / side**2, (k / dynamic_range) ** 2
    ink = np.empty((height, width), np.bool_)
    column_sums, column_squares = np.zeros(width), np.zeros(width)
    sums_before, squares_before = np.zeros(len(columns) + 1), np.zeros(len(columns) + 1)
    sums_after, squares_after = sums_before[side:], squares_before[side:]
    for row in range(side - 1):
        _add_row(column_sums, column_squares, grey[rows[row]], 1.0)
    for y in range(height):
        _add_row(column_sums, column_squares, grey[rows[y + side - 1]], 1.0)
        total, squares = 0.0, 0.0
        for place in range(len(columns)):
            column = np.uint64(columns[place])  # Unsigned, which spares the test for a negative index.
            total += column_sums[column]
            squares += column_squares[column]
            sums_before[place + 1], squares_before[place + 1] = total, squares
        for x in range(width):
            mean = (sums_after[x] - sums_before[x]) * share
            variance = (squares_after[x] - squares_before[x]) * share - mean * mean
            excess = grey[y, x] - mean * (1 - k)
            # Squaring both sides of the rule spares a square root.
            ink[y, x] = (excess <= 0) | (excess * excess <= mean * mean * variance * gain)
        _add_row(column_sums, column_squares, grey[rows[y]], -1.0)
    return ink


@compiled
def _add_row(sums: npt.NDArray[np.float64], squares: npt.NDArray[np.float64], row: Image, sign: float) -> None:
    for x in range(len(row)):
        value = sign * row[x]
        sums[x] += value
        squares[x] += value * row[x]


@compiled
def sum_over(runs: Runs, offsets: npt.NDArray[np.int64], picture: Image) -> npt.NDArray[np.int64]:
    sums = np.zeros(len(offsets) - 1, np.int64)
    for region in range(len(sums)):
        for run in range(offsets[region], offsets[region + 1]):
            for x in range(runs[run, 1], runs[run, 2]):
                sums[region] += picture[runs[run, 0], x]
    return sums


@compiled
def sum_in_cells(runs: Runs, values: Image, weights: Image, side: int) -> npt.NDArray[np.float32]:
    """For each square cell of the picture, the weighted sum of the values under the runs, and the sum of weights."""
    cells = np.zeros((-(-values.shape[0] // side), -(-values.shape[1] // side), 2), np.float32)
    for run in range(len(runs)):
        y = runs[run, 0]
        for x in range(runs[run, 1], runs[run, 2]):
            cells[y // side, x // side, 0] += float(values[y, x]) * weights[y, x]
            cells[y // side, x // side, 1] += weights[y, x]
    return cells
