"""The displays here are drawn with plain lines, and not by the script that the networks learnt from."""

import cv2
import numpy as np
import pytest

from glyphwire_filters import find_segment_display, read_segment_display, rotate_image
from glyphwire_filters.core import Box, FilterError, Point, Rectangle
from tests.locate import scenes

ENDS = {
    "a": (0, 0, 1, 0),
    "b": (1, 0, 1, 1),
    "c": (1, 1, 1, 2),
    "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2),
    "f": (0, 0, 0, 1),
    "g": (0, 1, 1, 1),
}
LIT = dict(
    zip(
        "0123456789-",
        ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg", "g"],
        strict=True,
    )
)


def photo(*rows, glass=130, ink=50, angle=0):
    picture = np.full((400, 640), 200, np.uint8)
    for index, text in enumerate(rows):
        x, y = 150, 80 + 150 * index
        cv2.rectangle(picture, (110, y - 25), (520, y + 95), glass, -1)
        for character in text:
            if character == ".":
                cv2.circle(picture, (x - 13, y + 69), 5, ink, -1)
                continue
            for name in LIT[character]:
                start, end = np.reshape(ENDS[name], (2, 2)) * (32, 35) + (x, y)
                gap = np.sign(end - start) * 6
                cv2.line(picture, start + gap, end - gap, ink, 6)
            x += 58
    return scenes.expose(np.random.default_rng(0), rotate_image(picture, angle).image.astype(np.float32), uneven=True)


@pytest.mark.parametrize(
    ("text", "look"),
    [("123.45", {}), ("-67.8", {"angle": 12}), ("9010", {"glass": 20, "ink": 230}), ("0.71", {"glass": 50, "ink": 30})],
)
def test_a_display_is_found_and_read(text, look):
    image = photo(text, **look)
    row = find_segment_display(image).rectangle
    assert row.height == pytest.approx(76, rel=0.15) and row.angle == pytest.approx(look.get("angle", 0), abs=3)
    read = read_segment_display(image, row)
    assert (read.text, read.accepted) == (text, True)


def test_two_rows_come_from_the_top_and_a_mask_chooses():
    image = np.dstack([photo("42.50", "1987")] * 3) * np.uint16(16)
    assert [read_segment_display(image, row).text for row in find_segment_display(image).rectangles] == [
        "42.50",
        "1987",
    ]
    read = read_segment_display(image, find_segment_display(image, Box(60, 190, 520, 170)).rectangle)
    assert read.text == "1987"
    assert read.boxes[1].to_rectangle().centre == pytest.approx((224, 265), abs=10)


def test_a_reading_that_does_not_fit_the_format_is_refused():
    image = photo("4250")
    assert not read_segment_display(image, find_segment_display(image).rectangle, pattern=r"\d\.\d").accepted


def test_no_display_gives_no_number():
    assert find_segment_display(photo("")).rectangle is None
    assert find_segment_display(np.zeros((1, 900), np.uint8)).rectangle is None
    assert not read_segment_display(photo(""), Rectangle(Point(300, 115), 250, 76)).accepted
    for height in (0, 1e8):
        with pytest.raises(FilterError, match="one row of digits"):
            read_segment_display(photo(""), Rectangle(Point(300, 115), 250, height))
