"""Read a row of seven-segment digits."""

from typing import Annotated

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import (
    Candidate,
    CoordinateSystem,
    FilterError,
    Image,
    Point,
    Rectangle,
    aligned,
    filter,
    to_grey,
    to_uint8,
)
from glyphwire_filters.displays.networks import ALPHABET, COLUMN, DIGIT_HEIGHT, READER, STRIP_HEIGHT, run_network
from glyphwire_filters.ocr.decoding import (
    NOTHING,
    Alphabet,
    LatticeEdge,
    MinScore,
    Pattern,
    ReadingOutputs,
    Words,
    decode,
    text_format,
)
from glyphwire_filters.readers.field import TextField
from glyphwire_filters.transform.mappings import MatrixTransform

_MARGIN = 1.2  # Digit heights read past each end of the row, where a faint first or last digit may have been missed.
_VIEWS = ((1.0, 0.0), (0.9, -1.0), (0.9, 1.0), (1.1, -1.0), (1.1, 1.0))  # Stretches and shifts in y, read together.
_WIDEST_ROW = 60
_MARKS = [ALPHABET.index(mark) + 1 for mark in ".:"]
_CELLS = [index + 1 for index, character in enumerate(ALPHABET) if character not in ".:"]


@filter("ReadSegmentDisplay", keywords=("seven segment", "lcd", "led", "meter", "ocr", "digits", "pump"))
def read_segment_display(
    image: Image,
    roi: Annotated[Rectangle, "Tight around the digits, as FindSegmentDisplay gives it."],
    roi_alignment: CoordinateSystem | None = None,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = 0.9,
) -> ReadingOutputs:
    """Read the digits, decimal point, minus and colon of a seven-segment display, also through reflections."""
    row = aligned(roi, roi_alignment)
    if not (row.height >= 1 and 0 < row.width <= _WIDEST_ROW * row.height):
        raise FilterError(f"draw it around one row of digits, at most {_WIDEST_ROW} times as wide as high", "roi")
    width = COLUMN * round((row.width / row.height + 2 * _MARGIN) * DIGIT_HEIGHT / COLUMN)
    to_centre = CoordinateSystem(Point(-width / 2, -STRIP_HEIGHT / 2))
    strip = aligned(to_centre, CoordinateSystem(row.centre, row.angle, row.height / DIGIT_HEIGHT))
    grey = to_uint8(to_grey(image))
    logits = run_network(READER, [_view(grey, strip, width, *view) for view in _VIEWS])
    odds = np.exp(logits - logits.max(1, keepdims=True))
    odds = (odds / odds.sum(1, keepdims=True)).mean(0).T
    places = sorted([*_places(odds, _CELLS, 0.3 * DIGIT_HEIGHT), *_places(odds, _MARKS, 0.1 * DIGIT_HEIGHT)])
    top, bottom = (STRIP_HEIGHT - DIGIT_HEIGHT) / 2, (STRIP_HEIGHT + DIGIT_HEIGHT) / 2
    field = TextField(image, MatrixTransform.affine(strip.matrix))
    boxes = field.boxes([(x - reach, top, x + reach, bottom) for x, reach, _ in places])
    edges = [LatticeEdge(at, at + 1, boxes[at], candidates) for at, (_, _, candidates) in enumerate(places)]
    return decode(edges, text_format(alphabet, pattern, words), min_score)


def _view(grey: Image, strip: CoordinateSystem, width: int, stretch: float, shift: float) -> Image:
    """The row at the reader's size. It is sampled finely and then averaged, so that thin segments survive."""
    fine = min(int(strip.scale + 0.7), 8) or 1
    to_strip = np.diag([1 / fine, stretch / fine, 1])
    to_strip[:2, 2] = 0.5 / fine, 0.5 * stretch / fine + shift + (1 - stretch) * STRIP_HEIGHT / 2
    matrix = strip.matrix @ to_strip - [[0, 0, 0.5], [0, 0, 0.5]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(grey, matrix, (width * fine, STRIP_HEIGHT * fine), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(view, (width, STRIP_HEIGHT), interpolation=cv2.INTER_AREA)


def _places(
    odds: npt.NDArray[np.float32], classes: list[int], reach: float
) -> list[tuple[float, float, list[Candidate]]]:
    """Each place where one of these classes may stand, as (x, reach, candidates).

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
        places.append(((column + 0.5) * COLUMN, reach, sorted(candidates, key=lambda one: -one.score)[:4]))
    return places
