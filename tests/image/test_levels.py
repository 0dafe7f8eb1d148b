import cv2
import numpy as np
import pytest
from skimage import color, exposure

import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Box, Polyline
from glyphwire_filters.core.mask import Mask
from tests.image.pictures import WHITE, assert_close, at_depth, every_depth, grey_and_colour, noise, print_on_paper


@every_depth
def test_ways_to_grey(depth):
    image = noise(depth, (3,))
    assert_close(gw.convert_to_grey(image), image @ [0.299, 0.587, 0.114], depth, levels=2)
    assert_close(gw.average_channels(image), image.mean(axis=2), depth)
    assert_close(gw.average_channels_weighted(image, 2, 0, 6), image @ [0.25, 0, 0.75], depth)
    assert np.array_equal(gw.max_channels(image), image.max(axis=2))
    assert np.array_equal(gw.select_channel(image, "blue"), image[..., 2])
    assert np.array_equal(gw.merge_channels(*gw.split_channels(image)), image)


@every_depth
def test_hsv_agrees_with_scikit_image_and_goes_back(depth):
    image = noise(depth, (3,))
    hsv = gw.rgb_to_hsv(image)
    error = np.abs(hsv / WHITE[depth] - color.rgb2hsv(image))
    assert np.minimum(error, 1 - error).max() < (0.006 if depth == "uint8" else 1e-4)
    assert_close(gw.hsv_to_rgb(hsv), image, depth, levels=5)


@every_depth
@pytest.mark.parametrize("new", WHITE)
def test_converting_the_depth_keeps_white(depth, new):
    image = noise(depth, (3,))
    assert_close(gw.convert_pixel_type(image, new), image / WHITE[depth] * WHITE[new], new, levels=0.51)


@every_depth
@grey_and_colour
def test_point_operations(depth, channels):
    image, white = noise(depth, channels), WHITE[depth]
    values = image.astype(float)
    assert_close(gw.negate_image(image), white - values, depth)
    assert_close(gw.correct_gamma(image, gamma=2.2), exposure.adjust_gamma(image, 2.2), depth)
    assert_close(gw.lut_transform_image(image, [0, white, 0]), white - abs(2 * values - white), depth)
    assert_close(gw.rescale_pixels(image, gain=1.5, offset=-white / 4), 1.5 * values - white / 4, depth)
    window = gw.stretch_pixel_range(image, min_value=0.2 * white, max_value=0.6 * white)
    assert_close(window, exposure.rescale_intensity(values, (0.2 * white, 0.6 * white), (0, white)), depth)


@every_depth
def test_normalising_stretches_and_ignores_glints(depth):
    image, white = at_depth(0.3 + 0.2 * noise("float32"), depth), WHITE[depth]
    assert_close(
        gw.normalize_image(image), exposure.rescale_intensity(image.astype(float), out_range=(0, white)), depth
    )
    image[0, 0] = white
    low, high = image.min(), np.sort(image, axis=None)[-1 - image.size // 100]
    expected = exposure.rescale_intensity(image.astype(float), (low, high), (0, 0.8 * white))
    assert_close(gw.normalize_image(image, new_maximum=0.8 * white, saturate_brightest_fraction=0.01), expected, depth)


@every_depth
def test_equalising_agrees_with_scikit_image(depth):
    image = at_depth(noise("float32") ** 2 / 2 + 0.2, depth)
    expected = exposure.rescale_intensity(exposure.equalize_hist(image, 4096))
    assert np.abs(gw.equalize_image_histogram(image) / WHITE[depth] - expected).max() < 0.02


@every_depth
def test_clahe_lifts_faint_print_as_opencv_does_in_8_bits(depth):
    shades = 0.4 + 0.1 * print_on_paper((128, 256)) + 0.02 * noise("float32", size=(128, 256))
    shades[0, 0] = 1
    expected = cv2.createCLAHE(3, (4, 4)).apply(at_depth(shades, "uint8")) / 255
    result = gw.equalize_image_histogram_adaptive(at_depth(shades, depth), clip_limit=3, tile_count=4) / WHITE[depth]
    assert np.abs(result - expected).mean() < 0.03  # OpenCV shares out the clipped counts in whole numbers.
    assert result.std() == pytest.approx(expected.std(), rel=0.15)


@every_depth
@grey_and_colour
def test_arithmetic_stops_at_black_and_white(depth, channels):
    first, second = noise(depth, channels), noise(depth, channels, seed=1)
    second[0] = 0
    a, b = first.astype(float), second.astype(float)
    assert_close(gw.add_images(first, second), a + b, depth)
    assert_close(gw.subtract_images(first, second), a - b, depth)
    assert_close(gw.difference_image(first, second), abs(a - b), depth)
    assert_close(gw.blend_images(first, second, share=0.25), 0.75 * a + 0.25 * b, depth)
    quotient = np.divide(a * WHITE[depth], b, out=np.zeros_like(a), where=b > 0)
    assert_close(gw.divide_images(first, second), quotient, depth, levels=30 if depth == "float32" else 1)


def test_pictures_that_differ_are_not_combined():
    with pytest.raises(FilterError, match="53 × 37 colour uint16, but the first picture is 53 × 37 grey uint8"):
        gw.add_images(noise("uint8"), noise("uint16", (3,)))


@every_depth
def test_statistics_and_profiles(depth):
    image = noise(depth)
    part = image[4:24, 3:13].astype(float)
    measured = gw.image_statistics(image, Mask.of(Box(3, 4, 10, 20)))
    assert measured == pytest.approx((part.mean(), part.std(), part.min(), part.max(), 200))
    assert gw.image_statistics(image, Mask()) is None
    counts, edges = np.histogram(image, 10, (0, WHITE[depth] + (depth != "float32")))
    assert gw.image_histogram(image, bin_count=10) == (counts.tolist(), pytest.approx(edges[:-1]))
    assert gw.image_projection(image, "columns") == pytest.approx(image.mean(axis=0, dtype=float))
    assert gw.image_profile_along_path(image, Polyline.through([(2.5, 0), (2.5, 30)])) == pytest.approx(image[:30, 2])


@pytest.mark.parametrize(
    "operation",
    [
        gw.smooth_image_mean,
        gw.smooth_image_wiener,
        gw.smooth_image_wavelet,
        gw.threshold_image_adaptive,
        gw.fourier_transform,
    ],
)
def test_filters_that_would_spread_a_nan_refuse_it(operation):
    with pytest.raises(FilterError, match="NaN"):
        operation(np.array([[0.25, np.nan]], np.float32))


def test_values_that_are_no_numbers_do_not_spoil_measurements():
    image = np.array([[0.25, np.nan, 0.75, np.inf]], np.float32)
    assert gw.image_statistics(image) == (0.5, 0.25, 0.25, 0.75, 2)
    assert gw.select_threshold_value(image) == pytest.approx(0.5, abs=1e-3)
    assert gw.replace_invalid_pixels(image, 0.5).tolist() == [[0.25, 0.5, 0.75, 0.5]]
    assert gw.normalize_image(image)[0, ::2].tolist() == [0, 1]
