"""Where a picture shows parallel bars, and which way they run."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from glyphwire_filters.core import CoordinateSystem, Image, Point, Rectangle

_CELL = 8  # Pixels.
_SHRINKS = 1, 3, 9  # Bars that are wider than a few cells look like lone edges until the picture is shrunk.
_DIRECTIONS = 12
_LEAST_COHERENCE = 0.25  # 1 where all edges are parallel; the rows of a stacked code bring it down to 0.3.
_LEAST_ENERGY = 8  # Of slopes of 2 grey values a pixel.
_LEAST_SLANT = 2  # Degrees from level or upright.
_FEWEST_CELLS_ACROSS = 7  # A lone edge makes 4.


def slanted_bars(grey: Image) -> Iterator[tuple[Rectangle, int]]:
    """Rectangles whose width runs across them, with room around them, and the shrinking at which each was seen."""
    for shrink in _SHRINKS:
        if min(grey.shape) >= 2 * _CELL * shrink:
            small = _shrunk(grey, shrink)
            for (x, y), width, height, angle in _areas_in_cells(*_edge_directions(small)):
                size = _CELL * shrink
                yield Rectangle(Point(x * size, y * size), (1.2 * width + 4) * size, height * size, angle), shrink


def slant_of_bars(picture: Image) -> float:
    """How far bars that are roughly upright are turned clockwise."""
    along, across = cv2.spatialGradient(cv2.GaussianBlur(picture, (3, 3), 0))
    return float(np.angle(((along + 1j * across)[2:-2] ** 2).sum(), deg=True)) / 2


def _shrunk(picture: Image, factor: int) -> Image:
    height, width = picture.shape[0] // factor, picture.shape[1] // factor
    return cv2.resize(picture[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA)


def _edge_directions(grey: Image) -> tuple[Image, Image]:
    """Around each cell: the mean squared slope as a complex number, whose angle is doubled, and its mean length."""
    x, y = (cv2.Scharr(grey, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (
        cv2.blur(_shrunk(cv2.multiply(*pair, scale=1 / 512), _CELL).astype(np.float32), (3, 3))
        for pair in ((x, x), (y, y), (x, y))
    )
    return xx - yy + 2j * xy, xx + yy


def _areas_in_cells(squares: Image, energy: Image) -> Iterator[Rectangle]:
    is_striped = (energy > _LEAST_ENERGY) & (np.abs(squares) > _LEAST_COHERENCE * energy)
    directions = np.angle(squares) / math.tau * _DIRECTIONS
    for direction in range(_DIRECTIONS):
        off = np.abs((directions - direction + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats((is_striped & (off < 1)).view(np.uint8))
        for label in np.flatnonzero(boxes[1:, cv2.CC_STAT_AREA] >= 2 * _FEWEST_CELLS_ACROSS) + 1:
            left, top, width, height = boxes[label, :4]
            cells = np.argwhere(labels[top : top + height, left : left + width] == label)
            cells += top, left
            doubled = np.angle(squares[tuple(cells.T)].sum()) / math.tau
            turn = CoordinateSystem(angle=float(180 * doubled))
            # Neighbouring directions see the same area: the nearer one gives it.
            is_own = abs(math.remainder(doubled * _DIRECTIONS - direction, _DIRECTIONS)) < 0.55
            if is_own and abs(math.remainder(turn.angle, 90)) >= _LEAST_SLANT:
                places = turn.inverse().to_picture(cells[:, ::-1] + 0.5)
                across, along = (np.ptp(places, axis=0) + 1).tolist()
                if across >= _FEWEST_CELLS_ACROSS:
                    centre = turn.to_picture((places.min(0) + places.max(0)) / 2)[0]
                    yield Rectangle(Point(*centre.tolist()), across, along, turn.angle)
