"""Small filters for testing the engine by itself. Projects load this file as their own code."""

import os
import time
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

from glyphwire_filters.core import Box, File, FilterError, Image, MaybeNil, Memory, Range, Rectangle, filter
from glyphwire_filters.core.threads import free_cores

T = TypeVar("T")


class Shade(StrEnum):
    DARK = "dark"
    LIGHT = "light"


@filter("Plus")
def plus(a: int, b: Annotated[int, Range(-1000, 1000)] = 1) -> int:
    return a + b


@filter("Half")
def half(value: float) -> float:
    return value / 2


@filter("EvenOnly")
def even_only(value: int) -> int | None:
    return None if value % 2 else value


@filter("UpTo")
def up_to(count: int) -> Sequence[int]:
    return list(range(count % 7))


@filter("Total")
def total(values: Sequence[int]) -> int:
    return sum(values)


@filter("Or")
def or_else(value: MaybeNil[T], default: T) -> T:
    return default if value is None else value


@filter("Pick")
def pick(condition: bool, a: T, b: T) -> T:
    return a if condition else b


@filter("AutoOrGiven")
def auto_or_given(value: int | None = None) -> str:
    return "auto" if value is None else "given"


class DivideOutputs(NamedTuple):
    quotient: int
    remainder: int


@filter("Divide")
def divide(a: int, b: int) -> DivideOutputs:
    if not b:
        raise FilterError("it cannot be 0", "b")
    return DivideOutputs(*divmod(a, b))


@filter("Inverse")
def inverse(value: int) -> float:
    return 1 / value


@filter("Square")
def square(side: int) -> Box:
    return Box(0, 0, side, side)


@filter("Surface")
def surface(rectangle: Rectangle) -> float:
    return rectangle.width * rectangle.height


@filter("Negated", whole_array=lambda values: [f"whole {-value}" for value in values])
def negated(value: int) -> str:
    return f"single {-value}"


@filter("FreeCores", side_by_side=True)
def cores_of(value: int) -> str:
    return f"{value}: {free_cores()}"


@filter("Shaded")
def shaded(shade: Shade) -> Shade:
    return shade


@filter("Count")
def count(until: int) -> Iterator[int]:
    yield from range(until)


@filter("Gather")
def gather(value: int, *, memory: Memory) -> Sequence[int]:
    memory.setdefault("seen", []).append(value)
    return list(memory["seen"])


@filter("ReadNote", reads_files=True)
def read_note(file: File) -> str:
    return Path(file).read_text()


@filter("WriteNote", has_effects=True)
def write_note(file: File, text: str) -> None:
    Path(file).write_text(text)


@filter("Tick", volatile=True)
def tick() -> int:
    return time.perf_counter_ns()


@filter("Corner")
def corner(image: Image, seconds: float = 0) -> int:
    """The first pixel; some values make it misbehave."""
    time.sleep(seconds)
    value = int(image.flat[0])
    if value == 251:
        os.abort()
    if value == 252:
        time.sleep(600)
    return value
