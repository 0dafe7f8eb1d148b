"""Sorting arrays of any type, and picking elements from them."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from glyphwire_filters.core import FilterError, RecordArray, RegionArray, filter
from glyphwire_filters.data.arrays import check_index
from glyphwire_filters.data.comparison import Limit, Ordered, check_limits

T = TypeVar("T")

_Keys = Annotated[Sequence[float], "One number for each element, such as its area or its x."]


def _take(array: Sequence[Any], indices: list[int]) -> Sequence[Any]:
    """Tables stay tables, so that the filters after this one can still work on the whole array at once."""
    if isinstance(array, RegionArray):
        return array.take(indices)
    if isinstance(array, RecordArray):
        return RecordArray(array.record, array.table[indices])
    return [array[index] for index in indices]


def _check_in_step(array: Sequence[object], partner: Sequence[object], parameter: str) -> None:
    if len(array) != len(partner):
        raise FilterError(f"there are {len(partner)} {parameter} for {len(array)} elements", parameter)


@filter("SelectElements", keywords=("indices", "pick", "reorder", "gather"))
def select_elements(array: Sequence[T], indices: Annotated[Sequence[int], "0 is the first element."]) -> Sequence[T]:
    """Take the elements at several positions, in that order."""
    for index in indices:
        check_index(array, index, "indices")
    return _take(array, list(indices))


@filter("RemoveNils", keywords=("compact", "found", "drop", "missing"))
def remove_nils(array: Sequence[T | None]) -> Sequence[T]:
    """Drop the elements that are Nil."""
    return [element for element in array if element is not None]


@filter("RemoveDuplicates", keywords=("unique", "distinct", "set"))
def remove_duplicates(array: Sequence[Ordered]) -> Sequence[Ordered]:
    """Keep the first of each number, string or date."""
    return list(dict.fromkeys(array))


@filter("SortValues", keywords=("order", "alphabetical", "ascending", "descending"))
def sort_values(array: Sequence[Ordered], descending: bool = False) -> Sequence[Ordered]:
    """Sort numbers, strings or dates."""
    return sorted(array, reverse=descending)


class SortArrayOutputs(NamedTuple, Generic[T]):
    sorted_array: Sequence[T]
    sorted_values: Sequence[float]
    indices: Annotated[Sequence[int], "Where each element was; SelectElements puts other arrays in the same order."]


@filter("SortArray", keywords=("order", "rank", "ascending", "descending"))
def sort_array(array: Sequence[T], values: _Keys, descending: bool = False) -> SortArrayOutputs:
    """Sort the elements of an array by a number for each. Equal numbers keep their order."""
    _check_in_step(array, values, "values")
    order = sorted(range(len(array)), key=list(values).__getitem__, reverse=descending)
    return SortArrayOutputs(_take(array, order), _take(values, order), order)


class ClassifyByPredicateOutputs(NamedTuple, Generic[T]):
    accepted: Sequence[T]
    rejected: Sequence[T]


@filter("ClassifyByPredicate", keywords=("select", "filter", "keep", "where", "condition"))
def classify_by_predicate(
    array: Sequence[T], conditions: Annotated[Sequence[bool], "One for each element."]
) -> ClassifyByPredicateOutputs:
    """Split an array into the elements whose condition holds and the others."""
    _check_in_step(array, conditions, "conditions")
    return ClassifyByPredicateOutputs(
        _take(array, [index for index, holds in enumerate(conditions) if holds]),
        _take(array, [index for index, holds in enumerate(conditions) if not holds]),
    )


class ClassifyByRangeOutputs(NamedTuple, Generic[T]):
    accepted: Sequence[T]
    rejected: Sequence[T]
    lower: Annotated[Sequence[T], "Those below the minimum."]
    higher: Annotated[Sequence[T], "Those above the maximum."]


@filter("ClassifyByRange", keywords=("select", "filter", "keep", "between", "limits"))
def classify_by_range(
    array: Sequence[T], values: _Keys, minimum: Limit = None, maximum: Limit = None
) -> ClassifyByRangeOutputs:
    """Split an array by whether a number for each element lies between two limits."""
    _check_in_step(array, values, "values")
    check_limits(minimum, maximum)
    low, high = -math.inf if minimum is None else minimum, math.inf if maximum is None else maximum
    return ClassifyByRangeOutputs(
        *classify_by_predicate(array, [low <= value <= high for value in values]),
        _take(array, [index for index, value in enumerate(values) if value < low]),
        _take(array, [index for index, value in enumerate(values) if value > high]),
    )


class ExtremeElementOutputs(NamedTuple, Generic[T]):
    element: T
    value: float
    position: Annotated[int, "0 is the first element."]


def _extreme_element(array: Sequence[T], values: Sequence[float], extreme: Any) -> ExtremeElementOutputs | None:
    _check_in_step(array, values, "values")
    position = extreme(range(len(array)), key=values.__getitem__, default=None)
    return None if position is None else ExtremeElementOutputs(array[position], values[position], position)


@filter("GetMaximumElement", keywords=("largest", "biggest", "best", "argmax"))
def get_maximum_element(array: Sequence[T], values: _Keys) -> ExtremeElementOutputs | None:
    """Take the first element with the largest number; Nil for an empty array."""
    return _extreme_element(array, values, max)


@filter("GetMinimumElement", keywords=("smallest", "nearest", "worst", "argmin"))
def get_minimum_element(array: Sequence[T], values: _Keys) -> ExtremeElementOutputs | None:
    """Take the first element with the smallest number; Nil for an empty array."""
    return _extreme_element(array, values, min)
