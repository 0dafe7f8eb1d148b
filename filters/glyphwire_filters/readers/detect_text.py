"""Finds lines of text with a neural network (differentiable binarisation)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import (
    CoordinateSystem,
    File,
    FilterError,
    Hint,
    Image,
    Point,
    Range,
    Rectangle,
    aligned,
    filter,
)
from glyphwire_filters.io.access import opened
from glyphwire_filters.readers.field import TextField
from glyphwire_filters.readers.network.files import installed_network, network_in
from glyphwire_filters.readers.network.runtime import Floats, Network, network_input, resized

_SIDE_STEP = 32
_LEAST_SIDE = 480  # A smaller picture is enlarged, by at most 2: the network misses very low letters.
_TEXT_ODDS = 0.3
_GROWTH = 1.6  # The network marks the core of each line, shrunk by its area over its perimeter times this.
_SQUARE = 1.5  # A box no longer than this for its height may be one character, whose shape tells no direction.


class DetectTextOutputs(NamedTuple):
    lines: Annotated[Sequence[Rectangle], "From top to bottom, then from left to right."]
    scores: Sequence[float]


@filter("DetectText", keywords=("find", "locate", "lines", "neural", "ocr"), reads_files=True)
def detect_text(
    image: Image,
    roi: Annotated[Rectangle | None, "Where to look. Auto: the whole picture."] = None,
    roi_alignment: CoordinateSystem | None = None,
    max_side: Annotated[int, Range(32, 3200), "A larger picture is shrunk to this. Raise it for small print."] = 1280,
    min_score: Annotated[float, Range(0, 1), "A line that scores less is left out."] = 0.5,
    model_folder: Annotated[File | None, Hint.FOLDER, "Holds a PP-OCR detection model to use instead."] = None,
) -> DetectTextOutputs:
    """Find the lines of text in a picture, at any angle.

    A box's width lies along its line, but the line may be upside down in it: see inEitherWayUp of ReadText_Deep.
    """
    file = network_in(model_folder, "det") if model_folder else installed_network("det")
    field = TextField.of(image, roi, roi_alignment)
    height, width = field.image.shape[:2]
    longer = max(height, width)
    scale = min(max_side, max(longer, min(_LEAST_SIDE, 2 * longer))) / longer
    odds = _text_odds(_detector(file, file.stat().st_mtime_ns), field.image, scale)
    placed = CoordinateSystem(scale=1 / scale)
    if roi is not None:
        roi = aligned(roi, roi_alignment)
        placed = CoordinateSystem(Point(*roi.corners()[0].tolist()), roi.angle, 1 / scale)
    found = [(line, score) for line, score in _lines(odds) if score >= min_score]
    direction = max((line for line, _ in found), key=lambda line: line.width).angle if found else 0.0
    found = _in_reading_order([(_directed(line, direction), score) for line, score in found], direction)
    return DetectTextOutputs([aligned(line, placed) for line, _ in found], [score for _, score in found])


@lru_cache(maxsize=2)
def _detector(file: Path, _changed_at: int) -> Network:
    with opened(file) as stream:
        return Network(stream.read())


def _text_odds(network: Network, image: Image, scale: float) -> Floats:
    height, width = (max(1, round(side * scale)) for side in image.shape[:2])
    padded = cv2.copyMakeBorder(
        resized(image, width, height), 0, -height % _SIDE_STEP, 0, -width % _SIDE_STEP, cv2.BORDER_REPLICATE
    )
    odds = network.run(network_input([padded], padded.shape[1]))
    if odds.shape != (1, 1, *padded.shape[:2]):
        raise FilterError("the model is no PP-OCR detection network", "model_folder")
    return odds[0, 0, :height, :width]


def _lines(odds: Floats) -> Iterator[tuple[Rectangle, float]]:
    cores = (odds > _TEXT_ODDS).astype(np.uint8)
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, height), angle = cv2.minAreaRect(outline)
        if min(width, height) < 2:
            continue
        width, height = width + 1, height + 1  # The outline runs through the centres of pixels.
        left, top, columns, rows = cv2.boundingRect(outline)
        inside = cv2.fillPoly(np.zeros((rows, columns), np.uint8), [outline], 1, offset=(-left, -top))
        score = cv2.mean(odds[top : top + rows, left : left + columns], inside)[0]
        growth = _GROWTH * width * height / (width + height)
        yield _along_its_line(Rectangle(Point(x + 0.5, y + 0.5), width + growth, height + growth, angle)), score


def _along_its_line(box: Rectangle) -> Rectangle:
    """The same box, as near to level as it can be while its long side stays its width."""
    quarter_turns = round(box.angle / 90)
    width, height = (box.height, box.width) if quarter_turns % 2 else (box.width, box.height)
    angle = box.angle - 90 * quarter_turns
    if height > _SQUARE * width:
        return Rectangle(box.centre, height, width, angle - 90 if angle > 0 else angle + 90)
    return Rectangle(box.centre, width, height, angle)


def _directed(box: Rectangle, direction: float) -> Rectangle:
    """A box around one character takes the direction of the picture's longest line."""
    if box.width > _SQUARE * box.height:
        return box
    width, height = np.ptp(CoordinateSystem(angle=-direction).to_picture(box.corners()), axis=0).tolist()
    return Rectangle(box.centre, width, height, direction)


def _in_reading_order(found: list[tuple[Rectangle, float]], direction: float) -> list[tuple[Rectangle, float]]:
    """Rows are taken along the text's direction, so that a tilted page keeps its order."""
    x, y = CoordinateSystem(angle=-direction).to_picture([line.centre for line, _ in found]).T
    rows: list[list[int]] = []
    for at in np.argsort(y).tolist():
        if not rows or y[at] - y[rows[-1][0]] > min(found[at][0].height, found[rows[-1][0]][0].height) / 2:
            rows.append([])
        rows[-1].append(at)
    return [found[at] for row in rows for at in sorted(row, key=x.__getitem__)]
