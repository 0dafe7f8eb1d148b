"""Edits of one body. Each gives a new project; one that is refused raises ProjectError with the reason.

Whether a wire's types agree is for the engine to say: see `glyphwire.engine.check.wire_refusal`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from glyphwire.project.errors import ProjectError
from glyphwire.project.model import (
    BOUNDARY_NODES,
    FORMULA,
    Address,
    Body,
    Comment,
    Formula,
    Graph,
    Layout,
    Node,
    Place,
    Project,
)
from glyphwire.project.names import check_new_name, snake_case, unused_name
from glyphwire.project.order import upstream
from glyphwire_filters.core.spec import REQUIRED, NodeSpec
from glyphwire_filters.core.values import to_json

T = TypeVar("T")
Position = tuple[float, float]


def without(mapping: Mapping[str, T], keys: Collection[str]) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key not in keys}


def renamed(mapping: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    return {new if key == old else key: value for key, value in mapping.items()}


def with_graph(project: Project, name: str, graph: Graph) -> Project:
    return replace(project, graphs={**project.graphs, name: graph})


def with_body(project: Project, place: Place, body: Body) -> Project:
    graph = project.graphs[place.graph]
    if place.case is None:
        return with_graph(project, place.graph, replace(graph, body=body))
    return with_graph(project, place.graph, replace(graph, cases={**graph.cases, place.case: body}))


def rewired(body: Body, move: Callable[[Address, bool], Address | None]) -> Body:
    """Pass both ends of each wire through `move(address, is_source)`. A wire with an end that becomes None goes."""
    moved = ((move(source, True), move(target, False)) for source, target in body.links())
    return replace(body, wires={str(target): str(source) for source, target in moved if source and target})


def fragment_of(body: Body, node_ids: Collection[str]) -> Body:
    """These nodes with the wires between them."""
    others = {*body.nodes, *BOUNDARY_NODES} - (body.nodes.keys() & set(node_ids))
    wires = rewired(body, lambda address, _: None if address.node in others else address).wires
    layout = Layout(without(body.layout.positions, others), without(body.layout.shown, others))
    return Body(without(body.nodes, others), wires, layout)


def default_parameters(spec: NodeSpec) -> dict[str, Any]:
    """A project stores every parameter, so that a default that changes later cannot alter it."""
    return {port.name: to_json(port.default) for port in spec.inputs if port.default is not REQUIRED}


def new_node(spec: NodeSpec) -> Node:
    return Node(spec.name, default_parameters(spec), Formula() if spec.name == FORMULA else None)


def add_node(project: Project, place: Place, node: Node, position: Position) -> tuple[Project, str]:
    """Also gives the new node's id."""
    node_id = unused_name(snake_case(node.filter), {*project.body(place).nodes, *BOUNDARY_NODES})
    return move_nodes(set_node(project, place, node_id, node), place, {node_id: position}), node_id


def set_node(project: Project, place: Place, node_id: str, node: Node) -> Project:
    body = project.body(place)
    return with_body(project, place, replace(body, nodes={**body.nodes, node_id: node}))


def change_node(project: Project, place: Place, node_id: str, **changes: Any) -> Project:
    """For instance `bypassed=True` or `types={"T": "Real"}`."""
    return set_node(project, place, node_id, replace(project.body(place).nodes[node_id], **changes))


def set_parameter(project: Project, place: Place, node_id: str, port: str, value: Any) -> Project:
    """`value` is a Python value or its JSON. None is Auto."""
    parameters = {**project.body(place).nodes[node_id].parameters, port: to_json(value)}
    return change_node(project, place, node_id, parameters=parameters)


def set_formula(project: Project, place: Place, node_id: str, formula: Formula) -> Project:
    """Wires and parameters of ports that the formula no longer has go with them."""

    def keep(address: Address, is_source: bool) -> Address | None:
        ports = formula.outputs if is_source else formula.inputs
        return address if address.node != node_id or address.port in ports else None

    body = project.body(place)
    parameters = {port: value for port, value in body.nodes[node_id].parameters.items() if port in formula.inputs}
    project = with_body(project, place, rewired(body, keep))
    return change_node(project, place, node_id, formula=formula, parameters=parameters)


