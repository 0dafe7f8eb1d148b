import cv2
import numpy as np
import pytest

from glyphwire_filters import (
    extract_text,
    parse_integer,
    read_text,
    recognize_characters,
    split_region_into_blobs,
    threshold_to_region,
    verify_text,
)
from glyphwire_filters.core import REFUSED, CoordinateSystem, FilterError, Point, Rectangle, Region, shipped
from glyphwire_filters.ocr.extraction import SegmentationModel
from glyphwire_filters.ocr.features import GlyphSize
from glyphwire_filters.ocr.fonts import OcrFont, shipped_font
from tests.ocr.specimens import glyphs_of, ink_of, photographed, printed


def read(picture, font="Digits", settings=SegmentationModel(), **options):
    characters, _, transform = extract_text(picture, segmentation_model=settings)
    return read_text(characters, font, transform=transform, **options)


def test_threshold_blobs_and_defaults_give_the_integer():
    blobs = split_region_into_blobs(threshold_to_region(photographed(printed("1907453286"))))
    assert parse_integer(recognize_characters(blobs).characters) == 1907453286


def test_each_character_has_its_box_score_and_ranked_candidates():
    glyphs = glyphs_of("38")
    result = recognize_characters(glyphs)
    assert list(result.boxes) == [glyph.box for glyph in glyphs]
    for character, score, candidates in zip("38", result.scores, result.candidates, strict=True):
        assert candidates[0] == (character, score)
        assert sorted(candidates, key=lambda candidate: -candidate.score) == list(candidates)


def test_sorting_orders():
    glyphs, column = glyphs_of("123"), glyphs_of("4\n5\n6")
    assert recognize_characters(glyphs[::-1]).characters == "123"
    assert recognize_characters(glyphs, character_sorting="right_to_left").characters == "321"
    assert recognize_characters(glyphs[::-1], character_sorting="none").characters == "321"
    assert recognize_characters(column).characters == "4\n5\n6"
    assert recognize_characters(column, character_sorting="top_to_bottom").characters == "456"
    assert recognize_characters(column, character_sorting="bottom_to_top").characters == "654"


def test_spaces():
    glyphs = glyphs_of("1141  25", tracking=1)
    texts = [recognize_characters(glyphs, min_space_width=width).characters for width in (None, 1, 100)]
    assert texts == ["1141 25", "1 1 4 1 2 5", "114125"]


def test_the_character_size_tells_small_letters_from_capitals():
    glyphs = glyphs_of("sox")
    assert recognize_characters(glyphs, "Regular_AZaz09", character_size=GlyphSize(22, 31)).characters == "sox"


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: 255 - picture,
        lambda picture: np.dstack([picture] * 3),
        lambda picture: picture.astype(np.uint16) * 16,
        lambda picture: picture / 255,
        lambda picture: picture[24:-24, 14:-14],
        lambda picture: np.pad(picture, ((400, 700), (300, 500)), "median"),
        lambda picture: cv2.resize(picture, None, fx=0.42, fy=0.42, interpolation=cv2.INTER_AREA),
        lambda picture: cv2.resize(picture, None, fx=7, fy=7),
        lambda picture: (picture * np.linspace(1, 0.3, picture.shape[1])).astype(np.uint8),
        lambda picture: picture // 6 + 100,
        lambda picture: cv2.warpAffine(
            picture, np.array([[1, -0.3, 14], [0, 1, 0]]), picture.shape[::-1], borderValue=215
        ),
    ],
    ids=["bright", "colour", "12 bits", "float", "tight", "wide margin", "small", "large", "shadow", "faint", "italic"],
)
def test_auto_reads_ordinary_print_however_it_is_seen(change):
    assert read(change(photographed(printed("4096.75")))).characters == "4096.75"


@pytest.mark.parametrize("angle", [-11, -2, 2, 7])
def test_tilt_changes_nothing(angle):
    assert read(photographed(printed("20-318/56"), angle=angle)).characters == "20-318/56"


@pytest.mark.parametrize("digit", "0123456789")
def test_a_lone_digit(digit):
    assert read(photographed(printed(digit, margin=8))).characters == digit


def test_touching_and_broken_characters():
    assert read(photographed(printed("380642", tracking=-5))).characters == "380642"
    cracked = printed("380642")
    cracked[:, [27, 28, 56, 57, 84, 85]] = 255
    assert read_text(split_region_into_blobs(ink_of(cracked))).characters == "380642"


@pytest.mark.parametrize("radius", [2, 3, 4])
def test_dots_are_joined(radius):
    # An H, a 7 and an L, as rows of five dots.
    rows = ["10001 11111 10000", "10001 00001 10000", "10001 00010 10000", "11111 00100 10000"]
    rows += ["10001 01000 10000", "10001 01000 10000", "10001 01000 11111"]
    picture = np.full((110, 220), 255, np.uint8)
    for y, x in np.argwhere([[dot == "1" for dot in row] for row in rows]).tolist():
        cv2.circle(picture, (30 + 9 * x, 28 + 9 * y), radius, 0, -1)
    assert read(photographed(picture), "DotMatrix_AZ09").characters == "H7L"


