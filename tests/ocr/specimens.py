"""Print for the tests and benchmarks, in the typeface that comes with Pillow, which no shipped font was trained on."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphwire_filters.core import Region
from glyphwire_filters.ocr.samples import CharacterSample
from glyphwire_filters.ocr.splitting import split_region_into_multiple_characters


@cache
def _font(size):
    return ImageFont.load_default(size)


def printed(text, size=44, tracking=2, margin=16):
    """Black on white; a capital is about 0.7 of the size high."""
    lines, font = text.split("\n"), _font(size)
    width = max(font.getlength(line) + tracking * len(line) for line in lines)
    picture = Image.new("L", (round(width) + 2 * margin, round(1.3 * size * len(lines)) + 2 * margin), 255)
    for row, line in enumerate(lines):
        x = margin
        for character in line:
            ImageDraw.Draw(picture).text((x, margin + 1.3 * size * row), character, 0, font)
            x += font.getlength(character) + tracking
    return np.array(picture)


def photographed(picture, seed=0, angle=0.0, noise=5, blur=0.8):
    """Turned clockwise, soft, of less contrast and noisy."""
    turned = np.array(Image.fromarray(picture).rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255))
    soft = cv2.GaussianBlur(turned.astype(np.float32), (0, 0), blur)
    return (50 + 0.65 * soft + np.random.default_rng(seed).normal(0, noise, soft.shape)).clip(0, 255).astype(np.uint8)


def ink_of(picture):
    return Region.from_mask(picture < 128)


def glyphs_of(text, **settings):
    return split_region_into_multiple_characters(ink_of(printed(text, **settings))).regions


def noisy_samples(characters, count, seed):
    """Each is photographed by itself, at its own size, turn, sharpness and threshold."""
    random, samples = np.random.default_rng(seed), []
    for character in characters:
        for _ in range(count):
            glyph = printed(character, size=int(random.integers(34, 52)), margin=4)
            photo = photographed(glyph, random, random.uniform(-4, 4), noise=9, blur=random.uniform(0.5, 1.2))
            samples.append(CharacterSample(Region.from_mask(photo < random.uniform(125, 160)), character))
    return samples
