"""What is painted, held against the picture's own pixels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage, QPainter

from glyphwire.gui.preview.layers import make_layer
from glyphwire.gui.preview.outlines import crowd_of
from glyphwire.gui.preview.pixels import Picture
from glyphwire.gui.preview.summary import thumbnail, value_text
from glyphwire.gui.preview.viewport import Viewport
from glyphwire_filters import crop_image, split_region_into_blobs, threshold_to_region
from glyphwire_filters.core import Box, Point, Reading, Region
from glyphwire_filters.core.arrays import RecordArray

NOISE = np.random.default_rng(0).integers(0, 256, (37, 53), np.uint8)
places = st.floats(-20, 80).map(lambda number: round(number) + 0.013)


def painted(drawable, viewport):
    screen = QImage(viewport.width, viewport.height, QImage.Format.Format_RGB32)
    screen.fill(0)
    with QPainter(screen) as painter:
        drawable.paint(painter, viewport)
    return np.array(screen.constBits()).reshape(viewport.height, viewport.width, 4)[..., 1]


def under_screen(array, viewport):
    y, x = np.indices((viewport.height, viewport.width)) + 0.5
    x, y = np.floor(viewport.to_picture(x, y)).astype(int)
    is_inside = (x >= 0) & (x < array.shape[1]) & (y >= 0) & (y < array.shape[0])
    return array[y.clip(0, array.shape[0] - 1), x.clip(0, array.shape[1] - 1)] * is_inside


@given(places, places, st.sampled_from([3, 5, 16]))
def test_a_zoomed_picture_and_its_regions_show_exactly_the_pixels_under_the_screen(x, y, scale):
    viewport = Viewport(64, 48, Point(x, y), scale)
    assert np.array_equal(painted(Picture(NOISE), viewport), under_screen(NOISE, viewport))
    blobs = split_region_into_blobs(Region.from_mask(NOISE > 170))
    assert np.array_equal(painted(make_layer(blobs), viewport) > 0, under_screen(NOISE > 170, viewport))


def test_far_out_fine_stripes_are_averaged_and_a_speck_still_shows():
    stripes, speck = np.zeros((2, 800, 800), np.uint8)
    stripes[:, ::2], speck[403, 403] = 200, 1
    viewport = Viewport(100, 100).fitted(0, 0, 800, 800)
    assert (painted(Picture(stripes), viewport) == 100).all()
    assert np.argwhere(painted(make_layer([Region.from_mask(speck)]), viewport)).tolist() == [[50, 50]]


@pytest.mark.parametrize("shape", [(1, 1), (1, 40_000), (5000, 2, 3)])
@pytest.mark.parametrize("depth", [np.uint8, np.uint16, np.float32])
def test_any_picture_has_a_thumbnail_that_fits(shape, depth):
    picture = np.full(shape, {np.uint8: 255, np.uint16: 4095, np.float32: 1}[depth], depth)
    small = thumbnail(picture, None, 120, 60)
    assert 0 < small.width() <= 120 and 0 < small.height() <= 60


def test_a_float_picture_with_gaps_is_shown_by_its_finite_values():
    picture = np.array([[np.nan, 0, 5, np.inf, 10]], np.float32)
    assert painted(Picture(picture), Viewport(20, 4).fitted(0, 0, 5, 1))[0, [6, 10, 18]].tolist() == [0, 128, 255]


def test_a_crowd_of_boxes_is_drawn_and_the_smallest_under_the_mouse_is_picked():
    boxes = [Box(0, 0, 400, 400), *(Box(x, y, 8, 8) for x in range(10, 390, 20) for y in range(10, 390, 20))]
    layer = make_layer(boxes)
    assert painted(layer, Viewport(400, 400).fitted(0, 0, 400, 400))[34, 29:40].astype(bool).nonzero()[0].tolist() == [
        1,
        9,
    ]
    assert boxes[layer.element_at(Point(34, 54), 1)] == Box(30, 50, 8, 8)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "Nil"),
        (2031, "2031"),
        (100.0, "100"),
        (-0.0, "0"),
        (0.00012345, "0.000123"),
        (False, "false"),
        ("a\nb", "“a ⏎ b”"),
        (Box(1, 2, 3, 4), "(1, 2, 3, 4)"),
        ([Box(1, 2, 3, 4)] * 2, "2 boxes"),
        ([None, 2], "[Nil, 2]"),
        ([], "empty array"),
        (NOISE, "53 × 37 grey, 8-bit"),
        (Reading("47", 0.5, False, ()), "“47” 50%, refused"),
    ],
)
def test_a_value_in_a_line(value, text):
    assert value_text(value) == text


@pytest.mark.parametrize("kind", ["regions", "boxes", "points"])
def test_a_crowd_is_carried_back_to_where_its_members_would_be_one_by_one(kind):
    speckles = (np.random.default_rng(0).random((400, 500)) < 0.08).astype(np.uint8)
    blobs = split_region_into_blobs(threshold_to_region(speckles, min_value=1))
    boxes = np.array([blob.box for blob in blobs])
    crowd = {"regions": blobs, "boxes": RecordArray(Box, boxes), "points": RecordArray(Point, boxes[:, :2])}[kind]
    way_back = [crop_image(np.zeros((600, 600), np.uint8), Box(30, 70, 500, 400)).transform]
    assert crowd_of(crowd, way_back)
    layer = make_layer(crowd, 0, way_back)
    for index in range(0, len(crowd), 97):
        assert layer.extent(index) == pytest.approx(make_layer(crowd[index], 0, way_back).extent())
