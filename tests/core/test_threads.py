import threading
from itertools import repeat

import cv2
import pytest

from glyphwire_filters.core.threads import free_cores, map_side_by_side


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cv2, "getNumThreads", lambda: 2)


def test_elements_run_at_once_with_one_core_each_and_come_back_in_order():
    both = threading.Barrier(2, timeout=60)

    def call(value, factor):
        both.wait()
        return value * factor, free_cores()

    assert list(map_side_by_side(call, range(4), repeat(10))) == [(0, 1), (10, 1), (20, 1), (30, 1)]


def test_a_lone_element_keeps_all_cores():
    assert list(map_side_by_side(lambda _: free_cores(), [0])) == [2]


def test_an_error_comes_after_the_results_before_it():
    results = []
    with pytest.raises(ZeroDivisionError):
        results.extend(map_side_by_side(lambda value: 6 // value, [1, 2, 0, 3]))
    assert results == [6, 3]
