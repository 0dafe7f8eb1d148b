"""Makes the pictures of the example label_check: a carton's label, with a GS1 Data Matrix beside its print."""

import numpy as np
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphwire_filters.core import shipped

FOLDER = shipped("projects/label_check")
GTIN = "09521234543213"  # The prefix 952 is set aside for examples.


def label(lot: str, expiry: str, coded: str) -> Image.Image:
    """At twice the final size."""
    picture = Image.new("L", (1440, 1200), 95)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((240, 320, 1200, 880), 24, 228)
    pen.ellipse((290, 360, 450, 520), 40)
    pen.polygon([(325, 475), (365, 385), (425, 450), (375, 450)], 228)
    pen.text((480, 392), "Saline 0.9%", 40, ImageFont.load_default(84))
    for y, heading, value in ((600, "LOT", lot), (720, "EXP", expiry)):
        pen.text((290, y + 14), heading, 40, ImageFont.load_default(44))
        pen.text((430, y), value, 30, ImageFont.load_default(68))
    code = zxingcpp.create_barcode(f"(01){GTIN}{coded}", zxingcpp.BarcodeFormat.DataMatrix, gs1=True, force_square=True)
    modules = Image.fromarray(np.array(code.to_image(scale=11, add_quiet_zones=False)))
    picture.paste(modules.point(lambda value: 228 if value else 30), (900, 580))
    return picture


def photographed(picture: Image.Image, clockwise: float, shift: float, random: np.random.Generator) -> Image.Image:
    moved = picture.rotate(-clockwise, Image.Resampling.BICUBIC, translate=(shift, -shift / 2), fillcolor=95)
    pixels = np.array(moved.filter(ImageFilter.GaussianBlur(1.2)).reduce(2))
    light = np.linspace(1, random.uniform(0.55, 0.8) if clockwise else 1, pixels.shape[1])
    return Image.fromarray((pixels * light + random.normal(0, 2.5, pixels.shape)).clip(0, 255).astype(np.uint8))


def main() -> None:
    (FOLDER / "samples").mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(4)
    for name, lot, expiry, coded, clockwise, shift in (
        ("reference", "A24K17", "03/2029", "(17)290300(10)A24K17", 0, 0),
        ("samples/good", "C58R36", "11/2028", "(17)281100(10)C58R36", 24, 60),
        ("samples/upside_down", "H73T49", "06/2030", "(17)300600(10)H73T49", -161, -50),
        ("samples/wrong_lot", "C58R35", "11/2028", "(17)281100(10)C58R36", -12, 30),
    ):
        photographed(label(lot, expiry, coded), clockwise, shift, random).save(FOLDER / f"{name}.jpg", quality=85)
    photographed(Image.new("L", (1440, 1200), 95), 1, 0, random).save(FOLDER / "samples/no_label.jpg", quality=60)


if __name__ == "__main__":
    main()
