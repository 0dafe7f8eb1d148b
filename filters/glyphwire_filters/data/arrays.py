"""Making arrays of any type, and reading their elements. Positions count from 0; -1 is the last."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, TypeVar

from glyphwire_filters.core import FilterError, Hint, Mask, Range, filter
from glyphwire_filters.data.comparison import same
from glyphwire_filters.data.limits import MAX_SIZE, check_size

T = TypeVar("T")

_Index = Annotated[int, Hint.MAIN, "0 is the first element, -1 the last."]
_Extra = Annotated[T | None, Hint.MAIN, "Auto: left out."]


def check_index(array: Sequence[object], index: int, parameter: str) -> None:
    if not -len(array) <= index < len(array):
        raise FilterError(f"there is no element {index} among {len(array)}: positions count from 0", parameter)


@filter("CreateArray", keywords=("make", "list", "collect", "combine"))
def create_array(first: T, second: _Extra[T] = None, third: _Extra[T] = None, fourth: _Extra[T] = None) -> Sequence[T]:
    """Make an array of up to four values. For more, use JoinArrays, or `[a, b, ...]` in a formula."""
    return [value for value in (first, second, third, fourth) if value is not None]


@filter("CreateUniformArray", keywords=("repeat", "fill", "make"))
def create_uniform_array(value: T, count: Annotated[int, Range(0, MAX_SIZE), Hint.MAIN] = 1) -> Sequence[T]:
    """Make an array that holds one value several times."""
    return [value] * count


@filter("CreateIntegerSequence", keywords=("range", "indices", "count", "make"), output="values")
def create_integer_sequence(
    start: int = 0, count: Annotated[int, Range(0, MAX_SIZE), Hint.MAIN] = 10, step: int = 1
) -> Sequence[int]:
    """Make an array of evenly spaced whole numbers."""
    return range(start, start + count * step, step) if step else [start] * count


@filter("JoinArrays", keywords=("concatenate", "merge", "append"))
def join_arrays(first: Sequence[T], second: Sequence[T]) -> Sequence[T]:
    """Put one array after another."""
    check_size(len(first) + len(second))
    return [*first, *second]


@filter("AppendToArray", keywords=("add", "push", "insert"))
def append_to_array(array: Sequence[T], value: T) -> Sequence[T]:
    """Add a value at the end of an array."""
    return [*array, value]


@filter("FlattenArray", keywords=("nested", "merge", "unnest"))
def flatten_array(arrays: Sequence[Sequence[T]]) -> Sequence[T]:
    """Turn an array of arrays into one array."""
    check_size(sum(map(len, arrays)))
    return list(chain.from_iterable(arrays))


@filter("ArraySize", keywords=("count", "length", "how many"), output="size")
def array_size(array: Sequence[T]) -> int:
    """Count the elements of an array."""
    return len(array)


@filter("GetArrayElement", keywords=("index", "item", "first", "last", "nth"))
def get_array_element(array: Sequence[T], index: _Index = 0) -> T:
    """Take one element of an array. It is an error if there is none at that position."""
    check_index(array, index, "index")
    return array[index]


@filter("GetArrayElement_OrNil", keywords=("index", "item", "first", "last", "nth"))
def get_array_element_or_nil(array: Sequence[T], index: _Index = 0) -> T | None:
    """Take one element of an array; Nil if there is none at that position."""
    return array[index] if -len(array) <= index < len(array) else None


@filter("GetFieldValue", keywords=("named masks", "form", "by name", "look up", "key"), output="value")
def get_field_value(
    values: Annotated[Sequence[T], "One for each field, such as the texts that were read."],
    masks: Annotated[Sequence[Mask], "The fields, from FieldMasks."],
    name: str = "",
) -> T:
    """Take one field's result by the field's name, so that it stays right when other fields come and go."""
    names = [mask.name for mask in masks if isinstance(mask, Mask)]  # A wire may also bring regions.
    if len(values) != len(names):
        raise FilterError(f"there are {len(values)} values for {len(names)} fields", "values")
    if name not in names:
        raise FilterError(f"no field is called {name!r}; the fields are {', '.join(names) or 'none'}", "name")
    return values[names.index(name)]


@filter("CropArray", keywords=("slice", "subarray", "part", "take", "first", "last"))
def crop_array(
    array: Sequence[T],
    start: Annotated[int, "The first element to keep; -3 is the third from the end."] = 0,
    length: Annotated[int | None, Range(0), "The most elements to keep. Auto: up to the end."] = None,
) -> Sequence[T]:
    """Take a run of elements from an array."""
    return array[start:][:length]


@filter("ReverseArray", keywords=("backwards", "flip", "order"))
def reverse_array(array: Sequence[T]) -> Sequence[T]:
    """Put an array's elements in the opposite order."""
    return array[::-1]


@filter("FindInArray", keywords=("search", "index of", "position", "look up"), output="index")
def find_in_array(array: Sequence[T], value: T) -> int | None:
    """Find the first position of a value in an array; Nil if it is not there."""
    return next((index for index, element in enumerate(array) if same(element, value)), None)


@filter("TestArrayContains", keywords=("in", "member", "allowed", "list", "search"), output="contains")
def array_contains(array: Sequence[T], value: T) -> bool:
    """Tell whether an array holds a value."""
    return find_in_array(array, value) is not None
