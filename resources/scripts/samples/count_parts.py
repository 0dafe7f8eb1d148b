"""Makes the samples of the example count_parts: trays with known numbers of washers, nuts and pins."""

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import shipped

SAMPLES = shipped("projects/count_parts/samples")
ROWS, COLUMNS, PITCH = 6, 8, 72  # Each part lies somewhere in a cell of its own, so none touch.


def tray(count: int, random: np.random.Generator) -> npt.NDArray[np.uint8]:
    metal = np.zeros((ROWS * PITCH, COLUMNS * PITCH), np.uint8)
    for cell in random.choice(ROWS * COLUMNS, count, replace=False):
        centre = ((np.array(divmod(cell, COLUMNS))[::-1] + 0.5) * PITCH + random.uniform(-9, 9, 2)).astype(int).tolist()
        kind, angle, shine = random.integers(3), int(random.integers(180)), int(random.integers(215, 256))
        if kind == 0:
            outline = cv2.boxPoints((centre, (46, 9), angle)).astype(np.int32)
        else:
            outline = cv2.ellipse2Poly(centre, (22, 22), angle, 0, 360, 60 if kind == 1 else 10)
        cv2.fillPoly(metal, [outline], shine, cv2.LINE_AA)
        if kind:
            cv2.circle(metal, centre, 9, 0, -1, cv2.LINE_AA)
    pixels = (40 + 0.75 * cv2.GaussianBlur(metal, (0, 0), 1.1)) * np.linspace(1, 0.85, metal.shape[1])
    return (pixels + random.normal(0, 3, metal.shape)).clip(0, 255).astype(np.uint8)


def main() -> None:
    random = np.random.default_rng(2)
    for name, count in (("full_tray", 41), ("few_parts", 7), ("empty_tray", 0)):
        cv2.imencode(".jpg", tray(count, random), (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tofile(SAMPLES / f"{name}.jpg")


if __name__ == "__main__":
    main()
