"""Arrays of any type."""

from collections.abc import Sequence
from typing import TypeVar

from glyphwire_filters.core import filter

T = TypeVar("T")


@filter("ArraySize", keywords=("count", "length", "how many"), output="size")
def array_size(array: Sequence[T]) -> int:
    """Count the elements of an array."""
    return len(array)
