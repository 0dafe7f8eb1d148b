"""Sources of glyph pictures: font files, dot grids and drawn shapes, all at one height."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageFont

from glyphwire_filters.ocr.font_samples import capital_height, drawn_glyph, has_glyph

HEIGHT = 42
"""Of a capital, in pixels."""

FONT_FOLDER = Path("/usr/share/fonts")
Random = np.random.Generator


class Stamp(NamedTuple):
    """A glyph's ink from 0 to 255, where its top left lies from the pen on the baseline, and the pen's advance."""

    ink: np.ndarray
    left: float
    top: float
    advance: float


Face = Callable[[str], Stamp | None]
"""One print of a typeface. Gives None for a character that it lacks."""

Family = Callable[[Random], Face]
Grid = np.ndarray
"""Rows of dots, true where one is printed."""


@cache
def font_path(name: str) -> Path:
    found = sorted(FONT_FOLDER.rglob(name))
    if not found:
        raise SystemExit(f"{name} is not installed: README.md and Chinese.md in resources/fonts list the packages")
    return found[0]


@cache
def outline_face(name: str) -> Face:
    font = ImageFont.truetype(font_path(name), 100, layout_engine=ImageFont.Layout.BASIC)
    font = font.font_variant(size=100 * HEIGHT / capital_height(font))
    return cache(lambda text: Stamp(*drawn_glyph(font, text), font.getlength(text)) if has_glyph(font, text) else None)


def outlines(names: Sequence[str]) -> Family:
    return lambda random: outline_face(names[random.integers(len(names))])


class GridFont(NamedTuple):
    """Glyphs on a grid whose first row is the top of the capitals. Most have several forms."""

    forms: Mapping[str, Sequence[Grid]]
    rows: int
    advance: int


@cache
def bitmap_font(name: str, size: int) -> GridFont:
    font = ImageFont.truetype(font_path(f"{name}.pcf.gz"), size, layout_engine=ImageFont.Layout.BASIC)
    digit, _, digit_top = drawn_glyph(font, "8")
    digit_rows = np.flatnonzero(digit.any(axis=1)) + digit_top
    forms = {}
    for character in map(chr, range(33, 127)):
        ink, left, top = drawn_glyph(font, character)
        rise = top - digit_rows[0]
        forms[character] = [np.pad(ink[max(-rise, 0) :] > 0, ((max(rise, 0), 0), (max(left, 0), 0)))]
    return GridFont(forms, int(np.ptp(digit_rows)) + 1, round(font.getlength("8")))


def grid_face(font: GridFont, random: Random, dot_sizes: tuple[float, float], stretches: tuple[float, float]) -> Face:
    """`dot_sizes` limits a dot's diameter as a share of the row pitch, and `stretches` the pitch of the columns."""
    diameter = random.uniform(*dot_sizes)
    row_pitch = HEIGHT / (font.rows - 1 + diameter)
    pitch = np.array([np.exp(random.uniform(*np.log(stretches))), 1]) * row_pitch
    radii = np.maximum(1.3, diameter * row_pitch / 2 * np.array([random.uniform(0.85, 1.25), 1]))
    scatter, missing = random.uniform(0, 0.11) * row_pitch, random.choice([0, 0, 0.02, 0.05])
    bow = random.normal(0, 0.12) * row_pitch * np.sin(np.arange(40) * random.uniform(0.3, 1.2) + random.uniform(0, 6))
    is_trimmed = random.random() < 0.15

    def stamp(character: str) -> Stamp | None:
        if character not in font.forms:
            return None
        forms = font.forms[character]
        # The commonest form is listed first.
        rows, columns = np.nonzero(forms[0 if random.random() < 0.25 else random.integers(len(forms))])
        if not len(rows):
            return None
        advance = np.ptp(columns) + 2 if is_trimmed else font.advance
        centres = np.column_stack((columns - is_trimmed * columns.min(), rows)) * pitch + radii + 3
        centres += random.normal(0, scatter, centres.shape)
        centres[:, 0] += bow[rows]
        ink = np.zeros(np.ceil(centres.max(axis=0) + radii + 2).astype(int)[::-1], np.uint8)
        sizes = np.rint(16 * (radii - 0.5) * random.uniform(0.85, 1.15, (len(rows), 1))).astype(int).tolist()
        is_printed = (random.random(len(rows)) >= missing) | (len(rows) < 8)
        for centre, size, printed in zip(np.rint(16 * centres).astype(int).tolist(), sizes, is_printed, strict=True):
            if printed:
                cv2.ellipse(ink, centre, size, 0, 0, 360, 255, -1, cv2.LINE_8, 4)
        return Stamp(ink, -3, -HEIGHT - 3, advance * pitch[0] + max(0, 2 * radii[0] - 1.2 * pitch[0]))

    return stamp


def bitmaps(fonts: Mapping[str, int], dot_sizes: tuple[float, float], stretches: tuple[float, float]) -> Family:
    choices = list(fonts.items())
    return lambda random: grid_face(bitmap_font(*choices[random.integers(len(choices))]), random, dot_sizes, stretches)


def mixture(*shares: tuple[float, Family]) -> Family:
    weights = np.array([share for share, _ in shares])
    return lambda random: shares[random.choice(len(shares), p=weights / weights.sum())][1](random)


def with_slashed_zero(family: Family, share: float) -> Family:
    """Till printers slash the zero of typefaces that have no such glyph."""

    def choose(random: Random) -> Face:
        face = family(random)
        if random.random() >= share or (zero := face("0")) is None:
            return face
        x, y, width, height = cv2.boundingRect(zero.ink)
        inset = random.uniform(0.08, 0.35)
        ends = [
            (round(x + side * width), round(y + level * height)) for side, level in ((0.85, inset), (0.15, 1 - inset))
        ]
        slashed = zero._replace(ink=cv2.line(zero.ink.copy(), *ends, 255, int(random.integers(2, 6))))
        return lambda character: slashed if character == "0" else face(character)

    return choose


def with_tight_marks(face: Face, gap: float) -> Face:
    """Punctuation set close to its neighbours, as proportional and kerned print has it."""

    def stamp(character: str) -> Stamp | None:
        if (found := face(character)) is None or character not in ".,:-'":
            return found
        x, _, width, _ = cv2.boundingRect(found.ink)
        return found._replace(left=gap / 2 - x, advance=max(width + gap, 1))

    return stamp
