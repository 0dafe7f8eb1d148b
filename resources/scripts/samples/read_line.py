"""Makes the samples of the example read_line: single lines, photographed a little askew."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/read_line/samples")
LINES = {  # The text, its colour and the ground's.
    "lot": ("LOT 4471-B EXP 03/2029", (35, 35, 40), (222, 214, 190)),
    "serial": ("SN 8836-K52", (225, 228, 230), (40, 60, 105)),
    "sentence": ("Store below 25 degrees, away from light.", (60, 60, 60), (236, 236, 232)),
    "blank": ("", (0, 0, 0), (200, 200, 196)),
}


def main() -> None:
    random, font = np.random.default_rng(2), ImageFont.load_default(64)
    for name, (text, ink, ground) in LINES.items():
        line = Image.new("RGB", (max(round(font.getlength(text)), 300) + 50, 104), ground)
        ImageDraw.Draw(line).text((25, 12), text, ink, font)
        line = line.rotate(random.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=ground)
        pixels = np.array(line.filter(ImageFilter.GaussianBlur(1.3)).reduce(2), float)
        pixels = pixels * np.linspace(1, 0.7, pixels.shape[1])[:, None] + random.normal(0, 5, pixels.shape)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(SAMPLES / f"{name}.jpg", quality=80)


if __name__ == "__main__":
    main()
