"""Makes the samples of the example production_year: rating plates, whose verdicts stay the same until 2098."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/production_year/samples")
YEARS = {"recent": "2021", "first_allowed": "2013", "too_old": "2012", "future": "2098", "stained": "2018", "blank": ""}


def plate(year: str, is_stained: bool, random: np.random.Generator) -> Image.Image:
    """At twice the final size."""
    metal = Image.new("L", (880, 480), 70)
    pen, small, large = ImageDraw.Draw(metal), ImageFont.load_default(40), ImageFont.load_default(84)
    pen.rounded_rectangle((30, 30, 850, 450), 30, 205)
    for x in (70, 810):
        pen.circle((x, 240), 14, 110)
    pen.text((120, 70), "PUMP P-40   230 V   50 Hz", 45, small)
    pen.text((120, 140), f"No. {random.integers(100_000, 999_999)}", 45, small)
    pen.text((120, 300), "YEAR", 45, small)
    pen.rectangle((300, 240, 720, 410), outline=70, width=4)
    left = 385 + random.uniform(-10, 10)
    for place, digit in enumerate(year):
        pen.text((left + 62 * place, 274), digit, 35, large, stroke_width=1)
    if is_stained:
        pen.ellipse((left + 178, 290, left + 246, 366), 60)
    return metal


def photographed(metal: Image.Image, random: np.random.Generator) -> Image.Image:
    turned = metal.rotate(random.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=70)
    pixels = np.array(turned.filter(ImageFilter.GaussianBlur(1.2)).reduce(2), float)
    pixels = pixels * np.linspace(1.05, random.uniform(0.6, 0.9), pixels.shape[1]) + random.normal(0, 3, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def main() -> None:
    random = np.random.default_rng(3)
    for name, year in YEARS.items():
        photographed(plate(year, name == "stained", random), random).save(SAMPLES / f"{name}.jpg", quality=85)


if __name__ == "__main__":
    main()
