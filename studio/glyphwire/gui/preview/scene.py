"""What there is to see of a port: its value, the picture that it belongs on, and what else lies there. No Qt here."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glyphwire.engine.results import Results
from glyphwire.gui.preview.figures import SHAPES, is_array, is_picture
from glyphwire.project.model import OUTPUTS, Address
from glyphwire_filters.core.geometry import Transform
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.reading import Reading
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import PortType, Scalar, element_type, fields_of

OVERVIEW = Address(OUTPUTS, "")
"""Stands for all of a graph's outputs at once."""


class Frame(NamedTuple):
    """Pictures whose pixels lie in the same places: a picture and its blurred copy, but not its crop."""

    origin: Address | None  # The first of them.
    picture: Any  # The nearest of them; an array of pictures in array mode.
    transforms: tuple[Any, ...] = ()  # Bring the value that was asked about into this frame.


class Stacked(NamedTuple):
    address: Address
    value: Any
    transforms: tuple[Any, ...]


class Remark(NamedTuple):
    title: str
    text: str
    role: str = "muted"


@dataclass
class Scene:
    value: Any = None
    own_picture: Any = None  # The picture in whose coordinates the value is.
    frame: Frame = field(default_factory=lambda: Frame(None, None))  # The one that is shown.
    has_original: bool = False  # The value's picture was cropped or turned from another.
    subject: Stacked | None = None  # The value, or failing that the shapes that it was worked out from.
    others: list[Stacked] = field(default_factory=list)
    remark: Remark | None = None  # Why there is no value.


def is_of(port_type: PortType | None, cls: type) -> bool:
    element = port_type and element_type(port_type)
    return isinstance(element, Scalar) and issubclass(element.cls, cls)


def has_place(port_type: PortType | None) -> bool:
    """Whether values of this type can be drawn over a picture."""
    element = port_type and element_type(port_type)
    if not isinstance(element, Scalar):
        return False
    return issubclass(element.cls, (*SHAPES, Region, Mask)) or any(map(has_place, fields_of(element.cls).values()))


def value_at(results: Results, address: Address | None) -> Any:
    try:
        return address and results.value(address)
    except KeyError:
        return None


def first_of(value: Any) -> Any:
    """The first element that is not Nil, however deep the arrays."""
    while is_array(value):
        value = next((element for element in value if element is not None), None)
    return value


def _feeders(results: Results, node: str) -> list[Address]:
    wires = results.body.wires
    ports = list(results.body.nodes[node].input_types) if node in results.body.nodes else []
    return [source for port in ports for target, source in wires.items() if target[:2] == (node, port)]


def picture_before(results: Results, node: str) -> Address | None:
    """The picture that a node works on, in whose coordinates its own shapes and masks are."""
    return next(filter(None, map(results.picture_address, _feeders(results, node))), None)


def frames_of(results: Results, picture: Address | None) -> list[Frame]:
    """A picture's frame, then those of the pictures that it was made from, as far as the way back is known."""
    if picture is None:
        return [Frame(None, results.picture(Address("", "")))]
    frames = [Frame(picture, results.value(picture))]
    while before := picture_before(results, picture.node):
        types, earlier, last = results.body.nodes[picture.node].output_types, results.value(before), frames[-1]
        if way_back := next((port for port in types if is_of(types[port], Transform)), None):
            frames.append(
                Frame(before, earlier, (*last.transforms, value_at(results, Address(picture.node, way_back))))
            )
        elif _size_of(earlier) == _size_of(last.picture):
            frames[-1] = last._replace(origin=before)
        else:
            break
        picture = before
    return frames


def _size_of(picture: Any) -> Any:
    return first.shape[:2] if is_picture(first := first_of(picture)) else None


def stacked_on(frame: Frame, results: Results, address: Address) -> Stacked | None:
    """A port's value with the way into a frame. None if it has no value, or if no way leads there."""
    if (value := value_at(results, address)) is None:
        return None
    picture = results.picture_address(address)
    for own in frames_of(results, picture):
        if own.origin == frame.origin or (picture is None and own.picture is frame.picture):
            return Stacked(address, value, own.transforms)
    return None


def placed_outputs(results: Results) -> Iterator[Address]:
    for name, node in results.body.nodes.items():
        yield from (Address(name, port) for port, port_type in node.output_types.items() if has_place(port_type))


