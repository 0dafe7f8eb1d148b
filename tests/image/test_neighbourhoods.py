import cv2
import numpy as np
import pytest
from scipy import ndimage, signal
from skimage import filters, restoration

import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Circle, CoordinateSystem, Point
from glyphwire_filters.core.mask import Mask, roi_region
from glyphwire_filters.image.parts import in_bands
from tests.image.pictures import WHITE, assert_close, at_depth, every_depth, grey_and_colour, noise, print_on_paper

PLANE = {"axes": (0, 1)}


@every_depth
@grey_and_colour
def test_smoothing_and_sharpening_agree_with_scipy(depth, channels):
    image = noise(depth, channels)
    values = image.astype(float)
    mean = ndimage.uniform_filter(values, (3, 7), mode="mirror", **PLANE)
    assert_close(gw.smooth_image_mean(image, radius_x=3, radius_y=1), mean, depth)
    gauss = ndimage.gaussian_filter(values, 2, mode="mirror", truncate=3, **PLANE)
    assert_close(gw.smooth_image_gauss(image, std_dev_x=2), gauss, depth, levels=2)
    assert_close(gw.sharpen_image(image, std_dev=2, amount=0.5), values + 0.5 * (values - gauss), depth, levels=2)


def test_a_wide_mean_of_16_bits_does_not_overflow():
    assert (gw.smooth_image_mean(np.full((300, 300), 65000, np.uint16), radius_x=200) == 65000).all()


@every_depth
@grey_and_colour
@pytest.mark.parametrize("radius", [0, 2, 4])
def test_the_median_is_exact(depth, channels, radius):
    image = noise(depth, channels, (70, 90))
    expected = ndimage.median_filter(image, 2 * radius + 1, mode="nearest", **PLANE)
    assert np.array_equal(gw.smooth_image_median(image, radius=radius), expected)


@every_depth
def test_wiener_agrees_with_scipy_away_from_its_zero_border(depth):
    image, level = noise(depth), 0.25 * WHITE[depth]
    expected = signal.wiener(image.astype(float), 5, level**2)
    assert_close(gw.smooth_image_wiener(image, noise=level)[2:-2, 2:-2], expected[2:-2, 2:-2], depth)


@every_depth
def test_wavelet_agrees_with_scikit_image(depth):
    image = at_depth(print_on_paper() + np.random.default_rng(0).normal(0, 0.03, (120, 320)), depth)
    expected = restoration.denoise_wavelet(image / WHITE[depth], wavelet="sym4", wavelet_levels=3)
    assert np.abs(gw.smooth_image_wavelet(image) / WHITE[depth] - expected).max() < 0.004


@every_depth
@pytest.mark.parametrize("smooth", [gw.smooth_image_wiener, gw.smooth_image_wavelet])
def test_denoisers_find_the_noise_level_themselves(depth, smooth):
    clean = print_on_paper()
    image = at_depth(clean + np.random.default_rng(0).normal(0, 0.05, clean.shape), depth)
    assert (smooth(image) / WHITE[depth] - clean).std() < 0.04


@every_depth
@pytest.mark.parametrize(
    ("kernel", "shape"), [("box", cv2.MORPH_RECT), ("ellipse", cv2.MORPH_ELLIPSE), ("cross", cv2.MORPH_CROSS)]
)
def test_morphology_agrees_with_scipy(depth, kernel, shape):
    image, footprint = noise(depth), cv2.getStructuringElement(shape, (7, 5))

    def grown(values):
        return ndimage.maximum_filter(values, footprint=footprint, mode="constant", cval=0)

    def shrunk(values):
        return ndimage.minimum_filter(values, footprint=footprint, mode="constant", cval=WHITE[depth])

    opened, closed = grown(shrunk(image)), shrunk(grown(image))
    settings = {"kernel": kernel, "radius_x": 3, "radius_y": 2}
    for operation, expected in (
        (gw.dilate_image, grown(image)),
        (gw.erode_image, shrunk(image)),
        (gw.open_image, opened),
        (gw.close_image, closed),
        (gw.top_hat_image, image - opened),
        (gw.smooth_image_morphological, shrunk(grown(opened))),
        (gw.gradient_image_morphological, grown(image) - shrunk(image)),
    ):
        assert np.array_equal(operation(image, **settings), expected), operation.__name__
    assert np.array_equal(gw.top_hat_image(image, marks="dark", **settings), closed - image)


@every_depth
@pytest.mark.parametrize("operator", ["sobel", "scharr", "prewitt"])
def test_gradients_agree_with_scikit_image(depth, operator):
    image = noise(depth)
    down, across = (getattr(filters, operator)(image, axis=axis) for axis in (0, 1))
    assert_close(gw.gradient_image(image, "x", operator), across, "float32")
    assert_close(gw.gradient_image(image, "y", operator), down, "float32")
    assert_close(gw.gradient_magnitude_image(image, operator=operator), np.hypot(down, across) * WHITE[depth], depth)


@pytest.mark.parametrize(
    "operation",
    [
        gw.negate_image,
        gw.smooth_image_mean,
        gw.smooth_image_gauss,
        gw.smooth_image_median,
        gw.smooth_image_morphological,
        gw.top_hat_image,
        gw.sharpen_image,
        gw.gradient_magnitude_image,
        gw.threshold_image_adaptive,
        gw.normalize_local_brightness,
        gw.remove_background,
    ],
)
def test_a_mask_gives_the_same_pixels_inside_and_the_old_ones_outside(operation):
    image = noise("uint8", size=(150, 200))
    roi, alignment = Mask.of(Circle(Point(0, 0), 20)), CoordinateSystem(Point(100, 10))
    inside = np.asarray(roi_region(roi, alignment, 200, 150))
    assert np.array_equal(operation(image, roi, alignment), np.where(inside, operation(image), image))
    assert np.array_equal(operation(image, Mask()), image)


def test_bands_leave_no_seams():
    image = noise("uint8", size=(700, 500))
    assert np.array_equal(in_bands(lambda band: cv2.blur(band, (5, 5)), image, reach=2), cv2.blur(image, (5, 5)))


@pytest.mark.parametrize(
    ("name", "parameter"),
    [("smooth_image_mean", "radius_x"), ("threshold_to_region_dynamic", "radius_x"), ("fourier_transform", "margin")],
)
def test_a_margin_that_would_dwarf_a_thin_picture_is_refused(name, parameter):
    with pytest.raises(FilterError, match=r"smaller radius|over the limit"):
        getattr(gw, name)(np.zeros((1, 300_000), np.float32), **{parameter: 1000})
