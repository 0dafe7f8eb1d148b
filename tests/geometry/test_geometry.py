import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glyphwire_filters as filters
from glyphwire_filters.core import Circle, CoordinateSystem, Point, Rectangle, Segment, aligned

points = st.builds(Point, st.integers(-20, 20), st.integers(-20, 20))
segments = st.builds(Segment, points, points)
circles = st.builds(Circle, points, st.integers(1, 25))


def segment(*numbers):
    return Segment(Point(*numbers[:2]), Point(*numbers[2:]))


def test_coordinate_systems_from_shapes():
    along = filters.create_coordinate_system_from_segment(segment(10, 10, 10, 50), 0.5, reference_length=20)
    assert aligned(Point(10, 0), along) == pytest.approx((10, 50))
    assert filters.create_coordinate_system_from_segment(segment(1, 1, 1, 1)) is None
    box = Rectangle(Point(50, 40), 30, 10, 30)
    corner = filters.create_coordinate_system_from_rectangle(box, 0, 0)
    assert corner.to_picture([(0, 0), (30, 0), (30, 10), (0, 10)]) == pytest.approx(box.corners())
    turned = filters.create_coordinate_system_from_point(Point(5, 6), 90, 2)
    assert filters.align_shape(Circle(Point(1, 0), 3), turned) == (pytest.approx((5, 8)), 6)
    assert filters.align_shape(Point(5, 8), turned, inverse=True) == pytest.approx((1, 0))


def test_a_rectangle_never_shrinks_below_nothing():
    assert filters.resize_rectangle(Rectangle(Point(1, 2), 40, 6, 9), 0.5, 1, -4) == ((1, 2), 12, 0, 9)


def test_angles():
    assert filters.segment_orientation(segment(0, 0, 0, 3)) == 90
    assert filters.angle_between_segments(segment(0, 0, 1, 0), segment(5, 5, 4, 4)) == pytest.approx((135, 45, -135))
    assert filters.angle_between_three_points(Point(2, 1), Point(1, 1), Point(1, 9)).signed_angle == 90
    assert filters.angle_between_segments(segment(0, 0, 0, 0), segment(5, 5, 4, 4)) is None


def test_distances():
    assert filters.point_to_line_distance(Point(13, 4), segment(0, 0, 10, 0)) == (4, segment(13, 4, 13, 0))
    assert filters.point_to_segment_distance(Point(13, 4), segment(0, 0, 10, 0)).distance == 5
    assert filters.point_to_circle_distance(Point(1, 0), Circle(Point(0, 0), 5)) == (4, segment(1, 0, 5, 0))


@given(segments, segments)
def test_the_distance_between_segments_is_the_least_between_their_points(one, other):
    apart = np.linalg.norm(np.linspace(*one, 200)[:, None] - np.linspace(*other, 200), axis=2).min()
    assert apart - 0.3 <= filters.segment_to_segment_distance(one, other).distance <= apart + 1e-9


def test_lines_meet_beyond_their_ends_and_segments_do_not():
    one, other = segment(0, 0, 2, 2), segment(10, 0, 9, 1)
    assert filters.line_line_intersection(one, other) == pytest.approx((5, 5))
    assert filters.segment_segment_intersection(one, other) is None
    assert filters.segment_segment_intersection(one, segment(2, 2, 7, 0)) == pytest.approx((2, 2))
    assert filters.line_line_intersection(one, segment(0.1, 0, 3.1, 3)) is None


def test_a_line_crosses_touches_or_misses_a_circle():
    circle = Circle(Point(0, 0), 5)
    crossings = [filters.line_circle_intersection(segment(9, y, 8, y), circle) for y in (3, 5, 6)]
    assert np.round(crossings[0], 9).tolist() == [[4, 3], [-4, 3]]
    assert list(map(len, crossings)) == [2, 1, 0]


@given(circles, circles)
def test_two_circles_cross_on_both(one, other):
    crossings, apart = filters.circle_circle_intersection(one, other), math.dist(one.centre, other.centre)
    assert bool(crossings) == (apart > 0 and abs(one.radius - other.radius) <= apart <= one.radius + other.radius)
    for point in crossings:
        assert [math.dist(point, circle.centre) for circle in (one, other)] == pytest.approx([one.radius, other.radius])


@pytest.mark.parametrize("limit", [None, 1.0])
def test_fits_ignore_two_fifths_of_outliers(limit):
    random = np.random.default_rng(0)
    share, noise = np.linspace(0, 1, 100), random.normal(0, 0.05, (100, 2))
    noise[random.choice(np.arange(1, 99), 40, replace=False)] += random.uniform(3, 20, (40, 2))
    line = CoordinateSystem(Point(50, 300), -70).to_picture(np.c_[200 * share, 0 * share])
    fit = filters.fit_segment_to_points((line + noise).tolist(), limit)
    assert np.array(fit.segment) == pytest.approx(line[[0, -1]], abs=0.15)
    arc = (90, 70) + 60 * np.c_[np.cos(3 * share), np.sin(3 * share)]
    fit = filters.fit_circle_to_points((arc + noise).tolist(), limit)
    assert (*fit.circle.centre, fit.circle.radius) == pytest.approx((90, 70, 60), abs=0.06)
    assert 36 <= len(fit.outliers) <= 41 and fit.deviation < 0.12


def test_fits_of_the_fewest_points_are_exact_and_of_fewer_are_nil():
    assert np.array(filters.fit_segment_to_points([(1, 5), (1, 2)]).segment) == pytest.approx(
        np.array([(1, 5), (1, 2)])
    )
    circle = filters.fit_circle_to_points([(5, 0), (0, 5), (-3, -4)]).circle
    assert (*circle.centre, circle.radius) == pytest.approx((0, 0, 5), abs=1e-9)
    assert filters.fit_segment_to_points([(1, 1)] * 4) is None
    assert filters.fit_circle_to_points([(0, 0), (1, 1), (2, 2), (5, 5)]) is None
    assert filters.fit_circle_to_points([]) is None
