"""Filters that remember earlier iterations. They accept Nil, so one that found nothing does not wipe their result."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any, NamedTuple, TypeVar

from glyphwire_filters.core import MaybeNil, Memory, filter
from glyphwire_filters.data.arithmetic import Number
from glyphwire_filters.data.limits import check_size

T = TypeVar("T")


class _Prefix(Sequence[T]):
    """A growing list as it is now. Later iterations append to the list without changing this, and nothing is copied."""

    __slots__ = ("_items", "_size")

    def __init__(self, items: list[T]) -> None:
        self._items = items
        self._size = len(items)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._size)[index]
        return [self._items[each] for each in chosen] if isinstance(chosen, range) else self._items[chosen]

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


def _extended(memory: Memory, elements: Sequence[T]) -> Sequence[T]:
    items = memory.setdefault("items", [])
    check_size(len(items) + len(elements))
    items += elements
    return _Prefix(items)


@filter("AccumulateElements", keywords=("collect", "gather", "append", "history", "loop"))
def accumulate_elements(
    element: MaybeNil[T],
    condition: Annotated[MaybeNil[bool], "False or Nil leaves this iteration's element out."] = True,
    *,
    memory: Memory,
) -> Sequence[T]:
    """Collect a value from each iteration into an array, leaving out Nil."""
    return _extended(memory, [element] if condition and element is not None else [])


@filter("AccumulateArray", keywords=("collect", "gather", "concatenate", "loop"))
def accumulate_array(array: MaybeNil[Sequence[T]], *, memory: Memory) -> Sequence[T]:
    """Join the arrays of all iterations into one."""
    return _extended(memory, array or [])


@filter("AccumulateSum", keywords=("total", "add", "running", "loop"), output="sum")
def accumulate_sum(value: MaybeNil[Number], *, memory: Memory) -> Number:
    """Add up a number over the iterations, leaving out Nil."""
    memory["sum"] = memory.get("sum", 0) + (value or 0)
    return memory["sum"]


class CountConditionsOutputs(NamedTuple):
    true_count: int
    false_count: Annotated[int, "Nil counts as false."]
    total_count: int


@filter("CountConditions", keywords=("tally", "passed", "failed", "yield", "statistics", "loop"))
def count_conditions(condition: MaybeNil[bool], *, memory: Memory) -> CountConditionsOutputs:
    """Count the iterations in which a condition held, and those in which it did not."""
    true, total = memory.get("counts", (0, 0))
    true, total = memory["counts"] = true + bool(condition), total + 1
    return CountConditionsOutputs(true, total - true, total)


@filter("LastNotNil", keywords=("hold", "latest", "remember", "keep", "loop"))
def last_not_nil(value: MaybeNil[T], *, memory: Memory) -> T | None:
    """Give the latest value that was not Nil; Nil until there is one."""
    if value is not None:
        memory["value"] = value
    return memory.get("value")
