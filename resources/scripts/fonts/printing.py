"""Sets a line of type, then wears it as printers, paper and cameras do."""

from typing import NamedTuple

import cv2
import numpy as np

from glyphwire_filters.ocr.extraction import LINE_HEIGHT
from resources.scripts.fonts.faces import HEIGHT, Face, Random, Stamp

BLOT = "●"
"""Prints as a stain of about a character's size."""

_BASELINE, _ROWS, _MARGIN = round(1.45 * HEIGHT), 2 * HEIGHT, HEIGHT // 2


class SetLine(NamedTuple):
    """`ink` runs from 0 to 1. `owners` numbers the character that each pixel belongs to, from 1; 0 is none."""

    ink: np.ndarray
    owners: np.ndarray
    characters: str


def set_line(text: str, face: Face, random: Random, tracking: float = 0.0, jitter: float = 0.0) -> SetLine:
    """`tracking` is added to every advance and `jitter` scatters the glyphs, both in pixels."""
    placed, pen = [], float(_MARGIN)
    for character in text:
        if character == " ":
            pen += face("0").advance + tracking
        elif stamp := _blot(random) if character == BLOT else face(character):
            x, y = random.normal((pen + stamp.left, _BASELINE + stamp.top), jitter).round().astype(int).clip(0).tolist()
            placed.append((character, stamp.ink[: _ROWS - y], x, y))
            pen += max(stamp.advance + tracking, 0.75 * stamp.advance)
    width = max([round(pen), *(x + ink.shape[1] for _, ink, x, _ in placed)]) + _MARGIN
    line, owners = np.zeros((2, _ROWS, width), np.uint8)
    for number, (_, ink, x, y) in enumerate(placed, 1):
        window = np.s_[y : y + ink.shape[0], x : x + ink.shape[1]]
        owners[window][ink > line[window]] = number
        np.maximum(line[window], ink, out=line[window])
    return SetLine(line * np.float32(1 / 255), owners, "".join(character for character, *_ in placed))


def _blot(random: Random) -> Stamp:
    width, height = (random.uniform((0.5, 0.55), (1.3, 1.35)) * HEIGHT).astype(int).tolist()
    y, x = np.abs(np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j])
    squareness, roughness = random.choice([2, 2, 3, 8]), random.choice([0, 0.1, 0.3])
    is_ink = x**squareness + y**squareness + roughness * np.abs(noise(x.shape, 9, 9, random)) < 1
    return Stamp(is_ink * np.uint8(255), 3, -(HEIGHT + height) / 2 + random.normal(0, 3), width + 6)


