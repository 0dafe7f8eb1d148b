import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glyphwire_filters as library
from glyphwire_filters.core import Box, FilterError, Mask, RecordArray, Region, RegionArray

FIELDS = [Mask(name="lot"), Mask(name="year")]
LETTERS, KEYS = ["a", "b", "c", "d"], [3.0, 1.0, 3.0, 2.0]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("merge_default", (0, 5), 0),
        ("merge_default", (None, 5), 5),
        ("make_conditional", ("a", False), None),
        ("choose_by_predicate", (False, 1, 2), 2),
        ("is_nil", (0,), False),
        ("create_array", (0, None, 2), [0, 2]),
        ("create_uniform_array", ("a", 2), ["a", "a"]),
        ("create_integer_sequence", (5, 3, -2), range(5, 0, -2)),
        ("append_to_array", ((1,), 2), [1, 2]),
        ("flatten_array", ([[1], [], [2, 3]],), [1, 2, 3]),
        ("get_array_element", (LETTERS, -1), "d"),
        ("get_array_element_or_nil", (LETTERS, 4), None),
        ("get_field_value", ([7, 8], FIELDS, "year"), 8),
        ("crop_array", (LETTERS, -3, 2), ["b", "c"]),
        ("select_elements", (LETTERS, [3, 0, -1]), ["d", "a", "d"]),
        ("remove_nils", ([0, None, ""],), [0, ""]),
        ("remove_duplicates", (KEYS,), [3.0, 1.0, 2.0]),
        ("sort_array", (LETTERS, KEYS, True), (["a", "c", "d", "b"], [3.0, 3.0, 2.0, 1.0], [0, 2, 3, 1])),
        ("classify_by_range", (LETTERS, KEYS, 2, 2), (["d"], ["a", "b", "c"], ["b"], ["a", "c"])),
        ("classify_by_range", (["a"], [float("nan")]), ([], ["a"], [], [])),
        ("get_maximum_element", (LETTERS, KEYS), ("a", 3.0, 0)),
        ("get_minimum_element", ([], []), None),
        ("find_in_array", ([np.eye(2), np.ones((2, 2))], np.ones((2, 2))), 1),
        ("is_equal_to", ([1, [2]], (1, (2,))), True),
        ("is_equal_to", (["a"], ["b"]), False),
        ("compare_values", ("a", "b", ">="), False),
        ("is_in_range", (2, 2, None), True),
        ("is_in_range", (float("nan"), 0, 1), False),
        ("all_true", ([],), False),
        ("count_true", ([True, False, True],), 2),
        ("round_to_integer", (-2.5,), -3),
        ("round_real", (1e300, 15), 1e300),
        ("average_value", ([],), None),
    ],
)
def test_a_filter_gives_the_known_answer(name, arguments, expected):
    assert getattr(library, name)(*arguments) == expected


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("get_array_element", ([], 0), "index: there is no element 0 among 0"),
        ("get_field_value", ([7, 8], FIELDS, "day"), "name: .* the fields are lot, year"),
        ("get_field_value", ([7], FIELDS, "lot"), "values: there are 1 values for 2 fields"),
        ("select_elements", (LETTERS, [-5]), "indices: there is no element -5"),
        ("sort_array", (LETTERS, [1.0]), "1 values for 4 elements"),
        ("classify_by_range", (LETTERS, KEYS, 3, 1), "above the maximum"),
        ("round_to_integer", (float("inf"),), "cannot be rounded"),
        ("flatten_array", ([range(10**6)] * 99,), "more than 10,000,000"),
    ],
)
def test_bad_input_is_explained(name, arguments, message):
    with pytest.raises(FilterError, match=message):
        getattr(library, name)(*arguments)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_statistics_agree_with_numpy(values):
    ours = "sum_values", "average_value", "median_value", "standard_deviation", "minimum_value", "maximum_value"
    expected = [reduce(values) for reduce in (np.sum, np.mean, np.median, np.std, np.min, np.max)]
    assert [getattr(library, name)(values) for name in ours] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        RegionArray.of([Region.from_mask(np.eye(2)), Region.from_mask(np.ones((2, 2)))]),
        RecordArray(Box, np.arange(8).reshape(2, 4)),
    ],
)
def test_tables_stay_tables(table):
    accepted, rejected = library.classify_by_predicate(table, [False, False])
    assert (type(accepted), len(accepted), rejected) == (type(table), 0, table)
    assert library.sort_array(table, [2.0, 1.0]).sorted_array == [table[1], table[0]]
