"""Makes the samples of the example cheque_line. No bank has a routing number that starts with 99."""

import numpy as np

from resources.scripts.fonts import drawn, printing
from resources.scripts.samples.print_scenes import lettering, paper, save_photo, write

LINES = {
    "personal": "⑆990123453⑆ 4471⑉20938⑈ 0152",
    "business": "⑈003716⑈ ⑆991765438⑆ 68025597⑈ ⑇0000124950⑇",
    "wrong_routing": "⑆990128453⑆ 30561177⑈ 0098",
}


def main() -> None:
    random = np.random.default_rng(2)
    for name, text in LINES.items():
        ink = printing.worn(lettering(text, drawn.e13b(random), 28, random), 0.25, random)
        page = paper(ink.shape[1] + 30, 80, 225, random)
        page += 6 * np.sin(np.add.outer(np.arange(80), np.arange(page.shape[1])) / 2.5)  # The safety pattern.
        write(page, ink, 28, 40, 40)
        save_photo(page, "cheque_line", name, random, tilt=0.6)


if __name__ == "__main__":
    main()
