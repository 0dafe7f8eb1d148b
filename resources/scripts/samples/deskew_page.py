"""Makes the samples of the example deskew_page: scanned pages with known tilts."""

import textwrap

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/deskew_page/samples")
TEXT = (
    "Check each carton against the packing list before the pallet leaves the dock. The lot code is printed on the "
    "short side, below the date, and must be legible from one metre. Set aside any carton whose code is smeared or "
    "missing, and note its position on the pallet. Keep the signed list with the delivery papers for two years. "
)


def page(columns: int, random: np.random.Generator) -> Image.Image:
    """At twice the final size. The columns' lines are not level with each other."""
    sheet = Image.new("L", (1200, 1400), 236)
    pen = ImageDraw.Draw(sheet)
    pen.text((90, 80), "Goods inward: daily checks", 30, ImageFont.load_default(56))
    lines = textwrap.wrap(TEXT * 12, 76 // columns - 2)
    for column in range(columns):
        text = "\n".join(lines[26 * column : 26 * (column + 1)])
        top = 200 + column * random.uniform(5, 12)
        pen.multiline_text((90 + column * 530, top), text, 40, ImageFont.load_default(28), spacing=14)
    return sheet


def scanned(sheet: Image.Image, clockwise: float, lid: int, random: np.random.Generator) -> Image.Image:
    turned = sheet.rotate(-clockwise, Image.Resampling.BICUBIC, expand=True, fillcolor=lid)
    pixels = np.array(turned.filter(ImageFilter.GaussianBlur(0.8)).reduce(2), float)
    pixels = pixels * np.linspace(1, 0.8, pixels.shape[1]) + random.normal(0, 3, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def main() -> None:
    random = np.random.default_rng(4)
    for name, columns, clockwise, lid in (
        ("letter", 1, 3.4, 245),
        ("columns", 2, -12.7, 245),
        ("dark_lid", 1, -1.2, 25),
    ):
        scanned(page(columns, random), clockwise, lid, random).save(SAMPLES / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
