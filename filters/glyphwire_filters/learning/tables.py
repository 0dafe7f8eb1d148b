"""The arrays that classifiers take and give, and how a training reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

Table: TypeAlias = npt.NDArray[np.float32]
"""A row for each sample."""

Labels: TypeAlias = npt.NDArray[np.intp]
"""Each sample's class, counted from 0. Every class up to the highest has a sample."""

Progress: TypeAlias = Callable[[float], object]
"""Is told the share of the work that is done. It stops the training by raising."""

MOST_CLASSES = 4000
_ONE_THREAD_WORK = 10**6  # Multiplications that OpenBLAS does without waking its other threads.


def ignore_progress(share: float) -> None:
    pass


def softmax(logits: Table) -> Table:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def squared_distances(rows: Table, others: Table) -> Table:
    """From every row to every one of the others."""
    squares = np.square(rows).sum(axis=1, keepdims=True) + np.square(others).sum(axis=1)
    return np.maximum(squares - 2 * product(rows, others.T), 0)


def product(rows: Table, weights: Table) -> Table:
    """`rows @ weights`. A line's few rows go in small batches: waking threads can take longer than all the reading."""
    batch = _ONE_THREAD_WORK // max(weights.size, 1)
    if not 2 <= batch < len(rows) <= 32 * batch:
        return rows @ weights
    return np.concatenate([rows[first : first + batch] @ weights for first in range(0, len(rows), batch)])
