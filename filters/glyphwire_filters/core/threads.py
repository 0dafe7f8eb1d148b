"""Shares the cores among the elements of an array. OpenCV's number of threads says how many there are to use."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2

_MOST_THREADS = 8  # More would only wait for the interpreter lock.
_this_thread = threading.local()


def free_cores() -> int:
    """How many threads a filter may keep busy: one, if it is itself one of several."""
    return 1 if hasattr(_this_thread, "is_one_of_several") else max(cv2.getNumThreads(), 1)


def map_side_by_side(call: Callable[..., Any], *columns: Iterable[Any]) -> Iterator[Any]:
    """As `map`, with the results in order. After an error, calls that have not begun are dropped."""
    rows = list(zip(*columns, strict=False))
    if (count := min(free_cores(), len(rows), _MOST_THREADS)) < 2:
        yield from (call(*row) for row in rows)
        return
    with ThreadPoolExecutor(count, initializer=lambda: setattr(_this_thread, "is_one_of_several", True)) as pool:
        yield from pool.map(lambda row: call(*row), rows)
