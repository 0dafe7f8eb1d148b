"""What the user can do to the nodes and wires of the open body. Each call is one undo step, or says why not."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from glyphwire.engine.check import check_project, wire_refusal
from glyphwire.engine.checked import CheckedNode
from glyphwire.gui.ports import fitting_ports
from glyphwire.gui.session import Session
from glyphwire.project import edits, terminals
from glyphwire.project.errors import ProjectError
from glyphwire.project.macrofilters import extract_step
from glyphwire.project.model import FORMULA, INPUTS, MAIN, OUTPUTS, Address, Formula, Project, Terminal
from glyphwire.project.names import name_for_port, unused_name
from glyphwire.project.order import callees_by_graph, reachable
from glyphwire.project.terminals import Side
from glyphwire_filters.core.spec import NodeSpec
from glyphwire_filters.core.types import Variable, element_type

NEW_INPUT, NEW_OUTPUT = Address(INPUTS, ""), Address(OUTPUTS, "")
"""The spare sockets: wiring one adds an input or an output to the graph."""


def usable_specs(session: Session) -> list[NodeSpec]:
    """Every filter, and the macrofilters that the open graph can call without calling itself."""
    callees = callees_by_graph(session.project)
    graphs = session.checked.graphs.items()
    callable_graphs = [spec for name, spec in graphs if session.place.graph not in reachable([name], callees)]
    return [*session.catalog.specs(), *(spec for spec in callable_graphs if spec.name != MAIN)]


def refusal(session: Session, source: Address, target: Address) -> str | None:
    try:
        with_wire(session, session.project, source, target)
    except ProjectError as error:
        return str(error)
    return None


def with_wire(session: Session, project: Project, source: Address, target: Address) -> Project:
    """Raises ProjectError with the reason if the wire is refused."""
    if source == NEW_INPUT:
        return _with_new_input(session, project, target, Side.INPUTS)
    if target == NEW_OUTPUT:
        return terminals.make_output(project, session.place, source)[0]
    checked = session.checked if project is session.project else check_project(project, session.catalog)
    if reason := wire_refusal(checked, session.place, source, target):
        advice = ". Drop the wire on the empty canvas to find a filter to go between." * ("wire carries" in reason)
        raise ProjectError(reason + advice)
    return edits.connect(project, session.place, source, target)


def with_wire_to_node(session: Session, project: Project, end: Address, is_output: bool, node_id: str) -> Project:
    """Wire a port to the port of a node that suits it best; to a free input sooner than a wired one."""
    if node_id == end.node:
        raise ProjectError("a node cannot be wired to itself")
    if node_id == (OUTPUTS if is_output else INPUTS):
        return with_wire(session, project, *((end, NEW_OUTPUT) if is_output else (NEW_INPUT, end)))
    body = check_project(project, session.catalog).bodies[session.place]
    node, carried = body.nodes[node_id], body.source_type(end) if is_output else body.target_type(end)
    if is_output and node.node and node.node.filter == FORMULA:
        return _with_formula_input(session, project, end, node_id)
    ranked = fitting_ports(node.spec, carried, outputs=not is_output) if node.spec and carried else []
    others = sorted((Address(node_id, port.name) for _, port in ranked), key=lambda other: other in body.wires)
    reason = ProjectError(f"{node_id} has no {'input that takes' if is_output else 'output that gives'} {carried}")
    for other in others:
        try:
            return with_wire(session, project, *((end, other) if is_output else (other, end)))
        except ProjectError as error:
            reason = error
    raise reason


def with_node_on_wire(session: Session, project: Project, node_id: str, target: Address) -> Project:
    """The wire that fed `target` feeds the node, and the node feeds `target`."""
    source = Address.parse(project.body(session.place).wires[str(target)])
    project = with_wire_to_node(session, project, source, True, node_id)
    return with_wire_to_node(session, project, target, False, node_id)


def _with_formula_input(session: Session, project: Project, source: Address, node_id: str) -> Project:
    formula = project.body(session.place).nodes[node_id].formula or Formula()
    name = unused_name(name_for_port((source.port, *source.fields)[-1]), {*formula.inputs, *formula.outputs})
    formula = replace(formula, inputs={**formula.inputs, name: Terminal()})
    project = edits.set_formula(project, session.place, node_id, formula)
    return edits.connect(project, session.place, source, Address(node_id, name))


def _with_new_input(session: Session, project: Project, target: Address, side: Side) -> Project:
    body = session.checked_body
    port_type, checked = body.target_type(target), body.nodes[target.node]
    if port_type is None or isinstance(element_type(port_type), Variable):
        raise ProjectError("the type of that input is still open: choose it first")
    value = None if target.fields else stored_value(checked, target.port)
    if value is None and side == Side.GLOBALS:
        raise ProjectError("give the input a value first: the global parameter starts from it")
    return terminals.make_input(project, session.place, target, Terminal(str(port_type), value), side)[0]


def stored_value(checked: CheckedNode, port: str) -> Any:
    """An input's own value as JSON. A hand-written project may leave out one that has a default."""
    if not (checked.node and checked.spec):
        return None
    parameters = checked.node.parameters
    return (parameters if port in parameters else edits.default_parameters(checked.spec)).get(port)


