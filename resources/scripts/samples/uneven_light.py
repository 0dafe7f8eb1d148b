"""Makes the samples of the example uneven_light: one label of 36 characters, under three lights."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/uneven_light/samples")
LINES = ("LOT 4827 A3951", "EXP 2031 MAR 07", "SN 5562 0948 KD")
WIDTH, HEIGHT = 560, 240


def label() -> np.ndarray:
    """The share of the light that each pixel reflects."""
    sheet = Image.new("L", (WIDTH, HEIGHT), 230)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(44)
    for row, line in enumerate(LINES):
        for column, character in enumerate(line):
            pen.text((42 + 34 * column, 55 + 65 * row), character, 55, font, anchor="mm")
    tilted = sheet.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=230)
    return np.array(tilted.filter(ImageFilter.GaussianBlur(0.7))) / 255


def main() -> None:
    random = np.random.default_rng(4)
    y, x = np.mgrid[:HEIGHT, :WIDTH] / WIDTH
    lights = {
        "even": np.full(x.shape, 0.9),
        "side_light": 1 - 0.55 * x,
        "spotlight": 0.45 + 0.55 * np.exp(-((x - 0.35) ** 2 + (y - 0.15) ** 2) / 0.1),
    }
    for name, light in lights.items():
        pixels = 255 * label() * light + random.normal(0, 2.5, light.shape)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(SAMPLES / f"{name}.jpg", quality=85)


if __name__ == "__main__":
    main()
