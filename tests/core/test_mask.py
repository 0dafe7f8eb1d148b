import tracemalloc

import numpy as np
import pytest
from skimage.measure import points_in_poly

from glyphwire_filters import crop_image_to_rectangle
from glyphwire_filters.core import (
    Box,
    Circle,
    CoordinateSystem,
    FilterError,
    Mask,
    MaskShape,
    Point,
    Polyline,
    Rectangle,
    Region,
    ShapeKind,
    aligned,
    roi_region,
)

Y, X = np.mgrid[:40, :50] + 0.5


def pixels(roi, alignment=None):
    return np.asarray(roi_region(roi, alignment, 50, 40))


def test_a_box_covers_exactly_its_pixels():
    region = roi_region(Box(3, 4, 10, 5), None, 50, 40)
    assert (region.box, region.area) == (Box(3, 4, 10, 5), 50)


@pytest.mark.parametrize("seed", range(10))
def test_a_polygon_covers_the_centres_that_scikit_image_finds_inside(seed):
    corners = np.random.default_rng(seed).uniform(-10, 60, (7, 2))
    expected = points_in_poly(np.column_stack((X.ravel(), Y.ravel())), corners).reshape(X.shape)
    assert np.array_equal(pixels(Mask.of(Polyline.through(corners))), expected)


def test_a_circle_covers_the_centres_within_its_radius():
    assert np.array_equal(pixels(Circle(Point(45, 7), 9.3)), np.hypot(X - 45, Y - 7) < 9.3)


def test_an_eraser_stroke_first_starts_from_the_whole_frame():
    stroke = MaskShape(ShapeKind.STROKE, points=(Point(10, 20), Point(30, 20)), radius=3, subtract=True)
    assert np.array_equal(pixels(Mask((stroke,))), np.hypot(X - X.clip(10, 30), Y - 20) > 3)


def test_a_shape_outside_the_frame_covers_nothing():
    assert not pixels(Rectangle(Point(-100, 500), 10, 10, 30)).any()


@pytest.mark.parametrize("roi", [Box(0, 0, 10, 4), Region.from_mask(np.ones((4, 10)))])
def test_alignment_turns_clockwise_scales_and_moves(roi):
    region = roi_region(roi, CoordinateSystem(Point(20, 5), 90, 2), 50, 40)
    assert (region.box, region.area) == (Box(12, 5, 8, 20), 160)


def test_the_inverse_system_leads_back():
    system = CoordinateSystem(Point(7, -3), 33, 1.7)
    assert aligned(aligned(Point(2, 5), system), system.inverse()) == pytest.approx((2, 5))


@pytest.mark.parametrize("size", [1e300, -2e9, float("nan"), float("inf")])
def test_a_shape_too_large_for_opencv_is_refused_wherever_it_comes_from(size):
    picture, box = np.zeros((40, 50), np.uint8), Rectangle(Point(20, 20), 10, 10)
    for call in (
        lambda: crop_image_to_rectangle(picture, box._replace(height=size)),
        lambda: crop_image_to_rectangle(picture, box, CoordinateSystem(Point(size, 0))),
        lambda: aligned(box, CoordinateSystem(scale=size / 5)),
        lambda: Mask.of(Polyline((Point(0, 0), Point(size, 1), Point(3, 3)))),
    ):
        with pytest.raises(FilterError, match="between ±1,000,000,000"):
            call()


def test_a_mask_costs_memory_by_its_outline_and_not_its_area():
    tracemalloc.start()
    circle = roi_region(Circle(Point(10_000, 10_000), 9000), None, 20_000, 20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert circle.area == pytest.approx(np.pi * 9000**2, rel=1e-5)
    assert peak < 10e6


@pytest.mark.parametrize("seed", range(20))
def test_a_turned_ellipse_less_a_stroke_is_what_their_equations_say(seed):
    random = np.random.default_rng(seed)
    centre, start, end = (Point(*pair) for pair in random.uniform(-5, 50, (3, 2)))
    end = [end, end._replace(x=start.x), end._replace(y=start.y), start][seed % 4]
    (width, height), angle, radius = random.uniform(5, 70, 2), random.uniform(0, 360), random.uniform(0.5, 6)
    pixels, along = X + 1j * Y, complex(*end) - complex(*start)
    own = (pixels - complex(*centre)) * np.exp(-1j * np.radians(angle))
    share = np.clip(((pixels - complex(*start)) / (along or 1)).real, 0, 1)
    is_erased = np.abs(pixels - complex(*start) - share * along) <= radius
    ellipse = MaskShape(ShapeKind.ELLIPSE, Rectangle(centre, width, height, angle))
    eraser = MaskShape(ShapeKind.STROKE, points=(start, end), radius=radius, subtract=True)
    expected = (np.hypot(own.real / width, own.imag / height) < 0.5) & ~is_erased
    assert roi_region(Mask((ellipse, eraser)), None, 50, 40) == Region.from_mask(expected)
