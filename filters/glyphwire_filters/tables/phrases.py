"""Phrases: the words of one line that stand close enough together to belong to one cell."""

import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.pages.boxes import (
    TOP,
    Edges,
    around_each,
    blob_boxes,
    centred_in,
    heights,
    linked_groups,
    members_of,
    middle_y,
    widths,
    window,
)
from glyphwire_filters.pages.ink import closed, lines_within

_WORD_GAP = 0.3  # In print heights.
_PHRASE_GAP = 0.8


def phrases_in(ink: Image, vertical: Edges, size: float) -> Edges:
    """The box of each phrase. None reaches across a vertical rule."""
    reach = int(size)
    joined = closed(np.pad(ink, ((0, 0), (reach, reach))), _PHRASE_GAP * size, 1)[:, reach:-reach].copy()
    for left, top, _, bottom in vertical.tolist():
        window(joined, (left - 1, top, left + 1, bottom))[:] = 0
    blobs = blob_boxes(joined)
    is_scrap_of_rule = (widths(blobs) < 0.2 * size) & (heights(blobs) > 1.4 * size)
    blobs = blobs[~is_scrap_of_rule & (np.maximum(widths(blobs), heights(blobs)) >= 0.2 * size)]
    boxes = np.array([line for blob in blobs for line in lines_within(ink, blob, size)]).reshape(-1, 4)
    boxes = _with_their_marks(boxes[widths(boxes) > 0], size)
    return boxes[(widths(boxes) >= 0.3 * size) | (heights(boxes) >= 0.45 * size)]


def _with_their_marks(boxes: Edges, size: float) -> Edges:
    """Dots, accents, points and the loose strokes of Chinese characters join the phrase that they belong to."""
    is_mark = heights(boxes) < 0.6 * size
    reach = boxes + np.array([-0.7, -0.45, 0.7, 0.45]) * size
    pairs = []
    for mark in np.flatnonzero(is_mark).tolist():
        hosts = np.flatnonzero(centred_in(boxes[mark], reach))
        if len(hosts := hosts[hosts != mark]):
            distances = np.abs(middle_y(boxes[hosts]) - middle_y(boxes[mark])) + size * is_mark[hosts]
            pairs.append((mark, hosts[distances.argmin()]))
    return around_each(boxes, linked_groups(len(boxes), pairs))


def level_lines(phrases: Edges, size: float) -> list[Edges]:
    """The phrases that are level with each other, from the top down, each line from left to right."""
    order = np.argsort(middle_y(phrases), kind="stable")
    numbers, number, total, count = [], 0, 0.0, 0
    for y in middle_y(phrases)[order].tolist():
        if count and y - total / count > 0.55 * size:
            number, total, count = number + 1, 0.0, 0
        total, count = total + y, count + 1
        numbers.append(number)
    lines = (phrases[order[members]] for members in members_of(np.array(numbers)))
    return [line[np.argsort(line[:, 0], kind="stable")] for line in lines]


def first_word_width(ink: Image, phrase: Edges, size: float) -> int:
    inked = np.flatnonzero(window(ink, phrase).any(axis=0))
    gaps = np.flatnonzero(np.diff(inked) > _WORD_GAP * size)
    return int(inked[gaps[0]]) + 1 if len(gaps) else int(widths(phrase))


def baseline_of(ink: Image, phrase: Edges, size: float) -> float:
    if heights(phrase) < 0.6 * size:
        return float(middle_y(phrase) + size / 2)
    profile = window(ink, phrase).sum(axis=1)
    return float(phrase[TOP] + np.flatnonzero(profile >= 0.35 * profile.max())[-1] + 1)
