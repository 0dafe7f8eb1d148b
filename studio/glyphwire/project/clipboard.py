"""Copy and paste. The clipboard's text is a small project: the nodes, and the macrofilters that they call."""

from collections.abc import Collection
from dataclasses import replace

from glyphwire.project.edits import Position, move_nodes, rewired, with_body, without
from glyphwire.project.file import project_from_json, project_to_json
from glyphwire.project.model import BOUNDARY_NODES, MAIN, Body, Graph, Layout, Place, Project
from glyphwire.project.names import unused_name
from glyphwire.project.order import callees_by_graph, reachable


def fragment_of(body: Body, node_ids: Collection[str]) -> Body:
    """These nodes with the wires between them."""
    others = {*body.nodes, *BOUNDARY_NODES} - (body.nodes.keys() & set(node_ids))
    wires = rewired(body, lambda address, _: None if address.node in others else address).wires
    layout = Layout(without(body.layout.positions, others), without(body.layout.shown, others))
    return Body(without(body.nodes, others), wires, layout)


def copy_nodes(project: Project, place: Place, node_ids: Collection[str]) -> str:
    fragment = fragment_of(project.body(place), node_ids)
    called = reachable((node.filter for node in fragment.nodes.values()), callees_by_graph(project))
    graphs = {name: graph for name, graph in project.graphs.items() if name in called}
    return project_to_json(Project({**graphs, MAIN: Graph(body=fragment)}))


def paste_nodes(project: Project, place: Place, text: str, top_left: Position) -> tuple[Project, list[str]]:
    """Also gives the new nodes' ids. Raises ProjectError if the text is not from `copy_nodes`.

    A copied macrofilter is added unless the project has one of that name.
    """
    copied = project_from_json(text)
    fragment, body = fragment_of(copied.body(Place()), copied.body(Place()).nodes), project.body(place)
    taken, new_ids = {*body.nodes, *BOUNDARY_NODES}, dict[str, str]()
    for old in fragment.nodes:
        new_ids[old] = unused_name(old, taken)
        taken.add(new_ids[old])
    moved = rewired(fragment, lambda end, _: end._replace(node=new_ids[end.node]) if end.node in new_ids else None)
    shown = {new: fragment.layout.shown[old] for old, new in new_ids.items() if old in fragment.layout.shown}
    body = Body(
        {**body.nodes, **{new_ids[old]: node for old, node in fragment.nodes.items()}},
        {**body.wires, **moved.wires},
        replace(body.layout, shown={**body.layout.shown, **shown}),
    )
    positions = {new: fragment.layout.positions.get(old, (0.0, 0.0)) for old, new in new_ids.items()}
    shift_x, shift_y = (top_left[axis] - min((at[axis] for at in positions.values()), default=0) for axis in (0, 1))
    project = replace(project, graphs={**project.graphs, **without(copied.graphs, project.graphs)})
    positions = {node: (x + shift_x, y + shift_y) for node, (x, y) in positions.items()}
    return move_nodes(with_body(project, place, body), place, positions), list(new_ids.values())
