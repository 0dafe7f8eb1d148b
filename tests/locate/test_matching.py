import numpy as np
import pytest

import glyphwire_filters as filters
from glyphwire_filters.core import (
    Box,
    Circle,
    CoordinateSystem,
    FilterError,
    Mask,
    MaskShape,
    Point,
    ShapeKind,
    aligned,
)
from glyphwire_filters.io.archive import pack_archive
from glyphwire_filters.locate import search
from tests.locate import scenes

SIZE = (560, 480)
TEMPLATE = scenes.template_picture()


class Method:
    def __init__(self, name):
        self.name = name
        self.single = getattr(filters, f"locate_single_object_{name}")
        self.multiple = getattr(filters, f"locate_multiple_objects_{name}")
        self.model = self.create(TEMPLATE, scenes.TEMPLATE_BOX)

    def create(self, *arguments, **settings):
        if self.name == "ncc":
            return filters.create_gray_model(*arguments, **settings)
        return filters.create_edge_model(*arguments, **settings).edge_model


@pytest.fixture(scope="module", params=["edges", "ncc"])
def method(request):
    return Method(request.param)


@pytest.fixture(scope="module")
def edges():
    return Method("edges")


@pytest.fixture
def random():
    return np.random.default_rng(0)


def assert_at(found, pose):
    pixels, degrees = scenes.pose_errors(found.object, pose)
    assert pixels < 0.1 and degrees < 0.1
    assert found.object.scale == pytest.approx(pose.scale, abs=0.003)


@pytest.mark.parametrize("scales", [(1, 1), (0.6, 1.6)])
def test_the_pose_is_right_to_a_tenth_of_a_pixel_and_degree(method, random, scales):
    for _ in range(6):
        pose = scenes.random_pose(random, SIZE, scales)
        image = scenes.scene(random, SIZE, [pose])
        assert_at(method.single(image, method.model, min_scale=scales[0], max_scale=scales[1]), pose)


def test_edges_stand_clutter_uneven_light_and_a_third_hidden(edges, random):
    for _ in range(8):
        pose = scenes.random_pose(random, SIZE)
        assert_at(edges.single(scenes.scene(random, SIZE, [pose], 250, 0.3, uneven=True), edges.model), pose)


def test_a_scene_without_the_part_gives_nil(method, random):
    for clutter in (0, 100, 300, 600):
        image = scenes.scene(random, SIZE, [], clutter, uneven=True)
        assert method.single(image, method.model) is None
        assert method.multiple(image, method.model).objects == []


def test_the_alignment_takes_what_was_drawn_on_the_template_to_the_part(method, random):
    pose = CoordinateSystem(Point(300.3, 210.8), -130)
    alignment = method.single(scenes.scene(random, SIZE, [pose]), method.model).alignment
    assert aligned(Point(105, 112), alignment) == pytest.approx(aligned(Point(-45, -38), pose), abs=0.1)
    unmoved = method.single(TEMPLATE, method.model).alignment
    assert (*unmoved.origin, unmoved.angle) == pytest.approx((0, 0, 0), abs=0.03)


def test_every_part_of_a_tray_is_found_once(method, random):
    poses = scenes.tray(random, 3, 2)
    image = scenes.scene(random, (735, 490), poses)
    found = method.multiple(image, method.model).objects
    assert len(found) == 6
    assert all(min(scenes.pose_errors(match, pose)[0] for match in found) < 0.1 for pose in poses)
    assert len(method.multiple(image, method.model, max_count=4).objects) == 4


def test_the_search_region_and_the_angles_choose_among_parts(method, random):
    left, right = CoordinateSystem(Point(140, 200), 20), CoordinateSystem(Point(410, 260), -170)
    image = scenes.scene(random, SIZE, [left, right])
    assert_at(method.single(image, method.model, Box(0, 0, 20, 20), CoordinateSystem(Point(400, 250))), right)
    assert_at(method.single(image, method.model, min_angle=-30, max_angle=30), left)
    assert method.single(image, method.model, min_angle=150, max_angle=210).object.angle == pytest.approx(190, abs=0.1)
    assert method.single(image, method.model, min_angle=60, max_angle=120) is None
    assert method.single(image, method.model, Box(160, 190, 20, 20)) is None
    assert method.single(image, method.model, Box(-50, -50, 20, 20)) is None


def test_what_is_rubbed_out_of_the_template_does_not_count(method, random):
    rubbed = MaskShape(ShapeKind.RECTANGLE, Box(70, 80, 150, 90).to_rectangle(), subtract=True)
    masked = method.create(TEMPLATE, Mask((*Mask.of(scenes.TEMPLATE_BOX).shapes, rubbed)))
    pose = CoordinateSystem(Point(280, 240), 75)
    image = scenes.scene(random, SIZE, [pose], shapes=[scenes.BRACKET[0], scenes.BRACKET[3]])
    assert method.single(image, masked).object.score > 0.97
    assert method.single(image, method.model, min_score=0.95) is None


