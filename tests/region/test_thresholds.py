import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage import color, filters

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Circle, CoordinateSystem, Point
from glyphwire_filters.core.mask import Mask, roi_region
from glyphwire_filters.region.colour_thresholds import threshold_to_region_color, threshold_to_region_hsv
from glyphwire_filters.region.local_thresholds import threshold_to_region_dynamic, threshold_to_region_sauvola
from glyphwire_filters.region.pages import threshold_to_region_page
from glyphwire_filters.region.thresholds import threshold_to_region, threshold_to_region_hysteresis
from tests.region.pictures import DEPTHS, assert_same, at_depth

NOISE = np.random.default_rng(0).integers(0, 256, (70, 150), np.uint8)
COLOURS = np.random.default_rng(1).integers(0, 256, (300, 150, 3), np.uint8)
every_depth = pytest.mark.parametrize("depth", DEPTHS)


def printed():
    page = np.zeros((60, 200), np.uint8)
    return cv2.putText(page, "20731", (10, 45), cv2.FONT_HERSHEY_SIMPLEX, 1.4, 255, 2) > 127


@every_depth
@pytest.mark.parametrize(
    ("low", "high"), [(None, 100), (100, None), (50, 60), (7, 7), (7.2, 7.8), (-9, 900), (300, None)]
)
def test_a_range_includes_both_ends(depth, low, high):
    limits = [None if limit is None else limit * DEPTHS[depth] for limit in (low, high)]
    expected = ((low or -1) <= NOISE) & ((high or 999) >= NOISE)
    assert_same(threshold_to_region(at_depth(NOISE, depth), None, None, *limits), expected)
    assert_same(threshold_to_region(at_depth(NOISE, depth)[::2, ::-3], None, None, *limits), expected[::2, ::-3])


@pytest.mark.parametrize("shape", [(1, 1), (4, 1), (1, 4)])
def test_a_tiny_picture_is_not_taken_for_a_limit(shape):
    assert threshold_to_region(np.full(shape, 5, np.uint8), min_value=3, max_value=9).area == np.prod(shape)


def test_limits_the_wrong_way_round_are_refused():
    with pytest.raises(FilterError, match="max_value: 10 is below"):
        threshold_to_region(NOISE, min_value=20, max_value=10)


@every_depth
@pytest.mark.parametrize(("ink", "paper"), [(40, 180), (180, 40)])
def test_auto_finds_the_print_in_either_polarity(depth, ink, paper):
    page = np.where(printed(), ink, paper) + NOISE[:60, :1] // 16
    assert_same(threshold_to_region(at_depth(page, depth)), printed())


def test_auto_looks_only_under_the_mask_and_finds_nothing_in_a_flat_picture():
    page = np.where(printed(), 150, 200).astype(np.uint8)
    assert_same(threshold_to_region(np.pad(page, 50), Mask.of(Box(50, 50, 200, 60))), np.pad(printed(), 50))
    assert threshold_to_region(np.full((5, 5), 9, np.uint8)).area == 0


@every_depth
@pytest.mark.parametrize("shading", [0, 8])
@pytest.mark.parametrize(("part", "ground"), [(200, 90), (40, 180)])
def test_auto_does_not_split_the_noise_of_a_ground_that_is_bare_or_nearly_so(depth, shading, part, ground):
    tray = ground + np.linspace(0, shading, 500) + np.random.default_rng(2).normal(0, 3, (400, 500))
    assert threshold_to_region(at_depth(tray.round(), depth)).area == 0
    tray[7:10, 20:24] = part
    assert_same(threshold_to_region(at_depth(tray.round(), depth)), tray == part)


@pytest.mark.parametrize(
    "threshold",
    [
        lambda *inputs: threshold_to_region(*inputs, max_value=100),
        threshold_to_region_dynamic,
        threshold_to_region_sauvola,
        threshold_to_region_color,
        threshold_to_region_hsv,
    ],
)
def test_an_aligned_mask_cuts_the_result_and_changes_nothing_else(threshold):
    mask, alignment = Mask.of(Circle(Point(10, 0), 30)), CoordinateSystem(Point(101, 120), 90)
    expected = np.asarray(threshold(COLOURS)) & np.asarray(roi_region(mask, alignment, 150, 300))
    assert expected.any()
    assert_same(threshold(COLOURS, mask, alignment), expected)
    assert_same(threshold(COLOURS, Mask.of(Box(900, 0, 5, 5))), np.zeros((300, 150)))


@every_depth
def test_hysteresis_on_auto_suits_the_depth(depth):
    line = at_depth(np.array([[0, 100, 115, 140, 200, 115, 200]]), depth)
    assert_same(threshold_to_region_hysteresis(line, max_value=100 * DEPTHS[depth]), [[1, 1, 1, 0, 0, 0, 0]])


