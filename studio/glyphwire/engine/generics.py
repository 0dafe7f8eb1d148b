"""Settles the open types of a generic filter from its wires, or failing that from its parameters."""

from collections.abc import Iterator, Mapping
from typing import Any

from glyphwire.engine.wiring import Layer, fit
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import NodeSpec, Port
from glyphwire_filters.core.types import (
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    Variable,
    conditional,
    definite,
    element_type,
    with_element,
)
from glyphwire_filters.core.values import from_json


def variables_of(spec: NodeSpec) -> list[Variable]:
    elements = (element_type(port.type) for port in spec.inputs + spec.outputs)
    return list(dict.fromkeys(element for element in elements if isinstance(element, Variable)))


def substituted(port_type: PortType, settled: Mapping[str, PortType]) -> PortType:
    element = element_type(port_type)
    if isinstance(element, Variable) and element.name in settled:
        return with_element(port_type, settled[element.name])
    return port_type


def settle(
    variable: Variable, spec: NodeSpec, wired: Mapping[str, PortType], parameters: Mapping[str, Any]
) -> PortType | None:
    """The first likely type that suits every wire and parameter; else the first that suits the wires."""
    ports = [port for port in spec.inputs if element_type(port.type) == variable]
    wires = [(port, wired[port.name]) for port in ports if port.name in wired]
    written = [(port, parameters.get(port.name)) for port in ports if port.name not in wired]
    written = [(port, data) for port, data in written if data is not None]

    # An array input says more about the type than a single value does, which may be in array mode.
    wires.sort(key=lambda wire: isinstance(definite(wire[0].type), Variable))
    depth = _array_mode_depth(spec, wired)
    candidates = [found for port, source in wires for found in _likely(port, source, depth, spec.keeps_state)]
    candidates += [found for port, data in written for found in _readings(port.type, type_of_json(data))]
    if variable.choices:
        candidates = [found for found in candidates if found in variable.choices] + list(variable.choices)

    def suits_wires(candidate: PortType) -> bool:
        return all(fit(source, with_element(port.type, candidate)) for port, source in wires)

    def suits_parameters(candidate: PortType) -> bool:
        return all(_spells(data, with_element(port.type, candidate)) for port, data in written)

    suiting = list(filter(suits_wires, candidates))
    return next(filter(suits_parameters, suiting), next(iter(suiting or candidates), None))


def type_of_json(data: Any) -> PortType | None:
    """The type that a plain JSON value spells by itself, if it spells one."""
    if not isinstance(data, list):
        return Scalar(type(data)) if isinstance(data, bool | int | float | str) else None
    given = [item for item in data if item is not None]
    # Among numbers, one Real makes them all Real.
    element = type_of_json(max(given, key=lambda item: isinstance(item, float))) if given else None
    return element and ArrayOf(element if len(given) == len(data) else conditional(element))


def _array_mode_depth(spec: NodeSpec, wired: Mapping[str, PortType]) -> int:
    fits = (fit(wired[port.name], port.type) for port in spec.inputs if port.name in wired)
    return max((found.layers.count(Layer.ARRAY) for found in fits if found), default=0)


def _likely(port: Port, source: PortType, depth: int, keeps_state: bool) -> list[PortType]:
    readings = list(_readings(port.type, source))
    if isinstance(definite(port.type), Variable):

        def unlikeliness(candidate: PortType) -> tuple[bool, bool]:
            plain = fit(source, candidate)
            layers = plain.layers if plain else ()
            # MergeDefault on `Integer?Array` is meant for the Nils inside it.
            misses_nil = isinstance(port.type, Conditional) and not keeps_state and layers[-1:] != (Layer.NIL,)
            # Beside an array of conditions, an array of values goes in step with it.
            return misses_nil, layers.count(Layer.ARRAY) != depth

        readings.sort(key=unlikeliness)
    return readings


def _readings(pattern: PortType, source: PortType | None) -> Iterator[PortType]:
    """What the variable could be, from the whole source inwards."""
    while source is not None:
        yield from _matches(definite(pattern), definite(source))
        source = definite(source)
        source = source.inner if isinstance(source, ArrayOf) else None


def _matches(pattern: PortType, source: PortType) -> Iterator[PortType]:
    if isinstance(pattern, Variable):
        yield from dict.fromkeys((source, definite(source)))
    elif isinstance(pattern, Conditional):
        yield from _matches(pattern.inner, definite(source))
    elif isinstance(pattern, ArrayOf) and isinstance(array := definite(source), ArrayOf):
        yield from _matches(pattern.inner, array.inner)


def _spells(data: Any, port_type: PortType) -> bool:
    try:
        from_json(data, port_type)
    except FilterError:
        return False
    return True
