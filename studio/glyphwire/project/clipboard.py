"""Copy and paste. The clipboard's text is a small project: nodes, frames and the macrofilters called."""

from collections.abc import Collection
from dataclasses import replace

from glyphwire.project.edits import Position, fragment_of, move_nodes, rewired, set_comment, with_body, without
from glyphwire.project.file import project_from_json, project_to_json
from glyphwire.project.macrofilters import rename_graph
from glyphwire.project.model import BOUNDARY_NODES, MAIN, Body, Graph, Place, Project
from glyphwire.project.names import unused_name
from glyphwire.project.order import callees_by_graph, reachable, run_order


def copy_nodes(project: Project, place: Place, node_ids: Collection[str], comment_ids: Collection[str] = ()) -> str:
    body = project.body(place)
    fragment, comments = fragment_of(body, node_ids), {name: body.layout.comments[name] for name in comment_ids}
    fragment = replace(fragment, layout=replace(fragment.layout, comments=comments))
    called = reachable((node.filter for node in fragment.nodes.values()), callees_by_graph(project))
    graphs = {name: graph for name, graph in project.graphs.items() if name in called}
    return project_to_json(Project({**graphs, MAIN: Graph(body=fragment)}))


def paste_nodes(project: Project, place: Place, text: str, top_left: Position) -> tuple[Project, list[str]]:
    """Also gives the new nodes' ids. Raises ProjectError if the text is not from `copy_nodes`.

    A copied macrofilter is added unless the project has the same one.
    """
    copied = _with_clashes_renamed(project_from_json(text), project)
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
    comments = copied.body(Place()).layout.comments
    corners = [*positions.values(), *((comment.x, comment.y) for comment in comments.values())]
    shift_x, shift_y = (round(top_left[axis] - min((at[axis] for at in corners), default=0)) for axis in (0, 1))
    project = replace(project, graphs={**project.graphs, **without(copied.graphs, project.graphs)})
    project = with_body(project, place, body)
    for name, comment in comments.items():
        name = unused_name(name, project.body(place).layout.comments)
        project = set_comment(project, place, name, replace(comment, x=comment.x + shift_x, y=comment.y + shift_y))
    positions = {node: (x + shift_x, y + shift_y) for node, (x, y) in positions.items()}
    return move_nodes(project, place, positions), list(new_ids.values())


def _with_clashes_renamed(copied: Project, project: Project) -> Project:
    """A macrofilter that only shares its name with one of the project's gets another, and so then do its callers."""
    for name in run_order(callees_by_graph(copied)):
        own = project.graphs.get(name)
        if name != MAIN and own and own.without_layout() != copied.graphs[name].without_layout():
            copied = rename_graph(copied, name, unused_name(name, {*project.graphs, *copied.graphs}))
    return copied
