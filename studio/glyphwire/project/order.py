"""Which node of a body depends on which, and which graph calls which."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from glyphwire.project.model import Body, Project


def sources_by_node(body: Body) -> dict[str, list[str]]:
    """For each wired or listed node, the nodes that feed it."""
    sources: dict[str, list[str]] = {node: [] for node in body.nodes}
    for source, target in body.links():
        sources.setdefault(source.node, [])
        sources.setdefault(target.node, []).append(source.node)
    return sources


def run_order(sources: Mapping[str, Iterable[str]]) -> list[str]:
    """Each name after its sources. Names on a cycle, or fed by one, are left out."""
    sorter, order = TopologicalSorter(sources), list[str]()
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        order += ready
        sorter.done(*ready)
    return order


def reachable(start: Iterable[str], neighbours: Mapping[str, Iterable[str]]) -> set[str]:
    """These names and all that they lead to."""
    found = set(start)
    waiting = list(found)
    while waiting:
        new = set(neighbours.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def upstream(body: Body, nodes: Iterable[str]) -> set[str]:
    """These nodes and all that feed them."""
    return reachable(nodes, sources_by_node(body))


def downstream(body: Body, nodes: Iterable[str]) -> set[str]:
    """These nodes and all that they feed."""
    targets = defaultdict(list)
    for source, target in body.links():
        targets[source.node].append(target.node)
    return reachable(nodes, targets)


def callees_by_graph(project: Project) -> dict[str, list[str]]:
    """For each graph, the macrofilters that it calls."""
    callees: dict[str, list[str]] = {name: [] for name in project.graphs}
    for place in project.places():
        callees[place.graph] += (node.filter for node in project.body(place).nodes.values() if node.filter in callees)
    return callees