def test_a_nearly_symmetric_part_is_found_the_right_way_round(method, random):
    square = [(Box(-80, -80, 160, 160).to_rectangle().corners(), 200), (scenes.disc(50, -45, 9), 70)]
    model = method.create(scenes.template_picture(square), scenes.TEMPLATE_BOX)
    for _ in range(6):
        pose = scenes.random_pose(random, SIZE)
        assert_at(method.single(scenes.scene(random, SIZE, [pose], shapes=square), model), pose)


def test_round_and_small_parts_are_counted(method, random):
    washer = [(scenes.disc(0, 0, 15), 200), (scenes.disc(0, 0, 6), 70)]
    model = method.create(scenes.template_picture(washer), Circle(Point(150, 150), 19))
    poses = scenes.tray(random, 6, 5, pitch=45)
    found = method.multiple(scenes.scene(random, (270, 225), poses, shapes=washer), model).objects
    assert len(found) == 30
    assert all(min(scenes.pose_errors(match, pose)[0] for match in found) < 0.1 for pose in poses)


def test_round_parts_do_not_crowd_each_other_out(method, random, monkeypatch):
    monkeypatch.setattr(search, "_MOST_CANDIDATES", 300)
    washer = [(scenes.disc(0, 0, 15), 200), (scenes.disc(0, 0, 6), 70)]
    model = method.create(scenes.template_picture(washer), Circle(Point(150, 150), 19))
    image = scenes.scene(random, (270, 225), scenes.tray(random, 6, 5, pitch=45), shapes=washer)
    assert len(method.multiple(image, model).objects) == 30
    monkeypatch.setattr(search, "_MOST_CANDIDATES", 10)
    with pytest.raises(FilterError, match="over 10 places"):
        method.multiple(image, model, min_score=0.6)


def test_a_search_without_end_is_refused(method):
    model = method.create(TEMPLATE, scenes.TEMPLATE_BOX, max_pyramid_level=0)
    with pytest.raises(FilterError, match="too long"):
        method.single(np.zeros((1000, 1000), np.uint8), model, min_scale=0.8, max_scale=1.3)


@pytest.mark.parametrize(("threshold", "corner"), [(1e6, 0), (float("nan"), 0), (None, 10**400)])
def test_a_model_file_with_wild_numbers_is_refused(edges, threshold, corner):
    manifest = {"corner": [corner, 0], "settings": {**edges.model.settings, "edge_threshold": threshold}}
    with pytest.raises(FilterError, match="must be"):
        filters.EdgeModel.from_bytes(pack_archive("EdgeModel", 1, manifest, {"patch": TEMPLATE, "inside": TEMPLATE}))


def test_colour_and_deep_pictures_match(method, random):
    pose = scenes.random_pose(random, SIZE)
    image = scenes.scene(random, SIZE, [pose])
    for other in (np.dstack([image] * 3), image.astype(np.uint16) * 16, image / np.float32(255)):
        assert_at(method.single(other, method.model), pose)


def test_a_negative_matches_only_when_polarity_is_ignored(edges, random):
    pose = scenes.random_pose(random, SIZE)
    negative = 255 - scenes.scene(random, SIZE, [pose])
    assert edges.single(negative, edges.model) is None
    assert_at(edges.single(negative, edges.create(TEMPLATE, scenes.TEMPLATE_BOX, ignore_polarity=True)), pose)


def test_the_edges_that_are_shown_lie_on_the_part(edges, random):
    pose = CoordinateSystem(Point(280, 240), 33)
    image = scenes.scene(random, SIZE, [pose], noise=0)
    shown = np.asarray(edges.single(image, edges.model).object_edges)
    assert shown.sum() > 800 and np.hypot(*np.gradient(image.astype(float)))[shown].min() > 8


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (9, 9), (40, 1)])
def test_a_picture_smaller_than_the_template_holds_no_part(method, random, shape):
    assert method.single(random.integers(0, 255, shape, np.uint8), method.model, min_scale=0.2, max_scale=5) is None


def test_a_model_survives_its_file(method, random, tmp_path):
    filters.save_object(method.model, tmp_path / "part.gwmodel")
    image = scenes.scene(random, SIZE, [scenes.random_pose(random, SIZE)])
    assert method.single(image, filters.load_object(tmp_path / "part.gwmodel")) == method.single(image, method.model)
    kind = type(method.model)
    with pytest.raises(FilterError, match="damaged"):
        kind.from_bytes(pack_archive(kind.__name__, 1, {}, {"patch": TEMPLATE, "inside": TEMPLATE[:5]}))


def test_a_useless_template_or_range_is_refused(method):
    with pytest.raises(FilterError, match="too little detail"):
        method.create(np.full((80, 80), 90, np.uint8))
    with pytest.raises(FilterError, match="too little detail"):
        method.create(TEMPLATE, Box(5, 5, 40, 40))
    with pytest.raises(FilterError, match="empty"):
        method.create(TEMPLATE, Box(400, 400, 20, 20))
    with pytest.raises(FilterError, match="min_scale"):
        method.single(TEMPLATE, method.model, min_scale=2)
