"""Draws invented photos of seven-segment displays: panel, window, digits, reflections and a poor camera.

A display is laid out in its own coordinates, where the digits reach from y = -0.5 to 0.5 and are centred on x = 0.
"""

import string
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

LIT = {
    "0": ["abcdef"],
    "1": ["bc"],
    "2": ["abdeg"],
    "3": ["abcdg"],
    "4": ["bcfg"],
    "5": ["acdfg"],
    "6": ["acdefg"] * 5 + ["cdefg"],
    "7": ["abc"] * 3 + ["abcf"],
    "8": ["abcdefg"],
    "9": ["abcdfg"] * 4 + ["abcfg"],
    "-": ["g"],
}
PANEL_FONTS = ("DejaVuSans-Bold.ttf", "DejaVuSans.ttf", "NimbusSans-Bold.otf", "NimbusSansNarrow-Bold.otf")
FINE = 2  # Shapes are drawn at this many times the picture's size.


@dataclass
class Display:
    text: str
    places: list[float]  # The x of each character's centre.
    lit: list[np.ndarray]
    unlit: list[np.ndarray]
    half_width: float
    window: np.ndarray


def log_uniform(random, low, high):
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def box(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def project(points, homography):
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography)[0]


def segment_shapes(random, width, stroke):
    """The seven hexagons of one digit. `bevel` runs from square outer corners to pointed ones."""
    x, y, half = (width - stroke) / 2, (1 - stroke) / 2, stroke / 2
    gap, bevel = random.uniform(0, 0.025), random.uniform(-1, 1)

    def bar(start, end, outer_at_start, outer_at_end):
        along = np.subtract(end, start) / np.hypot(*np.subtract(end, start))
        out = np.array([along[1], -along[0]]) * half
        start, end, tip = start + along * gap, end - along * gap, along * half
        outer = [start + out + tip * outer_at_start, end + out - tip * outer_at_end]
        return np.array([start, *outer, end, end - out - tip, start - out + tip])

    return {
        "a": bar((-x, -y), (x, -y), bevel, bevel),
        "b": bar((x, -y), (x, 0), bevel, 1),
        "c": bar((x, 0), (x, y), 1, bevel),
        "d": bar((x, y), (-x, y), bevel, bevel),
        "e": bar((-x, y), (-x, 0), bevel, 1),
        "f": bar((-x, 0), (-x, -y), 1, bevel),
        "g": bar((-x, 0), (x, 0), 1, 1),
    }


def random_text(random):
    count = random.choice([1, 2, 3, 4, 5, 6], p=[0.02, 0.06, 0.14, 0.36, 0.34, 0.08])
    text = "".join(random.choice(list("0123456789011"), count))
    if count > 1 and random.random() < 0.8:
        place = random.integers(1, count)
        text = text[:place] + (":" if random.random() < 0.07 else ".") + text[place:]
    return "-" + text if count < 6 and random.random() < 0.05 else text


def lay_out(random, text):
    width, stroke = random.uniform(0.4, 0.62), log_uniform(random, 0.06, 0.16)
    pitch, dot = width + random.uniform(0.16, 0.42), stroke * random.uniform(0.45, 0.75)
    slant = np.array([[1, 0], [-random.uniform(-0.06, 0.22), 1]])
    shapes, cells = segment_shapes(random, width, stroke), sum(character in LIT for character in text)
    dot_x, dot_y = random.uniform(0.44, 0.56) * pitch, 0.5 - dot + random.uniform(-0.02, 0.06)
    x, places, lit, unlit = -(cells + 1) / 2 * pitch, [], [], []
    for character in text:
        if character in LIT:
            x += pitch
            names = LIT[character][random.integers(len(LIT[character]))]
            for name, shape in shapes.items():
                (lit if name in names else unlit).append(shape @ slant + (x, 0))
        else:
            for y in [dot_y] if character == "." else [-0.2, 0.2]:
                lit.append((box(-dot, -dot, dot, dot) + np.array([dot_x, y])) @ slant + (x, 0))
        places.append(x if character in LIT else x + pitch / 2)
    half_width = ((cells - 1) * pitch + width) / 2
    left = half_width + random.uniform(0.1, 0.6) + pitch * random.choice([0, 0, 1, 1, 2, 3])
    right = half_width + random.uniform(0.08, 0.6) + pitch * random.choice([0, 0, 0, 1])
    top, bottom = 0.44 + 0.5 * random.random(2) ** 1.4
    return Display(text, places, lit, unlit, half_width, box(-left, -top, right, bottom + 0.08))


