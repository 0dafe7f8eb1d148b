"""Comparing values, and combining the answers."""

import operator
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any, TypeVar

import numpy as np

from glyphwire_filters.core import FilterError, Hint, filter
from glyphwire_filters.text.date_time import DateTime

T = TypeVar("T")
Ordered = TypeVar("Ordered", int, float, str, DateTime)

Limit = Annotated[float | None, Hint.MAIN, "Included. Auto: no limit."]


class Comparison(StrEnum):
    LESS = "<"
    AT_MOST = "<="
    EQUAL = "=="
    NOT_EQUAL = "!="
    AT_LEAST = ">="
    GREATER = ">"


_OPERATORS = {
    Comparison.LESS: operator.lt,
    Comparison.AT_MOST: operator.le,
    Comparison.EQUAL: operator.eq,
    Comparison.NOT_EQUAL: operator.ne,
    Comparison.AT_LEAST: operator.ge,
    Comparison.GREATER: operator.gt,
}


def same(a: Any, b: Any) -> bool:
    """Equality by content, which `==` is not for pictures, nor for a list against a tuple."""
    if isinstance(a, int | float | str):
        return bool(a == b)
    if isinstance(a, np.ndarray):
        return np.array_equal(a, b)
    if isinstance(a, Sequence) and isinstance(b, Sequence):
        return len(a) == len(b) and all(map(same, a, b))
    try:
        return a is b or bool(a == b)
    except ValueError:  # A structure that holds NumPy arrays, such as a model.
        raise FilterError(f"values of the type {type(a).__name__} cannot be compared") from None


def check_limits(minimum: float | None, maximum: float | None) -> None:
    if minimum is not None and maximum is not None and minimum > maximum:
        raise FilterError(f"the minimum, {minimum}, is above the maximum, {maximum}", "minimum")


@filter("TestObjectEqualTo", keywords=("equals", "same", "compare", "expected"), output="is_equal")
def is_equal_to(value: T, reference: T) -> bool:
    """Tell whether two values are the same."""
    return same(value, reference)


@filter("CompareValues", keywords=("less", "greater", "before", "after", "date"), output="result")
def compare_values(a: Ordered, b: Ordered, comparison: Comparison = Comparison.LESS) -> bool:
    """Compare two numbers, strings or dates."""
    return bool(_OPERATORS[comparison](a, b))


@filter("TestInRange", keywords=("between", "tolerance", "limits", "compare"), output="is_in_range")
def is_in_range(value: float, minimum: Limit = None, maximum: Limit = None) -> bool:
    """Tell whether a number lies between two limits."""
    check_limits(minimum, maximum)
    return (minimum is None or value >= minimum) and (maximum is None or value <= maximum)


@filter("And", keywords=("both", "logic"), output="result")
def logical_and(a: bool, b: bool) -> bool:
    """Tell whether both conditions hold."""
    return a and b


@filter("Or", keywords=("either", "logic"), output="result")
def logical_or(a: bool, b: bool) -> bool:
    """Tell whether at least one of two conditions holds."""
    return a or b


@filter("Not", keywords=("negate", "invert", "logic"), output="result")
def logical_not(condition: bool) -> bool:
    """Turn true into false, and false into true."""
    return not condition


@filter("AllTrue", keywords=("and", "every", "logic"), output="result")
def all_true(
    conditions: Sequence[bool], if_empty: Annotated[bool, "The answer for an array without elements."] = False
) -> bool:
    """Tell whether every condition of an array holds.

    An empty array gives false by default, so that a picture in which nothing was found does not pass.
    """
    return all(conditions) if conditions else if_empty


@filter("AnyTrue", keywords=("or", "some", "logic"), output="result")
def any_true(conditions: Sequence[bool]) -> bool:
    """Tell whether at least one condition of an array holds."""
    return any(conditions)


@filter("CountTrue", keywords=("how many", "passed", "logic"), output="count")
def count_true(conditions: Sequence[bool]) -> int:
    """Count the conditions of an array that hold."""
    return sum(conditions)
