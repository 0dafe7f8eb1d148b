"""What checking finds out about a project. The studio draws from it, and plans are made from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.feeds import Argument, field_type
from glyphwire.engine.wiring import Fit
from glyphwire.project.errors import Problem
from glyphwire.project.model import Address, Node, Place, Project
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import NodeSpec
from glyphwire_filters.core.types import PortType


@dataclass
class CheckedNode:
    """A node with its types settled. Boundary nodes have one too, with no `node`."""

    node: Node | None
    spec: NodeSpec | None  # None for an unknown filter.
    input_types: dict[str, PortType] = field(default_factory=dict)
    output_types: dict[str, PortType] = field(default_factory=dict)  # With array mode's arrays and conditions.
    settled: dict[str, PortType] = field(default_factory=dict)  # A generic filter's variables.
    arguments: dict[str, Argument] = field(default_factory=dict)  # For the inputs that are in order.
    call: Callable[..., Any] | None = None  # Takes `arguments`. None if the node cannot run.
    problems: list[Problem] = field(default_factory=list)
    is_macrofilter: bool = False


@dataclass
class CheckedBody:
    place: Place
    nodes: dict[str, CheckedNode] = field(default_factory=dict)  # Each after its sources.
    wires: dict[Address, Address] = field(default_factory=dict)  # Target → source.
    fits: dict[Address, Fit] = field(default_factory=dict)  # By target. A wire that is wrong has none.
    stray_problems: list[Problem] = field(default_factory=list)  # Of wires that lead to no node.

    @property
    def problems(self) -> list[Problem]:
        return [*self.stray_problems, *(problem for node in self.nodes.values() for problem in node.problems)]

    def source_type(self, source: Address) -> PortType | None:
        """What an output, or a field of one, gives. None if that is not known."""
        node = self.nodes.get(source.node)
        return _field_type(node.output_types.get(source.port), source) if node else None

    def target_type(self, target: Address) -> PortType | None:
        """What an input, or a field of one, takes. None if that is not known."""
        node = self.nodes.get(target.node)
        return _field_type(node.input_types.get(target.port), target) if node else None


def _field_type(whole: PortType | None, address: Address) -> PortType | None:
    try:
        return whole and field_type(whole, address.fields)
    except FilterError:
        return None


@dataclass
class CheckedProject:
    project: Project
    catalog: Catalog
    bodies: dict[Place, CheckedBody] = field(default_factory=dict)
    graphs: dict[str, NodeSpec] = field(default_factory=dict)  # Each graph as a node that calls it.
    globals: NodeSpec | None = None  # Its outputs are the global parameters, with their values as defaults.
    graph_problems: list[Problem] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.catalog.folder

    @property
    def problems(self) -> Sequence[Problem]:
        in_bodies = (problem for body in self.bodies.values() for problem in body.problems)
        return [*self.catalog.problems, *self.graph_problems, *in_bodies]

    @property
    def global_values(self) -> Mapping[str, Any]:
        return {port.name: port.default for port in self.globals.outputs} if self.globals else {}
