"""The sliding median for pictures deeper than 8 bits."""

import numpy as np

from glyphwire_filters.core.jit import compiled

_BLOCK_BITS = 5


@compiled
def median_of_ranks(ranks: np.ndarray, rank_count: int, side: int) -> np.ndarray:
    """The median of each `side` × `side` window that fits. Counts by blocks of ranks keep the search short."""
    height, width = ranks.shape[0] - side + 1, ranks.shape[1] - side + 1
    medians = np.empty((height, width), np.intp)
    counts, block_counts = np.zeros(rank_count, np.int32), np.zeros((rank_count >> _BLOCK_BITS) + 1, np.int32)
    middle = side * side // 2
    block, below = 0, 0  # The block that holds the median, and how many of the window's ranks lie below that block.
    for y in range(height):
        # The window slides in from the left and out to the right, which leaves the counts empty for the next row.
        for entering in range(ranks.shape[1] + side):
            for column, change in ((entering, 1), (entering - side, -1)):
                if 0 <= column < ranks.shape[1]:
                    for row in range(y, y + side):
                        rank = ranks[row, column]
                        counts[rank] += change
                        block_counts[rank >> _BLOCK_BITS] += change
                        below += change * (rank >> _BLOCK_BITS < block)
            if side - 1 <= entering < ranks.shape[1]:
                while below > middle:
                    block -= 1
                    below -= block_counts[block]
                while below + block_counts[block] <= middle:
                    below += block_counts[block]
                    block += 1
                rank = block << _BLOCK_BITS
                seen = below + counts[rank]
                while seen <= middle:
                    rank += 1
                    seen += counts[rank]
                medians[y, entering - side + 1] = rank
    return medians
