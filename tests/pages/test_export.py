import json

import lxml.etree
import numpy as np
import pytest
from hocr_spec import HocrValidator

import glyphwire_filters as gw
from glyphwire_filters.core import Box, FilterError
from tests.pages.oracle import reading_of

IMAGE = np.zeros((100, 200), np.uint8)
FOUND = [
    ("a<b & 数", (10, 10, 60, 10), 0.99),
    ("beside", (90, 10, 40, 10), 0.99),
    ("~~", (10, 25, 20, 10), 0.2),
    ("doubt", (10, 60, 50, 10), 0.6),
]


def page_of(image=IMAGE, transform=None):
    lines = [Box(*box).to_rectangle() for _, box, _ in FOUND]
    return gw.make_page(image, lines, [reading_of(*each) for each in FOUND], [0, 0, 0, 1], [0, 0, 0, 0], transform)


def test_text_has_blocks_and_tabs_and_nothing_that_is_no_text():
    assert gw.page_to_text(page_of()) == ("a<b & 数\tbeside\n\ndoubt", False)
    assert gw.page_to_text(gw.make_page(IMAGE, [], [])) == ("", False)
    with pytest.raises(FilterError, match="0 of them for 1 lines"):
        gw.make_page(IMAGE, [Box(0, 0, 9, 9).to_rectangle()], [])


def test_a_long_line_that_could_not_be_read_does_not_vanish():
    lines = [Box(0, 0, 50, 10).to_rectangle(), Box(0, 20, 150, 10).to_rectangle()]
    assert gw.page_to_text(gw.make_page(IMAGE, lines, [reading_of("sure"), None])) == ("sure\n\ufffd", False)


def test_boxes_are_taken_back_to_the_given_picture():
    page = page_of(IMAGE.T, gw.rotate_image(IMAGE.T, 90).transform)
    assert (page.width, page.height, page.blocks[1].box) == (100, 200, Box(60, 140, 10, 50))


def test_json_has_boxes_and_scores():
    (word,) = json.loads(gw.page_to_json(page_of()))["blocks"][1]["lines"][0]["words"]
    box = {"x": 10, "y": 60, "width": 50, "height": 10}
    assert word == {"text": "doubt", "box": box, "score": 0.6, "accepted": False}


def test_hocr_is_valid_and_keeps_text_as_text(tmp_path):
    gw.save_pages([page_of(), gw.make_page(IMAGE, [], []), page_of()], file := tmp_path / "a.hocr")
    report = HocrValidator("standard").validate(str(file))
    assert report.is_valid(), report.format("text")
    tree = lxml.etree.parse(file)
    words = tree.xpath("//*[@class='ocrx_word']")
    assert [word.text for word in words] == ["a<b", "&", "数", "beside", "doubt"] * 2
    assert words[4].get("title") == "bbox 10 60 60 70; x_wconf 60"
    assert tree.xpath("//*[@class='ocr_page']/@title") == [f"bbox 0 0 200 100; ppageno {at}" for at in range(3)]


def test_the_suffix_chooses_the_format(tmp_path):
    page = page_of()
    gw.save_pages([page, page], tmp_path / "a.txt")
    gw.save_page(page, tmp_path / "a.json")
    assert (tmp_path / "a.txt").read_text("utf-8").split("\f") == [gw.page_to_text(page).text + "\n"] * 2
    assert json.loads((tmp_path / "a.json").read_bytes()) == {"pages": [json.loads(gw.page_to_json(page))]}
    with pytest.raises(FilterError, match="hocr"):
        gw.save_page(page, tmp_path / "a.pdf")
