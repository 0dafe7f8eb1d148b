"""Cuts a row of digits out of a picture, and asks the reader network what stands where."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Candidate, CoordinateSystem, Image, Point, Rectangle, aligned
from glyphwire_filters.displays.networks import ALPHABET, COLUMN, DIGIT_HEIGHT, READER, STRIP_HEIGHT, run_network
from glyphwire_filters.ocr.decoding import NOTHING

WIDEST_ROW = 60
"""In digit heights."""
_MARGIN = 1.2  # Digit heights read past each end of the row, where a faint first or last digit may have been missed.
_MARKS = [ALPHABET.index(mark) + 1 for mark in ".:"]
_CELLS = [index + 1 for index, character in enumerate(ALPHABET) if character not in ".:"]


class StripPlace(NamedTuple):
    """Where a character may stand: up to `reach` to each side of `x`."""

    x: float
    reach: float
    candidates: list[Candidate]


def is_readable(row: Rectangle, image: Image) -> bool:
    return 1 <= row.height <= 2 * max(image.shape[:2]) and 0 < row.width <= WIDEST_ROW * row.height


def read_strip(
    grey: Image, row: Rectangle, views: Sequence[tuple[float, float]] = ((1, 0),)
) -> tuple[list[StripPlace], CoordinateSystem]:
    """The places in order, and where the strip lies. Views, each a stretch and a shift in y, are averaged."""
    width = COLUMN * round((row.width / row.height + 2 * _MARGIN) * DIGIT_HEIGHT / COLUMN)
    to_centre = CoordinateSystem(Point(-width / 2, -STRIP_HEIGHT / 2))
    strip = aligned(to_centre, CoordinateSystem(row.centre, row.angle, row.height / DIGIT_HEIGHT))
    logits = run_network(READER, [_view(grey, strip, width, *view) for view in views])
    odds = np.exp(logits - logits.max(1, keepdims=True))
    odds = (odds / odds.sum(1, keepdims=True)).mean(0).T
    return sorted([*_places(odds, _CELLS, 0.3 * DIGIT_HEIGHT), *_places(odds, _MARKS, 0.1 * DIGIT_HEIGHT)]), strip


def _view(grey: Image, strip: CoordinateSystem, width: int, stretch: float, shift: float) -> Image:
    """The row at the reader's size. It is sampled finely and then averaged, so that thin segments survive."""
    fine = min(int(strip.scale + 0.7), 8) or 1
    to_strip = np.diag([1 / fine, stretch / fine, 1])
    to_strip[:2, 2] = 0.5 / fine, 0.5 * stretch / fine + shift + (1 - stretch) * STRIP_HEIGHT / 2
    matrix = strip.matrix @ to_strip - [[0, 0, 0.5], [0, 0, 0.5]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(grey, matrix, (width * fine, STRIP_HEIGHT * fine), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(view, (width, STRIP_HEIGHT), interpolation=cv2.INTER_AREA)


def _places(odds: npt.NDArray[np.float32], classes: list[int], reach: float) -> list[StripPlace]:
    """Each place where one of these classes may stand.

    The network marks a character in one column, or shares it among neighbours where it is unsure of the place.
    """
    left, places = odds[:, classes], []
    while left.sum(1).max() > 0.01:
        column = int(left.sum(1).argmax())
        near = left[max(column - 1, 0) : column + 2]
        scores = near.sum(0) / max(near.sum(), 1)
        near[:] = 0
        candidates = [
            Candidate(ALPHABET[index - 1], score) for index, score in zip(classes, scores.tolist(), strict=True)
        ]
        candidates.append(Candidate(NOTHING, max(1 - float(scores.sum()), 0)))
        places.append(StripPlace((column + 0.5) * COLUMN, reach, sorted(candidates, key=lambda one: -one.score)[:4]))
    return places
