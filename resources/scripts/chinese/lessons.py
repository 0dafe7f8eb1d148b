"""What the Chinese model learns from: every character in every typeface, worn in many ways."""

import string
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphwire_filters.chinese.model import feature_rows, places_on_line
from glyphwire_filters.core import Region, RegionArray
from glyphwire_filters.ocr.font_samples import has_glyph
from glyphwire_filters.ocr.glyphs import Glyphs
from resources.scripts.fonts.faces import Random, font_path
from resources.scripts.fonts.printing import noise


def _gb2312(first_row: int, last_row: int) -> str:
    codes = (bytes((160 + row, 160 + cell)) for row in range(first_row, last_row + 1) for cell in range(1, 95))
    return "".join(code.decode("gb2312") for code in codes if not b"\xd7\xfa" <= code <= b"\xd7\xfe")


FIRST_LEVEL, SECOND_LEVEL = _gb2312(16, 55), _gb2312(56, 87)
LATIN = string.digits + string.ascii_letters + "!\"#$%&'()*+,-./:;<=>?@[]~“”‘’°×÷±¥"
MARKS = "，。、；：？！“”‘’（）《》【】—…·～℃〇①②③④⑤"


class Typeface(NamedTuple):
    file: str
    number: int = 0  # In a collection.
    prints: int = 8  # How often each character is printed.


CHINESE_FACES = [
    *(Typeface(f"NotoSansCJK-{weight}.ttc", 2, 7) for weight in ("Light", "Regular", "Bold", "Black")),
    *(Typeface(f"NotoSerifCJK-{weight}.ttc", 2, 7) for weight in ("Light", "Medium", "Black")),
    Typeface("wqy-microhei.ttc", prints=9),
    Typeface("wqy-zenhei.ttc", prints=12),
    Typeface("gbsn00lp.ttf", prints=18),
    Typeface("uming.ttc", prints=10),
    Typeface("gkai00mp.ttf", prints=16),
    Typeface("LXGWWenKai-Regular.ttf", prints=12),
]
LATIN_STYLES = {
    "sans": "LiberationSans-Regular.ttf LiberationSans-Bold.ttf DejaVuSans.ttf OpenSans-Regular.ttf OpenSans-Bold.ttf "
    "Carlito-Regular.ttf Roboto-Light.ttf LiberationSansNarrow-Regular.ttf Inconsolata.otf",
    "serif": "LiberationSerif-Regular.ttf LiberationSerif-Bold.ttf C059-Roman.otf P052-Roman.otf Caladea-Regular.ttf "
    "DejaVuSerif.ttf NimbusRoman-Bold.otf",
    "italic": "LiberationSerif-Italic.ttf LiberationSerif-BoldItalic.ttf C059-Italic.otf LiberationSans-Italic.ttf",
}

_EM, _CELL, _BASELINE = 52, 72, 54
_STRIP = 256  # Glyphs that are worn alike, as one tall picture.
_LATIN_FRAME = (_BASELINE - 0.37 * _EM, 0.91 * _EM, 0.91 * _EM)  # Of the Chinese characters that would stand beside.


class Lesson(NamedTuple):
    """One print of some characters."""

    characters: str
    rows: np.ndarray
    places: np.ndarray


@cache
def _font(file: str, number: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_path(file), _EM, number, layout_engine=ImageFont.Layout.BASIC)


@cache
def _cells(file: str, number: int, characters: str) -> np.ndarray:
    """Characters × rows × columns of ink, from 0 to 255."""
    sheet = Image.new("L", (_CELL, _CELL * len(characters)))
    pen = ImageDraw.Draw(sheet)
    for at, character in enumerate(characters):
        pen.text((_CELL / 2, at * _CELL + _BASELINE), character, 255, _font(file, number), anchor="ms")
    return np.asarray(sheet).reshape(-1, _CELL, _CELL)


@cache
def _frame(face: Typeface) -> tuple[float, float, float]:
    """The middle, height and width of the typeface's usual Chinese character."""
    if not has_glyph(_font(face.file, face.number), FIRST_LEVEL[0]):
        return _LATIN_FRAME
    cells = _cells(face.file, face.number, FIRST_LEVEL[::40])
    _, top, width, height = np.array([cv2.boundingRect((cell > 100).view(np.uint8)) for cell in cells]).T
    return float(np.median(top + height / 2)), float(np.median(height)), float(np.median(width))


def drawable(face: Typeface, characters: str) -> str:
    return "".join(character for character in characters if has_glyph(_font(face.file, face.number), character))


def lessons(face: Typeface, characters: str, random: Random) -> Iterator[Lesson]:
    cells = _cells(face.file, face.number, characters)
    for _ in range(face.prints):
        for at in range(0, len(cells), _STRIP):
            strip = cells[at : at + _STRIP]
            is_ink = _scanned(_bent(strip, random), random)
            side, region = is_ink.shape[1], Region.from_mask(is_ink)
            offsets = np.searchsorted(region.runs[:, 0], np.arange(len(strip) + 1) * side)
            region.runs[:, 0] %= side
            glyphs = Glyphs.of(RegionArray(region.runs, offsets, side, side))
            glyphs = glyphs.take(seen := np.flatnonzero(glyphs.areas > 2))
            places = places_on_line(glyphs, *(length * side / _CELL for length in _frame(face)))
            yield Lesson("".join(characters[at + each] for each in seen), feature_rows(glyphs), places)


def _bent(cells: np.ndarray, random: Random) -> np.ndarray:
    """As one tall picture. The warp makes a few typefaces stand for many; strokes that rise, for Fangsong."""
    y, x = np.indices((_CELL, _CELL), np.float32) - _CELL / 2
    warp, rise = random.uniform(0.2, 1.3), random.normal(0, 0.015) + 0.06 * (random.random() < 0.15)
    across = x * random.uniform(0.93, 1.12) + y * random.normal(0, 0.025) + warp * noise(x.shape, 20, 20, random)
    down = y + x * rise + warp * noise(x.shape, 26, 16, random)
    starts = np.arange(len(cells), dtype=np.float32)[:, None, None] * _CELL
    rows = (down.clip(-_CELL / 2, _CELL / 2 - 1) + _CELL / 2 + starts).reshape(-1, _CELL)
    return cv2.remap(cells.reshape(-1, _CELL), np.tile(across + _CELL / 2, (len(cells), 1)), rows, cv2.INTER_LINEAR)


def _scanned(ink: np.ndarray, random: Random) -> np.ndarray:
    """Taken at 14 to 45 pixels to the character, blurred, noisy, mostly enlarged again, and thresholded."""
    count, side = len(ink) // _CELL, round(np.exp(random.uniform(np.log(14), np.log(45))) * _CELL / _EM)
    if random.random() < 0.25:  # Other typefaces weigh their thin strokes differently.
        ink = cv2.dilate(ink, np.ones(random.integers(1, 3, 2), np.uint8))
    small = cv2.resize(ink, (side, side * count), interpolation=cv2.INTER_AREA).astype(np.float32)
    small = cv2.GaussianBlur(small, (0, 0), random.uniform(0.2, 0.3 + side / 60))
    darkest = np.quantile(small[: 16 * side], 0.995)
    grain = random.standard_normal(small.shape, np.float32) * random.uniform(0, 0.1)
    small += grain * np.minimum(3 * small, darkest)
    if side < 32 or random.random() < 0.4:
        small = cv2.resize(small, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    return small > darkest * random.uniform(0.28, 0.56)
