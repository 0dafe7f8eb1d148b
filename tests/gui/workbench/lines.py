"""Lines of print for the tests to read."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def printed(text, pitch=34, seed=0, ink=40, paper=210):
    page = Image.new("L", (40 + pitch * len(text), 80), paper)
    for place, character in enumerate(text):
        ImageDraw.Draw(page).text((20 + pitch * (place + 0.5), 40), character, ink, ImageFont.load_default(40), "mm")
    noise = np.random.default_rng(seed).normal(0, 4, (page.height, page.width))
    return np.clip(np.asarray(page) + noise, 0, 255).astype(np.uint8)
