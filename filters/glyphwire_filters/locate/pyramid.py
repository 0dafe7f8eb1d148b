"""Ever smaller copies of a picture."""

import math

import cv2
import numpy as np

from glyphwire_filters.core import Image


class Pyramid(dict[float, Image]):
    """The picture by its number of halvings, made when asked for. Index i at height h is index i · 2**h at height 0.

    A height need not be whole.
    """

    def __init__(self, image: Image) -> None:
        super().__init__({0: np.ascontiguousarray(image)})

    def __missing__(self, height: float) -> Image:
        below = math.ceil(height) - 1
        shrink = 2.0 ** (height - below)
        self[height] = cv2.pyrDown(self[below]) if shrink == 2 else _shrunk(self[below], shrink)
        return self[height]


def _shrunk(image: Image, shrink: float) -> Image:
    """As soft for its size as `pyrDown` leaves a picture."""
    soft = cv2.GaussianBlur(image, (5, 5), math.sqrt((shrink**2 - 1) / 3))
    size = [int((side - 1) / shrink) + 1 for side in image.shape[::-1]]
    return cv2.warpAffine(soft, np.eye(2, 3) / shrink, size, borderMode=cv2.BORDER_REPLICATE)
