import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

import glyphwire_filters as gw
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.io.pictures import count_pages, picture_files
from tests.image.pictures import assert_close, grey_and_colour, noise

FORMATS = [".png", ".jpg", ".bmp", ".tif", ".webp"]


@grey_and_colour
@pytest.mark.parametrize(
    ("depth", "suffix"),
    [
        ("uint8", ".png"),
        ("uint8", ".BMP"),
        ("uint8", ".tif"),
        ("uint16", ".png"),
        ("uint16", ".tiff"),
        ("float32", ".tif"),
    ],
)
def test_pictures_come_back_exactly_under_any_path(tmp_path, depth, suffix, channels):
    image, path = noise(depth, channels), tmp_path / "新 ö" / f"a b{suffix}"
    gw.save_image(image, path)
    loaded = gw.load_image(path)
    assert loaded.dtype == depth and loaded.flags.writeable
    assert np.array_equal(loaded, image)
    by_opencv = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    assert np.array_equal(by_opencv[..., ::-1] if channels else by_opencv, image)


def test_webp_loses_nothing_and_no_depth_is_lost_silently(tmp_path):
    gw.save_image(image := noise("uint8", (3,)), tmp_path / "a.webp")
    assert np.array_equal(gw.load_image(tmp_path / "a.webp"), image)
    with pytest.raises(FilterError, match=r"a uint16 picture is saved as one of \.png, \.tif"):
        gw.save_image(noise("uint16"), tmp_path / "a.jpg")


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_turned_upright(tmp_path, suffix, orientation):
    picture, path = Image.fromarray(noise("uint8", (3,))), tmp_path / f"a{suffix}"
    picture.save(plain := tmp_path / f"plain{suffix}")
    picture.getexif()[0x0112] = orientation
    picture.save(path, exif=picture.getexif())
    stored = Image.fromarray(gw.load_image(plain))
    stored.getexif()[0x0112] = orientation
    assert np.array_equal(gw.load_image(path), ImageOps.exif_transpose(stored))


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        ("1", ".png"),
        ("1", ".tif"),
        ("1", ".bmp"),
        ("P", ".png"),
        ("P", ".tif"),
        ("P", ".bmp"),
        ("CMYK", ".tif"),
        ("CMYK", ".jpg"),
    ],
)
def test_bilevel_palette_and_cmyk(tmp_path, mode, suffix):
    picture = Image.new("RGB", (32, 16), "white")
    picture.paste("black" if mode == "1" else "red", (0, 0, 16, 16))
    picture.convert(mode).save(path := tmp_path / f"a{suffix}")
    assert_close(gw.load_image(path), np.array(picture.convert("L" if mode == "1" else "RGB")), "uint8", levels=2)


@pytest.mark.parametrize(
    ("stored", "settings", "expected"),
    [
        (np.array([[1, 65000]], ">u2"), {"byteorder": ">"}, [[1, 65000]]),
        (np.array([[0, 535]], "u2"), {"photometric": "miniswhite"}, [[65535, 65000]]),
        (np.array([[0, 55]], "u1"), {"photometric": "miniswhite"}, [[255, 200]]),
        (np.array([[-5, 300]], "i2"), {}, [[-5, 300]]),
        (np.array([[-0.5, 300]], "f8"), {}, [[-0.5, 300]]),
        (np.array([[1, 2]], "u2"), {"extratags": [(274, "H", 1, 6)]}, [[1], [2]]),
        (
            np.array([[[1, 2]], [[3, 4]], [[5, 6]]], "u2"),
            {"photometric": "rgb", "planarconfig": "separate"},
            [[[1, 3, 5], [2, 4, 6]]],
        ),
        (np.array([[[0, 65535, 65535, 0]]], "u2"), {"photometric": "separated"}, [[[65535, 0, 0]]]),
        (
            np.array([[[9, 9, 9, 65535], [0, 0, 0, 0]]], "u2"),
            {"photometric": "rgb", "extrasamples": ["assocalpha"]},
            [[[9] * 3, [65535] * 3]],
        ),
    ],
)
def test_kinds_of_tiff(tmp_path, stored, settings, expected):
    tifffile.imwrite(path := tmp_path / "a.tif", stored, **settings)
    assert gw.load_image(path).tolist() == expected


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp"])
@pytest.mark.parametrize(("inks", "background"), [([0], 255), ([255], 0), ([0, 255], 128)])
def test_no_text_vanishes_with_the_transparency(tmp_path, suffix, inks, background):
    pixels = np.zeros((9, 20, 4), np.uint8)
    for index, ink in enumerate(inks):
        pixels[2:7, 3 + 8 * index] = (ink, ink, ink, 255)
    Image.fromarray(pixels).save(path := tmp_path / f"a{suffix}", lossless=True)
    assert np.array_equal(gw.load_image(path), np.where(pixels[..., 3:], pixels[..., :3], background))


