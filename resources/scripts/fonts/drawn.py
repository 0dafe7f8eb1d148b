"""Typefaces made of bars: MICR E-13B and seven-segment displays."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np

from resources.scripts.fonts.faces import HEIGHT, Face, Random, Stamp

Bar = tuple[float, float, float, float]  # Left, top, right, bottom.

# E-13B is laid out in squares of 0.013 inch: nine high, at most seven wide, set flush right at a pitch of 1/8 inch.
_E13B_PITCH = 0.125 / 0.013
_E13B: dict[str, list[Bar]] = {
    "0": [
        (0, 1, 1, 8),
        (6, 1, 7, 8),
        (1, 0, 6, 1),
        (1, 8, 6, 9),
        *((x, y, x + 1.1, y + 1.1) for x in (0.3, 5.6) for y in (0.3, 7.6)),
    ],
    "1": [(0, 0, 2, 1.3), (1, 0, 2, 5), (0, 5, 4, 9)],
    "2": [(0, 0, 4, 1), (3, 0, 4, 5), (0, 4, 4, 5), (0, 4, 1, 9), (0, 8, 4, 9)],
    "3": [(0, 0, 4, 1), (3, 0, 4, 5), (0, 4, 4, 5), (3, 4.5, 5, 9), (0, 8, 5, 9)],
    "4": [(0, 0, 2, 7), (0, 6, 6, 7), (4, 5, 6, 9)],
    "5": [(0, 0, 5, 1), (0, 0, 1, 5), (0, 4, 5, 5), (4, 4, 5, 9), (0, 8, 5, 9)],
    "6": [(0, 0, 4, 1), (3, 0, 4, 2.5), (0, 0, 1, 9), (0, 5, 6, 6), (5, 5, 6, 9), (0, 8, 6, 9)],
    "7": [(0, 0, 5, 1), (0, 0, 1, 3), (4, 0, 5, 3.8), (3.2, 3.3, 4.4, 4.3), (2.4, 3.8, 3.6, 4.8), (2, 4.3, 3, 9)],
    "8": [(1, 0, 6, 1), (1, 0, 2, 5), (5, 0, 6, 5), (1, 4, 6, 5), (0, 4.5, 2, 9), (5, 4.5, 7, 9), (0, 8, 7, 9)],
    "9": [(0, 0, 6, 1), (0, 0, 1, 5), (5, 0, 6, 5), (0, 4, 6, 5), (4, 4, 6, 9)],
    "⑆": [(0, 1.5, 2, 7.5), (4, 0, 7, 3), (4, 6, 7, 9)],
    "⑇": [(0, 5, 2, 9), (3, 2.5, 4, 6.5), (5, 0, 7, 4)],
    "⑈": [(0, 1.5, 1, 7.5), (2, 1.5, 3, 7.5), (4, 0.5, 7, 4.5)],
    "⑉": [(0, 2.5, 2, 6.5), (3, 2.5, 5, 6.5), (6, 2.5, 7, 6.5)],
}

# Segments are lettered clockwise from the top, with g in the middle. The letters are there to be refused.
_SEGMENTS = {
    **{"0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg", "6": "acdefg cdefg"},
    **{"7": "abc abcf", "8": "abcdefg", "9": "abcdfg abcfg", "-": "g"},
    **{"A": "abcefg", "C": "adef", "E": "adefg", "F": "aefg", "H": "bcefg", "L": "def", "P": "abefg", "U": "bcdef"},
}


def _painted(bars: Iterable[Bar], unit: float, rounding: float) -> np.ndarray:
    """With a border of two pixels."""
    corners = np.rint((np.array(list(bars)) * unit + 2) * 4).astype(int)
    canvas = np.zeros((corners[:, 3].max() // 4 * 4 + 12, corners[:, 2].max() // 4 * 4 + 12), np.uint8)
    for left, top, right, bottom in corners.tolist():
        canvas[top:bottom, left:right] = 255
    rounded = cv2.threshold(cv2.GaussianBlur(canvas, (0, 0), 4 * rounding), 127, 255, cv2.THRESH_BINARY)[1]
    return cv2.resize(rounded, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


@cache
def _e13b_print(number: int) -> Face:
    """Print 0 is true to the drawing; the others stray from it as type founders and presses do."""
    random, unit = np.random.default_rng(number), HEIGHT / 9

    def stamp(bars: list[Bar]) -> Stamp:
        strayed = np.array(bars) + random.normal(0, 0.1 * bool(number), (len(bars), 4))
        ink = _painted(map(tuple, strayed.clip(-0.3)), unit, random.uniform(0.8, 1.8))
        return Stamp(ink, (8 - max(bar[2] for bar in bars)) * unit, -HEIGHT - 2, _E13B_PITCH * unit)

    return {character: stamp(bars) for character, bars in _E13B.items()}.get


def e13b(random: Random) -> Face:
    return _e13b_print(int(random.integers(80)))


@cache
def _display(number: int) -> Face:
    random = np.random.default_rng(number)
    width, bar, gap = random.uniform(0.42, 0.62), random.uniform(0.07, 0.16), random.uniform(0, 0.035)
    inset, upper, lower = random.uniform(0.3, 1) * bar + gap, 0.5 - bar / 2, 0.5 + bar / 2
    rows = {"a": (0, bar), "g": (upper, lower), "d": (1 - bar, 1)}
    segments = {name: (inset, top, width - inset, bottom) for name, (top, bottom) in rows.items()}
    for names, left in (("fe", 0), ("bc", width - bar)):
        segments[names[0]] = (left, 0.7 * inset, left + bar, 0.5 - gap)
        segments[names[1]] = (left, 0.5 + gap, left + bar, 1 - 0.7 * inset)
    shapes = {text: [segments[name] for name in random.choice(forms.split())] for text, forms in _SEGMENTS.items()}
    shapes["+"] = [segments["g"], ((width - bar) / 2, 0.25, (width + bar) / 2, 0.75)]
    shapes["/"] = [
        (x * (width - bar), 0.88 * (1 - x), x * (width - bar) + bar, 1 - 0.88 * x) for x in np.linspace(0, 1, 30)
    ]
    dot, drop = bar * random.uniform(1, 1.3), random.uniform(0, 0.08)
    shapes["."] = [(0, 1 - dot + drop, dot, 1 + drop)]
    shapes[":"] = [(0, y - dot / 2, dot, y + dot / 2) for y in (0.3, 0.7)]
    spacing = random.uniform(0.1, 0.3)
    advances = {".": dot + spacing / 2, ":": dot + spacing}
    return {
        text: Stamp(
            _painted(bars, HEIGHT, 0.9),
            -2 - (text == ".") * HEIGHT * spacing / 3,
            -HEIGHT - 2,
            HEIGHT * advances.get(text, width + spacing),
        )
        for text, bars in shapes.items()
    }.get


def seven_segments(random: Random) -> Face:
    return _display(int(random.integers(120)))
