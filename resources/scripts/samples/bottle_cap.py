"""Makes the samples of the example bottle_cap: a code printed along the rim of a cap."""

import math

import cv2
import numpy as np

from resources.scripts.fonts.faces import Random, outline_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, stamp

# The text, the radius that it follows, and the direction of its middle in degrees from the top.
CAPS = {"centred": ("L2748 12/2031", 135, 0), "turned": ("B5196 03/2030", 128, 14), "tight": ("K83 07/29", 100, -10)}
_PITCH = 22


def cap(text: str, radius: float, direction: float, random: Random) -> np.ndarray:
    page, (x, y) = paper(440, 440, 45, random), random.uniform(212, 228, 2)
    cv2.circle(page, (round(x), round(y)), 195, 205, -1, cv2.LINE_AA)
    cv2.circle(page, (round(x), round(y)), 178, 170, 3, cv2.LINE_AA)
    for place, character in enumerate(text):
        angle = math.radians(direction) + (place - (len(text) - 1) / 2) * _PITCH / radius
        ink = lettering(character, outline_face("DejaVuSansMono.ttf"), 24, random)
        stamp(page, ink, (x + radius * math.sin(angle), y - radius * math.cos(angle)), 40, math.degrees(angle))
    return page


def main() -> None:
    random = np.random.default_rng(5)
    for name, settings in CAPS.items():
        save_photo(cap(*settings, random), "bottle_cap", name, random)


if __name__ == "__main__":
    main()
