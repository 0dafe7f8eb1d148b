"""Which ports a node shows, and which of a filter's ports a wire could join."""

from collections.abc import Iterator, Sequence

from glyphwire.engine.wiring import fit, unchanged
from glyphwire.project.model import FORMULA, Address
from glyphwire_filters.core.spec import REQUIRED, Hint, NodeSpec, Port
from glyphwire_filters.core.types import (
    ArrayOf,
    PortType,
    Scalar,
    Variable,
    definite,
    element_type,
    fields_of,
    with_element,
)

_DEEPEST_FIELD = 2


def is_main(spec: NodeSpec, port: Port, is_output: bool) -> bool:
    """Main ports are always shown; the others once they are wired or asked for."""
    if Hint.MAIN in port.hints or spec.name == FORMULA:
        return True
    return port is spec.outputs[0] if is_output else port.default is REQUIRED


def port_label(address: Address) -> str:
    return ".".join((address.port, *address.fields))


def field_ports(address: Address, port_type: PortType) -> Iterator[tuple[Address, PortType]]:
    """The fields of a structure, and theirs, each as a port."""
    structure = element_type(port_type)
    if isinstance(structure, Scalar) and len(address.fields) < _DEEPEST_FIELD:
        for name, inner in fields_of(structure.cls).items():
            field = address._replace(fields=(*address.fields, name)), with_element(port_type, inner)
            yield field
            yield from field_ports(*field)


def misfit(source: PortType, target: PortType) -> int | None:
    """How loosely two types fit, from 0 for the same type. None if no wire can join them.

    This is a quick guess where a type is still open; the engine has the last word on each wire.
    """
    giver, taker = element_type(source), element_type(target)
    if isinstance(giver, Variable):
        return 3 if not giver.choices or isinstance(taker, Variable) or taker in giver.choices else None
    if isinstance(taker, Variable):
        lacks_array = isinstance(definite(target), ArrayOf) and not isinstance(definite(source), ArrayOf)
        return None if lacks_array or (taker.choices and giver not in taker.choices) else 3
    found = fit(source, target)
    return None if found is None else found.is_array + (found.convert is not unchanged or giver != taker)


def fitting_ports(spec: NodeSpec, other_end: PortType, outputs: bool) -> list[tuple[int, Port]]:
    """The inputs, or the outputs, that could be wired to a port of this type: the likeliest first, with its rank."""
    ranked = []
    for position, port in enumerate(spec.outputs if outputs else spec.inputs):
        looseness = misfit(port.type, other_end) if outputs else misfit(other_end, port.type)
        if looseness is not None:
            ranked.append((2 * looseness + bool(position) + 8 * (not is_main(spec, port, outputs)), port))
    return sorted(ranked, key=lambda pair: pair[0])


def fitting_filters(specs: Sequence[NodeSpec], other_end: PortType, outputs: bool) -> list[NodeSpec]:
    """The filters that have such a port, the likeliest first."""
    ranks = {spec: ports[0][0] for spec in specs if (ports := fitting_ports(spec, other_end, outputs))}
    ranks.update({spec: 6 for spec in specs if spec.name == FORMULA and not outputs})  # It gains an input.
    return sorted(ranks, key=ranks.__getitem__)