def _shapes_behind(results: Results, address: Address) -> Address | None:
    """The port itself if it can be drawn; else the nearest that can, such as the blobs whose areas it holds."""
    start = results.body.wires.get(address, address)
    waiting, seen = deque([start]), {start}
    while waiting:
        source = waiting.popleft()
        port_type = results.body.source_type(source) or results.body.target_type(source)
        if has_place(port_type):
            return source
        if not is_picture(first_of(value_at(results, source))) and source.node in results.body.nodes:
            types = results.body.nodes[source.node].output_types
            readings = [Address(source.node, port) for port in types if is_of(types[port], Reading)]
            nearer = [source._replace(fields=()), *readings, *_feeders(results, source.node)]
            waiting.extend(other for other in nearer if other not in seen)
            seen.update(nearer)
    return None


def scene_of(
    results: Results,
    address: Address,
    stacked: Sequence[Address] = (),
    on_original: bool = False,
    editing: bool = False,
) -> Scene:
    """While `editing` the node's shapes, the picture is the one that the node is given."""
    if address == OVERVIEW:
        return _overview(results, stacked)
    value = value_at(results, address)
    frames = frames_of(results, results.picture_address(address))
    scene = Scene(value, frames[0].picture, frames[-1 if on_original else 0], len(frames) > 1)
    if editing and not on_original and (before := picture_before(results, address.node)):
        given = frames_of(results, before)[0]
        same = next((frame for frame in frames if frame.origin == given.origin), given)
        scene.frame = given if same.picture is None else same
    is_image = is_picture(first_of(value))
    if source := address if is_image else _shapes_behind(results, address):
        scene.subject = stacked_on(scene.frame, results, source)
    scene.others = [found for other in stacked if (found := stacked_on(scene.frame, results, other))]
    scene.remark = None if value is not None else _why_nothing(results, address)
    return scene


def _overview(results: Results, stacked: Sequence[Address]) -> Scene:
    outputs = [Address(OUTPUTS, port) for port in results.body.nodes[OUTPUTS].input_types]
    values = {output.port: results.value(output) for output in outputs if results.has(output)}
    pictures = (results.picture_address(output) for output in outputs if is_picture(values.get(output.port)))
    sources = (Address(*key) for key, value in results.outputs.items() if is_picture(value))
    frame = frames_of(results, next(pictures, None) or next(sources, None))[0]
    scene = Scene(values or None, frame.picture, frame)
    shown = dict.fromkeys([*filter(None, (_shapes_behind(results, output) for output in outputs)), *stacked])
    scene.others = [found for address in shown if (found := stacked_on(frame, results, address))]
    scene.remark = next((_why_nothing(results, output) for output in outputs if output.port not in values), None)
    if not scene.remark and results.errors:
        scene.remark = Remark("Error", str(next(iter(results.errors.values()))), "error")
    return scene


def _why_nothing(results: Results, address: Address) -> Remark:
    """Follows the wires back to the node that is the cause."""
    is_nil = results.has(address)
    node = results.body.wires.get(address, address).node
    if is_nil and address.port in results.body.nodes[address.node].input_types and address not in results.body.wires:
        return Remark("Auto", "This input is left for the filter to choose.")
    while node not in results.errors and not (node in results.body.nodes and results.body.nodes[node].problems):
        empty = (source for source in _feeders(results, node) if results.has(source) == is_nil)
        if (source := next((source for source in empty if value_at(results, source) is None), None)) is None:
            break
        node = source.node
    checked = results.body.nodes.get(node)
    if error := results.errors.get(node):
        port = f".{error.problem.port}" if error.problem.port else ""
        text = f"{node}{port}: {error.problem.cause}" if error.problem.node == node else str(error)
        return Remark("Error" if node == address.node else "Not run", text, "error")
    if checked and checked.problems:
        problem = checked.problems[0]
        return Remark("Not ready", f"{node}{f'.{problem.port}' if problem.port else ''}: {problem.cause}", "warning")
    if is_nil:
        skipped = "" if node == address.node else ", so the nodes after it were skipped"
        return Remark("Nil", f"{node} found nothing{skipped}. That is no error.", "warning")
    if checked and checked.spec and checked.spec.has_effects:
        return Remark("Not run", f"{node} changes things outside the project, so only the Run command runs it.")
    if checked and checked.node is None:
        return Remark("No picture", "Add sample pictures in the filmstrip, or drop one on the window.")
    return Remark("Not run", f"{node} has not run yet.")
