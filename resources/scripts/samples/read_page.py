"""Makes the samples of the example read_page, and records their true text."""

import numpy as np

from resources.scripts.documents.pages import draw_figure
from resources.scripts.documents.sheet import Sheet, font_of, save_samples

HEADING = "How to care for the water pump"
COLUMNS = (
    [
        ["Check the seal every week and", "replace it when it is worn. Never", "run the pump while it is dry."],
        ["Clean the filter with warm water", "before you start the motor."],
    ],
    [["Record the pressure each day and", "store the results with the manual."]],
)


def main() -> None:
    random, font, sheet = np.random.default_rng(5), font_of(None, 20), Sheet(760, 340)
    sheet.write(HEADING, 45, 70, font_of(None, 36))
    draw_figure(sheet, "photo", random, (390, 105, 690, 215), font)
    for paragraphs, left, baseline in zip(COLUMNS, (45, 390), (125, 250), strict=True):
        for paragraph in paragraphs:
            for line in paragraph:
                sheet.write(line, left, baseline, font)
                baseline += 26
            baseline += 20
    text = "\n\n".join([HEADING, *("\n".join(paragraph) for column in COLUMNS for paragraph in column)])
    sideways = np.rot90(sheet.scanned(random, tilt=-1.5, noise=3)[0], -1)
    samples = {
        "columns.png": (sheet.scanned(random)[0], {"text": text, "angle": {"about": 0, "within": 0.3}}),
        "sideways.jpg": (sideways, {"text": text, "angle": {"about": 88.5, "within": 0.3}}),
    }
    save_samples("read_page", samples)


if __name__ == "__main__":
    main()
