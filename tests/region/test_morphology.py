import pickle
from itertools import product

import cv2
import numpy as np
import pytest
from scipy import ndimage

from glyphwire_filters.core.geometry import Box
from glyphwire_filters.core.region import Region
from glyphwire_filters.region import morphology, sets
from glyphwire_filters.region.blobs import fill_region_holes, split_region_into_blobs
from tests.region.pictures import assert_same, both_kinds, drawn, random_masks

OPERATIONS = {
    morphology.dilate_region: cv2.MORPH_DILATE,
    morphology.erode_region: cv2.MORPH_ERODE,
    morphology.open_region: cv2.MORPH_OPEN,
    morphology.close_region: cv2.MORPH_CLOSE,
}
KERNELS = {"box": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE, "cross": cv2.MORPH_CROSS}


@pytest.mark.parametrize(("operation", "kernel"), list(product(OPERATIONS, KERNELS)))
def test_morphology_is_opencvs(operation, kernel):
    for radius_x, radius_y in [(0, 0), (1, 1), (0, 3), (2, 5), (9, 4), (140, 2)]:
        element = cv2.getStructuringElement(KERNELS[kernel], (2 * radius_x + 1, 2 * radius_y + 1))
        for mask in random_masks():
            expected = Region.from_mask(cv2.morphologyEx(mask.view(np.uint8), OPERATIONS[operation], element))
            for region in both_kinds(mask):
                assert operation(region, kernel, radius_x, radius_y) == expected


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_kernel_without_height_is_a_line(kernel):
    assert morphology.dilate_region(drawn("..#...", "......"), kernel, 2, 0) == drawn("#####.", "......")


def test_a_kernel_larger_than_the_frame_fills_it():
    assert morphology.dilate_region(drawn("#...", "...."), "ellipse", 2000).area == 8


def test_set_operations_are_numpys():
    for first, second in product(random_masks(1), random_masks(2)):
        if first.shape == second.shape:
            for a, b in zip(both_kinds(first), both_kinds(second)[::-1], strict=True):
                assert sets.region_union(a, b) == Region.from_mask(first | second)
                assert sets.region_difference(a, b) == Region.from_mask(first & ~second)
                assert_same(sets.region_intersection(a, b), first & second)
            assert sets.region_union_of_array([a, b, a]) == Region.from_mask(first | second)


def test_complement_stays_in_the_frame():
    for mask in random_masks():
        for region in both_kinds(mask):
            assert_same(sets.region_complement(region), ~mask)


def test_regions_of_different_frames_meet_in_one_that_holds_both():
    assert sets.region_union(drawn("###"), drawn("#", "#")) == drawn("###", "#..")
    assert sets.region_difference(drawn("###"), drawn("#", "#")) == drawn(".##", "...")
    assert sets.region_union_of_array([]).area == 0


def test_a_packed_region_reads_like_one_of_runs():
    for mask in random_masks():
        runs, packed = both_kinds(mask)
        assert pickle.loads(pickle.dumps(packed)) == runs
        for box in (Box(-70, -3, 100, 20), Box(60, 5, 300, 90), Box(500, 500, 2, 2), Box(3, 3, 0, 0)):
            np.testing.assert_array_equal(packed.patch(box), runs.patch(box))


@pytest.mark.parametrize(("connectivity", "neighbours"), [("four", 1), ("eight", 2)])
def test_blobs_are_scipys(connectivity, neighbours):
    for mask in random_masks():
        labels, count = ndimage.label(mask, ndimage.generate_binary_structure(2, neighbours))
        blobs = split_region_into_blobs(both_kinds(mask)[1], connectivity)
        assert list(blobs) == [Region.from_mask(labels == label + 1) for label in range(count)]


def test_blob_area_limits_include_both_ends():
    blobs = split_region_into_blobs(drawn("#.##.###.####"), min_area=2, max_area=3)
    assert [blob.area for blob in blobs] == [2, 3]


def test_filled_holes_are_scipys():
    for mask in random_masks():
        for region in both_kinds(mask):
            assert_same(fill_region_holes(region), ndimage.binary_fill_holes(mask))


def test_large_holes_can_stay_open():
    assert fill_region_holes(drawn("######", "#.#..#", "######"), 1) == drawn("######", "###..#", "######")
