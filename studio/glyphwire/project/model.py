"""The saved document: an immutable value. An edit makes a new one, and undo keeps the old.

Parameters are held as their JSON, so that a node of an unknown filter survives a save.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

MAIN = "Main"
FORMULA = "Formula"

# Every body has these nodes without listing them.
INPUTS = "inputs"  # Gives the graph's inputs.
OUTPUTS = "outputs"  # Takes the graph's outputs.
GLOBALS = "globals"  # Gives the global parameters.
PREVIOUS = "previous"  # Gives each register as the last iteration left it.
NEXT = "next"  # Takes each register's value for the next iteration.
BOUNDARY_NODES = (INPUTS, OUTPUTS, GLOBALS, PREVIOUS, NEXT)


class Address(NamedTuple):
    """An end of a wire, spelt `node.port`, or `node.port.field` for a field of a structure."""

    node: str
    port: str
    fields: tuple[str, ...] = ()

    @staticmethod
    def parse(text: str) -> "Address":
        node, _, rest = text.partition(".")
        port, *fields = rest.split(".")
        return Address(node, port, tuple(fields))

    def __str__(self) -> str:
        return ".".join((self.node, self.port, *self.fields))


class Place(NamedTuple):
    """Names one body: a graph's own, or that of one case of a Variant."""

    graph: str = MAIN
    case: str | None = None

    def __str__(self) -> str:
        return self.graph if self.case is None else f"{self.graph}[{self.case}]"


@dataclass(frozen=True)
class Terminal:
    """An input, output or register of a graph, a global parameter, or an input of a formula.

    An output or a formula's input that has no `type` takes the type of its wire. A `value` of None is no value.
    """

    type: str | None = None
    value: Any = None
    help: str = ""


@dataclass(frozen=True)
class Formula:
    inputs: Mapping[str, Terminal] = field(default_factory=dict)
    outputs: Mapping[str, str] = field(default_factory=dict)  # Name → expression, in the order they are worked out.


@dataclass(frozen=True)
class Node:
    filter: str  # A filter, a macrofilter, or FORMULA.
    parameters: Mapping[str, Any] = field(default_factory=dict)  # Port → JSON; null is Auto, or Nil.
    formula: Formula | None = None
    types: Mapping[str, str] = field(default_factory=dict)  # Settles a generic filter's type where wires do not.
    bypassed: bool = False


@dataclass(frozen=True)
class Comment:
    text: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    """How a body looks on the canvas. Nothing here changes a result."""

    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    shown: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Node → ports and fields shown on request.
    comments: Mapping[str, Comment] = field(default_factory=dict)
    pins: tuple[str, ...] = ()  # The addresses of the ports that have previews of their own.


@dataclass(frozen=True)
class Body:
    nodes: Mapping[str, Node] = field(default_factory=dict)
    wires: Mapping[str, str] = field(default_factory=dict)  # Target address → source address.
    layout: Layout = field(default_factory=Layout)

    def links(self) -> Iterator[tuple[Address, Address]]:
        """Each wire as (source, target)."""
        return ((Address.parse(source), Address.parse(target)) for target, source in self.wires.items())


class GraphKind(StrEnum):
    STEP = "step"
    VARIANT = "variant"  # Its first input chooses one of `cases`; `body` runs when none matches.
    TASK = "task"  # Repeats until a generator in it ends.


@dataclass(frozen=True)
class Graph:
    """Main, or a macrofilter."""

    kind: GraphKind = GraphKind.STEP
    help: str = ""
    inputs: Mapping[str, Terminal] = field(default_factory=dict)
    outputs: Mapping[str, Terminal] = field(default_factory=dict)
    registers: Mapping[str, Terminal] = field(default_factory=dict)
    catches_errors: bool = False  # A Task then has the output `error`, and its other outputs are Nil after one.
    body: Body = field(default_factory=Body)
    cases: Mapping[str, Body] = field(default_factory=dict)  # "true", "7", "some text", an enum's value or "Nil".

    def __eq__(self, other: object) -> bool:
        """The order of the ports counts, which to a mapping it does not."""
        if not isinstance(other, Graph):
            return NotImplemented
        return vars(self) == vars(other) and [*self.inputs, *self.outputs] == [*other.inputs, *other.outputs]

    def without_layout(self) -> "Graph":
        """All of it that results depend on."""
        cases = {case: replace(body, layout=Layout()) for case, body in self.cases.items()}
        return replace(self, body=replace(self.body, layout=Layout()), cases=cases)


@dataclass(frozen=True)
class Sample:
    file: str
    expected: Mapping[str, Any] | None = None  # Output → JSON.


@dataclass(frozen=True)
class Project:
    graphs: Mapping[str, Graph]
    globals: Mapping[str, Terminal] = field(default_factory=dict)
    user_filters: tuple[str, ...] = ()  # Python files.
    samples: tuple[Sample, ...] = ()

    def body(self, place: Place) -> Body:
        graph = self.graphs[place.graph]
        return graph.body if place.case is None else graph.cases[place.case]

    def places(self) -> Iterator[Place]:
        for name, graph in self.graphs.items():
            yield from (Place(name, case) for case in (None, *graph.cases))


def new_project() -> Project:
    return Project({MAIN: Graph(inputs={"image": Terminal("Image")})})
