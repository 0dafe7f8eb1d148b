"""Makes the samples of the example pump_display."""

import numpy as np
from PIL import Image

from glyphwire_filters.core import shipped
from resources.scripts.displays import scenes

SAMPLES = shipped("projects/pump_display/samples")


def main() -> None:
    SAMPLES.mkdir(parents=True, exist_ok=True)
    for name, seed, text, digit_height, angle in (
        ("near", 3, "47.16", 120, -3),
        ("far", 5, "208.50", 48, 6),
        ("glare", 8, "93.01", 85, 2),
        ("switched_off", 13, "88.88", 80, 0),
    ):
        random = np.random.default_rng(seed)
        display = scenes.lay_out(random, text)
        if name == "switched_off":
            display.lit = []
        view = scenes.view(random, (330, 160), digit_height, angle)
        Image.fromarray(scenes.photograph(random, display, (640, 360), view, 0.6)).save(SAMPLES / f"{name}.jpg")


if __name__ == "__main__":
    main()
