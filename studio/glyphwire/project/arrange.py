"""Automatic layout: columns from left to right, each node level with what feeds it."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from glyphwire.project.edits import Position
from glyphwire.project.model import NEXT, OUTPUTS, Body
from glyphwire.project.order import run_order, sources_by_node

USUAL_SIZE = (230.0, 150.0)
_GAP_X, _GAP_Y = 50.0, 24.0


def arranged(body: Body, sizes: Mapping[str, tuple[float, float]] | None = None) -> dict[str, Position]:
    """A top left corner for each node, and for each boundary node that is wired or has a size."""
    sizes = sizes or {}
    sources = {**{node: list[str]() for node in sizes}, **sources_by_node(body)}
    positions: dict[str, Position] = {}
    left = 0.0
    for column in _columns(sources):
        wanted: dict[str, float] = {}
        for node in column:
            levels = [positions[source][1] for source in sources[node] if source in positions]
            wanted[node] = fmean(levels) if levels else max((y + 1 for y in wanted.values()), default=0.0)
        free_from, tops = min(wanted.values()), dict[str, float]()
        for node in sorted(column, key=wanted.__getitem__):
            tops[node] = max(free_from, wanted[node])
            free_from = tops[node] + sizes.get(node, USUAL_SIZE)[1] + _GAP_Y
        # Nodes that one source feeds spread above it as well as below.
        lift = fmean([tops[node] - wanted[node] for node in column if sources[node]] or [0.0])
        positions.update({node: (left, top - lift) for node, top in tops.items()})
        left += max(sizes.get(node, USUAL_SIZE)[0] for node in column) + _GAP_X
    return positions


def _columns(sources: Mapping[str, list[str]]) -> list[list[str]]:
    order, rank = run_order(sources), dict.fromkeys(sources, 0)
    for node in order:
        rank[node] = max((rank[source] + 1 for source in sources[node]), default=0)
    last = max((rank[node] + 1 for node in rank if node not in (OUTPUTS, NEXT)), default=0)
    rank.update(dict.fromkeys(rank.keys() & {OUTPUTS, NEXT}, last))
    # A node moves right until it stands beside its first reader, which keeps side inputs' wires short.
    first_reader: dict[str, int] = {}
    for node in reversed(order):
        rank[node] = first_reader.get(node, rank[node] + 1) - 1
        for source in sources[node]:
            first_reader[source] = min(first_reader.get(source, rank[node]), rank[node])
    columns = defaultdict(list)
    for node in sorted(rank, key=lambda node: not sources[node]):
        columns[rank[node]].append(node)
    return [columns[index] for index in sorted(columns)]
