"""Makes the training sheet and the samples of the example hu_moments: letters at any turn and size."""

import numpy as np

from resources.scripts.fonts.faces import Random, outline_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, stamp

ALPHABET = "EXAMLRB"
WORDS = {"marble": "MARBLE", "relax": "RELAX", "unknown_p": "EXAMPLE"}
_CELL = 110


def sheet(rows: list[str], most_turn: float, random: Random) -> np.ndarray:
    page = paper(_CELL * len(rows[0]) + 20, _CELL * len(rows) + 20, 215, random)
    for row, text in enumerate(rows):
        for column, character in enumerate(text):
            ink = lettering(character, outline_face("LiberationSans-Regular.ttf"), random.uniform(42, 68), random)
            stamp(page, ink, (65 + _CELL * column, 65 + _CELL * row), 45, random.uniform(-most_turn, most_turn))
    return page


def main() -> None:
    random = np.random.default_rng(6)
    save_photo(sheet([ALPHABET] * 4, 0, random), "hu_moments", "training_sheet", random)
    for name, word in WORDS.items():
        save_photo(sheet([word], 180, random), "hu_moments", name, random)


if __name__ == "__main__":
    main()
