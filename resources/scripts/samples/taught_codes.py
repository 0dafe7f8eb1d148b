"""Makes the example taught_codes: codes in a coarse marker's own characters, and the project that Teach writes."""

import cv2
import numpy as np

from glyphwire.teach import teach
from glyphwire.teach.labels import Label, write_labels
from glyphwire_filters.core import shipped

FOLDER = shipped("projects/taught_codes")
GLYPHS = {  # Five rows of three cells, as octal digits. The shop's sign, typed as #, is in no typeface.
    "0": "75557", "1": "62227", "2": "71747", "3": "71317", "4": "45711", "5": "74717",
    "6": "44757", "7": "71111", "8": "75757", "9": "75711", "#": "57275",
}  # fmt: skip
CELL = 18


def marked(text: str, random: np.random.Generator) -> np.ndarray:
    ink = np.zeros((9 * CELL, (len(text) * 9 // 2 + 3) * CELL), np.float32)
    for place, character in enumerate(text):
        cells = np.array([[int(row) >> bit & 1 for bit in (2, 1, 0)] for row in GLYPHS[character]])
        left, top = round((2 + 4.5 * place) * CELL + random.normal(0, 2)), round(2 * CELL + random.normal(0, 2))
        ink[top : top + 5 * CELL, left : left + 3 * CELL] = np.kron(cells, np.ones((CELL, CELL)))
    height, width = ink.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-1.5, 1.5), random.uniform(0.92, 1.04))
    rough = cv2.GaussianBlur(cv2.warpAffine(ink, turn, (width, height)) + random.normal(0, 0.7, ink.shape), (0, 0), 4)
    ink = cv2.resize(
        (rough > random.uniform(0.45, 0.62)).astype(np.float32), None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA
    )
    light = np.linspace(*random.uniform(150, 215, 2), ink.shape[1])
    seen = light * (1 - random.uniform(0.5, 0.75) * cv2.GaussianBlur(ink, (0, 0), 0.8)) + random.normal(0, 4, ink.shape)
    return seen.clip(0, 255).astype(np.uint8)


def main() -> None:
    random, labels = np.random.default_rng(8), []
    for number in range(1, 37):
        digits = "".join(map(str, random.integers(0, 10, 6)))
        labels.append(Label(FOLDER / f"samples/{number:02}.jpg", f"{digits[:2]}#{digits[2:]}"))
        cv2.imwrite(str(labels[-1].file), marked(labels[-1].text, random), (cv2.IMWRITE_JPEG_QUALITY, 80))
    write_labels(FOLDER / "samples/labels.csv", labels)
    for title, figure in teach(FOLDER / "samples/labels.csv", FOLDER / "taught_codes.gwproj", overwrite=True).summary():
        print(f"{title:<24}{figure}")


if __name__ == "__main__":
    main()
