import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import glyphwire_filters as gw
from glyphwire_filters.core.geometry import Box
from glyphwire_filters.core.mask import Mask
from tests.image.pictures import at_depth, every_depth


def page(clockwise, column_offset=0):
    """Two columns, drawn and turned at twice the size so that the pixel grid favours no angle."""
    sheet, random = Image.new("L", (1300, 700), 230), np.random.default_rng(0)
    words = ["carton", "pallet", "lot", "4827", "before", "Delivery", "of", "weight", "signed"]
    for column in range(2):
        text = "\n".join(" ".join(random.choice(words, 6)) for _ in range(14))
        place = 50 + 620 * column, 50 + column_offset * column
        ImageDraw.Draw(sheet).multiline_text(place, text, 30, ImageFont.load_default(26), spacing=16)
    shades = np.array(sheet.rotate(-clockwise, Image.Resampling.BILINEAR, expand=True, fillcolor=230).reduce(2)) / 255
    return shades + random.normal(0, 0.02, shades.shape)


@pytest.mark.parametrize("angle", [-20, -7.3, -0.2, 0, 0.9, 13.1, 28])
def test_the_tilt_is_found_although_the_columns_are_not_level(angle):
    assert gw.detect_skew_angle(at_depth(page(angle, column_offset=7), "uint8")) == pytest.approx(angle, abs=0.05)


@every_depth
def test_bright_text_in_uneven_light_beside_a_level_border(depth):
    shades = 1 - page(4.2)
    shades = shades * np.linspace(1, 0.4, shades.shape[1])
    shades[:12] = 1
    assert gw.detect_skew_angle(at_depth(shades, depth)) == pytest.approx(4.2, abs=0.05)


def test_a_mask_chooses_the_text():
    upper, lower = page(6), page(-6)
    image = at_depth(np.vstack((upper, lower)), "uint8")
    assert gw.detect_skew_angle(image, Mask.of(Box(0, len(upper), 999, 999))) == pytest.approx(-6, abs=0.05)


@pytest.mark.parametrize("grain", [0, 0.01, 0.2])
def test_a_picture_without_lines_has_no_tilt(grain):
    image = at_depth(np.random.default_rng(0).normal(0.6, grain, (200, 300)), "uint8")
    assert gw.detect_skew_angle(image) is None
    assert gw.deskew_image(image).image is image


def test_a_tilt_past_the_limit_is_nil_and_not_the_limit():
    assert gw.detect_skew_angle(at_depth(page(12), "uint8"), max_angle=5) is None


def test_deskewing_makes_lines_level():
    assert gw.detect_skew_angle(gw.deskew_image(at_depth(page(-9), "uint8")).image) == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("text", ["7y", "Tap", "Wig,", "pig Th", "q4 AT"])
def test_the_shapes_of_a_few_level_characters_are_no_tilt(text):
    crop = cv2.putText(np.full((50, 130), 230, np.uint8), text, (6, 34), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 30, 2)
    assert abs(gw.detect_skew_angle(crop) or 0) < 0.5


def test_a_short_word_that_is_plainly_tilted_is_measured():
    crop = cv2.putText(np.full((160, 200), 230, np.uint8), "LOT482", (30, 90), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 30, 2)
    turned = cv2.warpAffine(crop, cv2.getRotationMatrix2D((100, 80), -12, 1), (200, 160), borderValue=230)
    assert gw.detect_skew_angle(turned) == pytest.approx(12, abs=1)
