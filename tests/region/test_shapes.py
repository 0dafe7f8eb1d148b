import cv2
import numpy as np
import pytest

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, CoordinateSystem, Point, Polyline, Rectangle
from glyphwire_filters.core.mask import Mask, MaskShape, ShapeKind
from glyphwire_filters.core.region import Region
from glyphwire_filters.region import deformations, outlines, shapes
from glyphwire_filters.region.features import region_mass_center, region_orientation
from tests.region.pictures import assert_same, drawn, random_masks

IMAGE = np.zeros((3, 4), np.uint8)
BAR = shapes.create_box_region(Box(200, 200, 120, 20))


def test_regions_from_shapes():
    assert shapes.mask_to_region(IMAGE, Mask.of(Box(1, 1, 2, 1))) == drawn("....", ".##.", "....")
    assert shapes.mask_to_region(IMAGE).area == 12
    ellipse = shapes.create_ellipse_region(Rectangle(Point(300, 200), 200, 100, 30))
    assert ellipse.area == pytest.approx(np.pi * 100 * 50, rel=0.002)
    square = Polyline.through([(0.5, 0.5), (2.5, 0.5), (2.5, 2.5), (0.5, 2.5)], closed=True)
    assert shapes.create_path_region(square, None, 1, 3, 3) == drawn("###", "#.#", "###")


def test_field_masks_are_named_and_aligned():
    fields = [Mask(Mask.of(Box(0, 0, 1, 1)).shapes, "lot"), Mask.of(Box(1, 0, 1, 1))]
    masks, names, _ = shapes.field_masks(IMAGE, fields, CoordinateSystem(Point(2, 1)))
    assert names == [mask.name for mask in masks] == ["lot", "field2"]
    assert [shapes.mask_to_region(IMAGE, mask).box for mask in masks] == [(2, 1, 1, 1), (3, 1, 1, 1)]
    with pytest.raises(FilterError, match="two fields are called 'lot'"):
        shapes.field_masks(IMAGE, [fields[0], fields[0]])


def test_a_field_gives_its_drawn_rectangle_or_one_around_its_shapes():
    turned = Rectangle(Point(30, 20), 40, 10, 25)
    stroke = MaskShape(ShapeKind.STROKE, points=(Point(10, 10), Point(20, 10)), radius=2)
    erased = MaskShape(ShapeKind.STROKE, points=(Point(90, 90),), radius=9, subtract=True)
    fields = [Mask.of(turned), Mask((*Mask.of(Box(0, 0, 5, 5)).shapes, stroke, erased))]
    found = shapes.field_masks(IMAGE, fields, CoordinateSystem(Point(100, 0))).rectangles
    np.testing.assert_allclose([(*box.centre, *box[1:]) for box in found], [(130, 20, 40, 10, 25), (111, 6, 22, 12, 0)])


def test_region_to_image():
    assert shapes.region_to_image(drawn("#.")).tolist() == [[255, 0]]
    assert shapes.region_to_image(drawn("#."), inverted=True).tolist() == [[0, 255]]


def test_translation_cuts_at_the_frame():
    assert deformations.translate_region(drawn("##.#", "####"), -2, 1) == drawn("....", ".#..")


def test_quarter_turns_and_whole_scales_lose_no_pixel():
    for mask in filter(np.any, random_masks()):
        region = Region.from_mask(mask)
        tight = region.patch(region.box)
        assert_same(deformations.rotate_region(region, 0), mask)
        assert_same(deformations.rotate_region(region, 90, Point(3.5, 4), fit_frame=True), np.rot90(tight, -1))
        assert_same(deformations.scale_region(region, 3, 2, fit_frame=True), np.kron(tight, np.ones((2, 3))))
        doubled = deformations.resize_region(region, 2 * region.width, 2 * region.height)
        assert_same(doubled, np.kron(mask, np.ones((2, 2))))


def test_rotation_is_clockwise_about_the_mass_centre():
    turned = deformations.rotate_region(BAR, 30)
    assert region_orientation(turned) == pytest.approx(30, abs=0.2)
    assert region_mass_center(turned) == pytest.approx((260, 210), abs=0.1)
    assert deformations.rotate_region(BAR, 180, Point(0, 0)).area == 0


def test_shear_is_clockwise():
    assert deformations.shear_region(drawn(".#.", ".#.", ".#."), 45) == drawn("..#", ".#.", "#..")
    assert deformations.shear_region(drawn("...", "###", "..."), 45, vertical=True) == drawn("#..", ".#.", "..#")


def test_noise_follows_its_seed_and_level():
    noisy = deformations.add_noise_to_region(BAR, 0.25, seed=3)
    assert noisy == deformations.add_noise_to_region(BAR, 0.25, seed=3) != deformations.add_noise_to_region(BAR, 0.25)
    assert noisy.area == pytest.approx(0.75 * BAR.area, rel=0.04)
    rough = deformations.add_noise_to_region(BAR, 0.5, only_at_edges=True)
    assert rough.box == (199, 199, 122, 22)
    assert rough.patch(Box(201, 201, 118, 18)).all()


def test_contours_enclose_exactly_the_region():
    for mask in random_masks():
        if mask.size < 2000:
            contours, filled = outlines.region_contours(Region.from_mask(mask)), np.zeros_like(mask)
            for contour in contours:
                filled ^= np.asarray(shapes.create_polygon_region(contour, None, *mask.shape[::-1]))
            np.testing.assert_array_equal(filled, mask)
            assert len(contours) == len(cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0])
    (outer,) = outlines.region_contours(drawn("###", "#.#", "###"), include_holes=False)
    assert sorted(outer.points) == [(0, 0), (0, 3), (3, 0), (3, 3)]


def test_projections_are_sums():
    for mask in random_masks():
        assert outlines.region_projection(Region.from_mask(mask)) == (mask.sum(0).tolist(), mask.sum(1).tolist())


@pytest.mark.parametrize(("sweep", "closed"), [(2, False), (2 * np.pi, True)])
def test_a_smooth_path_follows_an_arc_through_jittered_points(sweep, closed):
    angles = np.linspace(0, sweep, 16, endpoint=False)
    points = 200 * np.column_stack((np.cos(angles), np.sin(angles))) + np.random.default_rng(0).normal(0, 1, (16, 2))
    path = outlines.smooth_path_through_points([Point(*point) for point in points], closed=closed)
    assert path.closed == closed
    assert abs(np.hypot(*np.array(path.points).T) - 200).max() < 5


def test_a_path_through_few_points():
    assert outlines.smooth_path_through_points([]) is None
    assert outlines.smooth_path_through_points([Point(1, 1), None, Point(1, 1)]) is None
    line = outlines.smooth_path_through_points([Point(0, 5), Point(10, 5)], extension=3)
    assert (*line.points[0], *line.points[-1]) == pytest.approx((-3, 5, 13, 5))
    assert outlines.smooth_path_through_points([Point(0, 0), Point(50, 0), Point(0, 50)], closed=True).closed
