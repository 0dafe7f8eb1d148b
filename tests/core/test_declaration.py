from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
import pytest

from glyphwire_filters.core import (
    Box,
    Circle,
    File,
    FilterError,
    Image,
    LoopEnded,
    Mask,
    MaybeNil,
    Memory,
    Point,
    Range,
    RegionArray,
    Roi,
    filter,
)
from glyphwire_filters.core.registry import find_class
from glyphwire_filters.core.types import parse_type
from glyphwire_filters.core.values import can_be_written, from_json, to_json

T = TypeVar("T")


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class SampleOutputs(NamedTuple):
    blobs: RegionArray
    best_score: Annotated[float, "How sure."]


@filter("Sample")
def sample(
    image: Image,
    values: Sequence[T | None] = (),
    roi: Roi | None = None,
    file: File = "a.png",
    radius_x: Annotated[int | None, Range(0, 9), "Reach."] = None,
    side: Side = Side.LEFT,
    maybe: MaybeNil[int] = None,
) -> SampleOutputs | None:
    """Do nothing."""


def test_ports_come_from_the_signature():
    described = [(port.name, str(port.type), port.allows_auto) for port in sample.spec.inputs + sample.spec.outputs]
    assert described == [
        ("inImage", "Image", False),
        ("inValues", "<T>?Array", False),
        ("inRoi", "Mask", True),
        ("inFile", "File", False),
        ("inRadiusX", "Integer", True),
        ("inSide", "Side", False),
        ("inMaybe", "Integer?", False),
        ("outBlobs", "RegionArray?", False),
        ("outBestScore", "Real?", False),
    ]
    assert sample.spec.outputs[1].help == "How sure."
    assert sample.spec.call(None) == (None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"radius_x": 10}, "radius_x: 10 is out of range: it must be from 0 to 9"),
        ({"side": "up"}, "side: 'up' is not one of: left, right"),
        ({"image": np.zeros((0, 3), np.uint8)}, "image: the picture is empty"),
        ({"image": np.zeros((3, 3), np.int64)}, "got int64"),
        ({"image": "a.png"}, "expected a picture"),
    ],
)
def test_a_plain_call_checks_its_inputs(arguments, message):
    with pytest.raises(FilterError, match=message):
        sample(**{"image": np.zeros((2, 2), np.uint8), **arguments})


def test_a_generator_gives_one_item_a_call_and_then_ends_its_loop():
    @filter("Two")
    def two() -> Iterator[Box]:
        yield from (1, 2)

    memory = Memory()
    assert [port.name for port in two.spec.outputs] == ["outBox"]
    assert [two.spec.call(memory=memory) for _ in range(2)] == [1, 2]
    with pytest.raises(LoopEnded):
        two.spec.call(memory=memory)


@pytest.mark.parametrize(
    ("name", "value"),
    [("Real", 1.5), ("Box?Array", [Box(1, 2, 3, 4), None]), ("Mask", Mask.of(Circle(Point(1, 2), 3)))],
)
def test_values_survive_json(name, value):
    port_type = parse_type(name, find_class)
    assert str(port_type) == name
    assert from_json(to_json(value), port_type) == value


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("Integer", "5"),
        ("Integer", True),
        ("Integer", 1.5),
        ("Real", float("nan")),
        ("Box", {"x": 1}),
        ("Mask", {"shape": []}),
        ("Mask", {"shapes": [{"kind": "ellipse"}]}),
        ("IntegerArray", 3),
        ("Image", 0),
    ],
)
def test_json_of_the_wrong_type_is_refused(name, data):
    with pytest.raises(FilterError, match=name):
        from_json(data, parse_type(name, find_class))


def test_pictures_and_regions_can_only_be_wired():
    names = ["Image", "RegionArray", "MaskArray"]
    assert [can_be_written(parse_type(name, find_class)) for name in names] == [False, False, True]
