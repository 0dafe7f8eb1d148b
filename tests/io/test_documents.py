"""PDF files, and TIFF files of many pages."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdf
import pytest
import tifffile
from PIL import Image
from typer.testing import CliRunner

import glyphwire_filters as gw
from glyphwire.cli.app import app
from glyphwire_filters.core import FilterError, shipped
from glyphwire_filters.io.pictures import count_pages, picture_files

COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]


@pytest.fixture
def pdf(tmp_path):
    first, *others = (Image.new("RGB", (300, 150), colour) for colour in COLOURS)
    first.save(path := tmp_path / "a.pdf", save_all=True, append_images=others, resolution=300)
    return path


def blank_pdf(path, width, height):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(width, height)
    writer.write(path)
    return path


def test_each_page_of_a_pdf_is_a_picture(pdf):
    assert count_pages(pdf) == 3
    assert picture_files(pdf.parent) == [pdf]
    for page, colour in enumerate(COLOURS, 1):
        image = gw.load_image(pdf, page)
        assert image.shape == (150, 300, 3)
        assert np.allclose(image, colour, atol=4)
    with pytest.raises(FilterError, match="it has 3 pages"):
        gw.load_image(pdf)


def test_a_run_and_a_loop_give_the_same_pages(pdf):
    result = CliRunner().invoke(app, ["run", str(shipped("projects/deskew_page/deskew_page.gwproj")), str(pdf)])
    assert [json.loads(line)["page"] for line in result.stdout.splitlines()] == [1, 2, 3]
    memory = {}
    items = [gw.enumerate_images(pdf.parent, memory=memory) for _ in COLOURS]
    assert [(item.page, item.image[0, 0].argmax()) for item in items] == [(1, 0), (2, 1), (3, 2)]


def test_a_page_is_turned_as_the_pdf_says(pdf):
    writer = pypdf.PdfWriter(clone_from=pdf)
    writer.pages[0].rotate(90)
    writer.write(pdf)
    assert gw.load_image(pdf, 1).shape == (300, 150, 3)


def test_threads_may_load_pages_at_once(pdf):
    with ThreadPoolExecutor(6) as pool:
        seen = list(pool.map(lambda at: gw.load_image(pdf, at % 3 + 1)[0, 0].argmax(), range(60)))
    assert seen == [0, 1, 2] * 20


def test_an_encrypted_or_broken_pdf_is_named_as_such(pdf):
    data = pdf.read_bytes()
    writer = pypdf.PdfWriter(clone_from=pdf)
    writer.encrypt("secret")
    writer.write(pdf)
    with pytest.raises(FilterError, match="encrypted"):
        count_pages(pdf)
    for broken in (data[:20], data[: len(data) // 2], data[:-30], b"%PDF-1.4\nnothing\n%%EOF"):
        pdf.write_bytes(broken)
        with pytest.raises(FilterError, match="damaged"):
            gw.load_image(pdf, 1)


def test_a_large_page_is_drawn_coarsely_and_a_huge_one_refused(tmp_path):
    assert gw.load_image(blank_pdf(tmp_path / "photo.pdf", 4000, 3000)).size / 3 < 41e6
    with pytest.raises(FilterError, match="400 megapixels"):
        gw.load_image(blank_pdf(tmp_path / "huge.pdf", 30_000, 30_000))


@pytest.mark.parametrize(
    ("dtype", "settings"), [("uint8", {}), ("uint8", {"bigtiff": True}), ("uint8", {"byteorder": ">"}), ("uint16", {})]
)
@pytest.mark.parametrize("compression", [None, "lzw"])
def test_a_long_tiff_is_indexed_once(tmp_path, monkeypatch, dtype, settings, compression):
    def write(count):
        with tifffile.TiffWriter(path := tmp_path / "a.tif", **settings) as tiff:
            for shade in range(count):
                tiff.write(np.full((8, 8), shade, dtype), compression=compression, metadata=None)
        return path

    path, parsed, parse = write(40), [], tifffile.TiffPage.__init__
    monkeypatch.setattr(tifffile.TiffPage, "__init__", lambda *a, **k: parsed.append(1) or parse(*a, **k))
    assert [gw.load_image(path, page).max() for page in range(1, 41)] == list(range(40))
    assert len(parsed) < 4 * 40
    assert count_pages(write(5)) == 5
