"""The first step of layout analysis: a page's blobs, and the pieces of lines that they form."""

from typing import NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import FilterError, Image
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    around_each,
    blob_boxes,
    heights,
    middle_x,
    middle_y,
    overlap_x,
    widths,
    window,
)
from glyphwire_filters.pages.grounds import print_and_ground
from glyphwire_filters.pages.ink import flat, ink_of, normalize_print_size, opened, plain_grey

_MOST_PIECES = 30_000


class WorkingPage(NamedTuple):
    """A page at the size at which it is analysed."""

    grey: Image
    ink: Image  # Without rules.
    size: float  # The print's height.
    scale: float  # Its pixels for each of the given picture's.

    @staticmethod
    def of(image: Image) -> "WorkingPage":
        grey, size, _ = normalize_print_size(plain_grey(image), 13, 18)
        ink = ink_of(print_and_ground(grey, size, widest_stroke=2 * size)[0])
        rules = opened(ink, 9 * size, 1) | opened(ink, 1, 9 * size)
        return WorkingPage(grey, ink & (1 - cv2.dilate(rules, flat(3, 3))), size, grey.shape[1] / image.shape[1])


class Pieces(NamedTuple):
    boxes: Edges
    are_plainly_text: npt.NDArray[np.bool_]


def pieces_in(ink: Image, size: float) -> Pieces:
    """Letters that stand side by side, joined. Dots and commas are left out."""
    blobs = blob_boxes(ink)
    blobs = blobs[(heights(blobs) >= 0.35 * size) & (heights(blobs) < 15 * size)]
    blobs = _with_touching_lines_cut(blobs, size)
    # Tall letters are joined apart, or a drop capital would tie together the lines beside it.
    is_tall = heights(blobs) > 2 * size
    usual = _chains(blobs[~is_tall], ink.shape, size)
    chains = np.concatenate((usual, _chains(blobs[is_tall], ink.shape, size) + usual.max(initial=0) + 1))
    blobs = np.vstack((blobs[~is_tall], blobs[is_tall]))
    boxes = around_each(blobs, chains)
    if len(boxes) > _MOST_PIECES:
        raise FilterError(f"it has over {_MOST_PIECES:,} separate marks: crop it, or smooth its noise", "image")
    return Pieces(boxes, _are_plainly_text(boxes, blobs, np.unique(chains, return_inverse=True)[1]))


def _with_touching_lines_cut(blobs: Edges, size: float) -> Edges:
    """A tail that touches a letter of the next line makes one tall blob, which has letters beside each half."""
    letters = blobs[(heights(blobs) > 0.55 * size) & (heights(blobs) <= 1.5 * size)]
    letters = letters[np.argsort(middle_y(letters))]
    ys, blobs, lower_halves = middle_y(letters), blobs.copy(), []
    for at in np.flatnonzero((heights(blobs) > 1.5 * size) & (heights(blobs) < 3 * size)).tolist():
        blob, middle = blobs[at], int(middle_y(blobs[at]))
        level = letters[slice(*np.searchsorted(ys, blob[[TOP, BOTTOM]]))]
        beside = middle_y(level[overlap_x(level, blob) > -2 * size])
        if len(beside) and beside.min() < middle < beside.max() and np.ptp(beside) > size:
            lower_halves.append((blob[LEFT], middle + 0.15 * size, blob[RIGHT], blob[BOTTOM]))
            blob[BOTTOM] = middle - 0.15 * size
    return np.vstack((blobs, np.array(lower_halves, np.int64).reshape(-1, 4)))


def _chains(blobs: Edges, shape: tuple[int, ...], size: float) -> Edges:
    """A number for each blob, shared by those whose waists touch once they are stretched sideways."""
    waists, high = np.zeros(shape, np.uint8), heights(blobs)
    reach = np.maximum(0.42 * high, 0.3 * size)
    for waist in (blobs + np.column_stack((-reach, 0.3 * high, reach, -0.3 * high))).round().astype(int).tolist():
        cv2.rectangle(waists, waist[:2], waist[2:], 1, cv2.FILLED)
    labels = cv2.connectedComponents(waists, connectivity=4)[1]
    return labels[middle_y(blobs).astype(int), middle_x(blobs).astype(int)]


def _are_plainly_text(boxes: Edges, blobs: Edges, box_of_blob: Edges) -> npt.NDArray[np.bool_]:
    """Several letters of like height in a row, as the grain of a photograph hardly ever is."""
    is_high = heights(blobs) > 0.45 * heights(boxes)[box_of_blob]
    count, high, inked = (np.bincount(box_of_blob, weights) for weights in (None, is_high, widths(blobs)))
    return (count >= 3) & (widths(boxes) >= 2 * heights(boxes)) & (high / count > 0.55) & (inked > 0.55 * widths(boxes))


def painted(boxes: Edges, shape: tuple[int, ...]) -> Image:
    mask = np.zeros(shape, np.uint8)
    for box in boxes:
        window(mask, box)[:] = 1
    return mask
