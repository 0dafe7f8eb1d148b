import cv2
import numpy as np
import pytest
from skimage import transform

import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Circle, CoordinateSystem, Point, Polyline, Rectangle, Transform
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.region import Region
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import Interpolation, resample
from tests.image.pictures import WHITE, every_depth, grey_and_colour, noise

ARC = Polyline.through([(20 + x, 50 + 25 * np.sin(x / 40)) for x in range(0, 121, 5)])
WAYS = {
    "crop": lambda image: gw.crop_image(image, Box(7, 9, 50, 40)),
    "region": lambda image: gw.crop_image_to_region(image, Mask.of(Circle(Point(60, 50), 20)), margin=3),
    "rectangle": lambda image: gw.crop_image_to_rectangle(
        image, Rectangle(Point(0, 0), 61, 30, 20), CoordinateSystem(Point(80, 60), 15), 1.5
    ),
    "perspective": lambda image: gw.crop_image_to_quadrangle(
        image, Polyline.through([(20, 10), (140, 30), (120, 90), (10, 110)])
    ),
    "enlarge": lambda image: gw.resize_image(image, 333),
    "shrink": lambda image: gw.resize_image(image, scale=0.5),
    "mirror": gw.mirror_image,
    "flip": lambda image: gw.mirror_image(image, "vertical"),
    "pad": gw.pad_image,
    **{f"turn {angle}": lambda image, angle=angle: gw.rotate_image(image, angle) for angle in (0, 90, 180, -90, 33)},
    "turn in place": lambda image: gw.rotate_image(image, 90, "preserve"),
    "path": lambda image: gw.image_along_path(image, ARC, scan_width=20, margin=5),
    "closed path": lambda image: gw.image_along_path(
        image, Polyline.through([(30, 30), (130, 30), (80, 100)], True), scan_width=10
    ),
    "ring": lambda image: gw.image_polar_transform(image, Circle(Point(80, 60), 40), scan_width=20),
    "ring inwards": lambda image: gw.image_polar_transform(
        image, Circle(Point(80, 60), 40), scan_width=20, direction="anticlockwise"
    ),
}


def pixel_centres(height, width):
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))) + 0.5


@pytest.mark.parametrize("way", WAYS)
def test_the_way_back_says_where_each_pixel_came_from(way):
    coordinates = np.dstack((pixel_centres(120, 160), np.zeros((120, 160)))).astype(np.float32)
    image, back = WAYS[way](coordinates)
    places = back.to_source(pixel_centres(*image.shape[:2]).reshape(-1, 2))
    inside = ((places > 1) & (places < (159, 119))).all(axis=1)
    assert inside.mean() > 0.4
    np.testing.assert_allclose(image.reshape(-1, 3)[inside, :2], places[inside], atol=0.04)


@pytest.mark.parametrize("way", [way for way in WAYS if not way.startswith(("mirror", "flip"))])
def test_nothing_is_mirrored(way):
    image, back = WAYS[way](np.zeros((120, 160), np.uint8))
    here, right, below = back.to_source(np.array([[0, 0], [1, 0], [0, 1]]) + np.divide(image.shape[::-1], 2))
    assert np.linalg.det([right - here, below - here]) > 0


@pytest.mark.parametrize("way", WAYS)
def test_a_region_goes_back_onto_its_pixels(way):
    shape = np.zeros((120, 160), np.uint8)
    shape[20:100, 30:130] = 255
    shape[40:60, 50:75] = 0
    image, back = WAYS[way](shape)
    found = np.asarray(gw.transform_region_to_source(Region.from_mask(image > 127), back, shape))
    seen = np.asarray(gw.transform_region_to_source(Region.from_mask(np.ones_like(image)), back, shape))
    expected = seen & (shape > 0)
    assert expected.sum() > 500
    assert (found ^ expected).sum() <= 0.03 * expected.sum()


