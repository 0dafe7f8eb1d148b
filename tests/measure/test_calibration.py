"""The pictures come through OpenCV's camera model, which is not the one that the calibration fits."""

import math

import cv2
import numpy as np
import pytest

import glyphwire_filters as filters
from glyphwire_filters.core import Circle, FilterError, Point, Polyline, Segment
from tests.locate import scenes

CAMERA = np.array([[700, 0, 331], [0, 700, 232], [0, 0, 1.0]])
LENS = np.array([-0.22, 0.08, 0.0005, -0.0003])
PLANE = (0.15, -0.1, 0.05), (-40, -25, 165)


def project(points, view=PLANE):
    flat = np.c_[np.reshape(points, (-1, 2)), np.zeros(np.size(points) // 2)]
    return cv2.projectPoints(flat, *np.array(view, float), CAMERA, LENS)[0].reshape(-1, 2) + 0.5


def photograph(outlines, view=PLANE):
    picture = np.full((480, 640), 220, np.float32)
    scenes.paint(picture, [(project(outline, view), 30) for outline in outlines], filters.CoordinateSystem())
    return scenes.expose(np.random.default_rng(0), picture, noise=2)


def board(view=PLANE):
    square = np.array([(-1, -1), (-0.5, -1), (0, -1), (0, -0.5), (0, 0), (-0.5, 0), (-1, 0), (-1, -0.5)])
    return photograph([(square + np.array([x, y])) * 10 for x in range(10) for y in range(7) if (x + y) % 2], view)


@pytest.fixture(scope="module")
def calibrated():
    others = [board(((-0.3, 0.2, 0.1), (-80, -55, 230))), board(((0.2, 0.3, -0.2), (0, 10, 250)))]
    return filters.calibrate_camera_chessboard(board(), others)


def test_points_come_out_in_millimetres(calibrated):
    true = np.mgrid[-15:100:10, -15:70:10].reshape(2, -1).T
    world = filters.shape_to_world_plane(Polyline.through(project(true)), calibrated.calibration)
    assert np.array(world.points) == pytest.approx(true, abs=0.03)
    back = filters.shape_to_world_plane(world, calibrated.calibration, inverse=True)
    assert np.array(back.points) == pytest.approx(project(true), abs=1e-3)
    assert calibrated.error < 0.1


def test_one_picture_is_enough_where_the_board_lay():
    calibration = filters.calibrate_camera_chessboard(board()).calibration
    ends = [filters.shape_to_world_plane(Point(*point), calibration) for point in project([(3, 4), (78, 47)])]
    assert math.dist(*ends) == pytest.approx(math.hypot(75, 43), abs=0.02)


def test_a_large_picture_gives_the_same_corners(calibrated):
    large = cv2.resize(board(), None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    corners = np.array(filters.calibrate_camera_chessboard(large).corners)
    assert corners / 4 == pytest.approx(np.array(calibrated.corners), abs=0.15)


def test_fitted_shapes_measure_true(calibrated):
    slab = np.vstack((np.linspace((-10, 58), (90, 58), 60), [(90, 70), (-10, 70)]))
    image = photograph([scenes.disc(70, 10, 8), slab])
    circle = filters.fit_circle_to_edges(image, Circle(Point(*project((70, 10))[0]), 33)).circle
    centre, radius = filters.shape_to_world_plane(circle, calibrated.calibration)
    assert (*centre, radius) == pytest.approx((70, 10, 8), abs=0.03)
    side = filters.fit_segment_to_edges(image, Segment(*Polyline.through(project([(0, 58), (80, 58)])).points)).segment
    start, end = filters.shape_to_world_plane(side, calibrated.calibration)
    assert (start.y, end.y) == pytest.approx((58, 58), abs=0.04)


def test_a_rectified_board_is_a_square_grid(calibrated):
    rectified = filters.rectify_image(board(), calibrated.calibration, pixel_size=0.25)
    corners = np.array(filters.calibrate_camera_chessboard(rectified.image).corners)
    assert corners - corners[0] == pytest.approx(np.mgrid[:6, :9][::-1].reshape(2, -1).T * 40, abs=0.25)
    assert rectified.transform.to_source(corners[:1]) == pytest.approx(project((0, 0)), abs=0.2)
    with pytest.raises(FilterError, match="is for 640 × 480"):
        filters.rectify_image(board()[:100], calibrated.calibration)


def test_a_calibration_survives_its_file(calibrated, tmp_path):
    filters.save_object(calibrated.calibration, tmp_path / "plane")
    loaded = filters.load_object(tmp_path / "plane")
    assert loaded.to_world(np.array([[9.0, 7]])) == pytest.approx(calibrated.calibration.to_world(np.array([[9.0, 7]])))


def test_a_missing_or_miscounted_board_is_an_error():
    with pytest.raises(FilterError, match="no whole chessboard"):
        filters.calibrate_camera_chessboard(photograph([]))
    with pytest.raises(FilterError, match="corners, not 7 × 5"):
        filters.calibrate_camera_chessboard(board(), columns=7, rows=5)
