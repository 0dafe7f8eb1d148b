import cv2
import numpy as np
import pytest
from skimage import measure as skimage_measure

from glyphwire_filters.core.geometry import Circle, Point, Rectangle
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.region import features, outlines, shapes
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.feature_table import RegionFeature, measure
from glyphwire_filters.region.selection import classify_regions, get_maximum_region, sort_regions
from tests.region.pictures import both_kinds, drawn, random_masks

MASKS = [mask for mask in random_masks() if mask.any()]
EMPTY = Region.empty(5, 5)
ARRAY_FILTERS = [
    function
    for function in (*vars(features).values(), outlines.region_convex_hull)
    if getattr(getattr(function, "spec", None), "whole_array", None)
]


def pixel_corners(mask):
    return (np.argwhere(mask)[:, None, ::-1] + [(0, 0), (0, 1), (1, 0), (1, 1)]).reshape(-1, 2).astype(np.int32)


def test_moments_are_opencvs():
    for mask in MASKS:
        true, region = cv2.moments(mask.view(np.uint8), True), both_kinds(mask)[1]
        assert features.region_area(region) == true["m00"]
        assert features.region_bounding_box(region) == cv2.boundingRect(mask.view(np.uint8))
        centre = true["m10"] / true["m00"] + 0.5, true["m01"] / true["m00"] + 0.5
        assert features.region_mass_center(region) == pytest.approx(centre)
        for prefix, normalized, noise in (("mu", False, 1e-4), ("nu", True, 1e-9)):
            expected = [true[prefix + name[1:]] for name in features.Moments._fields]
            assert features.region_moments(region, normalized) == pytest.approx(expected, abs=noise)
        assert features.region_hu_moments(region) == pytest.approx(cv2.HuMoments(true).ravel(), rel=1e-5, abs=1e-18)


def test_hull_and_rectangle_are_opencvs():
    for mask in MASKS:
        corners, region = pixel_corners(mask), Region.from_mask(mask)
        hull = cv2.convexHull(corners)
        assert sorted(outlines.region_convex_hull(region).points) == sorted(map(tuple, hull[:, 0].tolist()))
        assert features.region_convexity(region) == pytest.approx(mask.sum() / cv2.contourArea(hull))
        rectangle = features.region_bounding_rectangle(region)
        assert rectangle.width * rectangle.height == pytest.approx(np.prod(cv2.minAreaRect(corners)[1]), rel=1e-4)
        outline = rectangle.corners().astype(np.float32)
        assert min(cv2.pointPolygonTest(outline, point, True) for point in hull[:, 0].tolist()) > -1e-3


def test_holes_and_perimeter_are_scikit_images():
    for mask in MASKS:
        region = Region.from_mask(mask)
        holes = skimage_measure.label(~np.pad(mask, 1), connectivity=1).max() - 1
        assert features.region_number_of_holes(region) == holes
        perimeter = skimage_measure.perimeter_crofton(mask, 4)
        assert features.get_region_feature(region, "perimeter") == pytest.approx(perimeter)


@pytest.mark.parametrize("angle", [0, 25, -60, 90])
def test_the_features_of_a_turned_bar(angle):
    bar = shapes.create_rectangle_region(Rectangle(Point(300, 240), 300, 60, angle))
    assert features.region_orientation(bar) == pytest.approx(angle, abs=0.1)
    assert features.region_elongation(bar) == pytest.approx(5, abs=0.02)
    assert features.get_region_feature(bar, "rectangularity") > 0.96
    centre, *rest = features.region_bounding_rectangle(bar)
    assert (*centre, *rest) == pytest.approx((300, 240, 300, 60, angle), abs=1.5)


def test_circularity_of_a_disc_and_a_square():
    assert features.region_circularity(shapes.create_circle_region(Circle(Point(200, 200), 150))) > 0.99
    assert features.region_circularity(drawn("##", "##")) == pytest.approx(2 / np.pi)


def test_the_features_of_a_box():
    expected = {"left": 1, "top": 0, "right": 5, "bottom": 2, "width": 4, "height": 2, "aspect_ratio": 2}
    expected |= {"centre_x": 3, "centre_y": 1, "length": 4, "thickness": 2, "elongation": 2, "convexity": 1}
    assert {name: features.get_region_feature(drawn(".####", ".####"), name) for name in expected} == expected


@pytest.mark.parametrize("function", ARRAY_FILTERS, ids=lambda function: function.spec.name)
def test_a_whole_array_gives_what_its_elements_give(function):
    blobs = split_region_into_blobs(Region.from_mask(MASKS[-2]))
    defaults = [port.default for port in function.spec.inputs[1:]]
    for regions in (blobs, [EMPTY, *blobs, EMPTY], [], RegionArray.of([])):
        assert list(function.spec.whole_array(regions, *defaults)) == [function(region) for region in regions]
    assert not function(EMPTY)


@pytest.mark.parametrize("feature", RegionFeature)
def test_every_feature_classifies_and_sorts(feature):
    blobs = split_region_into_blobs(Region.from_mask(MASKS[-2]))
    values = measure(blobs, feature)
    middle = np.sort(values)[len(values) // 2]
    accepted, rejected, _ = classify_regions(blobs, feature, minimum=middle)
    assert list(accepted) == [blob for blob, value in zip(blobs, values, strict=True) if value >= middle]
    assert len(accepted) + len(rejected) == len(blobs)
    ordered, sorted_values = sort_regions(blobs, feature, descending=True)
    assert measure(ordered, feature).tolist() == sorted_values == sorted(values, reverse=True)
    assert get_maximum_region(blobs, feature) == ordered[0]


def test_an_empty_region_is_rejected_and_sorted_last():
    dot = drawn("#")
    assert classify_regions([EMPTY, dot], "width").values == [None, 1]
    assert len(classify_regions([EMPTY, dot], "width").accepted) == 1
    assert sort_regions([EMPTY, dot], descending=True).sorted_values == [0.5, None]
    assert get_maximum_region([]) is None
