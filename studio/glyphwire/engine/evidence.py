"""What is kept of a picture that failed: its file as it came, and an overlay of what the project found on it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from glyphwire.engine.pictures import Picture
from glyphwire.engine.preview import Previewer, Request
from glyphwire.engine.program import Program
from glyphwire.engine.results import Results
from glyphwire.project.model import Address
from glyphwire_filters.core import (
    Box,
    Circle,
    FilterError,
    Image,
    Polyline,
    Reading,
    Rectangle,
    Region,
    Segment,
    to_uint8,
)
from glyphwire_filters.draw.paint import RED, Colour
from glyphwire_filters.draw.shapes import draw_shapes
from glyphwire_filters.io.pictures import encoded_image
from glyphwire_filters.transform.back import transform_path_to_source

_FOUND, _ACCEPTED, _REFUSED = Colour(40, 140, 255), Colour(30, 200, 70), RED
_MOST_MARKS = 2000  # Of one port. Past that an overlay shows only noise.


def evidence_for(program: Program, picture: Picture, settings: Mapping[str, Any]) -> dict[str, bytes]:
    """Files by the endings of their names. A picture that cannot be decoded has no overlay."""
    files = {}
    with suppress(OSError, FilterError):
        if picture.page is None:
            files[picture.file.suffix] = picture.file.read_bytes()
        image = picture.load()
        if picture.page is not None:
            suffix = ".tif" if image.dtype.kind == "f" else ".png"
            files[suffix] = encoded_image(image, suffix)
        request = Request(
            program.checked, Picture(picture.source, picture.page, image), entry=program.entry.name, settings=settings
        )
        files[".overlay.png"] = encoded_image(overlay(Previewer().preview(request), image), ".png")
    return files


def overlay(results: Results, image: Image) -> Image:
    """Regions' boxes and shapes in blue, accepted characters in green and refused ones in red."""
    marks: dict[Colour, list[Any]] = {_FOUND: [], _ACCEPTED: [], _REFUSED: []}
    for (node, port), value in results.outputs.items():
        transforms = results.way_back(Address(node, port))
        for colour, shape in _marks(value) if transforms is not None else ():
            if transforms:
                outline = shape.to_rectangle() if isinstance(shape, Box) else shape
                if isinstance(outline, Circle):
                    continue
                shape = _as_path(outline)
                for transform in transforms:
                    shape = transform_path_to_source(shape, transform)
            marks[colour].append(shape)
    canvas = to_uint8(image)
    for colour, shapes in marks.items():
        canvas = draw_shapes(canvas, shapes, colour=colour, thickness=1 + max(image.shape) // 1200)
    return canvas


def _as_path(shape: Rectangle | Segment | Polyline) -> Polyline:
    if isinstance(shape, Rectangle):
        return Polyline.through(shape.corners(), closed=True)
    return shape if isinstance(shape, Polyline) else Polyline.through(shape)


def _marks(value: Any) -> Iterator[tuple[Colour, Any]]:
    if isinstance(value, Reading):
        yield from ((_ACCEPTED if each.accepted else _REFUSED, each.box) for each in value.characters)
    elif isinstance(value, Region):
        yield from _marks(value.box)
    elif isinstance(value, Box | Rectangle | Circle | Segment | Polyline):
        yield _FOUND, value
    elif isinstance(value, Sequence) and not isinstance(value, str | tuple):
        yield from (mark for element in value[:_MOST_MARKS] for mark in _marks(element))
