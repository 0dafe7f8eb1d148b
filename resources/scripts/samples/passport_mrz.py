"""Makes the samples of the example passport_mrz: specimens of Utopia, the state that ICAO 9303 keeps for examples."""

import cv2
import numpy as np

from resources.scripts.fonts.faces import Random, outline_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, write

# The document number and the dates of birth and expiry, each with its check digit, and the composite check digit.
ZONES = {
    "specimen": ("SPECIMEN<<SAMPLE<ONE", "X4R7250181UTO8503150F3307146<<<<<<<<<<<<<<08"),
    "second": ("SPECIMEN<<SAMPLE<TWO", "C91K036524UTO0111274M3502099<<<<<<<<<<<<<<02"),
    "altered_expiry": ("SPECIMEN<<SAMPLE<ONE", "X4R7250181UTO8503150F3807146<<<<<<<<<<<<<<08"),
}


def data_page(name: str, second_line: str, random: Random) -> np.ndarray:
    page, sans, ocr_b = paper(900, 480, 222, random), outline_face("Lato-Regular.ttf"), outline_face("OCRB.otf")
    page += 5 * np.sin(np.add.outer(np.arange(480) / 2.2, 6 * np.sin(np.arange(900) / 40)))
    cv2.rectangle(page, (40, 80), (240, 320), 170, -1)
    cv2.circle(page, (140, 175), 50, 110, -1)
    cv2.ellipse(page, (140, 320), (85, 85), 0, 180, 360, 110, -1)
    rows = ("UTOPIA   PASSPORT   SPECIMEN", name.replace("<", " "), f"No. {second_line[:9]}", "NOT A TRAVEL DOCUMENT")
    for row, text in enumerate(rows):
        write(page, lettering(text, sans, 19, random), 290, 70 + 70 * row, 60)
    for row, text in enumerate((f"P<UTO{name}".ljust(44, "<"), second_line)):
        write(page, lettering(text, ocr_b, 19, random), 40, 388 + 44 * row, 35)
    return page


def main() -> None:
    random = np.random.default_rng(4)
    for name, zone in ZONES.items():
        save_photo(data_page(*zone, random), "passport_mrz", name, random, tilt=1)


if __name__ == "__main__":
    main()
