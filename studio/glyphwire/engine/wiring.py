"""The kind of a wire follows from its two types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from glyphwire_filters.core import Box, Circle, Mask, Polyline, Rectangle, Region
from glyphwire_filters.core.types import ArrayOf, Conditional, PortType, Scalar, conditional, definite

Convert: TypeAlias = Callable[[Any], Any]


class Layer(Enum):
    """Something around a source's value that the input does not take, and that the engine takes off."""

    ARRAY = auto()  # The node runs for each element.
    NIL = auto()  # The node is skipped when there is no value.


Layers: TypeAlias = tuple[Layer, ...]


def unchanged(value: Any) -> Any:
    return value


_CONVERSIONS: dict[tuple[type, type], Convert] = {
    (int, float): float,
    (str, Path): Path,
    (Path, str): str,
    (Box, Rectangle): Box.to_rectangle,
    (Region, Mask): unchanged,  # A mask input takes either.
    **{(shape, Mask): Mask.of for shape in (Box, Rectangle, Circle, Polyline)},
}


@dataclass(frozen=True)
class Fit:
    """How a source feeds an input: take off `layers`, outermost first, then `convert`."""

    layers: Layers
    convert: Convert = unchanged
    needs_every_element: bool = False  # An array with a Nil in it counts as Nil.

    @property
    def is_array(self) -> bool:
        return Layer.ARRAY in self.layers

    @property
    def is_conditional(self) -> bool:
        return Layer.NIL in self.layers or self.needs_every_element


@lru_cache(maxsize=4096)
def fit(source: PortType, target: PortType) -> Fit | None:
    """None if no wire can join the two types."""
    layers: Layers = ()
    while True:
        if convert := _conversion(source, target):
            return Fit(layers, convert)
        if convert := _conversion_without_nils(source, target):
            return Fit(layers, convert, needs_every_element=True)
        if not isinstance(source, ArrayOf | Conditional):
            return None
        layers += (Layer.ARRAY if isinstance(source, ArrayOf) else Layer.NIL,)
        source = source.inner


def layers_of(port_type: PortType) -> Layers:
    """Everything around the element type."""
    if isinstance(port_type, ArrayOf | Conditional):
        return (Layer.ARRAY if isinstance(port_type, ArrayOf) else Layer.NIL, *layers_of(port_type.inner))
    return ()


def outermost(inputs: Sequence[Layers]) -> tuple[Layer, list[int], list[Layers]] | None:
    """The next layer to take off a node's inputs, which inputs have it, and what is left of each."""
    for layer in (Layer.NIL, Layer.ARRAY):
        if having := [position for position, layers in enumerate(inputs) if layers[:1] == (layer,)]:
            return layer, having, [layers[1:] if layers[:1] == (layer,) else layers for layers in inputs]
    return None


def wrapped(result: PortType, inputs: Sequence[Layers]) -> PortType:
    """The type that a node gives once its inputs' layers are put back around its result."""
    if (outer := outermost(inputs)) is None:
        return result
    inner = wrapped(result, outer[2])
    return ArrayOf(inner) if outer[0] is Layer.ARRAY else conditional(inner)


def _conversion(source: PortType, target: PortType) -> Convert | None:
    if source == target:
        return unchanged
    if isinstance(source, Scalar) and isinstance(target, Scalar):
        if issubclass(source.cls, target.cls) and source.cls is not bool:
            return unchanged
        return _CONVERSIONS.get((source.cls, target.cls))
    if isinstance(target, Conditional):
        inner = _conversion(definite(source), target.inner)
        return inner if inner is None or inner is unchanged else lambda value: None if value is None else inner(value)
    if isinstance(source, ArrayOf) and isinstance(target, ArrayOf):
        each = _conversion(source.inner, target.inner)
        return each if each is None or each is unchanged else lambda values: list(map(each, values))
    return None


def _conversion_without_nils(source: PortType, target: PortType) -> Convert | None:
    if not (isinstance(source, ArrayOf) and isinstance(source.inner, Conditional)):
        return None
    convert = _conversion(ArrayOf(source.inner.inner), target)
    if convert is None:
        return None
    return lambda values: None if any(value is None for value in values) else convert(values)
