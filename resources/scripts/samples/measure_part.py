"""Makes the pictures of the example measure_part: a backlit plate of known size, through a lens that bends.

A shape is a function that gives each point's distance outside it, in millimetres.
"""

import cv2
import numpy as np
from PIL import Image

from glyphwire_filters.core import shipped

FOLDER = shipped("projects/measure_part")
WIDTH, HEIGHT, PIXEL = 800, 600, 0.125


def plane() -> np.ndarray:
    """Where each pixel looks, as x + iy in millimetres."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    seen = x - WIDTH / 2 + 1j * (y - HEIGHT / 2)
    straight = seen * (1 + 0.05 * abs(seen / 500) ** 2)
    return PIXEL * straight / (1 + 2e-5 * straight.imag)


def box(at: np.ndarray, width: float, height: float) -> np.ndarray:
    return np.maximum(abs(at.real) - width / 2, abs(at.imag) - height / 2)


def plate(at: np.ndarray, spacing: float, bore: float) -> np.ndarray:
    """50 × 30 mm, with a corner cut off, a notch, a bore and a small hole."""
    body = np.maximum(box(at, 50, 30), (at.real + at.imag - 33) / 2**0.5)
    cuts = box(at + 25 - 8j, 8, 5), abs(at + 12) - bore / 2, abs(at + 12 - spacing) - 2.5
    return np.maximum(body, -np.minimum.reduce(cuts))


def chessboard(at: np.ndarray) -> np.ndarray:
    """12 × 9 squares of 7 mm."""
    x, y = (np.arcsin(np.sin(np.pi * side / 7)) * 7 / np.pi for side in (at.real, at.imag + 3.5))
    return np.maximum(np.sign(x * y) * np.minimum(abs(x), abs(y)), box(at, 83.6, 62.6))


def save(name: str, outside: np.ndarray, random: np.random.Generator) -> None:
    light = 225 - 25 * abs(plane() / 60) ** 2
    pixels = cv2.GaussianBlur(35 + (light - 35) * np.clip(0.5 + outside / PIXEL, 0, 1), (0, 0), 0.8)
    pixels += random.normal(0, 2, pixels.shape)
    Image.fromarray(np.rint(pixels).astype(np.uint8)).save(FOLDER / f"{name}.jpg", quality=85)


def main() -> None:
    (FOLDER / "samples").mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(6)
    save("chessboard", chessboard(plane() * np.exp(0.03j)), random)
    for name, centre, clockwise, spacing, bore in (
        ("reference", 0, 0, 25, 10),
        ("samples/good", 12 + 5j, 37, 25, 10),
        ("samples/turned", -15 - 6j, -118, 25.04, 9.97),
        ("samples/bore_too_large", -8 + 7j, 171, 25, 10.25),
    ):
        save(name, plate((plane() - centre) * np.exp(-1j * np.radians(clockwise)), spacing, bore), random)


if __name__ == "__main__":
    main()
