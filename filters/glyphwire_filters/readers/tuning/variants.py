"""Random changes that make a few lines stand for many."""

import cv2
import numpy as np

from glyphwire_filters.core import Image


def varied(line: Image, rng: np.random.Generator) -> Image:
    """An 8-bit colour line of the same size, as another box, focus or light might have given it."""
    height, width = line.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    outwards = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    # Mostly outwards, since a crop that cuts off a character would no longer say its text.
    moves = (rng.uniform(-0.04, 0.07, (4, 2)) + rng.uniform(-0.02, 0.06, 2)) * outwards * min(height, width)
    moves[:, 0] += rng.normal(0, 0.03) * height * outwards[:, 1]
    matrix = cv2.getPerspectiveTransform(corners + moves.astype(np.float32), corners)
    line = cv2.warpPerspective(line, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.15:
        line = (cv2.erode if rng.random() < 0.5 else cv2.dilate)(line, np.ones((2, 2), np.uint8))
    if rng.random() < 0.35:
        line = cv2.GaussianBlur(line, (0, 0), rng.uniform(0.4, 1.4))
    levels = line.astype(np.float32)
    if rng.random() < 0.3:
        levels = levels[..., rng.permutation(3)]
    middle = levels.mean()
    levels = (levels - middle) * rng.uniform(0.6, 1.25) + middle + rng.uniform(-25, 25)
    if rng.random() < 0.3:
        levels += rng.standard_normal((height, width, 1), np.float32) * rng.uniform(2, 10)
    return levels.clip(0, 255).astype(np.uint8)
