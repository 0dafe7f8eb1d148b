import numpy as np
import pytest

from glyphwire_filters import compare_golden_template, create_edge_model, locate_single_object_edges
from glyphwire_filters.core import CoordinateSystem, Point, aligned
from tests.locate import scenes

SCRATCH = [(-70, 0), (0, 5), (0, 6.5), (-70, 1.5)], 60
GOLDEN = scenes.template_picture([*scenes.BRACKET, SCRATCH])
POSE = CoordinateSystem(Point(210.4, 190.7), 63)


def compare(shapes, pose=POSE, gain=1.0):
    image = (scenes.scene(np.random.default_rng(0), (420, 400), [pose], shapes=shapes) * gain).astype(np.uint8)
    found = locate_single_object_edges(image, create_edge_model(GOLDEN, scenes.TEMPLATE_BOX).edge_model)
    return compare_golden_template(image, GOLDEN, scenes.TEMPLATE_BOX, found.alignment)


@pytest.mark.parametrize("gain", [0.6, 1, 1.2])
def test_a_good_part_passes_in_any_light(gain):
    defects, passed = compare([*scenes.BRACKET, SCRATCH], gain=gain)
    assert passed and defects.area == 0


def test_a_stain_is_found_where_it_is():
    defects, passed = compare([*scenes.BRACKET, SCRATCH, (scenes.disc(10, 60, 3), 110)])
    assert not passed
    assert defects.box.to_rectangle().centre == pytest.approx(aligned(Point(10, 60), POSE), abs=1)


def test_a_missing_thin_line_is_a_defect():
    assert compare(scenes.BRACKET).defects.area > 30


def test_a_part_that_is_not_all_in_view_does_not_pass():
    assert not compare([*scenes.BRACKET, SCRATCH], CoordinateSystem(Point(80, 200))).passed


def test_defects_are_the_same_on_every_row_of_a_large_picture():
    golden = np.full((700, 600), 200, np.uint8)
    image = golden.copy()
    image[:, 300:304] = 90
    defects = np.asarray(compare_golden_template(image, golden).defects)
    assert defects[0].sum() == 4 and (defects == defects[0]).all()


def test_pixels_that_are_not_numbers_do_not_pass():
    image = GOLDEN / np.float32(255)
    image[100:120, 100:120] = np.nan
    assert not compare_golden_template(image, GOLDEN, match_brightness=False).passed


def test_a_blank_part_does_not_pass():
    assert not compare_golden_template(np.full_like(GOLDEN, 190), GOLDEN).passed
