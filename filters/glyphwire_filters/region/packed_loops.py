"""Loops over regions held as bits (see packed.py)."""

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs
from glyphwire_filters.region.packed import Words

# Numba turns a mix of signed and unsigned integers into a float, so every constant here is unsigned.
NONE, ONE, ALL, LAST_BIT = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1), np.uint64(63)


@compiled
def _ones(word: np.uint64) -> int:
    """The number of set bits. The compiler knows this loop, and makes it one instruction."""
    count = 0
    while word:
        word &= word - ONE
        count += 1
    return count


@compiled
def _lowest_bit(word: np.uint64) -> int:
    return _ones(~word & (word - ONE))


@compiled
def count_bits(words: Words) -> int:
    count = 0
    for word in words.ravel():
        count += _ones(word)
    return count


@compiled
def bounds(words: Words, width: int) -> tuple[int, int, int, int]:
    """The x, y, width and height of the set bits, which lie in the first `width` pixels; zeros if there are none."""
    top, bottom = 0, len(words)
    while top < bottom and not _any_bit(words[top]):
        top += 1
    while top < bottom and not _any_bit(words[bottom - 1]):
        bottom -= 1
    if top == bottom:
        return 0, 0, 0, 0
    in_any_row = np.zeros(words.shape[1], np.uint64)
    for y in range(top, bottom):
        _add_bits(in_any_row, words[y])
        if in_any_row[0] & ONE and in_any_row[-1] >> np.uint64((width - 1) & 63):
            break
    left, right = 64 * words.shape[1], 0
    for column in range(words.shape[1]):
        word = in_any_row[column]
        while word:
            x = 64 * column + _lowest_bit(word)
            left, right = min(left, x), x + 1
            word &= word - ONE
    return left, top, right - left, bottom - top


@compiled
def _any_bit(row: Words) -> bool:
    bits = NONE
    for column in range(len(row)):
        bits |= row[column]
    return bool(bits)


@compiled
def runs_of(words: Words, left: int, top: int) -> Runs:
    count = 0
    for y in range(len(words)):
        before = NONE
        for column in range(words.shape[1]):
            word = words[y, column]
            count += _ones(word & ~(word << ONE | before))
            before = word >> LAST_BIT
    runs = np.empty((count, 3), np.int32)
    edges = np.empty(64 * words.shape[1] + 1, np.int32)
    count = 0
    for y in range(len(words)):
        before, found = NONE, 0
        for column in range(words.shape[1]):
            word = words[y, column]
            changes = word ^ (word << ONE | before)
            before = word >> LAST_BIT
            while changes:
                edges[found] = left + 64 * column + _lowest_bit(changes)
                found += 1
                changes &= changes - ONE
        edges[found] = left + 64 * words.shape[1]  # Ends a run that reaches the end of the row.
        for edge in range(0, found, 2):
            runs[count, 0], runs[count, 1], runs[count, 2] = top + y, edges[edge], edges[edge + 1]
            count += 1
    return runs


@compiled
def paint_runs(words: Words, runs: Runs, left: int, top: int) -> None:
    for run in range(len(runs)):
        y = runs[run, 0] - top
        first, last = max(runs[run, 1] - left, 0), min(runs[run, 2] - left, 64 * words.shape[1]) - 1
        if 0 <= y < len(words) and first <= last:
            bits = ALL << np.uint64(first & 63)
            for column in range(first >> 6, last >> 6):
                words[y, column] |= bits
                bits = ALL
            words[y, last >> 6] |= bits & (ALL >> np.uint64(63 - (last & 63)))


@compiled
def count_under(words: Words, runs: Runs, offsets: npt.NDArray[np.int64]) -> npt.NDArray[np.int64]:
    """For each region of a run table, how many of its pixels are set in a table of the whole frame."""
    counts = np.zeros(len(offsets) - 1, np.int64)
    for region in range(len(counts)):
        for run in range(offsets[region], offsets[region + 1]):
            y, first, last = runs[run, 0], runs[run, 1], runs[run, 2] - 1
            bits = ALL << np.uint64(first & 63)
            for column in range(first >> 6, last >> 6):
                counts[region] += _ones(words[y, column] & bits)
                bits = ALL
            counts[region] += _ones(words[y, last >> 6] & bits & (ALL >> np.uint64(63 - (last & 63))))
    return counts