@pytest.mark.parametrize("suffix", [".tif", ".png", ".webp"])
def test_no_page_is_dropped_silently(tmp_path, suffix):
    first, *others = (Image.new("RGB", (8, 8), (shade,) * 3) for shade in (10, 20, 30))
    first.save(path := tmp_path / f"a{suffix}", save_all=True, append_images=others, lossless=True)
    assert count_pages(path) == 3
    assert [gw.load_image(path, page).max() for page in (1, 2, 3)] == [10, 20, 30]
    for page, message in ((None, "it has 3 pages"), (4, "its last is page 3")):
        with pytest.raises(FilterError, match=message) as caught:
            gw.load_image(path, page)
        assert caught.value.parameter == "page"


def test_a_thumbnail_is_no_page_and_a_lost_page_is_noticed(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as tiff:
        tiff.write(noise("uint8", size=(4, 4)), subfiletype=1)
        tiff.write(noise("uint8"))
    assert np.array_equal(gw.load_image(path), noise("uint8"))
    with tifffile.TiffFile(path) as tiff:
        second_page = tiff.pages[1].offset
    path.write_bytes(path.read_bytes()[:second_page])
    with pytest.raises(FilterError, match="damaged"):
        count_pages(path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_cut_short_is_an_error(tmp_path, suffix):
    gw.save_image(noise("uint8", (3,)), path := tmp_path / f"a{suffix}")
    data = path.read_bytes()
    for length in (0, 3, 20, 100, len(data) // 2, len(data) - 20):
        path.write_bytes(data[:length])
        with pytest.raises(FilterError, match=f"cannot read .*a{suffix}"):
            gw.load_image(path)


def test_what_is_no_picture_is_named(tmp_path):
    (tmp_path / "notes.png").write_text("notes")
    for name, message in (
        ("notes.png", "not a PNG, JPEG"),
        ("none.png", "No such file"),
        ("", "cannot read"),
        ("a\0", "null character"),
        ("\ud800", "cannot spell"),
    ):
        with pytest.raises(FilterError, match=message):
            gw.load_image(tmp_path / name)


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    gw.save_image(noise("uint8"), path := tmp_path / "a.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", 20_001, 20_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(FilterError, match="20,001 × 20,000 is over the limit of 400 megapixels"):
        gw.load_image(path)


def test_a_folder_is_listed_in_natural_order(tmp_path):
    for name in ("a10.PNG", "a2.jpg", "B1.tiff", "._a2.jpg", "notes.txt", "7.bmp"):
        (tmp_path / name).touch()
    (tmp_path / "folder.png").mkdir()
    assert [path.name for path in picture_files(tmp_path)] == ["7.bmp", "a2.jpg", "a10.PNG", "B1.tiff"]


@pytest.mark.parametrize("shape", [(1, 1), (5, 7), (5, 7, 3), (700, 401), (300, 401, 3)])
def test_bmp_rows_are_padded_and_stored_from_the_bottom(tmp_path, shape):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    Image.fromarray(image).save(path := tmp_path / "a.bmp")
    assert np.array_equal(gw.load_image(path), image)


@grey_and_colour
@pytest.mark.parametrize("settings", [{}, {"progressive": True}, {"comment": b"\xff\xd9\xff\xda"}])
def test_a_jpeg_is_as_pillow_reads_it_and_is_never_half_grey(tmp_path, channels, settings):
    Image.fromarray(noise("uint8", channels)).save(path := tmp_path / "a.jpg", **settings)
    with Image.open(path) as expected:
        assert_close(gw.load_image(path), np.array(expected), "uint8", levels=2)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(FilterError, match="damaged"):
        gw.load_image(path)


def test_the_usual_files_are_read_without_importing_pillow(tmp_path):
    paths = [str(tmp_path / f"a{suffix}") for suffix in FORMATS]
    for path in paths:
        gw.save_image(noise("uint8", (3,)), path)
    code = "import sys, glyphwire_filters as f; [*map(f.load_image, sys.argv[1:])]; sys.exit('PIL' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, *paths], check=True)
