"""Makes the samples of the example read_number: numbers as tills, labels and displays show them."""

import cv2
import numpy as np

from resources.scripts.fonts import printing
from resources.scripts.fonts.faces import bitmap_font, grid_face, outline_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, stamp


def main() -> None:
    random = np.random.default_rng(1)
    till = grid_face(bitmap_font("9x15", 15), random, (1.3, 1.4), (0.8, 0.9))
    sans, bold = outline_face("Lato-Medium.ttf"), outline_face("Roboto-Black.ttf")
    inks = {
        "till": printing.worn(lettering("480317", till, 36, random), 0.5, random),
        "touching": lettering("20958", bold, 34, random, tracking=-5),
        "bright": lettering("7261", sans, 40, random),
        "stained": lettering(f"53{printing.BLOT}4", sans, 36, random),
    }
    for name, ink in inks.items():
        ground, tone = (50, 210) if name == "bright" else (220, 60)
        page = paper(260, 90, ground, random)
        stamp(page, cv2.GaussianBlur(ink, (0, 0), 0.5), (130, 45), tone)
        save_photo(page, "read_number", name, random, tilt=4)


if __name__ == "__main__":
    main()
