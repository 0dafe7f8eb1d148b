"""Makes the character pictures and the invented cards of the example id_card."""

import string

import cv2
import numpy as np

from resources.scripts.fonts import printing
from resources.scripts.fonts.faces import Random, outline_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, write

CHARACTERS = {
    "letters_a_m": string.ascii_uppercase[:13],
    "letters_n_z": string.ascii_uppercase[13:],
    "digits": string.digits + ".-",
}
CAPTIONS = ("Surname", "Given name", "Date of birth", "Card number")
CARDS = {
    "first": ("SPECIMEN", "SAMPLE", "14.03.1985", "KX-472916"),
    "second": ("TESTCARD", "DUMMY", "29.11.2001", "BW-830557"),
    "stained": ("EXAMPLE", "PLACEHOLDER", "07.06.1972", f"HZ-61{printing.BLOT}384"),
}
_TYPEFACE = "DejaVuSansMono.ttf"


def character_picture(characters: str, random: Random) -> np.ndarray:
    """Each character three times."""
    page = paper(400, 170, 220, random)
    for row in range(3):
        write(page, lettering(characters, outline_face(_TYPEFACE), 22, random, tracking=14), 25, 35 + 50 * row, 40)
    return page


def card(fields: tuple[str, ...], random: Random) -> np.ndarray:
    page, caption_face = paper(640, 400, 218, random), outline_face("Lato-Regular.ttf")
    page += 5 * np.sin(np.add.outer(np.arange(400) / 2.5, 5 * np.sin(np.arange(640) / 30)))
    cv2.rectangle(page, (0, 0), (640, 56), 95, -1)
    write(page, lettering("IDENTITY CARD - SPECIMEN", caption_face, 20, random), 30, 29, 235)
    cv2.rectangle(page, (30, 95), (200, 320), 175, -1)
    cv2.circle(page, (115, 185), 44, 115, -1)
    cv2.ellipse(page, (115, 320), (72, 80), 0, 180, 360, 115, -1)
    for row, (caption, value) in enumerate(zip(CAPTIONS, fields, strict=True)):
        write(page, lettering(caption, caption_face, 11, random), 245, 84 + 76 * row, 110)
        write(page, lettering(value, outline_face(_TYPEFACE), 22, random), 245, 119 + 76 * row, 40)
    return page


def main() -> None:
    random = np.random.default_rng(7)
    for name, characters in CHARACTERS.items():
        save_photo(character_picture(characters, random), "id_card", name, random, tilt=0.5)
    for name, fields in CARDS.items():
        save_photo(card(fields, random), "id_card", name, random, tilt=0.8)


if __name__ == "__main__":
    main()