@compiled
def enclosed(background: Words, width: int) -> Words:
    """The bits that no 4-connected path through set bits joins to the edge of a table `width` pixels wide."""
    rows, columns = background.shape
    dry = background.copy()
    # Each entry is a row, a column, and the bits at which the flood enters that word.
    entries = [(y, column, ALL) for y in (0, rows - 1) for column in range(columns)]
    for y in range(rows):
        entries.append((y, 0, ONE))
        entries.append((y, columns - 1, ONE << np.uint64((width - 1) & 63)))
    while len(entries):
        y, column, entering = entries.pop()
        flooded = _runs_at(dry[y, column], entering)
        dry[y, column] ^= flooded
        if y > 0 and dry[y - 1, column] & flooded:
            entries.append((y - 1, column, flooded))
        if y + 1 < rows and dry[y + 1, column] & flooded:
            entries.append((y + 1, column, flooded))
        if column > 0 and dry[y, column - 1] & flooded << LAST_BIT:
            entries.append((y, column - 1, ONE << LAST_BIT))
        if column + 1 < columns and dry[y, column + 1] & flooded >> LAST_BIT:
            entries.append((y, column + 1, ONE))
    return dry


@compiled
def _runs_at(word: np.uint64, seeds: np.uint64) -> np.uint64:
    """Those runs of a word's bits that hold a seed."""
    seeds &= word
    found = seeds | word & ~(word + seeds)  # The carries of the sum run up to the end of each run.
    for step in (1, 2, 4, 8, 16, 32):
        found |= word & found >> np.uint64(step)
        word &= word >> np.uint64(step)
    return found


@compiled
def dilate(words: Words, boxes: npt.NDArray[np.int64]) -> Words:
    """Dilate by a union of boxes, each (radius x, radius y), given from the widest to the tallest.

    Each box reuses the work of the one before it, so a round kernel costs its radius and not its area.
    """
    tall = _spread_vertically(words, boxes[0, 1])
    grown = tall
    for box in range(1, len(boxes)):
        tall = _spread_vertically(tall, boxes[box, 1] - boxes[box - 1, 1])
        grown = _spread_horizontally(grown, boxes[box - 1, 0] - boxes[box, 0])
        _add_bits(grown.ravel(), tall.ravel())
    return _spread_horizontally(grown, boxes[-1, 0])


@compiled
def _add_bits(target: Words, source: Words) -> None:
    for index in range(min(len(target), len(source))):
        target[index] |= source[index]


@compiled
def _spread_vertically(words: Words, reach: int) -> Words:
    """Each pass doubles the reach."""
    done = 0
    while done < min(reach, len(words)):
        step = min(reach - done, done + 1)
        spread = words.copy()
        _add_bits(spread.ravel()[step * words.shape[1] :], words.ravel())
        _add_bits(spread.ravel(), words.ravel()[step * words.shape[1] :])
        words, done = spread, done + step
    return words


@compiled
def _spread_horizontally(words: Words, reach: int) -> Words:
    """Each pass doubles the reach, until it moves by nearly a whole word."""
    done, columns = 0, words.shape[1]
    while done < min(reach, 64 * columns):
        step = min(reach - done, done + 1, 63)
        near, far = np.uint64(step), np.uint64(64 - step)
        spread = np.empty(words.shape, np.uint64)
        # One long loop over all rows is much faster than one a row. It leaks bits round the ends of the rows...
        source, target = words.ravel(), spread.ravel()
        for index in range(len(source) - 2):
            word = source[index + 1]
            target[index + 1] = word | word << near | word >> near | source[index] >> far | source[index + 2] << far
        for y in range(len(words)):  # ...so those are done again.
            first, last = words[y, 0], words[y, columns - 1]
            spread[y, 0] = first | first << near | first >> near
            if columns > 1:
                spread[y, 0] |= words[y, 1] << far
                spread[y, columns - 1] = last | last << near | last >> near | words[y, columns - 2] >> far
        words, done = spread, done + step
    return words