def test_a_turned_and_aligned_box_gives_boxes_in_the_picture():
    picture = np.rot90(printed("11\n52\n11"), -1)
    box, part = Rectangle(Point(0, 0), 80, 50), CoordinateSystem(Point(picture.shape[1] / 2, picture.shape[0] / 2), 90)
    characters, _, transform = extract_text(picture, box, part)
    result = read_text(characters, transform=transform)
    expected = sorted(blob.box for blob in split_region_into_blobs(ink_of(picture)) if blob.box.height > 15)
    assert result.characters == "52"
    assert np.array(sorted(result.boxes, key=lambda box: box.y)) == pytest.approx(
        np.array(sorted(expected, key=lambda box: box.y)), abs=2
    )


def test_whole_lines_are_read_and_slivers_of_others_dropped():
    picture = photographed(printed("7351\n2048\n9966"))
    assert read(picture).characters == "7351\n2048\n9966"
    assert read(picture[52:152]).characters == "2048"


def test_an_underline_is_no_character():
    picture = printed("582913")
    picture[59:62] = 0
    assert read(photographed(picture)).characters == "582913"


@pytest.mark.parametrize("noise", [0, 3, 12])
@pytest.mark.parametrize("threshold", ["auto", "otsu", "sauvola"])
def test_an_empty_field_is_refused(noise, threshold):
    for seed in range(4):
        result = read(
            photographed(np.full((50, 120), 255, np.uint8), seed, noise=noise),
            settings=SegmentationModel(threshold=threshold),
        )
        assert (result.accepted, REFUSED in result.characters) == (False, True)


@pytest.mark.parametrize("axes", [(11, 16), (17, 19), (8, 8)])
def test_a_stain_is_marked_where_it_is(axes):
    picture = printed("27     5")
    cv2.ellipse(picture, (95, 43), axes, 0, 0, 360, 0, -1)
    assert read(photographed(picture)).characters.replace(" ", "") == f"27{REFUSED}5"


@pytest.mark.parametrize(("text", "font"), [("12K45", "Digits"), ("12K45", "Regular_09"), ("AB7CD", "Regular_AZ")])
def test_a_character_outside_the_set_is_refused(text, font):
    assert read(photographed(printed(text)), font).characters == f"{text[:2]}{REFUSED}{text[3:]}"


def test_a_format_settles_twins_but_does_not_bend_print():
    picture = photographed(printed("AO1O5"))
    assert read(picture, "Regular_AZ09", pattern=r"[A-Z]{2}\d{3}").characters == "AO105"
    free, bent = (read(photographed(printed("1284")), pattern=pattern) for pattern in ("", r"12[0-7]4"))
    assert (free.accepted, bent.characters) == (True, f"12{REFUSED}4")
    assert not read(photographed(printed("12.84")), pattern=r"\d+").accepted


def test_mixed_case_and_punctuation():
    assert (
        read(photographed(printed("Box 12, Oxford's Zoo", tracking=1)), "Regular_AZaz09").text.replace(" ", "")
        == "Box12,Oxford'sZoo"
    )


def test_verify_text_tells_which_character_is_wrong():
    result = read(photographed(printed("40172")))
    assert verify_text(result.reading, "40 172") == (True, [])
    assert verify_text(result.reading, "40192") == (False, [(3, "9", "7", result.boxes[3])])
    assert verify_text(result.reading, "401725") == (False, [(5, "5", "", None)])
    assert verify_text(result.reading, "4172") == (False, [(1, "", "0", result.boxes[1])])
    illegible = read(photographed(printed("40K72"))).reading
    assert [mismatch[:3] for mismatch in verify_text(illegible, illegible.text).mismatches] == [
        (2, illegible.text[2], REFUSED)
    ]


def test_too_many_regions_are_refused_at_once():
    specks = np.zeros((400, 400), bool)
    specks[::2, ::2] = True
    with pytest.raises(FilterError, match="40,000 regions"):
        read_text(split_region_into_blobs(Region.from_mask(specks)))


def test_every_set_has_its_characters_and_the_fonts_are_small():
    alphabets = {font.value: set(shipped_font(font).alphabet) for font in OcrFont}
    assert alphabets.pop("MICR") == set("0123456789⑆⑇⑈⑉")
    for name, alphabet in alphabets.items():
        characters = name.partition("_")[2] or "09"
        assert set(".-/") <= alphabet
        assert (set("0123456789+:") <= alphabet) == ("09" in characters)
        assert (set("AZ<") <= alphabet) == ("AZ" in characters and "small" not in characters)
        assert (set("az") <= alphabet) == ("small" in characters or "az" in characters)
    assert sum(file.stat().st_size for file in shipped("resources/fonts").iterdir()) < 10e6


def test_a_block_of_small_lines_is_not_taken_for_one_large_line():
    lines = "\n".join(str(31415926535897 * factor)[:14] for factor in range(1, 13))
    assert read(photographed(printed(lines, size=30, margin=150))).characters == lines


def test_a_point_that_stands_close_is_never_swallowed():
    for font in ("Digits", "Computer_09", "Regular_09"):
        for tracking in (-1, -2, -3):
            assert read(photographed(printed("40.30", tracking=tracking)), font).characters in (
                "40.30",
                f"40{REFUSED}30",
            )
