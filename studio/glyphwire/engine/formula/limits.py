"""Bounds on what one evaluation may take. The language has no loops of its own, so only values can grow."""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any

from glyphwire_filters.core import FilterError
from glyphwire_filters.core.types import STRING, ArrayOf, Conditional, PortType

MAX_PORTS = 100
MAX_ARRAY_DEPTH = 6
MAX_SECONDS = 2.0
MAX_SIZE = 2_000_000
MAX_NUMBER = 1e308


class Budget:
    """Counts the time, and the characters and elements of every value made."""

    __slots__ = ("_deadline", "_left")

    def __init__(self) -> None:
        self._deadline = monotonic() + MAX_SECONDS
        self._left = MAX_SIZE

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise FilterError(f"a formula may make {MAX_SIZE:,} characters and array elements in all")
        if monotonic() > self._deadline:
            raise FilterError(f"a formula may take {MAX_SECONDS:g} s")


def measurer(port_type: PortType) -> Callable[[Any], int] | None:
    """What counts the characters and elements in a value. None for a type of fixed size."""
    if not isinstance(port_type, ArrayOf | Conditional):
        return len if port_type == STRING else None
    measure = measurer(port_type.inner)
    if measure is None:
        return len if isinstance(port_type, ArrayOf) else None
    if isinstance(port_type, Conditional):
        return lambda value: 0 if value is None else measure(value)

    def measure_array(array: Any) -> int:
        size = len(array)
        for element in array:
            if (size := size + measure(element)) > MAX_SIZE:  # Arrays that share their elements can be vast.
                break
        return size

    return measure_array


def integer_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise FilterError("a negative power of an Integer is no Integer: write 2.0 for 2")
    if abs(base) > 1 and exponent * math.log10(abs(base)) > math.log10(MAX_NUMBER):
        raise OverflowError
    return int(base**exponent) if abs(base) > 1 else int(base ** min(exponent, 2 + exponent % 2))
