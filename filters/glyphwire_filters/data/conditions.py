"""Choosing between values, and making and ending Nil."""

from typing import Annotated, TypeVar

from glyphwire_filters.core import MaybeNil, filter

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
