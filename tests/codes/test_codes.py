import numpy as np
import pytest
import zxingcpp

import glyphwire_filters as filters
from glyphwire_filters.core import Box, CoordinateSystem, FilterError, Point
from tests.locate import scenes

GS1 = "(01)09521234543213(17)290200(10)AB-12(3103)001250(240)X1(7003)2901021530(21)77"


def printed(*codes, size=(640, 560)):
    """Each code is (text, format, centre, angle, options)."""
    picture = np.full(size[::-1], 215, np.float32)
    for text, kind, centre, angle, options in codes:
        code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind), **options)
        ink = filters.rotate_image(255 - np.array(code.to_image(scale=3)), angle, border_value=0).image
        left, top = centre[0] - ink.shape[1] // 2, centre[1] - ink.shape[0] // 2
        picture[top : top + ink.shape[0], left : left + ink.shape[1]] -= 0.7 * ink
    return scenes.expose(np.random.default_rng(0), picture, noise=3, blur=0.6)


@pytest.mark.parametrize("angle", [0, 40, -115, 180])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("9521234543213", "EAN13"),
        ("LOT-4711", "Code128"),
        ("Grüße 42", "QRCode"),
        ("SN 00017", "DataMatrix"),
        ("Lot 4711", "PDF417"),
    ],
)
def test_a_code_is_read_and_placed_at_any_angle(text, kind, angle):
    code = filters.read_single_code(printed((text, kind, (340, 260), angle, {}))).code
    assert (code.text, code.format, code.is_gs1) == (text, kind, False)
    assert code.centre == pytest.approx((340, 260), abs=10 if kind in ("EAN13", "PDF417") else 2)
    assert abs((code.angle - angle + 180) % 360 - 180) < 2


def test_several_codes_come_once_each_and_a_mask_or_format_chooses():
    image = printed(
        ("one", "QRCode", (90, 80), 10, {}),
        ("one", "QRCode", (500, 100), 0, {}),
        ("two", "DataMatrix", (90, 250), -20, {}),
        ("three", "Code128", (380, 360), 35, {}),
    )
    assert filters.read_multiple_codes(image).texts == ["one", "one", "two", "three"]
    assert filters.read_multiple_codes(image, format="AllLinear").texts == ["three"]
    assert filters.read_single_code(image, Box(-50, -50, 100, 100), CoordinateSystem(Point(90, 250))).text == "two"
    assert filters.read_single_code(image, Box(900, 0, 50, 50)) is None


@pytest.mark.parametrize("angle", range(0, 180, 20))
def test_a_slanted_scan_gives_no_piece_of_an_itf_code(angle):
    image = printed(("12345678901231", "ITF", (320, 280), angle, {}))
    assert filters.read_multiple_codes(image).texts == [filters.read_single_code(image).text] == ["12345678901231"]


def test_an_itf_code_that_is_cut_off_is_not_read():
    image = printed(("12345678901231", "ITF", (320, 280), 0, {}))[220:340]
    assert {
        found.text for right in range(230, 480, 3) if (found := filters.read_single_code(image[:, :right]))
    } == set()


def test_clutter_holds_no_code():
    for picture in (scenes.scene(np.random.default_rng(0), (640, 480), [], 600), np.zeros((1, 1), np.uint16)):
        assert filters.read_multiple_codes(picture).texts == []


@pytest.mark.parametrize("kind", ["DataMatrix", "QRCode"])
def test_a_gs1_code_gives_its_fields(kind):
    code = filters.read_single_code(printed((GS1, kind, (300, 300), 0, {"gs1": True}))).code
    assert code.is_gs1 and code.text == GS1
    assert filters.parse_gs1(code.text)[1:] == ("09521234543213", "AB-12", "290200", "77")
    assert filters.get_gs1_field(code.text, "3103") == "001250"
    assert filters.get_gs1_field(code.text, "15") is None


def test_brackets_inside_a_value_make_no_field():
    image = printed(("[10]A(17)300101[21]5", "DataMatrix", (300, 300), 0, {"gs1": True}))
    assert filters.parse_gs1(filters.read_single_code(image).text).fields == [("10", "A(17)300101"), ("21", "5")]


def test_a_scanners_text_is_parsed():
    assert filters.parse_gs1("]d20109521234543213" + "10AB\x1d17290200")[1:] == ("09521234543213", "AB", "290200", None)


@pytest.mark.parametrize(
    "text", ["", "hello", "(17)2902", "(10)A(10)B", "(10)", "0109521", "(01)0952123454321X", "(5)1"]
)
def test_other_text_is_not_gs1(text):
    assert filters.parse_gs1(text) is None


def test_a_wrong_check_digit_gives_no_gtin():
    assert filters.parse_gs1("(01)09521234543214(10)A").gtin is None
    with pytest.raises(FilterError, match="identifier"):
        filters.get_gs1_field(GS1, "lot")


def test_dates_are_written_as_printed():
    assert filters.format_gs1_date("280200") == "2028-02-29"
    assert filters.format_gs1_date("291105", "DD MMM YY") == "05 NOV 29"
    assert [filters.format_gs1_date(date) for date in ("290229", "291301", "2911")] == [None] * 3


@pytest.mark.parametrize(("between", "count"), [("paper", 2), ("unreadable bars", 1)])
def test_two_strips_are_one_code_only_if_its_bars_join_them(between, count):
    row = np.pad(
        np.array(zxingcpp.create_barcode("LOT-4711", zxingcpp.BarcodeFormat.Code128).to_image(scale=3))[10], 40
    )
    row[:40] = row[-40:] = 255
    middle = np.full_like(row, 255) if between == "paper" else np.concatenate((row[:150], row[153:], row[-3:]))
    picture = np.array([row] * 30 + [middle] * 250 + [row] * 30)
    assert filters.read_multiple_codes(np.pad(picture, 40, constant_values=255)).texts == ["LOT-4711"] * count
