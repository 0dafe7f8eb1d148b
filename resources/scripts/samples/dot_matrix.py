"""Makes the samples of the example dot_matrix: ink-jet lot and expiry codes."""

import numpy as np

from resources.scripts.fonts.dot_grids import FIVE_BY_SEVEN
from resources.scripts.fonts.faces import grid_face
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, write

# The lines, the size of a dot as a share of the pitch, and the tones of the ground and of the ink.
CODES = {
    "carton": (["LOT 4172K EXP 09/2031"], 1.05, 215, 50),
    "open_dots": (["B26385 11/30"], 0.65, 205, 45),
    "two_lines": (["LOT A7359", "EXP 04/29"], 0.9, 55, 220),
}


def main() -> None:
    random = np.random.default_rng(3)
    font = FIVE_BY_SEVEN._replace(forms={character: forms[:1] for character, forms in FIVE_BY_SEVEN.forms.items()})
    for name, (lines, dot, ground, tone) in CODES.items():
        face = grid_face(font, random, (dot, dot), (0.85, 0.95))
        inks = [lettering(line, face, 42, random, tracking=3) for line in lines]
        page = paper(inks[0].shape[1] + 50, 50 + 64 * len(lines), ground, random)
        for row, ink in enumerate(inks):
            write(page, ink, 45, 57 + 64 * row, tone)
        save_photo(page, "dot_matrix", name, random, tilt=2.5)


if __name__ == "__main__":
    main()
