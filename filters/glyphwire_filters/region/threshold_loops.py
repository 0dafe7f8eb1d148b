"""Loops over pixels for the thresholds. The inner ones are written so that the compiler can vectorise them."""

from typing import Any

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.image import Image
from glyphwire_filters.core.jit import compiled
from glyphwire_filters.region.packed import Words

_GATHER = np.uint64(0x0102040810204080)  # A product with it has the lowest bits of eight bytes in its top byte.


@compiled
def in_range(values: Image, low: Any, high: Any, indent: int) -> Words:
    """A bit for each value, with each row's first value `indent` bits into its first word."""
    height, width = values.shape
    words = np.empty((height, (indent + width + 63) // 64), np.uint64)
    flags = np.zeros(64 * words.shape[1], np.uint8)
    own_flags, eights, octets = flags[indent:], flags.view(np.uint64), words.view(np.uint8)
    for y in range(height):
        for x in range(width):
            own_flags[x] = (values[y, x] >= low) & (values[y, x] <= high)
        for place in range(len(eights)):
            octets[y, place] = eights[place] * _GATHER >> np.uint64(56)
    return words


@compiled
def near_mean(
    grey: Image, rows: npt.NDArray[np.intp], columns: npt.NDArray[np.intp], share: float, low: float, high: float
) -> npt.NDArray[np.bool_]:
    """Where an 8-bit picture's difference from a share of its rounded local mean lies in a range.

    `rows` and `columns` list the picture's own, with the window's radius of mirrored ones at each end.
    """
    height, width = grey.shape
    tall, radius = len(rows) - height + 1, (len(columns) - width) // 2
    weight = np.float32(1 / (tall * (2 * radius + 1)))
    least, most = np.float32(np.ceil(low)), np.float32(np.floor(high))
    chosen = np.empty((height, width), np.bool_)
    # A running sum cannot be vectorised, so the even and the odd columns are summed at once, in the halves of a word.
    column_pairs, window_pairs = np.zeros(width // 2 + radius + 2, np.uint64), np.empty(width // 2 + 1, np.uint64)
    column_sums, alternate_sums = column_pairs.view(np.int32), window_pairs.view(np.int32)
    own_sums, last_sums, entering_pairs = column_sums[radius:], column_sums[2 * radius :], column_pairs[radius:]
    for row in range(tall):
        for x in range(width):
            own_sums[x] += grey[rows[row], x]
    for y in range(height):
        for x in range(radius):
            column_sums[x] = own_sums[columns[x]]
            own_sums[width + x] = own_sums[columns[radius + width + x]]
        total = np.uint64(0)
        for pair in range(radius):
            total += column_pairs[pair]
        for pair in range(len(window_pairs)):
            window_pairs[pair] = total
            total += entering_pairs[pair] - column_pairs[pair]
        for x in range(width):
            mean = np.rint(np.float32(np.int32(alternate_sums[x] + alternate_sums[x + 1] + last_sums[x])) * weight)
            difference = np.float32(grey[y, x]) - np.rint(mean * np.float32(share))
            chosen[y, x] = (difference >= least) & (difference <= most)
        entering, leaving = grey[rows[min(y + tall, len(rows) - 1)]], grey[rows[y]]
        for x in range(width):
            own_sums[x] += np.int32(entering[x]) - np.int32(leaving[x])
    return chosen


@compiled
def sauvola(
    grey: Image, rows: npt.NDArray[np.intp], columns: npt.NDArray[np.intp], k: float, dynamic_range: float
) -> npt.NDArray[np.bool_]:
    """`rows` and `columns` are as for `near_mean`."""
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