def test_regions_points_and_boxes_go_back_exactly_through_whole_steps():
    image = noise("uint8")
    turned, back = gw.rotate_image(image, 90)
    assert gw.transform_region_to_source(Region.from_mask(turned > 99), back, image) == Region.from_mask(image > 99)
    assert gw.transform_point_to_source(Point(1, 2), back) == (2, 36)
    assert gw.transform_box_to_source(Box(1, 2, 3, 4), back).box == (2, 33, 4, 3)
    clipped = gw.transform_region_to_source(Region.from_mask(np.ones((9, 9))), MatrixTransform.shift(-4, 30), image)
    assert (clipped.box, clipped.area) == ((0, 30, 5, 7), 35)


def test_a_box_bends_round_a_ring():
    strip, back = gw.image_polar_transform(noise("uint8"), Circle(Point(100, 100), 50), scan_width=20)
    box = gw.transform_box_to_source(Box(0, 0, strip.shape[1], 20), back).box
    assert box == pytest.approx((40, 40, 120, 120), abs=1)


@every_depth
@grey_and_colour
def test_turning_and_resizing_agree_with_scikit_image(depth, channels):
    image = cv2.GaussianBlur(noise(depth, channels), (0, 0), 2)
    turned = gw.rotate_image(image, 25, "preserve", border_value=0).image / WHITE[depth]
    assert np.abs(turned - transform.rotate(image, -25, order=1, clip=False)).max() < 0.02
    larger = gw.resize_image(image, 100, 90).image / WHITE[depth]
    assert np.abs(larger - transform.resize(image, (90, 100), order=1, mode="edge")).max() < 0.005
    assert np.array_equal(gw.rotate_image(image, 90).image, np.rot90(image, -1))


def test_a_crop_is_a_view_cut_to_the_picture():
    image = noise("uint8")
    crop, back = gw.crop_image(image, Box(-5, 30, 20, 20))
    assert np.shares_memory(crop, image)
    assert np.array_equal(crop, image[30:, :15])
    assert gw.transform_point_to_source(Point(0, 0), back) == (0, 30)
    assert gw.crop_image_to_region(image, Mask()) is None


def test_new_corners_take_the_colour_of_the_paper():
    assert (gw.rotate_image(np.full((30, 40, 3), (200, 180, 90), np.uint8), 30).image == (200, 180, 90)).all()


def test_corners_given_anticlockwise_do_not_mirror_the_picture():
    image, corners = noise("uint8"), np.array([(2, 3), (50, 1), (45, 30), (4, 35)])
    results = [
        gw.crop_image_to_quadrangle(image, Polyline.through(corners[order])).image
        for order in ([0, 1, 2, 3], [0, 3, 2, 1])
    ]
    assert np.array_equal(*results)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda image: gw.crop_image(image, Box(-30, 0, 20, 20)), "covers no pixel"),
        (lambda image: gw.crop_image_to_rectangle(image, Rectangle(Point(0, 0), 1e9, 5)), "each side must be"),
        (
            lambda image: gw.crop_image_to_quadrangle(image, Polyline.through([(0, 0), (9, 9), (9, 0), (0, 9)])),
            "convex",
        ),
        (lambda image: gw.crop_image_to_quadrangle(image, Polyline(())), "expected 4 corners"),
        (lambda image: gw.resize_image(image, 30_000, 30_000), "400 megapixels"),
        (lambda image: gw.image_along_path(image, Polyline.through([(1, 1), (1, 1)])), "two different points"),
    ],
)
def test_impossible_shapes_are_refused(call, message):
    with pytest.raises(FilterError, match=message):
        call(noise("uint8"))


def test_any_smooth_transform_is_followed_to_a_fiftieth_of_a_pixel():
    class Bent(Transform):
        def to_source(self, points):
            return points + 9 + 5 * np.sin(points[:, ::-1] / 40)

    places = np.dstack([*np.meshgrid(np.arange(740) + 0.5, np.arange(540) + 0.5), np.zeros((540, 740))])
    result = resample(places.astype(np.float32), Bent(), (701, 503), Interpolation.LINEAR, None).image
    expected = Bent().to_source(places[:503, :701, :2].reshape(-1, 2))
    assert abs(result[..., :2].reshape(-1, 2) - expected).max() < 0.02
