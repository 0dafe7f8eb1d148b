"""Which picture a port's value lies on, and the way from there to the pictures before it. No Qt here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from glyphwire.engine.results import Results
from glyphwire.gui.preview.figures import SHAPES, first_of, is_picture
from glyphwire.project.model import Address
from glyphwire_filters.core.geometry import CoordinateSystem, Points, Transform
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import PortType, Scalar, element_type, fields_of

_WORLD_SHAPE = "outWorldShape"


class Frame(NamedTuple):
    """Pictures whose pixels lie in the same places: a picture and its blurred copy, but not its crop."""

    origin: Address | None  # The first of them.
    picture: Any  # The nearest of them; an array of pictures in array mode.
    transforms: tuple[Any, ...] = ()  # Bring the value that was asked about into this frame.


class Stacked(NamedTuple):
    address: Address
    value: Any
    transforms: tuple[Any, ...]


def is_of(port_type: PortType | None, cls: type) -> bool:
    element = port_type and element_type(port_type)
    return isinstance(element, Scalar) and issubclass(element.cls, cls)


def has_place(port_type: PortType | None) -> bool:
    """Whether values of this type can be drawn over a picture."""
    element = port_type and element_type(port_type)
    if not isinstance(element, Scalar):
        return False
    return any(map(has_place, fields_of(element.cls).values())) or issubclass(element.cls, (*SHAPES, Region, Mask))


def value_at(results: Results, address: Address | None) -> Any:
    try:
        return address and results.value(address)
    except KeyError:
        return None


def feeders(results: Results, node: str) -> list[Address]:
    wires = results.body.wires
    ports = list(results.body.nodes[node].input_types) if node in results.body.nodes else []
    return [source for port in ports for target, source in wires.items() if target[:2] == (node, port)]


def picture_before(results: Results, node: str) -> Address | None:
    """The picture that a node works on, in whose coordinates its own shapes and masks are."""
    return next(filter(None, map(results.picture_address, feeders(results, node))), None)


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
            return Stacked(address, value, (*_into_pixels(results, address), *own.transforms))
    return None


def alignment_port(address: Address) -> Address:
    return Address(address.node, f"{address.port}Alignment")


@dataclass(frozen=True)
class _Mapping(Transform):
    to_pixels: Callable[[Points], Points]

    def to_source(self, points: Points) -> Points:
        return self.to_pixels(points)


def _into_pixels(results: Results, address: Address) -> list[Transform]:
    """An input lies where the alignment beside it puts it, and a shape in millimetres where it was measured."""
    is_input = address.port in results.body.nodes[address.node].input_types
    if is_input and isinstance(alignment := value_at(results, alignment_port(address)), CoordinateSystem):
        return [_Mapping(alignment.to_picture)]
    source: Address | None = results.body.wires.get(address, address)
    while source and has_place(results.body.source_type(source._replace(fields=()))):
        if source.port == _WORLD_SHAPE:
            calibration, is_inverse = (
                value_at(results, Address(source.node, port)) for port in ("inCalibration", "inInverse")
            )
            return [_Mapping(calibration.to_image)] if hasattr(calibration, "to_image") and not is_inverse else []
        source = next(iter(feeders(results, source.node)), None)
    return []
