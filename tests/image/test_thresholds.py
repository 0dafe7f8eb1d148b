import numpy as np
import pytest
from skimage import filters

import glyphwire_filters as gw
from glyphwire_filters.core.geometry import Box
from glyphwire_filters.core.mask import Mask
from tests.image.pictures import WHITE, at_depth, every_depth, noise


def two_populations(depth):
    random = np.random.default_rng(0)
    shades = np.where(random.random((200, 200)) < 0.3, 0.3, 0.7) + random.normal(0, 0.08, (200, 200))
    return at_depth(shades, depth)


@every_depth
@pytest.mark.parametrize(
    ("method", "peer", "tolerance"),
    [
        ("otsu", filters.threshold_otsu, 0.004),
        ("iterative_mean", filters.threshold_isodata, 0.004),
        ("bimodal_valley", lambda image: filters.threshold_minimum(image.astype(float)), 0.02),
        ("p_tile", lambda image: np.quantile(image, 0.3), 0.004),
    ],
)
def test_selected_thresholds_agree_with_their_peers(depth, method, peer, tolerance):
    image = two_populations(depth)
    threshold = gw.select_threshold_value(image, method=method, dark_fraction=0.3)
    assert threshold == pytest.approx(peer(image), abs=tolerance * WHITE[depth])


@pytest.mark.parametrize("method", ["otsu", "iterative_mean", "bimodal_valley", "p_tile"])
def test_the_threshold_lies_midway_between_two_levels_and_is_nil_for_one(method):
    image = np.array([[10, 10, 20, 20, 250]], np.uint8)
    assert gw.select_threshold_value(image, Mask.of(Box(0, 0, 4, 1)), method=method) == 14.5
    assert gw.select_threshold_value(image[:, :2], method=method) is None
    assert gw.select_threshold_value(image, Mask(), method=method) is None


@every_depth
@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("binary", [0, 0, 1]),
        ("binary_inverted", [1, 1, 0]),
        ("truncate", [0.2, 0.4, 0.4]),
        ("to_zero", [0, 0, 0.8]),
        ("to_zero_inverted", [0.2, 0.4, 0]),
    ],
)
def test_the_five_modes(depth, mode, expected):
    image = at_depth([[0.2, 0.4, 0.8]], depth)
    assert np.array_equal(
        gw.threshold_image(image, threshold=float(image[0, 1]), mode=mode), at_depth([expected], depth)
    )


@every_depth
@pytest.mark.parametrize("method", ["mean", "gaussian"])
def test_adaptive_thresholds_agree_with_scikit_image(depth, method):
    image, white = noise(depth), WHITE[depth]
    sigma = 0.3 * (7 - 1) + 0.8  # OpenCV's rule for a radius of 7.
    level = filters.threshold_local(image.astype(float), 15, method, offset=white / 51, mode="nearest", param=sigma)
    result = gw.threshold_image_adaptive(image, method=method, radius=7, offset=white / 51)
    clear = np.abs(image - level) > 0.005 * white
    assert np.array_equal(result[clear], ((image > level) * white)[clear])
    inverted = gw.threshold_image_adaptive(image, method=method, radius=7, offset=white / 51, inverted=True)
    assert np.array_equal(inverted, white - result)
