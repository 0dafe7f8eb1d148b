"""Makes the samples of the example binarise_page: spoiled pages whose ink is known. It prints the ink's areas."""

import textwrap
from typing import NamedTuple

import cv2
import numpy as np
import numpy.typing as npt
from PIL import Image, ImageDraw, ImageFont

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/binarise_page/samples")
WIDTH, HEIGHT = 760, 420
TEXT = (
    "Received this day 14 casks of lamp oil at 3.25 the cask, 6 bales of sailcloth and 40 fathoms of rope, all in "
    "good order. Two casks were found to be leaking and are to be returned by the next carrier. "
)


class Damage(NamedTuple):
    """Each is the share of the light that it takes away."""

    ink: float = 0.75
    fading: float = 0.0  # Of the ink, at the right edge.
    stains: float = 0.0
    show_through: float = 0.0


PAGES = {
    "stained": Damage(stains=0.5),
    "faded": Damage(ink=0.5, fading=0.6, stains=0.1),
    "show_through": Damage(show_through=0.35, stains=0.1),
}


def _print(text: str, heading: str) -> npt.NDArray[np.float32]:
    sheet = Image.new("L", (2 * WIDTH, 2 * HEIGHT))
    pen = ImageDraw.Draw(sheet)
    pen.text((60, 20), heading, 255, ImageFont.load_default(200), stroke_width=7)
    lines = "\n".join(textwrap.wrap(text, 42)[:6])
    pen.multiline_text((60, 270 if heading else 90), lines, 255, ImageFont.load_default(68), spacing=22, stroke_width=1)
    return np.array(sheet.reduce(2), np.float32) / 255


def _clouds(size: int, random: np.random.Generator) -> npt.NDArray[np.float32]:
    coarse = random.normal(size=(HEIGHT // size + 2, WIDTH // size + 2)).astype(np.float32)
    return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def spoiled_page(damage: Damage, seed: int = 0) -> tuple[npt.NDArray[np.uint8], npt.NDArray[np.bool_]]:
    """A colour picture of a page, and its true ink."""
    random = np.random.default_rng(seed)
    front = _print(TEXT * 2, "L e d g e r  2 7")
    back = cv2.GaussianBlur(_print(TEXT[40:] * 2, "")[:, ::-1], (0, 0), 2.2)
    density = damage.ink * (1 + 0.06 * _clouds(12, random)) * np.linspace(1, 1 - damage.fading, WIDTH)
    wet = _clouds(130, random) + 0.25 * _clouds(25, random) + 0.06 * _clouds(6, random)
    light = (1 - density * front) * (1 - damage.show_through * back) * (1 - damage.stains / (1 + np.exp(2 - 5 * wet)))
    light = cv2.GaussianBlur(light * (1 + 0.012 * _clouds(3, random)), (0, 0), 0.8)
    pixels = light[..., None] * (228, 212, 178) + random.normal(0, 2.5, (HEIGHT, WIDTH, 1))
    return pixels.clip(0, 255).astype(np.uint8), front > 0.5


def main() -> None:
    for seed, (name, damage) in enumerate(PAGES.items()):
        pixels, ink = spoiled_page(damage, seed)
        Image.fromarray(pixels).save(SAMPLES / f"{name}.jpg", quality=80)
        print(name, ink.sum())


if __name__ == "__main__":
    main()
