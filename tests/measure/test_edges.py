import numpy as np
import pytest

import glyphwire_filters as filters
from glyphwire_filters.core import Circle, CoordinateSystem, FilterError, Point, Polyline, Segment, aligned
from tests.locate import scenes

POSE = CoordinateSystem(Point(120.3, 110.6), 25)
ACROSS = Polyline.through([(-80, 0), (80, 0)])


def picture(*shapes):
    return scenes.scene(np.random.default_rng(0), (240, 220), [POSE], shapes=shapes, noise=1)


def bar(left, right, value):
    return [(left, -60), (right, -60), (right, 60), (left, 60)], value


BARS = picture(bar(-60.2, -49.9, 150), bar(-20, 5.75, 240), bar(40.4, 47, 190))


def test_an_edge_is_placed_to_a_twentieth_of_a_pixel():
    random = np.random.default_rng(0)
    assert max(abs(scenes.edge_error(random, 2, 5)) for _ in range(100)) < 0.05


@pytest.mark.parametrize("image", [BARS, np.dstack([BARS] * 3), BARS * np.uint16(16), BARS / np.float32(255)])
def test_edges_come_in_order_at_any_depth(image):
    found = filters.scan_multiple_edges(image, ACROSS, POSE)
    true = [-60.2, -49.9, -20, 5.75, 40.4, 47]
    assert np.array(found.points) == pytest.approx(POSE.to_picture([(x, 0) for x in true]), abs=0.05)
    assert found.gaps == pytest.approx(np.diff(true), abs=0.06)


@pytest.mark.parametrize(
    ("transition", "selection", "x"),
    [
        ("any", "first", -60.2),
        ("dark_to_bright", "best", -20),
        ("dark_to_bright", "last", 40.4),
        ("bright_to_dark", "first", -49.9),
    ],
)
def test_one_edge_is_selected(transition, selection, x):
    found = filters.scan_single_edge(BARS, ACROSS, POSE, transition, selection)
    assert found.edge.position == pytest.approx(80 + x, abs=0.05)


def test_stripes_have_their_widths():
    assert filters.scan_multiple_stripes(BARS, ACROSS, POSE, "bright").widths == pytest.approx(
        [10.3, 25.75, 6.6], abs=0.06
    )
    assert filters.scan_multiple_stripes(BARS, ACROSS, POSE, "dark").widths == pytest.approx([29.9, 34.65], abs=0.06)
    assert filters.scan_single_stripe(BARS, ACROSS, POSE, "bright", max_width=8).width == pytest.approx(6.6, abs=0.06)
    assert filters.scan_single_stripe(BARS, ACROSS, POSE, "bright", min_width=30) is None


@pytest.mark.parametrize("start", [-10, -20, -20.4, -19.7, -30])
def test_a_closed_path_counts_each_stripe_once_wherever_it_starts(start):
    ring = Polyline.through([(start, -20), (25, -20), (25, 20), (-35, 20), (-35, -20)], closed=True)
    assert filters.scan_multiple_stripes(BARS, ring, POSE, "bright").widths == pytest.approx([25.75] * 2, abs=0.08)


def test_no_edge_is_nil_and_a_useless_path_is_refused():
    assert filters.scan_single_edge(picture(), ACROSS, POSE) is None
    assert filters.scan_single_edge(BARS, ACROSS, CoordinateSystem(Point(-500, -500))) is None
    for points in ([], [(3, 3), (3, 3)], [(0, 0), (1e9, 0)]):
        with pytest.raises(FilterError, match="scan_path"):
            filters.scan_single_edge(BARS, Polyline.through(points))


def test_no_edge_is_seen_outside_the_picture():
    slope = picture(([(0, -200), (200, -200), (200, 200), (0, 200)], 220))
    assert filters.scan_single_edge(slope, Polyline.through([(0, -30), (240, -30)])) is None
    field = Segment(Point(0, -150), Point(0, -110))  # All but its end lies above the picture.
    assert filters.fit_segment_to_edges(slope, field, POSE) is None


def test_a_circle_is_fitted_past_a_burr():
    image = picture((scenes.disc(1.4, -2.2, 50), 220), (scenes.disc(45, 10, 14), 220))
    fit = filters.fit_circle_to_edges(image, Circle(Point(0, 0), 46), POSE)
    assert (*fit.circle.centre, fit.circle.radius) == pytest.approx((*aligned(Point(1.4, -2.2), POSE), 50), abs=0.05)
    assert 2 <= len(fit.outliers) <= 8
    assert filters.fit_circle_to_edges(image, Circle(Point(0, 0), 46), POSE, transition="dark_to_bright") is None


def test_a_segment_is_fitted_past_a_notch():
    image = picture(bar(-20, 40, 220), (scenes.disc(-22, 10, 9), 70))
    field = Segment(Point(-16, 50), Point(-25, -50))
    fit = filters.fit_segment_to_edges(image, field, POSE, transition="dark_to_bright")
    start, end = aligned(fit.segment, POSE.inverse())
    assert (start.x, end.x) == pytest.approx((-20, -20), abs=0.05) and start.y > end.y
    assert len(fit.outliers) >= 3


def test_noise_is_no_shape():
    noise = np.random.default_rng(0).integers(0, 255, (220, 240), np.uint8)
    assert filters.fit_circle_to_edges(noise, Circle(Point(0, 0), 60), POSE) is None
    assert filters.fit_segment_to_edges(noise, Segment(Point(0, -60), Point(0, 60)), POSE) is None
