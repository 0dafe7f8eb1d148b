"""A sheet of paper that remembers where each word was printed, for samples, tests and benchmarks."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphwire.project.file import read_project, write_project
from glyphwire.project.model import Sample
from glyphwire_filters.core import shipped

_PROSE = """the of and to in is that for with as on by each from this are be at or when before after every must never
always pump valve filter seal bearing shaft motor housing pressure water steel brass check clean replace tighten
inspect measure record store supply return level flow speed load weight surface inner outer second first slowly
daily weekly spare worn loose dry cold warm operator manual warning service interval temperature"""


@cache
def font_of(file, size):
    """Without a file, the typeface that comes with Pillow."""
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


def sentence(random, count):
    return " ".join(random.choice(_PROSE.split(), count).tolist()).capitalize()


def wrapped(text, font, width):
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".strip()
        lines[-1:] = [longer] if font.getlength(longer) <= width or not lines[-1] else [lines[-1], word]
    return lines


class Sheet:
    def __init__(self, width, height):
        self.picture = Image.new("L", (round(width), round(height)), 255)
        self.draw = ImageDraw.Draw(self.picture)
        self.words, self.places = [], []

    def write(self, text, x, baseline, font, tone=0, justified_to=None):
        words, space = text.split(), font.getlength(" ")
        if justified_to and len(words) > 1:
            space = min((justified_to - sum(map(font.getlength, words))) / (len(words) - 1), 3 * space)
        for word in words:
            self.draw.text((x, baseline), word, tone, font, anchor="ls")
            self.words.append(word)
            self.places.append((x + font.getlength(word) / 2, baseline - 0.3 * font.size))
            x += font.getlength(word) + space

    def scanned(self, random, tilt=0.0, noise=0.0):
        """The picture turned clockwise, soft, and with noise also unevenly lit; and where its words now lie."""
        pixels = np.array(self.picture, np.float32)
        turn = cv2.getRotationMatrix2D(np.divide(self.picture.size, 2).tolist(), -tilt, 1)
        pixels = cv2.warpAffine(pixels, turn, self.picture.size, flags=cv2.INTER_CUBIC, borderValue=255)
        if noise:
            light = np.linspace(*random.permutation([0.97, random.uniform(0.7, 0.9)]), pixels.shape[1])
            pixels = cv2.GaussianBlur(pixels, (0, 0), 0.6) * light + random.normal(0, noise, pixels.shape)
        return pixels.clip(0, 255).astype(np.uint8), np.reshape(self.places, (-1, 2)) @ turn[:, :2].T + turn[:, 2]


def save_samples(name, samples):
    """Write an example's pictures, and their expected outputs into its project."""
    file = shipped(f"projects/{name}/{name}.gwproj")
    for picture, (pixels, _) in samples.items():
        Image.fromarray(pixels).save(file.parent / "samples" / picture)
    listed = tuple(Sample(f"samples/{picture}", expected) for picture, (_, expected) in samples.items())
    write_project(replace(read_project(file), samples=listed), file)
