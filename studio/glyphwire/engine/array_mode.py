"""Runs a filter for each element of its arrays, and skips it on Nil."""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from glyphwire.engine.errors import ElementError
from glyphwire.engine.wiring import Layer, Layers, outermost
from glyphwire_filters.core.errors import FilterError, LoopEnded
from glyphwire_filters.core.threads import map_side_by_side

Call = Callable[..., Any]


def lifted(
    call: Call, inputs: Sequence[Layers], output_count: int, whole_array: Call | None = None, side_by_side: bool = False
) -> Call:
    """`call`, made to take arguments that have these layers around them."""
    if (outer := outermost(inputs)) is None:
        return call
    layer, positions, rest = outer
    if whole_array and layer is Layer.ARRAY and positions == [0] and not any(rest):
        return whole_array
    inner = lifted(call, rest, output_count, whole_array, side_by_side)
    if layer is not Layer.ARRAY:
        return _unless_nil(inner, positions, output_count)
    is_innermost = not any(Layer.ARRAY in layers for layers in rest)
    return _for_each(inner, positions, output_count, map_side_by_side if side_by_side and is_innermost else map)


def ending_loop_on_nil(call: Call, inputs: Sequence[Layers]) -> Call:
    """A generator that is skipped has nothing to give, and its loop would otherwise never end."""
    positions = [position for position, layers in enumerate(inputs) if layers]

    def generate(*arguments: Any) -> Any:
        if any(arguments[position] is None for position in positions):
            raise LoopEnded
        return call(*arguments)

    return generate


def _unless_nil(call: Call, positions: list[int], output_count: int) -> Call:
    nil = None if output_count == 1 else (None,) * output_count

    def unless_nil(*arguments: Any) -> Any:
        for position in positions:
            if arguments[position] is None:
                return nil
        return call(*arguments)

    return unless_nil


def _for_each(call: Call, positions: list[int], output_count: int, each: Call) -> Call:
    def for_each(*arguments: Any) -> Any:
        sizes = [len(arguments[position]) for position in positions]
        if min(sizes) != max(sizes):
            raise FilterError(f"its arrays go in step, but have {' and '.join(map(str, sizes))} elements")
        columns = [value if position in positions else repeat(value) for position, value in enumerate(arguments)]
        results: list[Any] = []
        try:
            results.extend(each(call, *columns))  # What was done before an error stays, and tells its position.
        except Exception as error:
            raise ElementError(len(results), error) from None
        if output_count == 1:
            return results
        return tuple([result[index] for result in results] for index in range(output_count))

    return for_each
