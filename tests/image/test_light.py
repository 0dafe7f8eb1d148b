import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage import exposure

import glyphwire_filters as gw
from glyphwire_filters.core.shipped import shipped
from tests.image.pictures import WHITE, assert_close, at_depth, every_depth, grey_and_colour, noise, print_on_paper

PAGE = print_on_paper()
INK, PAPER = PAGE < 0.25, PAGE > 0.8
SIDE_LIGHT = np.linspace(1, 0.2, PAGE.shape[1])


def one_threshold_parts_ink_from_paper(image):
    return image[INK].max() < image[PAPER].min()


@every_depth
def test_local_brightness_is_the_ratio_to_the_local_mean(depth):
    image = at_depth(PAGE * SIDE_LIGHT, depth)
    result = gw.normalize_local_brightness(image)
    expected = 0.7 * WHITE[depth] * image / ndimage.uniform_filter(image.astype(float), 61, mode="mirror")
    assert_close(result, expected, depth, levels=4)
    assert one_threshold_parts_ink_from_paper(result)
    assert not one_threshold_parts_ink_from_paper(image)


@every_depth
def test_background_removal_copes_with_a_hard_shadow(depth):
    shadow = cv2.blur(np.where(np.indices(PAGE.shape)[1] > 150, 0.2, 1), (15, 15))
    assert one_threshold_parts_ink_from_paper(gw.remove_background(at_depth(PAGE * shadow, depth)))
    display = gw.remove_background(at_depth((0.85 - PAGE) / 2 + shadow / 2, depth), marks="bright")
    assert display[INK].min() > display[PAPER].max()


@every_depth
@pytest.mark.parametrize("margin", [0, 64])
def test_fourier_goes_there_and_back(depth, margin):
    image = noise(depth)
    assert_close(gw.inverse_fourier_transform(gw.fourier_transform(image, margin)), image, depth, levels=0.5)


@pytest.mark.parametrize("size", [(37, 53), (36, 52)])
def test_the_spectrum_agrees_with_numpy(size):
    image = noise("uint8", size=size)
    expected = exposure.rescale_intensity(np.log1p(np.abs(np.fft.fftshift(np.fft.fft2(image)))), out_range=(0, 255))
    assert_close(gw.frequency_domain_modulus_image(gw.fourier_transform(image, 0)), expected, "uint8")


@pytest.mark.parametrize(
    ("max_period", "min_period", "gain"), [(40, None, 0.5), (None, 40, 0.5), (400, None, 1), (4, None, 0.007)]
)
def test_a_wave_is_halved_at_the_stated_period(max_period, min_period, gain):
    wave = np.tile(0.2 * np.sin(np.arange(200) * 2 * np.pi / 40), (8, 1))
    spectrum = gw.fourier_transform(at_depth(0.5 + wave, "float32"), 0)
    result = gw.inverse_fourier_transform(gw.frequency_domain_filter_frequencies(spectrum, max_period, min_period))
    assert_close(result, 0.5 + gain * wave, "float32", levels=2)


def test_damping_does_not_mix_opposite_edges():
    ramp = at_depth(np.tile(np.linspace(0.2, 0.8, 600), (50, 1)), "float32")
    assert (
        np.ptp(gw.inverse_fourier_transform(gw.frequency_domain_filter_frequencies(gw.fourier_transform(ramp)))) < 0.04
    )


@every_depth
@grey_and_colour
def test_scan_borders_go_and_print_that_touches_them_stays(depth, channels):
    clean = np.full((200, 300), 0.8)
    clean[100:104, 25:120] = clean[80:120, 200:240] = clean[185:, 150:165] = 0.1  # A rule, a logo, a cut-off letter.
    scan = clean.copy()
    scan[:, :25] = scan[:1] = 0.05
    result = gw.remove_scan_borders(at_depth(np.dstack([scan] * 3) if channels else scan, depth))
    clean[100:104, 25:27] = 0.8  # The border's soft edge.
    assert np.array_equal(gw.select_channel(result.image), at_depth(clean, depth))
    assert result.border.area == 27 * 200 + 3 * 273


@pytest.mark.parametrize("band", [0.95 - PAGE, 0.4 * PAGE], ids=["white on black", "deep shadow"])
def test_a_dark_band_with_print_in_it_is_no_border(band):
    image = at_depth(np.vstack((band, PAGE, PAGE)), "uint8")
    assert np.array_equal(gw.remove_scan_borders(image).image, image)


def test_the_grain_of_a_real_border_is_not_taken_for_print():
    cleaned = gw.remove_scan_borders(gw.load_image(shipped("projects/deskew_page/samples/dark_lid.jpg"))).image
    assert (cleaned[:, [2, -3]] > 100).all() and (cleaned[[2, -3]] > 100).all()
