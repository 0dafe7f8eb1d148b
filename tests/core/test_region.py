import numpy as np
import pytest

from glyphwire_filters.core import Box, Point, RecordArray, Region, RegionArray


def test_runs_of_a_literal_mask():
    region = Region.from_mask(np.array([[1, 0, 1, 1], [1, 1, 0, 0]]))
    assert region.runs.tolist() == [[0, 0, 1], [0, 2, 4], [1, 0, 2]]
    assert (region.area, region.box) == (5, Box(0, 0, 4, 2))


@pytest.mark.parametrize("density", [0, 0.1, 0.5, 1])
def test_any_window_of_a_region_matches_its_mask(density):
    mask = np.random.default_rng(0).random((13, 17)) < density
    region = Region.from_mask(mask)
    assert np.array_equal(np.asarray(region), mask)
    assert np.array_equal(region.patch(Box(-2, 5, 9, 10)), np.pad(mask, 2)[7:17, 0:9])


def test_a_region_array_behaves_as_the_list_of_its_regions():
    regions = [Region.from_mask(np.random.default_rng(seed).random((4, 5)) < seed / 4) for seed in range(4)]
    array = RegionArray.of(regions)
    assert list(array) == regions
    assert array[-1] == regions[-1]
    assert array[::-2] == regions[::-2]
    assert array.take([]) == []
    with pytest.raises(IndexError):
        array[4]


def test_a_record_array_gives_python_records():
    points = RecordArray(Point, np.array([[1.0, 2.0], [3.0, 4.0]]))
    assert list(points) == [Point(1, 2), Point(3, 4)]
    assert type(points[1].x) is float
