"""What the canvas must show of a body, as plain values. An item is redrawn when its value differs."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from glyphwire.engine.checked import CheckedBody, CheckedProject
from glyphwire.gui.categories import Style, style_of
from glyphwire.gui.editing import NEW_INPUT, NEW_OUTPUT
from glyphwire.gui.ports import is_main, port_label
from glyphwire.project.model import BOUNDARY_NODES, GLOBALS, INPUTS, NEXT, OUTPUTS, PREVIOUS, Address, Place
from glyphwire.project.names import snake_case
from glyphwire_filters.core import Region
from glyphwire_filters.core.types import IMAGE, PortType, Scalar, Variable, element_type

BOUNDARY_STYLES = {
    INPUTS: ("Inputs", "input"),
    OUTPUTS: ("Outputs", "output"),
    GLOBALS: ("Global parameters", "globe"),
    PREVIOUS: ("Previous iteration", "undo"),
    NEXT: ("Next iteration", "redo"),
}
OPEN_TYPE = Variable("any")


@dataclass(frozen=True)
class PortLook:
    address: Address
    label: str
    type: PortType


@dataclass(frozen=True)
class NodeLook:
    node: str
    title: str
    style: Style
    inputs: tuple[PortLook, ...]
    outputs: tuple[PortLook, ...]
    caption: str = ""  # The name that the user gave it.
    bypassed: bool = False
    result: Address | None = None  # The output that it shows.
    has_thumbnail: bool = False

    @property
    def is_boundary(self) -> bool:
        return self.node in BOUNDARY_NODES


@dataclass(frozen=True)
class WireLook:
    source: Address
    target: Address
    for_each: bool
    faulty: bool


@dataclass(frozen=True, eq=False)
class Same:
    """Compares a value by identity, which for a picture costs nothing."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


@dataclass(frozen=True)
class NodeStatus:
    """The part of a node's look that follows the runs."""

    text: str = ""
    time: str = ""
    error: str = ""
    faulty_ports: frozenset[str | None] = frozenset()
    arrivals: tuple[str, ...] = ()  # What reached each input of `outputs`.
    has_value: bool = False
    stale: bool = False
    running: bool = False
    picture: Same | None = None  # What the thumbnail shows.


def wire_looks(body: CheckedBody) -> list[WireLook]:
    looks = []
    for target, source in body.wires.items():
        fit = body.fits.get(target)
        looks.append(WireLook(source, target, bool(fit and fit.is_array), not fit and bool(body.source_type(source))))
    return looks


def node_looks(checked: CheckedProject, place: Place) -> dict[str, NodeLook]:
    body, project = checked.bodies[place], checked.project
    sources, targets = defaultdict(list), defaultdict(list)
    for target, source in body.wires.items():
        sources[source.node].append(source)
        targets[target.node].append(target)
    has_registers = bool(project.graphs[place.graph].registers)
    is_needed = {GLOBALS: bool(project.globals), PREVIOUS: has_registers, NEXT: has_registers}
    return {
        node: _node_look(checked, body, node, targets[node], sources[node])
        for node in body.nodes
        if is_needed.get(node, True) or sources[node] or targets[node]
    }


def _node_look(
    checked: CheckedProject, body: CheckedBody, node_id: str, targets: list[Address], sources: list[Address]
) -> NodeLook:
    node, spec = body.nodes[node_id].node, body.nodes[node_id].spec
    names = checked.project.body(body.place).layout.shown.get(node_id, ())
    asked = [Address.parse(f"{node_id}.{name}") for name in names]
    inputs = _port_looks(body, node_id, [*targets, *filter(body.target_type, asked)], is_output=False)
    outputs = _port_looks(body, node_id, [*sources, *filter(body.source_type, asked)], is_output=True)
    first = outputs[0] if outputs else None
    has_thumbnail = first is not None and element_type(first.type) in (IMAGE, Scalar(Region))
    if node is None:
        title, icon = BOUNDARY_STYLES[node_id]
        inputs += (PortLook(NEW_OUTPUT, "new output", OPEN_TYPE),) * (node_id == OUTPUTS)
        outputs += (PortLook(NEW_INPUT, "new input", OPEN_TYPE),) * (node_id == INPUTS)
        result = first.address if first and has_thumbnail else None
        return NodeLook(node_id, title, Style(icon), inputs, outputs, result=result, has_thumbnail=has_thumbnail)
    return NodeLook(
        node_id,
        node.filter,
        style_of(spec, checked.project) if spec else Style("help"),
        inputs,
        outputs,
        caption="" if node_id == snake_case(node.filter) else node_id,
        bypassed=node.bypassed,
        result=first.address if first else Address(node_id, ""),
        has_thumbnail=has_thumbnail,
    )


def _port_looks(body: CheckedBody, node_id: str, wanted: Collection[Address], is_output: bool) -> tuple[PortLook, ...]:
    """The main ports and the wanted ones, in the filter's order, each field below its structure."""
    spec = body.nodes[node_id].spec
    ports = () if spec is None else spec.outputs if is_output else spec.inputs
    order = {port.name: position for position, port in enumerate(ports)}
    main = [Address(node_id, port.name) for port in ports if spec and is_main(spec, port, is_output)]
    shown = sorted({*main, *wanted}, key=lambda address: (order.get(address.port, len(order)), address))
    type_of = body.source_type if is_output else body.target_type
    return tuple(PortLook(address, port_label(address), type_of(address) or OPEN_TYPE) for address in shown)