@cache
def textures():
    """Overlapping shapes of every size, which have the statistics of real surroundings. Values run from 0 to 1."""
    random, made = np.random.default_rng(0), []
    for _ in range(24):
        picture, smallest = np.full((640, 640), 80, np.uint8), log_uniform(random, 2, 16)
        for _ in range(int(12000 / smallest**1.5)):
            x, y, level = random.integers((0, 0, 0), (640, 640, 256)).tolist()
            size = min(smallest / random.random() ** 0.7, 120) * random.uniform(0.3, 1.8, 2)
            if random.random() < 0.7:
                cv2.ellipse(picture, ((x, y), 2 * size, random.uniform(0, 180)), level, -1)
            else:
                corners = cv2.boxPoints(((x, y), size * (1, 3), random.normal(0, 25)))
                cv2.fillPoly(picture, [corners.astype(np.int32)], level)
        picture = cv2.GaussianBlur(picture.astype(np.float32) / 255, (0, 0), log_uniform(random, 0.6, 3))
        made.append(picture ** np.float32(random.uniform(1, 3)))
    return made


@cache
def words():
    random, made = np.random.default_rng(1), []
    for _ in range(300):
        letters = string.ascii_uppercase + "EISLT" * 2 if random.random() < 0.8 else string.ascii_letters
        word = "".join(random.choice(list(letters), random.integers(3, 10)))
        picture = Image.new("L", (420, 70))
        ImageDraw.Draw(picture).text((4, 4), word, 255, ImageFont.truetype(random.choice(PANEL_FONTS), 40))
        made.append(np.array(picture.crop(picture.getbbox())))
    return made


class Canvas:
    """Gives layers of one picture, as arrays from 0 to 1. `homography` maps the display into the picture."""

    def __init__(self, random, size, homography):
        self.random, self.size, self.homography = random, size, homography
        self.digit_height = float(np.hypot(*np.subtract(*project([[0, 0.5], [0, -0.5]], homography))))

    def fill(self, polygons, shift=(0, 0)):
        fine = np.zeros((self.size[1] * FINE, self.size[0] * FINE), np.uint8)
        if len(polygons):
            points = (project(np.concatenate(polygons) + shift, self.homography) * FINE - 0.5) * 16
            ends = np.cumsum([len(polygon) for polygon in polygons])[:-1]
            for polygon in np.split(points.astype(np.int32), ends):
                cv2.fillConvexPoly(fine, polygon, 255, cv2.LINE_8, 4)
        return cv2.resize(fine, self.size, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)

    def texture(self, low=0.5, high=3):
        zoom = log_uniform(self.random, low, high) * self.digit_height / 40
        width, height = (int(np.clip(side / zoom, 2, 640)) for side in self.size)
        x, y = self.random.integers(0, (641 - width, 641 - height))
        return cv2.resize(textures()[self.random.integers(24)][y : y + height, x : x + width], self.size)

    def light(self, spread):
        """A smooth field around 1."""
        coarse = np.exp(self.random.normal(0, spread, (self.random.integers(2, 4), self.random.integers(2, 7))))
        return cv2.resize(coarse.astype(np.float32), self.size)

    def patches(self, share):
        """A few ragged areas, which cover about this share of the picture."""
        field = self.texture(5, 16) + 0.3 * self.texture() + self.light(0.25)
        edge = np.sort(field[::6, ::6], None)[int(-share * field[::6, ::6].size) - 1]
        return np.clip((field - edge) * log_uniform(self.random, 4, 40), 0, 1)

    def word(self, x, y, height):
        word = words()[self.random.integers(300)]
        scale = height / len(word)
        place = np.array([[scale, 0, x - scale * word.shape[1] / 2], [0, scale, y - height / 2], [0, 0, 1]])
        return cv2.warpPerspective(word, self.homography @ place, self.size) * np.float32(1 / 255)


def draw_panel(canvas, display):
    random = canvas.random
    level = random.uniform(0.4, 1.1) if random.random() < 0.8 else random.uniform(0.05, 0.4)
    panel = level * canvas.light(0.12)
    for side in (1, -1):
        if random.random() < (0.8 if side > 0 else 0.3):
            height = random.uniform(0.3, 1.0)
            y = display.window[1 + side, 1] + side * (height / 2 + random.uniform(0.15, 0.7))
            ink = level * random.uniform(0.02, 0.6) if level > 0.3 else 0.9
            panel += (ink - panel) * canvas.word(random.normal(-0.3, 0.8), y, height)
    if random.random() < 0.3:
        surround = 1 - canvas.fill([display.window * random.uniform((1.1, 2), (2.5, 6))])
        panel += (canvas.texture() - panel) * surround
    if random.random() < 0.4:
        panel *= 1 - random.uniform(0.3, 0.9) * canvas.patches(random.uniform(0.03, 0.3))
    if random.random() < 0.5:
        rim = canvas.fill([display.window + box(-1, -1, 1, 1) * random.uniform(0.01, 0.12)])
        panel += (random.uniform(0, 0.7) * level - panel) * rim
    return panel


