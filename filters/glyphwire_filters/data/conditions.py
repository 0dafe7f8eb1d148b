"""Choosing between values, and making and ending Nil."""

from typing import Annotated, TypeVar

from glyphwire_filters.core import FilterError, Hint, MaybeNil, filter

T = TypeVar("T")


@filter("CopyObject", keywords=("constant", "value", "pass through", "reroute"))
def copy_object(value: T) -> T:
    """Pass a value on unchanged: a constant that several nodes share, or a bend in a wire."""
    return value


@filter("MergeDefault", keywords=("nil", "fallback", "otherwise", "coalesce"))
def merge_default(value: MaybeNil[T], default: Annotated[T, "What Nil is replaced with."]) -> T:
    """Replace Nil with a default, so that the nodes after it always run."""
    return default if value is None else value


@filter("MakeConditional", keywords=("nil", "if", "gate", "skip"))
def make_conditional(value: T, condition: bool) -> T | None:
    """Pass a value on if a condition holds; otherwise give Nil, which skips the nodes after it."""
    return value if condition else None


@filter("IsNil", keywords=("missing", "found", "empty", "test"), output="is_nil")
def is_nil(value: MaybeNil[T]) -> bool:
    """Tell whether a value is Nil."""
    return value is None


@filter("ChooseByPredicate", keywords=("if", "else", "switch", "condition"))
def choose_by_predicate(condition: bool, if_true: T, if_false: T) -> T:
    """Give one of two values, by a condition."""
    return if_true if condition else if_false


def _check_range(minimum: float | None, maximum: float | None) -> None:
    if minimum is not None and maximum is not None and minimum > maximum:
        raise FilterError(f"the minimum, {minimum}, is above the maximum, {maximum}", "minimum")


Limit = Annotated[float | None, Hint.MAIN, "Included. Auto: no limit."]


@filter("TestInRange", keywords=("between", "tolerance", "limits", "compare"), output="is_in_range")
def is_in_range(value: float, minimum: Limit = None, maximum: Limit = None) -> bool:
    """Tell whether a number lies between two limits."""
    _check_range(minimum, maximum)
    return (minimum is None or value >= minimum) and (maximum is None or value <= maximum)
