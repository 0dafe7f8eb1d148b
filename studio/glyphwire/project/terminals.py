"""Edits of what a graph shows to the outside: its inputs, outputs and registers, and the global parameters.

Wires, callers and recorded results follow a terminal that is renamed, and lose one that is removed.
"""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from glyphwire.project.edits import connect, renamed, rewired, with_body, with_graph, without
from glyphwire.project.model import GLOBALS, INPUTS, MAIN, NEXT, OUTPUTS, PREVIOUS, Address, Place, Project, Terminal
from glyphwire.project.names import check_new_name, name_for_port, unused_name

T = TypeVar("T")


class Side(StrEnum):
    INPUTS = "inputs"
    OUTPUTS = "outputs"
    REGISTERS = "registers"
    GLOBALS = "globals"  # These belong to no graph: the graph's name is ignored.


_NODES = {Side.INPUTS: {INPUTS}, Side.OUTPUTS: {OUTPUTS}, Side.REGISTERS: {PREVIOUS, NEXT}, Side.GLOBALS: {GLOBALS}}


def terminals(project: Project, graph: str, side: Side) -> Mapping[str, Terminal]:
    return project.globals if side == Side.GLOBALS else getattr(project.graphs[graph], side.value)


def set_terminal(project: Project, graph: str, side: Side, name: str, terminal: Terminal) -> Project:
    """Add a terminal, or change one."""
    present = terminals(project, graph, side)
    if name not in present:
        check_new_name(name, _taken_names(project, graph, side))
    return _with_terminals(project, graph, side, {**present, name: terminal})


def rename_terminal(project: Project, graph: str, side: Side, old: str, new: str) -> Project:
    if old == new:
        return project
    check_new_name(new, _taken_names(project, graph, side))
    return _replace_name(project, graph, side, old, new)


def remove_terminal(project: Project, graph: str, side: Side, name: str) -> Project:
    return _replace_name(project, graph, side, name, None)


def move_terminal_up(project: Project, graph: str, side: Side, name: str) -> Project:
    present = terminals(project, graph, side)
    names = list(present)
    position = names.index(name)
    names.insert(max(position - 1, 0), names.pop(position))
    return _with_terminals(project, graph, side, {each: present[each] for each in names})


def make_output(project: Project, place: Place, source: Address) -> tuple[Project, str]:
    """Make a port an output of its graph. Also gives the output's name."""
    name = _name_after(source, project, place, Side.OUTPUTS)
    project = set_terminal(project, place.graph, Side.OUTPUTS, name, Terminal())
    return connect(project, place, source, Address(OUTPUTS, name)), name


def make_input(
    project: Project, place: Place, target: Address, terminal: Terminal, side: Side = Side.INPUTS
) -> tuple[Project, str]:
    """Feed a port from a new input of its graph, or from a new global parameter. Also gives its name."""
    name = _name_after(target, project, place, side)
    project = set_terminal(project, place.graph, side, name, terminal)
    return connect(project, place, Address(GLOBALS if side == Side.GLOBALS else INPUTS, name), target), name


def _name_after(address: Address, project: Project, place: Place, side: Side) -> str:
    return unused_name(name_for_port((address.port, *address.fields)[-1]), _taken_names(project, place.graph, side))


def _taken_names(project: Project, graph: str, side: Side) -> set[str]:
    if side == Side.GLOBALS or (side, graph) == (Side.INPUTS, MAIN):
        return {*project.globals, *project.graphs[MAIN].inputs}  # `--set` names either.
    return set(terminals(project, graph, side))


def _with_terminals(project: Project, graph: str, side: Side, new: Mapping[str, Terminal]) -> Project:
    if side == Side.GLOBALS:
        return replace(project, globals=new)
    change: dict = {side.value: new}
    return with_graph(project, graph, replace(project.graphs[graph], **change))


def _replace_name(project: Project, graph: str, side: Side, old: str, new: str | None) -> Project:
    def follow(mapping: Mapping[str, T]) -> dict[str, T]:
        return renamed(mapping, old, new) if new else without(mapping, {old})

    def follow_wires(place: Place) -> Project:
        body = project.body(place)
        own = _NODES[side] if side == Side.GLOBALS or place.graph == graph else set()
        callers = {node_id: node for node_id, node in body.nodes.items() if node.filter == graph}

        def move(address: Address, is_source: bool) -> Address | None:
            on_caller = address.node in callers and side == (Side.OUTPUTS if is_source else Side.INPUTS)
            if address.port == old and (on_caller or address.node in own):
                return address._replace(port=new) if new else None
            return address

        if side == Side.INPUTS:
            changed = {node_id: replace(node, parameters=follow(node.parameters)) for node_id, node in callers.items()}
            body = replace(body, nodes={**body.nodes, **changed})
        return with_body(project, place, rewired(body, move))

    for place in list(project.places()):
        project = follow_wires(place)
    if (side, graph) == (Side.OUTPUTS, MAIN):
        samples = (replace(sample, expected=follow(sample.expected or {}) or None) for sample in project.samples)
        project = replace(project, samples=tuple(samples))
    return _with_terminals(project, graph, side, follow(terminals(project, graph, side)))