def remove_nodes(project: Project, place: Place, node_ids: Iterable[str]) -> Project:
    """Boundary nodes stay."""
    gone, body = set(node_ids).difference(BOUNDARY_NODES), project.body(place)
    body = rewired(body, lambda address, _: None if address.node in gone else address)
    positions, shown = without(body.layout.positions, gone), without(body.layout.shown, gone)
    pins = tuple(pin for pin in body.layout.pins if Address.parse(pin).node not in gone)
    layout = replace(body.layout, positions=positions, shown=shown, pins=pins)
    return with_body(project, place, replace(body, nodes=without(body.nodes, gone), layout=layout))


def rename_node(project: Project, place: Place, old: str, new: str) -> Project:
    if old == new:
        return project
    if old in BOUNDARY_NODES:
        raise ProjectError(f"the node {old!r} keeps its name")
    body = project.body(place)
    check_new_name(new, {*body.nodes, *BOUNDARY_NODES})

    def follow(address: Address) -> Address:
        return address._replace(node=new) if address.node == old else address

    body = rewired(body, lambda address, _: follow(address))
    positions, shown = renamed(body.layout.positions, old, new), renamed(body.layout.shown, old, new)
    pins = tuple(str(follow(Address.parse(pin))) for pin in body.layout.pins)
    layout = replace(body.layout, positions=positions, shown=shown, pins=pins)
    return with_body(project, place, replace(body, nodes=renamed(body.nodes, old, new), layout=layout))


def connect(project: Project, place: Place, source: Address, target: Address) -> Project:
    """The new wire replaces any that fed the same input, a field of it, or the structure that it is a field of."""
    body = project.body(place)
    if target.node in upstream(body, [source.node]):
        raise ProjectError(f"that would make a cycle: {source.node} depends on {target.node}")
    new = f"{target}."
    kept = {old: fed for old, fed in body.wires.items() if not (f"{old}.".startswith(new) or new.startswith(f"{old}."))}
    return with_body(project, place, replace(body, wires={**kept, str(target): str(source)}))


def disconnect(project: Project, place: Place, target: Address) -> Project:
    body = project.body(place)
    return with_body(project, place, replace(body, wires=without(body.wires, {str(target)})))


def move_nodes(project: Project, place: Place, positions: Mapping[str, Position]) -> Project:
    whole = {node: (float(round(x)), float(round(y))) for node, (x, y) in positions.items()}
    return _change_layout(project, place, positions={**project.body(place).layout.positions, **whole})


def show_port(project: Project, place: Place, address: Address, is_shown: bool = True) -> Project:
    shown, name = project.body(place).layout.shown, ".".join((address.port, *address.fields))
    names = tuple(other for other in shown.get(address.node, ()) if other != name) + ((name,) if is_shown else ())
    shown = {**shown, address.node: names} if names else without(shown, {address.node})
    return _change_layout(project, place, shown=shown)


def pin_port(project: Project, place: Place, address: Address, is_pinned: bool = True) -> Project:
    pins = dict.fromkeys((*project.body(place).layout.pins, str(address)))
    return _change_layout(project, place, pins=tuple(pins if is_pinned else without(pins, {str(address)})))


def set_comment(project: Project, place: Place, comment_id: str, comment: Comment | None) -> Project:
    """None removes the comment."""
    comments = project.body(place).layout.comments
    comments = {**comments, comment_id: comment} if comment else without(comments, {comment_id})
    return _change_layout(project, place, comments=comments)


def _change_layout(project: Project, place: Place, **changes: Any) -> Project:
    body = project.body(place)
    return with_body(project, place, replace(body, layout=replace(body.layout, **changes)))