def make_input(session: Session, target: Address, side: Side) -> None:
    label = "Make Global Parameter" if side == Side.GLOBALS else "Make Input"
    session.attempt(label, lambda project: _with_new_input(session, project, target, side))


def outputs_fed_by(session: Session, source: Address) -> list[Address]:
    return [target for target, fed in session.checked_body.wires.items() if fed == source and target.node == OUTPUTS]


def toggle_output(session: Session, source: Address) -> None:
    """Make a port an output of the graph, or take back the outputs that it is."""
    if outputs := outputs_fed_by(session, source):
        project = session.project
        for output in outputs:
            project = terminals.remove_terminal(project, session.place.graph, Side.OUTPUTS, output.port)
        session.apply(project, "Remove Output")
    else:
        session.apply(terminals.make_output(session.project, session.place, source)[0], "Make Output")


def show_port(session: Session, address: Address, is_shown: bool) -> None:
    project = edits.show_port(session.project, session.place, address, is_shown)
    session.apply(project, "Show Port" if is_shown else "Hide Port")


def remove(
    session: Session, nodes: Collection[str] = (), wires: Collection[Address] = (), comments: Collection[str] = ()
) -> None:
    project = edits.remove_nodes(session.project, session.place, nodes)
    for target in wires:
        project = edits.disconnect(project, session.place, target)
    for comment in comments:
        project = edits.set_comment(project, session.place, comment, None)
    session.apply(project, "Delete" if nodes or comments else "Disconnect")


def selected_filters(session: Session) -> list[str]:
    """The selection without the boundary nodes."""
    return [node for node in session.selection if node in session.body.nodes]


def toggle_bypass(session: Session) -> None:
    nodes, project = selected_filters(session), session.project
    bypassed = not all(session.body.nodes[node].bypassed for node in nodes)
    for node in nodes:
        project = edits.change_node(project, session.place, node, bypassed=bypassed)
    session.apply(project, "Bypass")


def rename(session: Session, old: str, new: str) -> None:
    session.attempt("Rename", lambda project: edits.rename_node(project, session.place, old, new), select=[new])


def extract(session: Session, name: str) -> None:
    """Raises ProjectError with the reason if the selection cannot be extracted under this name."""

    def type_name(source: Address) -> str:
        port_type = session.checked_body.source_type(source)
        if port_type is None or isinstance(element_type(port_type), Variable):
            raise ProjectError(f"the type of {source} is not known yet: mend that node first")
        return str(port_type)

    project, call = extract_step(session.project, session.place, session.selection, name, type_name)
    session.apply(project, "Extract Macrofilter", select=[call])
