"""What the sample scripts of the classic OCR examples share."""

import cv2
import numpy as np

from glyphwire_filters.core import shipped
from resources.scripts.fonts import printing
from resources.scripts.fonts.faces import HEIGHT, Face, Random


def lettering(text: str, face: Face, height: float, random: Random, tracking: float = 0.0) -> np.ndarray:
    """Ink from 0 to 1, twice as high as the capitals, with half their height free to the left."""
    ink = printing.set_line(text, face, random, tracking).ink
    return cv2.resize(ink, None, fx=height / HEIGHT, fy=height / HEIGHT, interpolation=cv2.INTER_AREA)


def stamp(page: np.ndarray, ink: np.ndarray, centre: tuple[float, float], tone: float, angle: float = 0.0) -> None:
    """Print on a float picture, turned clockwise about the ink's centre."""
    middle = np.array(ink.shape[::-1]) / 2
    matrix = cv2.getRotationMatrix2D(middle.tolist(), -angle, 1)
    matrix[:, 2] += centre - middle
    page += cv2.warpAffine(ink, matrix, page.shape[::-1]) * (tone - page)


def write(page: np.ndarray, ink: np.ndarray, left: float, middle: float, tone: float) -> None:
    """Print lettering level, starting at `left`."""
    stamp(page, ink, (left + ink.shape[1] / 2 - len(ink) / 4, middle), tone)


def save_photo(page: np.ndarray, project: str, name: str, random: Random, tilt: float = 1.5) -> None:
    """As a camera sees it: a little turned, soft, unevenly lit and noisy."""
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-tilt, tilt), 1)
    seen = cv2.GaussianBlur(cv2.warpAffine(page, turn, (width, height), borderMode=cv2.BORDER_REPLICATE), (0, 0), 0.7)
    seen = seen * np.linspace(*random.permutation([1, random.uniform(0.65, 0.9)]), width) + random.normal(
        0, 2.5, seen.shape
    )
    path = shipped(f"projects/{project}/samples/{name}.jpg")
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), seen.clip(0, 255).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, 82))


def paper(width: int, height: int, tone: float, random: Random) -> np.ndarray:
    return tone + 3 * printing.noise((height, width), 14, 14, random)
