"""What there is to see of a port: its value, the picture that it belongs on, and what else lies there. No Qt here."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from glyphwire.engine.results import Results
from glyphwire.gui.preview.figures import first_of, is_array, is_picture
from glyphwire.gui.preview.frames import (
    Frame,
    Stacked,
    feeders,
    frames_of,
    has_place,
    is_of,
    picture_before,
    stacked_on,
    value_at,
)
from glyphwire.gui.preview.remarks import Remark, why_nothing
from glyphwire.project.model import OUTPUTS, Address
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.reading import Reading
from glyphwire_filters.core.values import can_be_written

OVERVIEW = Address(OUTPUTS, "")
"""Stands for all of a graph's outputs at once."""


@dataclass
class Scene:
    value: Any = None
    own_picture: Any = None  # The picture in whose coordinates the value is.
    frame: Frame = field(default_factory=lambda: Frame(None, None))  # The one that is shown.
    has_original: bool = False  # The value's picture was cropped or turned from another.
    subject: Stacked | None = None  # The value, or failing that the shapes that it was worked out from.
    others: list[Stacked] = field(default_factory=list)
    is_drawn_on: bool = False  # The node's own shapes are in the coordinates of the picture that is shown.
    names: Sequence[str] = ()  # Of the elements, where there is one for each named field.
    remark: Remark | None = None  # Why there is no value.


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
        # The search ends at a picture, and at a model, whose samples lie on many pictures.
        if port_type and can_be_written(port_type) and source.node in results.body.nodes:
            types = results.body.nodes[source.node].output_types
            readings = [Address(source.node, port) for port in types if is_of(types[port], Reading)]
            nearer = [source._replace(fields=()), *readings, *feeders(results, source.node)]
            waiting.extend(other for other in nearer if other not in seen)
            seen.update(nearer)
    return None


def _field_names(results: Results, address: Address) -> list[str]:
    """Array mode keeps the elements in their order, all the way from the masks."""
    body = results.body
    source: Address | None = body.wires.get(address, address)
    while source:
        spec = body.nodes[source.node].spec if source.node in body.nodes else None
        value = value_at(results, Address(source.node, "outMasks") if spec and spec.name == "FieldMasks" else source)
        if is_array(value) and len(value) and all(isinstance(mask, Mask) and mask.name for mask in value):
            return [mask.name for mask in value]
        in_array_mode = (target for target, fit in body.fits.items() if target.node == source.node and fit.is_array)
        source = next((body.wires[target] for target in in_array_mode), None)
    return []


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
    scene = Scene(value, frames[0].picture, frames[-1 if on_original else 0], len(frames) > 1, is_drawn_on=editing)
    if editing and (before := picture_before(results, address.node)):
        given = frames_of(results, before)[0]
        if not (on_original and scene.has_original):
            same = next((frame for frame in frames if frame.origin == given.origin), given)
            scene.frame = given if same.picture is None else same
        scene.is_drawn_on = scene.frame.origin == given.origin
    is_image = is_picture(first_of(value))
    if source := address if is_image else _shapes_behind(results, address):
        is_being_drawn = editing and is_of(results.body.source_type(source), Mask)  # The editor shows it already.
        scene.subject = None if is_being_drawn else stacked_on(scene.frame, results, source)
    scene.others = [found for other in stacked if (found := stacked_on(scene.frame, results, other))]
    scene.names = _field_names(results, address) if is_array(value) else ()
    scene.remark = None if value is not None else why_nothing(results, address)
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
    scene.remark = next((why_nothing(results, output) for output in outputs if output.port not in values), None)
    if not scene.remark and results.errors:
        scene.remark = Remark("Error", str(next(iter(results.errors.values()))), "error")
    return scene
