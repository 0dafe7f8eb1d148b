import numpy as np
import pytest

import glyphwire_filters as filters
from glyphwire_filters.core import Box, CoordinateSystem, Point, Region
from tests.locate import scenes

CORNERS = np.array([(-150, -90), (160, -70), (140, 95), (-135, 80)])


def clipped(corners):
    """With each corner cut off, as a card's are rounded."""
    return np.hstack([corners + 0.06 * (np.roll(corners, way, 0) - corners) for way in (1, -1)]).reshape(-1, 2)


@pytest.mark.parametrize("angle", [-35, 0, 20])
@pytest.mark.parametrize("value", [15, 235])
def test_the_corners_of_a_printed_label_in_clutter(angle, value):
    random, pose = np.random.default_rng(1), CoordinateSystem(Point(330, 250), angle)
    shapes = [(clipped(CORNERS), value), (Box(-100, -40, 120, 50).to_rectangle().corners(), 120)]
    found = filters.find_quadrilateral(scenes.scene(random, (640, 480), [pose], 40, shapes=shapes))
    assert np.array(found.points) == pytest.approx(pose.to_picture(CORNERS), abs=0.2)


def test_polarity_and_mask_choose_the_display_inside_the_panel():
    window = Box(-100, -40, 120, 50).to_rectangle().corners()
    pose = CoordinateSystem(Point(330, 250), 5)
    image = scenes.scene(np.random.default_rng(1), (640, 480), [pose], shapes=[(CORNERS, 220), (window, 90)])
    for found in (
        filters.find_quadrilateral(image, polarity="dark"),
        filters.find_quadrilateral(image, Box(200, 170, 200, 130)),
    ):
        assert np.array(found.points) == pytest.approx(pose.to_picture(window), abs=0.2)


def test_a_disc_or_an_empty_picture_has_no_corners():
    disc = [(scenes.disc(160, 120, 80), 220)]
    image = scenes.scene(np.random.default_rng(1), (320, 240), [CoordinateSystem()], shapes=disc)
    for picture in (image, image[:30, :30], image[:1]):
        assert filters.find_quadrilateral(picture) is None
    assert filters.region_quadrilateral(Region.from_mask(image > 150)) is None
    assert filters.region_quadrilateral(Region.empty(9, 9)) is None


def test_the_corners_of_a_region():
    corners = CoordinateSystem(Point(220, 180), 17).to_picture(CORNERS)
    region = Region.from_mask(scenes.coverage(clipped(corners), 360, 440) > 0.5)
    assert np.array(filters.region_quadrilateral(region).points) == pytest.approx(corners, abs=0.15)
    box = Region.from_patch(np.ones((20, 30)), 5, 7, 60, 60)
    assert np.array(filters.region_quadrilateral(box).points) == pytest.approx(
        Box(5, 7, 30, 20).to_rectangle().corners()
    )
