"""No Chinese font need be installed: characters are cut from the example's samples, and set anew."""

from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from glyphwire_filters.chinese import pieces
from glyphwire_filters.chinese.model import MODEL_FILE, shipped_model
from glyphwire_filters.chinese.read import read_text_chinese
from glyphwire_filters.core import REFUSED, FilterError, Region, shipped
from glyphwire_filters.io.pictures import load_image
from glyphwire_filters.ocr.line_splitting import split_region_into_lines
from glyphwire_filters.region.thresholds import threshold_to_region
from glyphwire_filters.transform.skew import deskew_image
from glyphwire_filters.transform.whole import resize_image

MIXED = "好的相机（型号XK350）能识别川、小、儿等字。"


@cache
def sample(name):
    picture = deskew_image(load_image(shipped(f"projects/chinese_text/samples/{name}.jpg"))).image
    return np.asarray(threshold_to_region(resize_image(picture, scale=2).image))


def read(ink, **settings):
    return read_text_chinese(split_region_into_lines(Region.from_mask(ink)).lines, **settings)


@cache
def glyphs():
    """Each character of the mixed sample, as a strip of the line's full height."""
    ink = sample("mixed")
    return {each.character: ink[:, each.box.x : each.box.x + each.box.width] for each in read(ink).reading.characters}


def set_line(text, gap):
    return np.hstack([np.pad(glyphs()[character], ((0, 0), (0, gap))) for character in text])


def test_the_model_has_the_first_level_of_gb2312_and_is_small():
    chinese = {character for character in shipped_model().characters if "\u4e00" <= character <= "\u9fff"}
    assert len(chinese) == 3755
    assert all(0xB0 <= character.encode("gb2312")[0] <= 0xD7 for character in chinese)
    assert MODEL_FILE.stat().st_size <= 15_000_000


def test_left_right_characters_stay_whole_beside_latin_ones():
    result = read(sample("mixed"))
    assert result.text == MIXED
    widths = {each.character: each.box.width for each in result.reading.characters}
    assert all(42 <= widths[character] <= 56 for character in "好相机川小儿")
    assert [each[0].character for each in result.candidates] == list(MIXED)
    assert all(sum(score for _, score in each) <= 1.001 for each in result.candidates)


@pytest.mark.parametrize("gap", [0, 3, 14])
def test_the_spacing_does_not_decide_the_cuts(gap):
    assert read(set_line("小儿好川别相机能识字的型号", gap)).text == "小儿好川别相机能识字的型号"


@pytest.mark.parametrize("character", "川儿小好字")
def test_a_lone_character_is_read_whole(character):
    assert read(glyphs()[character]).text == character


def test_a_character_that_a_projection_parts_is_one_line():
    ink = np.zeros((70, 70), bool)
    ink[12:17, 13:57] = ink[32:37, 17:53] = ink[53:58, 9:61] = True
    assert read(ink).text == "三"


def test_a_lone_stroke_is_not_cut_up():
    assert read(np.pad(np.ones((4, 48), bool), 20)).text in ("一", "—")


def test_a_line_of_flat_strokes_is_not_lost_between_two_others():
    line = set_line("识别相机的型号", 5)
    two = np.zeros_like(line)
    two[35:40, 6:42] = two[66:71, :48] = True
    assert read(np.vstack((line, two, line))).text == "识别相机的型号\n二\n识别相机的型号"


def test_a_line_without_chinese_gets_its_case_and_spaces():
    picture = Image.new("L", (620, 70))
    ImageDraw.Draw(picture).text(
        (10, 10), "Model  1407  costs  36.50", 255, ImageFont.load_default(44)
    )  # Its spaces are thin.
    assert read(np.asarray(picture) > 110).text == "Model 1407 costs 36.50"


def test_an_underline_specks_and_a_sliver_of_the_line_above_are_passed_over():
    ink = np.pad(set_line("识别相机的型号", 5), ((0, 0), (30, 30)))
    ink[-18:-15, 20:-20] = ink[:4, 60:90] = ink[30:32, 12:14] = True
    assert read_text_chinese([Region.from_mask(ink)]).text == "识别相机的型号"


@pytest.mark.parametrize("harm", [np.flipud, np.ones_like], ids=["a character that does not exist", "a blot"])
def test_what_is_no_character_is_refused(harm):
    stranger = glyphs()["能"].copy()
    rows = np.flatnonzero(stranger.any(axis=1))
    stranger[rows] = harm(stranger[rows])
    result = read(np.hstack([set_line("相机", 5), np.pad(stranger, ((0, 0), (0, 5))), set_line("识别", 5)]))
    assert not result.accepted
    assert result.characters.replace(REFUSED, "") == "相机识别"


def test_noise_is_refused():
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(50, 600)), (0, 0), 1.5) > 0.08
    result = read_text_chinese([Region.from_mask(noise)])
    assert sum(each.accepted for each in result.reading.characters) == 0


def test_a_format_is_enforced():
    assert read(sample("sign"), words=["紧急出口", "安全出口"]).accepted
    assert not read(sample("sign"), words=["紧急入口"]).accepted


def test_too_much_print_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(pieces, "MOST_PIECES", 50)
    with pytest.raises(FilterError, match="more than 50 pieces"):
        read(sample("page"))
