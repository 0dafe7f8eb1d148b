"""Reads and writes the inputs that are edited on the picture.

An input's value is its node's parameter; or, if a global parameter or an input of Main feeds it, the value of that.
"""

from dataclasses import replace
from typing import Any

from glyphwire.gui.preview.editors.sketch import can_draw
from glyphwire.gui.session import Session
from glyphwire.project import edits
from glyphwire.project.model import GLOBALS, INPUTS, MAIN, Address, Project
from glyphwire.project.terminals import Side, set_terminal, terminals
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import ArrayOf, Conditional
from glyphwire_filters.core.values import from_json, to_json


def _feeding_terminal(session: Session, address: Address) -> tuple[Side, str] | None:
    body = session.checked_body
    source = body.wires.get(address)
    sides = {GLOBALS: Side.GLOBALS} | ({INPUTS: Side.INPUTS} if session.place.graph == MAIN else {})
    if source and source.node in sides and not source.fields and body.source_type(source) == body.target_type(address):
        return sides[source.node], source.port
    return None


def is_settable(session: Session, address: Address) -> bool:
    return address not in session.checked_body.wires or _feeding_terminal(session, address) is not None


def drawable_inputs(session: Session, node_id: str | None) -> list[Address]:
    node = session.checked_body.nodes.get(node_id or "")
    if node_id is None or node is None or node.node is None:
        return []
    geometric = (Address(node_id, port) for port, port_type in node.input_types.items() if can_draw(port_type))
    return [address for address in geometric if is_settable(session, address)]


def parameter_value(session: Session, address: Address) -> Any:
    """What the project holds for an input, which may be newer than any result. None if it holds nothing usable."""
    node = session.checked_body.nodes[address.node]
    port = node.spec.input(address.port) if node.spec else None
    if node.node is None or port is None:
        return None
    if feeding := _feeding_terminal(session, address):
        data = terminals(session.project, MAIN, feeding[0])[feeding[1]].value
    else:
        data = node.node.parameters.get(address.port, None if port.default is REQUIRED else to_json(port.default))
    try:
        return from_json(data, Conditional(node.input_types[address.port]))
    except FilterError:
        return None


def with_value(session: Session, address: Address, data: Any) -> Project:
    """None empties the input: it goes on Auto if it can, and an array has no elements."""
    node, project = session.checked_body.nodes[address.node], session.project
    port, feeding = node.spec and node.spec.input(address.port), _feeding_terminal(session, address)
    allows_auto = bool(port and port.allows_auto) and not feeding
    if data is None and not allows_auto and isinstance(node.input_types[address.port], ArrayOf):
        data = []
    if feeding:
        side, name = feeding
        return set_terminal(project, MAIN, side, name, replace(terminals(project, MAIN, side)[name], value=data))
    if data is None and not allows_auto:
        parameters = edits.without(session.body.nodes[address.node].parameters, [address.port])
        return edits.change_node(project, session.place, address.node, parameters=parameters)
    return edits.set_parameter(project, session.place, address.node, address.port, data)
