"""Edits of whole graphs: adding, renaming and removing macrofilters and cases, and extracting a selection."""

from collections.abc import Callable, Collection
from dataclasses import replace
from statistics import fmean

from glyphwire.project.edits import add_node, fragment_of, remove_nodes, renamed, with_body, with_graph, without
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import (
    FORMULA,
    GLOBALS,
    INPUTS,
    MAIN,
    OUTPUTS,
    Address,
    Body,
    Graph,
    Node,
    Place,
    Project,
    Terminal,
)
from glyphwire.project.names import check_new_name, name_for_port, unused_name
from glyphwire.project.order import downstream, upstream
from glyphwire_filters.core.registry import filter_names


def add_graph(project: Project, name: str, graph: Graph) -> Project:
    _check_graph_name(project, name)
    return with_graph(project, name, graph)


def rename_graph(project: Project, old: str, new: str) -> Project:
    if old == new:
        return project
    _refuse_main(old)
    _check_graph_name(project, new)
    for place in list(project.places()):
        body = project.body(place)
        nodes = {key: replace(node, filter=new) if node.filter == old else node for key, node in body.nodes.items()}
        project = with_body(project, place, replace(body, nodes=nodes))
    return replace(project, graphs=renamed(project.graphs, old, new))


def remove_graph(project: Project, name: str) -> Project:
    _refuse_main(name)
    for place in project.places():
        for node_id, node in project.body(place).nodes.items():
            if node.filter == name and place.graph != name:
                raise ProjectError(f"{name} is used by the node {node_id} of {place}")
    return replace(project, graphs=without(project.graphs, {name}))


def add_case(project: Project, graph: str, case: str) -> Project:
    if case in project.graphs[graph].cases:
        raise ProjectError(f"{graph} has the case {case!r} already")
    return with_body(project, Place(graph, case), Body())


def remove_case(project: Project, graph: str, case: str) -> Project:
    variant = project.graphs[graph]
    return with_graph(project, graph, replace(variant, cases=without(variant.cases, {case})))


def extract_step(
    project: Project, place: Place, node_ids: Collection[str], name: str, type_name: Callable[[Address], str]
) -> tuple[Project, str]:
    """Move nodes into a new Step and put a call of it in their place. Also gives the call's node id.

    `type_name` tells the type that a source gives. The Step's inputs take exactly those types, Nil and arrays
    included, so that the results stay the same.
    """
    body = project.body(place)
    chosen = set(node_ids) & body.nodes.keys()
    if not chosen:
        raise ProjectError("select the nodes to extract")
    if between := (downstream(body, chosen) & upstream(body, chosen)) - chosen:
        raise ProjectError(
            f"{', '.join(sorted(between))} must be selected too: the selection feeds it and is fed by it"
        )
    entering = [(s, t) for s, t in body.links() if t.node in chosen and s.node not in chosen]
    leaving = [(s, t) for s, t in body.links() if s.node in chosen and t.node not in chosen]
    inputs = _port_names([source for source, _ in entering if source.node != GLOBALS])
    outputs = _port_names([source for source, _ in leaving])

    inner = fragment_of(body, chosen)
    wires = {
        **inner.wires,
        **{str(t): str(Address(INPUTS, inputs[s]) if s in inputs else s) for s, t in entering},
        **{str(Address(OUTPUTS, port)): str(source) for source, port in outputs.items()},
    }
    step = Graph(
        inputs={port: Terminal(type_name(source)) for source, port in inputs.items()},
        outputs=dict.fromkeys(outputs.values(), Terminal()),
        body=replace(inner, wires=wires),
    )
    xs, ys = zip(*(body.layout.positions.get(node, (0.0, 0.0)) for node in chosen), strict=True)
    project = remove_nodes(add_graph(project, name, step), place, chosen)
    project, call = add_node(project, place, Node(name), (fmean(xs), fmean(ys)))
    outer = project.body(place)
    wires = {
        **outer.wires,
        **{str(Address(call, port)): str(source) for source, port in inputs.items()},
        **{str(target): str(Address(call, outputs[source])) for source, target in leaving},
    }
    return with_body(project, place, replace(outer, wires=wires)), call


def _port_names(sources: list[Address]) -> dict[Address, str]:
    names: dict[Address, str] = {}
    for source in dict.fromkeys(sources):
        names[source] = unused_name(name_for_port((source.port, *source.fields)[-1]), names.values())
    return names


def _check_graph_name(project: Project, name: str) -> None:
    check_new_name(name, {*project.graphs, *filter_names(), FORMULA})


def _refuse_main(name: str) -> None:
    if name == MAIN:
        raise ProjectError(f"every project has a graph called {MAIN}")