@every_depth
def test_hysteresis_is_scipys_propagation(depth):
    level = DEPTHS[depth]
    expected = ndimage.binary_propagation(NOISE <= 5, np.ones((3, 3)), NOISE <= 85)
    assert_same(
        threshold_to_region_hysteresis(at_depth(NOISE, depth), max_value=5 * level, hysteresis=80 * level), expected
    )


@every_depth
@pytest.mark.parametrize(("low", "high"), [(-60, -9), (None, -9), (9, None), (None, 9), (0, None)])
def test_dynamic_takes_the_difference_from_scipys_mean(depth, low, high):
    difference = NOISE - ndimage.uniform_filter(NOISE.astype(float), (5, 9), mode="mirror")
    limits = [None if limit is None else limit * DEPTHS[depth] for limit in (low, high)]
    found = np.asarray(threshold_to_region_dynamic(at_depth(NOISE, depth), None, None, 4, 2, *limits))
    margin = np.minimum(difference - (-999 if low is None else low), (high or 999) - difference)
    is_clear = abs(margin) > 0.5  # An 8-bit mean is rounded.
    np.testing.assert_array_equal(found[is_clear], margin[is_clear] > 0)


@every_depth
def test_dynamic_finds_dark_print_in_uneven_light(depth):
    page = np.where(printed(), 0.4, 1) * np.linspace(60, 250, 200)
    assert_same(threshold_to_region_dynamic(at_depth(page, depth)), printed())


@every_depth
@pytest.mark.parametrize("radius", [1, 15, 100])
def test_sauvola_is_scikit_images_up_to_the_borders(depth, radius):
    image = at_depth(NOISE, depth)
    half = {np.uint8: 127.5, np.uint16: 32767.5, np.float32: 0.5}[depth]
    expected = image <= filters.threshold_sauvola(image.astype(float), 2 * radius + 1, 0.3, half)
    assert_same(threshold_to_region_sauvola(image, radius=radius, k=0.3), expected)


def test_sauvola_sees_twelve_bits_in_sixteen():
    deep, plain = threshold_to_region_sauvola(NOISE * np.uint16(16)), threshold_to_region_sauvola(NOISE)
    assert np.mean(np.asarray(deep) == np.asarray(plain)) > 0.999


@pytest.mark.parametrize("threshold", [threshold_to_region, threshold_to_region_hysteresis])
def test_a_nan_is_in_no_range_and_spoils_no_other_pixel(threshold):
    page = np.where(printed(), 1000.2, 1000.9).astype(np.float32)
    page[0, 0] = np.nan
    assert_same(threshold(page), printed())


@pytest.mark.parametrize(
    "threshold", [threshold_to_region_dynamic, threshold_to_region_sauvola, threshold_to_region_page]
)
def test_a_nan_is_refused_where_it_would_pass_for_ink(threshold):
    with pytest.raises(FilterError, match="ReplaceInvalidPixels"):
        threshold(np.where(printed(), np.nan, 0.9))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (8, 1), (70, 149), (69, 150)])
@pytest.mark.parametrize(("radius_x", "radius_y"), [(0, 0), (1, 0), (0, 3), (15, 15), (4, 7), (200, 90)])
def test_dynamic_in_eight_bits_is_exact(shape, radius_x, radius_y):
    image = NOISE[: shape[0], : shape[1]]
    mean = ndimage.uniform_filter(image.astype(float), (2 * radius_y + 1, 2 * radius_x + 1), mode="mirror").round()
    assert_same(
        threshold_to_region_dynamic(image, None, None, radius_x, radius_y, -40, 0), abs(image - mean + 20) <= 20
    )
    assert_same(threshold_to_region_dynamic(image, None, None, radius_x, radius_y), image < (0.88 * mean).round())


@every_depth
def test_colour_distance_is_euclidean(depth):
    inputs = np.array([200, 30, 90, 80.01]) * DEPTHS[depth]
    expected = np.linalg.norm(COLOURS - np.array([200, 30, 90]), axis=2) <= 80.01
    assert_same(threshold_to_region_color(at_depth(COLOURS, depth), None, None, *inputs), expected)


def test_colour_can_ignore_brightness():
    shades = np.array([[[100, 20, 20], [200, 120, 120], [20, 100, 20]]], np.uint8)
    assert_same(threshold_to_region_color(shades, None, None, 100, 20, 20, 5, 0), [[True, True, False]])


@every_depth
def test_hsv_is_scikit_images_and_hues_go_round(depth):
    hue, saturation, value = color.rgb2hsv(COLOURS).transpose(2, 0, 1)
    expected = ((hue >= 330.013 / 360) | (hue <= 20.013 / 360)) & (saturation >= 0.4001) & (value >= 0.5)
    assert_same(
        threshold_to_region_hsv(at_depth(COLOURS, depth), None, None, 330.013, 20.013, 0.4001, 1, 0.5), expected
    )
