import datetime
import io
import json
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import glyphwire
import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Circle, Point, Rectangle
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.reading import Candidate, ReadCharacter, Reading
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.registry import find_class
from glyphwire_filters.core.types import ArrayOf, Scalar, parse_type
from glyphwire_filters.io import archive
from glyphwire_filters.io.archive import pack_archive, unpack_archive
from glyphwire_filters.io.atomic import write_atomically
from tests.image.pictures import every_depth, noise

REGION = Region.from_mask(noise("uint8") > 128)


@dataclass(frozen=True)
class Weights:
    values: tuple[float, ...]

    def to_bytes(self):
        return pack_archive("Weights", 2, {}, {"values": np.array(self.values)})

    @classmethod
    def from_bytes(cls, data):
        return cls(tuple(unpack_archive(data, "Weights", 2).arrays["values"].tolist()))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "value.gwobject"


@pytest.mark.parametrize(
    "value",
    [
        None, True, 2**70, 0.1, float("-inf"), "漢\n", Path("a/b.png"), datetime.date(2031, 3, 7), [[1, None], []],
        Rectangle(Point(1.5, 2), 3, 4, 5), Mask.of(Circle(Point(1, 2), 3)), REGION,
        RegionArray.of([REGION, Region.empty(53, 37), REGION]),
        Reading("7", 0.9, True, [ReadCharacter("7", Box(1, 2, 3, 4), 0.9, True, [Candidate("7", 0.9)])]),
    ],
    ids=lambda value: type(value).__name__,
)  # fmt: skip
def test_values_come_back_exactly(path, value):
    gw.save_object(value, path)
    loaded = gw.load_object(path)
    assert (loaded, repr(loaded)) == (value, repr(value))


@every_depth
def test_pictures_and_transforms_come_back_exactly(path, depth):
    image, back = gw.rotate_image(noise(depth, (3,)), 10)
    gw.save_object([image, back], path)
    loaded_image, loaded_back = gw.load_object(path)
    assert loaded_image.dtype == depth and np.array_equal(loaded_image, image)
    assert np.array_equal(loaded_back.matrix, back.matrix)


def test_a_model_is_saved_as_its_own_bytes(path):
    model = Weights((1.0, 2.0))
    gw.save_object(model, path)
    assert path.read_bytes() == model.to_bytes()
    assert gw.load_object(path, result_type=Scalar(Weights)) == model
    with pytest.raises(FilterError, match="it holds Weights, a type that this version"):
        gw.load_object(path)
    gw.save_object([model], path)
    assert gw.load_object(path, result_type=ArrayOf(Scalar(Weights))) == [model]


@pytest.mark.parametrize(
    ("value", "needed", "held"),
    [
        (REGION, "Image", "Region"),
        ([1.5], "IntegerArray", "RealArray"),
        (True, "Integer", "Bool"),
        (None, "Real", "Nil"),
        (Point(1, 2), "RealArray", "Point"),
    ],
)
def test_another_type_is_refused(path, value, needed, held):
    gw.save_object(value, path)
    with pytest.raises(FilterError, match=f"it holds {held}, but {needed} is needed"):
        gw.load_object(path, result_type=parse_type(needed, find_class))


def test_a_project_takes_the_type_from_the_wire(path):
    nodes = {"load": {"filter": "LoadObject", "parameters": {"inFile": path.name}}, "negate": {"filter": "NegateImage"}}
    wires = {"negate.inImage": "load.outObject", "outputs.image": "negate.outImage"}
    main = {"outputs": {"image": {}}, "body": {"nodes": nodes, "wires": wires}}
    (project := path.with_name("a.gwproj")).write_text(json.dumps({"format": 1, "graphs": {"Main": main}}))
    gw.save_object(noise("uint8"), path)
    assert np.array_equal(glyphwire.load(project).run()["image"], 255 - noise("uint8"))
    gw.save_object("text", path)
    with pytest.raises(glyphwire.NodeError, match="it holds String, but Image is needed"):
        glyphwire.load(project).run()


def test_damage_is_refused_or_harmless(path):
    gw.save_object(value := [Region.from_mask(np.eye(4)), 1.5], path)
    data = path.read_bytes()
    for place in range(0, len(data), 7):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]):
            path.write_bytes(damaged)
            try:
                assert gw.load_object(path) == value
            except FilterError as error:
                assert path.name in str(error)


def test_runs_outside_their_frame_are_refused(path):
    gw.save_object(Region(np.array([[0, 0, 99]], np.int32), 5, 5), path)
    with pytest.raises(FilterError, match="not sound"):
        gw.load_object(path)


def test_archives_check_type_version_parts_and_size(monkeypatch):
    data = pack_archive("Model", 2, {"classes": "01"}, members={"net": bytes(5000)})
    assert unpack_archive(data, "Model", 3).members == {"net": bytes(5000)}
    with pytest.raises(FilterError, match="holds Model, not Font"):
        unpack_archive(data, "Font", 2)
    with pytest.raises(FilterError, match="needs a newer Glyphwire"):
        unpack_archive(data, "Model", 1)
    with pytest.raises(FilterError, match="it has no 'weights'"):
        unpack_archive(data, "Model", 2).arrays["weights"]
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 4000)
    with pytest.raises(FilterError, match="too large"):
        unpack_archive(data, "Model", 2)


def test_an_array_of_python_objects_is_not_loaded():
    stream = io.BytesIO(pack_archive("Model", 1, {}))
    with zipfile.ZipFile(stream, "a") as packed, packed.open("arrays/weights.npy", "w") as member:
        np.save(member, np.array([{}], object))
    with pytest.raises(FilterError, match="damaged"):
        unpack_archive(stream.getvalue(), "Model", 1)


def test_an_interrupted_save_leaves_the_old_file_whole(path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    gw.save_object("old", path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FilterError, match=r"cannot write .*value\.gwobject: No space left"):
        gw.save_object("new", path)
    assert gw.load_object(path) == "old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_saving_keeps_permissions_and_links(path):
    path.touch(0o600)
    (link := path.with_name("link")).symlink_to(path)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_structure_with_a_field_of_another_type_is_neither_saved_nor_loaded(path):
    with pytest.raises(FilterError, match="the x of a Box is not Integer"):
        gw.save_object([Box(None, 2, 3, 4)], path)
    for name, fields in (("Point", {"x": None, "y": 1}), ("Point", {"x": 10**400, "y": 1}), ("Mask", {"shapes": "ab"})):
        tree = {"kind": "structure", "class": name, "fields": fields}
        path.write_bytes(pack_archive("a plain value", 1, {"value": tree}))
        with pytest.raises(FilterError, match=f"damaged.* of a {name} is not"):
            gw.load_object(path)


def test_a_region_whose_frame_would_exhaust_memory_is_refused(path):
    gw.save_object(Region.empty(10**6, 10**6), path)
    with pytest.raises(FilterError, match="over the limit"):
        gw.load_object(path)
