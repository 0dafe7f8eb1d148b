"""An ordinary value of any port type, and the awkward ones that every filter must cope with."""

import inspect
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from glyphwire_filters.core import (
    Box,
    Circle,
    FilterError,
    Mask,
    Memory,
    Point,
    Polyline,
    Rectangle,
    Region,
    RegionArray,
    Segment,
)
from glyphwire_filters.core.registry import filter_names, find_filter
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import ArrayOf, Scalar, Variable, definite, fields_of, is_enum

HEIGHT, WIDTH = 48, 80
GREY = cv2.putText(np.full((HEIGHT, WIDTH), 210, np.uint8), "47", (16, 38), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 30, 3)
COLOUR = np.dstack([GREY, GREY // 2, GREY])
INK = GREY < 128
CHARACTERS = [Region.from_mask(INK & ((np.arange(WIDTH) < 38) == is_left)) for is_left in (True, False)]
BOX = Box(10, 6, 60, 36)

PICTURES = {
    "an empty picture": GREY[:0],
    "one pixel": GREY[:1, :1].copy(),
    "one row": GREY[24:25].copy(),
    "one column": GREY[:, 30:31].copy(),
    "a flat picture": np.zeros_like(GREY),
    "a strided picture": np.repeat(GREY[::-1], 2, axis=1)[::-1, ::2],
    "colour": COLOUR,
    "strided colour": np.asfortranarray(COLOUR),
    "16 bits": GREY * np.uint16(257),
    "16-bit colour": COLOUR * np.uint16(257),
    "float": GREY / np.float32(255),
}
REGIONS = {
    "an empty region": Region.empty(WIDTH, HEIGHT),
    "a one-pixel region": Region.from_mask(np.ones((1, 1))),
    "a full region": Region.from_mask(np.ones_like(INK)),
}
_DOT = Point(5.0, 5.0)
_AWKWARD = {
    np.ndarray: PICTURES,
    Region: REGIONS,
    Mask: {**REGIONS, "an empty mask": Mask()},
    Box: {"an empty box": Box(0, 0, 0, 0), "a box outside": Box(500, 500, 9, 9)},
    Rectangle: {"an empty rectangle": Rectangle(_DOT, 0, 0), "a rectangle outside": Rectangle(Point(500, 500), 9, 9)},
    Circle: {"an empty circle": Circle(_DOT, 0)},
    Segment: {"a segment of no length": Segment(_DOT, _DOT)},
    Polyline: {"an empty path": Polyline(()), "a path of no length": Polyline((_DOT,) * 4, closed=True)},
}
_ORDINARY = {
    bool: True,
    int: 1,
    float: 1.0,
    str: "47",
    Path: Path("out.png"),
    np.ndarray: GREY,
    Region: Region.from_mask(INK),
    Mask: Mask.of(BOX),
    Box: BOX,
    Rectangle: BOX.to_rectangle(),
    Point: Point(30.0, 20.0),
    Circle: Circle(Point(40.0, 24.0), 18.0),
    Segment: Segment(Point(4.0, 24.0), Point(76.0, 24.0)),
    Polyline: Polyline.through(BOX.to_rectangle().corners(), closed=True),
}
_LEAST_TRAINING = {"inSteps": 1, "inEpochs": 1, "inVariantCount": 2}
_BEING_MADE = set()


def settled(variable):
    return variable.choices[0] if variable.choices else Scalar(int)


def ordinary(port_type):
    port_type = definite(port_type)
    if isinstance(port_type, Variable):
        return ordinary(settled(port_type))
    if port_type == ArrayOf(Scalar(Region)):
        return RegionArray.of(CHARACTERS)
    if isinstance(port_type, ArrayOf):
        element = definite(port_type.inner)
        is_opaque = isinstance(element, Scalar) and element.cls not in _ORDINARY and not is_enum(element)
        return (is_opaque and _made_by_a_filter(port_type)) or [ordinary(element)] * 2
    if port_type.cls in _ORDINARY:
        return _ORDINARY[port_type.cls]
    if is_enum(port_type):
        return next(iter(port_type.cls))
    if (made := _made_by_a_filter(port_type)) is not None:
        return made
    if not fields_of(port_type.cls):
        raise LookupError(f"no filter makes a {port_type} from ordinary inputs: add one to _ORDINARY")
    parameters = inspect.signature(port_type.cls).parameters
    required = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    return port_type.cls(**{name: ordinary(fields_of(port_type.cls)[name]) for name in required})


def ordinary_arguments(spec):
    return [
        ordinary(port.type) if port.default is REQUIRED else _LEAST_TRAINING.get(port.name, port.default)
        for port in spec.inputs
    ]


def awkward(port_type):
    """Each awkward value of a type, under its description."""
    port_type = definite(port_type)
    if isinstance(port_type, ArrayOf):
        of_one = {f"an array of {name}": [value] * 2 for name, value in awkward(port_type.inner).items()}
        return {"an empty array": [], **of_one}
    return _AWKWARD.get(getattr(port_type, "cls", None), {})


def call(spec, arguments):
    """The outputs as a tuple, called as the engine calls it."""
    checked = [port.check(value) if port.check else value for port, value in zip(spec.inputs, arguments, strict=True)]
    extras = {"memory": Memory()} if spec.keeps_state else {}
    result = spec.call(*checked, **extras)
    return (result,) if len(spec.outputs) == 1 else result or ()


@cache
def _made_by_a_filter(port_type):
    """Models and the like come from the first filter that can make one, so a new type needs nothing added here."""
    if port_type in _BEING_MADE:
        raise LookupError(port_type)
    _BEING_MADE.add(port_type)
    try:
        for spec in map(find_filter, filter_names()):
            positions = [index for index, port in enumerate(spec.outputs) if definite(port.type) == port_type]
            if positions and not (spec.has_effects or spec.volatile):
                try:
                    if (made := call(spec, ordinary_arguments(spec))[positions[0]]) is not None:
                        return made
                except (FilterError, LookupError):
                    continue
        return None
    finally:
        _BEING_MADE.remove(port_type)
