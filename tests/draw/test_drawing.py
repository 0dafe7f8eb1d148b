import cv2
import numpy as np
import pytest

import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Circle, CoordinateSystem, Point, Polyline, Rectangle, Segment
from glyphwire_filters.core.mask import roi_region
from glyphwire_filters.core.region import Region
from glyphwire_filters.draw import fonts
from glyphwire_filters.draw.paint import Colour
from tests.image.pictures import WHITE, assert_close, every_depth, grey_and_colour, noise

GREEN = Colour(0, 255, 0)
BLACK = np.zeros((80, 200), np.uint8)


def inked(image):
    return Region.from_mask(image[..., 1] > 127)


@every_depth
@grey_and_colour
def test_regions_are_blended_onto_a_copy_at_its_depth(depth, channels):
    image = noise(depth, channels)
    image[0, 0] = WHITE[depth]
    mask, before = noise("uint8", seed=1) > 200, image.copy()
    expected = np.broadcast_to(np.atleast_3d(image), (*mask.shape, 3)).astype(float)
    expected[mask] = 0.75 * expected[mask] + 0.25 * np.array([0, WHITE[depth], 0])
    assert_close(gw.draw_region(image, Region.from_mask(mask), GREEN, 0.25), expected, depth)
    assert np.array_equal(image, before)


def test_an_outline_and_a_region_larger_than_the_picture():
    square, large = roi_region(Box(5, 5, 10, 10), None, 200, 80), roi_region(Box(190, 70, 99, 99), None, 400, 400)
    assert inked(gw.draw_regions(BLACK, [square, Region.empty(1, 1)], GREEN, 1, filled=False)).area == 36
    assert inked(gw.draw_region(BLACK, large, GREEN, 1)).box == (190, 70, 10, 10)


@pytest.mark.parametrize(
    ("shape", "box"),
    [
        (Box(10, 20, 30, 40), (15, 20, 30, 40)),
        (Rectangle(Point(50, 40), 40, 20, 90), (45, 20, 20, 40)),
        (Circle(Point(50.5, 40.5), 10), (45, 30, 21, 21)),
        (Point(50.5, 40.5), (50, 35, 11, 11)),
        (Segment(Point(0.5, 9.5), Point(1e8, 9.5)), (5, 9, 195, 1)),
        (Polyline.through([(0.5, 0.5), (20.5, 0.5), (20.5, 30.5)]), (5, 0, 21, 31)),
    ],
)
def test_shapes_land_where_they_are_aligned(shape, box):
    drawn = gw.draw_shape(BLACK, shape, CoordinateSystem(Point(5, 0)), GREEN, thickness=1)
    assert inked(drawn).box == pytest.approx(box, abs=1)


def test_a_filled_box_covers_its_own_pixels():
    drawn = inked(gw.draw_shapes(BLACK, [Box(10, 20, 30, 40)], colour=GREEN, filled=True))
    assert (drawn.box, drawn.area) == ((10, 20, 30, 40), 1200)


def test_text_lies_at_its_anchor():
    x, y, width, height = inked(gw.draw_string(BLACK, "HOH\nHOH", Point(100, 40), anchor="centre", colour=GREEN)).box
    assert (x + width / 2, y + height / 2) == pytest.approx((100, 40), abs=2)
    assert height == pytest.approx(30 + 17, abs=2)


@pytest.mark.parametrize("pair", ["ЖЯ", "λΩ", "漢字", "éñ"])
def test_other_scripts_are_drawn_as_themselves_or_refused(pair):
    try:
        first, second = (gw.draw_string(BLACK, f"A {character}") for character in pair)
    except FilterError as error:
        assert "no installed font has" in str(error)
    else:
        assert not np.array_equal(first, second)  # Two stand-in boxes would be the same.


def test_a_machine_without_fonts_draws_latin_and_names_what_it_lacks(monkeypatch):
    monkeypatch.setattr(fonts, "_candidates", lambda: [None])
    assert inked(gw.draw_string(BLACK, "LOT 12", colour=GREEN)).area > 100
    with pytest.raises(FilterError, match=r"no installed font has '語' \(U\+8A9E\)"):
        gw.draw_string(BLACK, "LOT 語")


def test_bad_settings_are_refused(tmp_path):
    with pytest.raises(FilterError, match="2 strings, but 1 locations"):
        gw.draw_strings(BLACK, ["a", "b"], [Point(0, 0)])
    with pytest.raises(FilterError, match="is missing or is no TrueType"):
        gw.draw_string(BLACK, "a", font_file=tmp_path / "none.ttf")
    with pytest.raises(FilterError, match="from 0 to 255"):
        gw.draw_regions(BLACK, [], Colour(300, 0, 0))


@pytest.mark.parametrize("second", [Box(12, 2, 6, 6), Box(8, 2, 6, 6), Box(5, 4, 6, 6), Box(2, 8, 6, 6)])
def test_regions_keep_their_own_outlines_where_they_touch(second):
    boxes, expected = [Box(2, 2, 6, 6), second], np.zeros((20, 30), np.uint8)
    for box in boxes:
        cv2.rectangle(expected, box, 255)
    regions = [gw.create_box_region(box, None, 30, 20) for box in boxes]
    drawn = gw.draw_regions(np.zeros_like(expected), regions, Colour(255, 0, 0), 1, filled=False)
    assert np.array_equal(drawn[..., 0], expected)
