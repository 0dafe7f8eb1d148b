import ctypes.util
import subprocess

import numpy as np
import pytest

from glyphwire_filters import read_text_tesseract
from glyphwire_filters.core import REFUSED, FilterError, Point, Rectangle
from glyphwire_filters.readers import tesseract_library
from tests.readers.printing import printed


def test_it_reads_a_block_with_its_line_breaks_and_boxes():
    block = printed("Keep dry\nBatch 4471")
    result = read_text_tesseract(np.pad(block, ((0, 0), (100, 0)), constant_values=225))
    assert result.text == "Keep dry\nBatch 4471"
    assert result.boxes[0].x == pytest.approx(100 + (block[:40] < 128).any(axis=0).argmax(), abs=2)
    assert result.boxes[7].y > result.boxes[0].y + 40


def test_it_obeys_the_format():
    assert read_text_tesseract(printed("SOLD"), pattern=r"S\dLD", min_score=0.5).characters == "S0LD"
    assert read_text_tesseract(printed("23K45"), alphabet="0123456789", min_score=0.3).characters == f"23{REFUSED}45"


@pytest.mark.parametrize("mode", ["line", "word", "character", "block", "column", "page", "sparse"])
def test_a_blank_field_is_refused_in_every_mode(mode):
    paper = np.random.default_rng(0).normal(200, 3, (50, 120)).astype(np.uint8)
    for picture in (paper, paper[:1, :2], np.full_like(paper, 9)):
        assert not read_text_tesseract(picture, page_mode=mode).accepted


def test_cells_start_no_process(monkeypatch):
    row = np.hstack([printed(text)[:44, :52] for text in ("36", "47", "83")])
    read_text_tesseract(row)
    monkeypatch.delattr(subprocess, "Popen")
    cells = [Rectangle(Point(26 + 52 * at, 22), 52, 44) for at in range(3)]
    assert [read_text_tesseract(row, cell, page_mode="line").text for cell in cells] == ["36", "47", "83"]


@pytest.mark.parametrize(
    ("language", "cause"), [("eng+zz_top", "install tesseract-ocr-zz-top"), ("../eng", "no language name")]
)
def test_a_missing_language_says_what_to_install(language, cause):
    with pytest.raises(FilterError, match=cause):
        read_text_tesseract(printed("A"), language=language)


def test_without_tesseract_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(ctypes.util, "find_library", lambda name: None)
    with pytest.raises(FilterError, match="apt install tesseract-ocr"):
        tesseract_library._library.__wrapped__()