def recess(canvas, display):
    """The shade inside a sunken window, and the seam along its walls, which can pass for a 1."""
    random, light = canvas.random, np.float32(1)
    if random.random() < 0.6:
        inner = display.window + box(1, 1, -1, -1) * random.uniform(0, 0.12) + random.normal(0, (0.12, 0.08))
        softness = int(canvas.digit_height * random.uniform(0, 0.25)) * 2 + 1
        light = 1 - random.uniform(0.2, 0.85) * (1 - cv2.blur(canvas.fill([inner]), (softness, softness)))
    if random.random() < 0.4:
        side = random.choice([0, 2])
        edge = display.window[side, 0]
        x = np.sign(edge) * max(abs(edge) - random.uniform(0.05, 0.3), display.half_width + 0.15)
        seam = box(x, display.window[0, 1], x + random.uniform(0.03, 0.14), display.window[2, 1])
        light = light * (1 - random.uniform(0.3, 0.8) * canvas.fill([seam]))
    return light


def draw_glass(canvas, display, harshness):
    """What shows in the window: dark digits on a liquid crystal, or bright ones, under the reflections of a pane."""
    random = canvas.random
    lit, level = canvas.fill(display.lit), log_uniform(random, 0.07, 0.9)
    lit *= np.minimum(canvas.light(0.2), 1.1)
    if random.random() < 0.15:
        lit = np.maximum(lit, canvas.fill(display.unlit) * random.uniform(0.03, 0.18))
    if random.random() < 0.14:
        level, contrast = level / 5, random.uniform(0.3, 1.2)
        glass = level + contrast * (lit + random.uniform(0, 0.8) * cv2.blur(lit, (5, 5)))
    else:
        depth = random.uniform(0.3, 0.9)
        glass, contrast = level * canvas.light(0.2) * (1 - depth * lit), level * depth
        if random.random() < 0.5:  # The digits float above their backing and cast a shadow on it.
            shadow = cv2.blur(canvas.fill(display.lit, random.normal(0, (0.12, 0.05))), (3, 3))
            glass *= 1 - random.uniform(0.1, 0.7) * depth * shadow
    glass *= recess(canvas, display)
    glass += contrast * harshness * log_uniform(random, 0.1, 1.6) * canvas.texture(0.8, 6)
    for _ in range(random.choice([0, 1, 1, 2])):
        mirrored = canvas.patches(random.uniform(0.03, 0.35)) * (random.random() + canvas.texture())
        glass += contrast * harshness * log_uniform(random, 0.3, 3.5) * mirrored
    if random.random() < 0.2:  # A glint: a narrow, ragged streak.
        streak = box(-1, -1, 1, 1) * random.uniform((0.02, 0.1), (0.18, 0.7)) @ [[1, 0], [random.normal(0, 0.4), 1]]
        glint = canvas.fill([streak], (random.uniform(-1, 1) * display.half_width, random.normal(0, 0.3)))
        glass += contrast * harshness * log_uniform(random, 1, 6) * glint * (0.2 + canvas.texture(0.3, 1))
    return glass + random.uniform(0, 0.5) * (random.random() < 0.25), contrast


def photograph(random, display, size, homography, harshness=1.0):
    """An 8-bit grey picture of `size` (width, height). `harshness` scales the reflections."""
    canvas = Canvas(random, size, homography)
    picture = draw_panel(canvas, display)
    glass, contrast = draw_glass(canvas, display, harshness)
    picture += (glass - picture) * canvas.fill([display.window])
    picture /= max(1, float(np.median(glass[::4, ::4])) * 1.15)
    blur = canvas.digit_height * log_uniform(random, 0.008, 0.05) * random.uniform(0.7, 1.3, 2)
    picture += random.standard_normal(picture.shape, np.float32) * contrast * log_uniform(random, 0.01, 0.14)
    picture = cv2.GaussianBlur(picture, (0, 0), sigmaX=blur[0], sigmaY=blur[1])
    picture = cv2.pow(np.clip(picture, 1e-4, 1), random.uniform(0.7, 1.25))
    return cv2.convertScaleAbs(picture, alpha=255)


def view(random, centre, digit_height, angle, perspective=1.0):
    """The homography of a camera that sees the display at this place, size and angle, a little from the side."""
    cos, sin = digit_height * np.cos(np.radians(angle)), digit_height * np.sin(np.radians(angle))
    tilt = np.array([[random.uniform(0.82, 1.15), 0, 0], [0, 1, 0], [*random.normal(0, 0.022 * perspective, 2), 1]])
    return np.array([[cos, -sin, centre[0]], [sin, cos, centre[1]], [0, 0, 1]]) @ tilt
