"""Sums, extremes and rounding. Other arithmetic is written in a formula."""

import math
import statistics
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Annotated, TypeVar

from glyphwire_filters.core import FilterError, Range, filter
from glyphwire_filters.data.comparison import Ordered

Number = TypeVar("Number", int, float)
Decimals = Annotated[int, Range(0, 15), "Digits after the decimal point."]

_EVERY_DIGIT = Context(prec=330, rounding=ROUND_HALF_UP)  # The largest Real has 309 digits.


def rounded(value: float, decimals: int) -> Decimal:
    """Halves go away from zero, judged on the number as it is written: 2.675 gives 2.68, as it does on a receipt."""
    if not math.isfinite(value):
        raise FilterError(f"{value} cannot be rounded", "value")
    return _EVERY_DIGIT.quantize(Decimal(str(value)), Decimal(1).scaleb(-decimals))


def _is_far_from_a_half(value: float) -> bool:
    """Then Python's own rounding gives the same, several times faster."""
    return abs(value) < 1e9 and abs(value % 1 - 0.5) > 1e-3


@filter("RoundToInteger", keywords=("nearest", "convert", "whole", "real"), output="value")
def round_to_integer(value: float) -> int:
    """Round to the nearest whole number; halves go away from zero."""
    return round(value) if _is_far_from_a_half(value) else int(rounded(value, 0))


@filter("RoundReal", keywords=("decimals", "precision", "digits"), output="value")
def round_real(value: float, decimals: Decimals = 2) -> float:
    """Round to a number of decimals; halves go away from zero."""
    return float(round(value, decimals) if _is_far_from_a_half(value * 10**decimals) else rounded(value, decimals))


@filter("Sum", keywords=("total", "add"), output="sum")
def sum_values(values: Sequence[Number]) -> Number:
    """Add up an array of numbers."""
    return sum(values)


@filter("Average", keywords=("mean",), output="average")
def average_value(values: Sequence[float]) -> float | None:
    """Find the mean of an array of numbers; Nil for an empty array."""
    return statistics.fmean(values) if values else None


@filter("Median", keywords=("middle", "typical"), output="median")
def median_value(values: Sequence[float]) -> float | None:
    """Find the middle of an array of numbers; Nil for an empty array."""
    return float(statistics.median(values)) if values else None


@filter("StandardDeviation", keywords=("spread", "variance", "sigma"), output="deviation")
def standard_deviation(values: Sequence[float]) -> float | None:
    """Find the root mean square distance of numbers from their mean; Nil for an empty array."""
    if not values:
        return None
    mean = statistics.fmean(values)
    return math.dist(values, [mean] * len(values)) / math.sqrt(len(values))


@filter("Minimum", keywords=("smallest", "lowest", "earliest"), output="minimum")
def minimum_value(values: Sequence[Ordered]) -> Ordered | None:
    """Find the least of an array of numbers, strings or dates; Nil for an empty array."""
    return min(values, default=None)


@filter("Maximum", keywords=("largest", "highest", "latest"), output="maximum")
def maximum_value(values: Sequence[Ordered]) -> Ordered | None:
    """Find the greatest of an array of numbers, strings or dates; Nil for an empty array."""
    return max(values, default=None)