def noise(shape: tuple[int, ...], grain_x: float, grain_y: float, random: Random) -> np.ndarray:
    """Smooth noise of about unit spread."""
    coarse = random.standard_normal((int(shape[0] / grain_y) + 2, int(shape[1] / grain_x) + 2), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def bent(line: SetLine, stretch: float, slant: float, random: Random) -> SetLine:
    """Stretch, slant, tilt and warp a line. The warp is what makes a few typefaces stand for many."""
    shape = _ROWS, round(line.ink.shape[1] * stretch)
    y, x = np.indices(shape, np.float32)
    warp = random.uniform(0, 1.3)
    across = (x + (y - HEIGHT) * slant + warp * noise(shape, 22, 18, random)) / stretch
    down = y + (x - shape[1] / 2) * random.normal(0, min(0.025, 7 / shape[1])) + warp * noise(shape, 30, 16, random)
    # Ink that later spreads still belongs to the character that it came from.
    owners = np.where(line.owners, line.owners, cv2.dilate(line.owners, np.ones((7, 5), np.uint8)))
    ink = cv2.remap(line.ink, across, down, cv2.INTER_LINEAR)
    return SetLine(ink, cv2.remap(owners, across, down, cv2.INTER_NEAREST), line.characters)


def worn(ink: np.ndarray, wear: float, random: Random) -> np.ndarray:
    """Ink as it lies on the paper. `wear` from 0 to 1 is how likely each kind of harm is, and how bad."""
    if random.random() < 0.3 + 0.5 * wear:  # Spread or starved, with a ragged edge.
        soft = cv2.GaussianBlur(ink, (0, 0), random.uniform(1, 2.2))
        soft += (
            noise(ink.shape, *random.uniform(2, 5, 2), random)
            * (random.uniform(0, 0.16) * wear)
            * np.minimum(4 * soft, 1)
        )
        ink = np.clip((soft - random.uniform(0.17, 0.68) * min(1, float(soft.max()))) * 6 + 0.5, 0, 1)
    if random.random() < 0.35 * wear:  # The coarse grid of a thermal head.
        coarse = cv2.resize(ink, None, None, *random.uniform(0.28, 0.55, 2), cv2.INTER_AREA)
        ink = cv2.resize(
            (coarse > random.uniform(0.3, 0.5)).astype(np.float32), ink.shape[::-1], interpolation=cv2.INTER_NEAREST
        )
    if random.random() < 0.6 * wear:  # Pale patches.
        patches = noise(ink.shape, *random.uniform(3, 16, 2), random)
        ink = ink * np.clip(1 - random.uniform(0.15, 0.6) * (patches + random.uniform(-0.6, 0.6)), 0.05, 1)
    if random.random() < 0.3 * wear:  # Dead heater elements or nozzles.
        grain = (random.uniform(2, 5), 500) if random.random() < 0.7 else (500, random.uniform(2, 4))
        ink = ink * np.clip(1 - (noise(ink.shape, *grain, random) - random.uniform(0.3, 1.2)), 0.1, 1)
    return ink


def stained(ink: np.ndarray, random: Random) -> np.ndarray:
    """With specks, and now and then a blot or a pen stroke."""
    ink = ink.copy()
    for _ in range(random.poisson(ink.shape[1] / HEIGHT * 0.5)):
        centre = random.integers((0, 0.25 * HEIGHT), (ink.shape[1], 1.7 * HEIGHT)).tolist()
        cv2.ellipse(
            ink, centre, random.integers(1, (3, 5)).tolist(), random.uniform(0, 180), 0, 360, random.uniform(0.4, 1), -1
        )
    if random.random() < 0.25:
        points = random.normal((random.uniform(0, ink.shape[1]), HEIGHT), 0.35 * HEIGHT, (3, 2)).astype(np.int32)
        cv2.polylines(ink, [points], False, 1, int(random.integers(1, 4)))
    return ink


def blots(random: Random) -> SetLine:
    """A line of stains alone."""
    shape = _ROWS, int(random.integers(1, 6) * HEIGHT)
    field = noise(shape, *random.uniform(5, 25, 2), random) + 0.3 * noise(shape, 4, 4, random)
    field -= np.square(np.linspace(-1.8, 1.8, _ROWS, dtype=np.float32))[:, None] + random.uniform(-0.3, 0.8)
    return SetLine(np.clip(4 * field, 0, 1), np.zeros(shape, np.uint8), "")


def scanned(ink: np.ndarray, least_height: float, random: Random) -> np.ndarray:
    """A grey picture of the ink, taken at some resolution and brought to about the height that ExtractText gives."""
    zoom = np.exp(random.uniform(np.log(least_height), np.log(HEIGHT))) / HEIGHT
    small = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), random.uniform(0.2, 0.85))
    small += random.standard_normal(small.shape, np.float32) * random.uniform(0, 0.035)
    if random.random() < 0.25:  # Scanners often harden the contrast.
        small = np.clip((small - random.uniform(0.25, 0.5) * small.max()) * random.uniform(2, 8) + 0.5, 0, 1)
    size = np.multiply(ink.shape[::-1], LINE_HEIGHT / HEIGHT * random.uniform(0.85, 1.15)).astype(int).tolist()
    return np.clip(235 - random.uniform(70, 220) * cv2.resize(small, size), 0, 255).astype(np.uint8)
