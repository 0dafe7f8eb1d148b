"""Makes the samples of the example chip_marking: logic chips with faint laser marks, lit from behind."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/chip_marking/samples")


def chip(lines: tuple[str, ...], random: np.random.Generator) -> Image.Image:
    picture = Image.new("L", (900, 700), 255)
    pen = ImageDraw.Draw(picture)
    for x in range(170, 740, 80):
        pen.rectangle((x, 226, x + 14, 474), 150)
    pen.rectangle((130, 245, 770, 455), 52)
    pen.ellipse((108, 326, 156, 374), 40)
    pen.rectangle((100, 320, 129, 380), 255)
    pen.ellipse((680, 325, 730, 375), 44)
    for row, line in enumerate(lines):
        pen.text((240, 280 + 70 * row), line, 84, ImageFont.load_default(56))
    grain = random.normal(0, 4, (700, 900)) * (np.array(picture) < 255)
    return Image.fromarray((np.array(picture) + grain).clip(0, 255).astype(np.uint8))


def main() -> None:
    SAMPLES.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(9)
    for name, lines, clockwise in (
        ("gate", ("21K4TRB", "DM74LS08N"), 7),
        ("upside_down", ("74HC595N", "CK2238"), 168),
        ("unmarked", (), -20),
    ):
        shift = tuple(random.uniform(-40, 40, 2))
        frame = chip(lines, random).rotate(-clockwise, Image.Resampling.BICUBIC, translate=shift, fillcolor=255)
        frame.filter(ImageFilter.GaussianBlur(0.8)).save(SAMPLES / f"{name}.jpg", quality=88)


if __name__ == "__main__":
    main()
