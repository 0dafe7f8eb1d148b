"""Reads a long line small, in little over half the time, and only its doubtful words again at full size."""

import math
from itertools import pairwise

import cv2

from glyphwire_filters.core import Image, to_grey
from glyphwire_filters.readers.deep_model import LINE_HEIGHT, installed_model, scaled_width
from glyphwire_filters.readers.network.ctc import LinePlace

SMALL_HEIGHT = 32
SMALL_STRETCH = 1.25  # Or narrow letters would share a frame.

_LEAST_WIDTH = 10 * LINE_HEIGHT  # Of a shorter line, a doubtful word is most.
_LEAST_BODY = 0.34  # Small letters that are lower are nearly always that narrow, which then need not be tried.
_SURE = 0.98
_LEAST_PITCH = 0.3  # In line heights. Narrower print, read small, may lose one of two like letters and leave no doubt.
_HARD = 0.8  # What scores less even at full size needs the whole line as its context.
_CONTEXT = 1.0  # In line heights, to each side of what is read again.


def skimmed_places(line: Image) -> list[LinePlace]:
    """As the installed model reads them. A taught one has learnt its print at one size only."""
    model = installed_model()
    if scaled_width(line, LINE_HEIGHT, 1) < _LEAST_WIDTH or _body_height(line) < _LEAST_BODY:
        return model.places(line)
    skimmed = model.places(line, SMALL_HEIGHT, SMALL_STRETCH)
    steps = len(skimmed) + len(_spaces(skimmed)) - 1
    if steps < 1 or skimmed[-1].centre - skimmed[0].centre < steps * _LEAST_PITCH * len(line):
        return model.places(line)
    doubts = [place.centre for place in skimmed if place.candidates[0].score < _SURE]
    return _with_closer_look(line, skimmed, doubts[0], doubts[-1]) if doubts else skimmed


def _body_height(line: Image) -> float:
    """The share of the rows that many strokes cross."""
    crossings = abs(cv2.Sobel(to_grey(line), cv2.CV_32F, 1, 0, ksize=1)).mean(axis=1)
    return float((crossings >= (crossings.min() + crossings.max()) / 2).mean())


def _with_closer_look(line: Image, skimmed: list[LinePlace], first: float, last: float) -> list[LinePlace]:
    """The words from x = `first` to `last` are read at full size, and joined to the others at spaces."""
    model, spaces = installed_model(), _spaces(skimmed)
    start = max((_middle(space) for space in spaces if space[1].centre < first), default=-math.inf)
    end = min((_middle(space) for space in spaces if space[0].centre > last), default=math.inf)
    left, right = int(max(start - _CONTEXT * len(line), 0)), int(min(end + _CONTEXT * len(line), line.shape[1]))
    if right - left > line.shape[1] / 2:
        return model.places(line)
    closer = [place._replace(centre=place.centre + left) for place in model.places(line[:, left:right])]
    words = [place for place in closer if start <= place.centre < end]
    # Where the two readings differ about a joint, a character could be lost or doubled.
    joints_agree = all(_beside(closer, x) == _beside(skimmed, x) for x in (start, end))
    if not joints_agree or any(place.candidates[0].score < _HARD for place in words):
        return model.places(line)
    return (
        [place for place in skimmed if place.centre < start]
        + words
        + [place for place in skimmed if end <= place.centre]
    )


def _spaces(places: list[LinePlace]) -> list[tuple[LinePlace, LinePlace]]:
    """The characters before and after each space."""
    printed = [place for place in places if place.candidates[0].character]
    return [pair for pair in pairwise(printed) if pair[1].space_before]


def _middle(space: tuple[LinePlace, LinePlace]) -> float:
    return (space[0].centre + space[1].centre) / 2


def _beside(places: list[LinePlace], x: float) -> list[str]:
    """The two characters around the space at x; none if no space is there."""
    spaces = (space for space in _spaces(places) if space[0].centre < x <= space[1].centre)
    return [place.candidates[0].character for space in spaces for place in space]
