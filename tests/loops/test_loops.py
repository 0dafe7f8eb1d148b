import json
import tracemalloc
from itertools import islice

import numpy as np
import pytest
import tifffile

import glyphwire
import glyphwire_filters as library
from glyphwire_filters.core import FilterError, LoopEnded, Memory


def over_iterations(function, values):
    memory = Memory()
    return [function(value, memory=memory) for value in values]


def test_integers_are_counted_to_an_end_or_without_one():
    assert list(library.enumerate_integers(5, 3, -2)) == [5, 3, 1]
    assert list(library.enumerate_integers(count=0)) == []
    assert len(list(islice(library.enumerate_integers(count=None), 99))) == 99


def test_files_come_in_natural_order(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("10.CSV", "2.csv", ".hidden.csv", "3.txt", "more/1.csv"):
        (tmp_path / name).touch()
    assert [found.name for found in library.enumerate_files(tmp_path)] == ["2", "3", "10"]
    assert [found.name for found in library.enumerate_files(tmp_path, "*.csv", True)] == ["2", "10", "1"]
    with pytest.raises(FilterError, match="cannot list"):
        next(library.enumerate_files(tmp_path / "none"))


def test_pictures_go_page_by_page_and_past_a_broken_one(tmp_path):
    (tmp_path / "a.png").write_bytes(b"broken")
    for shade in (1, 2):
        tifffile.imwrite(tmp_path / "b.tif", np.full((4, 5), shade, np.uint8), append=True)
    memory = Memory()
    with pytest.raises(FilterError, match=r"a\.png"):
        library.enumerate_images(tmp_path, memory=memory)
    pages = [library.enumerate_images(tmp_path, memory=memory) for _ in range(2)]
    assert [(page.name, page.page, page.image[0, 0]) for page in pages] == [("b", 1, 1), ("b", 2, 2)]
    with pytest.raises(LoopEnded):
        library.enumerate_images(tmp_path, memory=memory)


def test_accumulators_pass_over_nil_and_leave_earlier_results_alone():
    arrays = over_iterations(library.accumulate_elements, [0, None, 2])
    assert arrays == [[0], [0], [0, 2]]
    assert (arrays[0][-1], arrays[0][::-1]) == (0, [0])
    assert over_iterations(library.accumulate_array, [[1, 2], None, [3]])[-1] == [1, 2, 3]
    assert over_iterations(library.accumulate_sum, [1, None, 2]) == [1, 1, 3]
    assert over_iterations(library.count_conditions, [True, None, False])[-1] == (1, 2, 3)
    assert over_iterations(library.last_not_nil, [None, 0, None]) == [None, 0, 0]


def test_accumulating_does_not_copy():
    tracemalloc.start()
    arrays = over_iterations(library.accumulate_elements, range(3000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(arrays[-1]) == 3000
    assert peak < 3000 * 1000  # Copies would take 12 kB an iteration.


def test_a_task_collects_until_its_condition_fails(tmp_path):
    formula = {"inputs": {"n": {}}, "outputs": {"square": "n * n if n % 2 == 0 else Nil", "more": "n < 6"}}
    body = {
        "nodes": {
            "count": {"filter": "EnumerateIntegers", "parameters": {"inCount": None}},
            "work": {"filter": "Formula", "formula": formula},
            "loop": {"filter": "LoopWhile"},
            "collect": {"filter": "AccumulateElements"},
        },
        "wires": {
            "work.n": "count.outValue",
            "loop.inCondition": "work.more",
            "collect.inElement": "work.square",
            "outputs.squares": "collect.outArray",
        },
    }
    project = {"format": 1, "graphs": {"Main": {"kind": "task", "outputs": {"squares": {}}, "body": body}}}
    (tmp_path / "loop.gwproj").write_text(json.dumps(project))
    program = glyphwire.load(tmp_path / "loop.gwproj")
    assert str(program.entry.spec.outputs[0].type) == "IntegerArray"
    assert [program.run()["squares"] for _ in range(2)] == [[0, 4, 16]] * 2
