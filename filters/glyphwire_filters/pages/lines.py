"""Finds the lines of a page, and stops each at the gutter between two columns."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import CoordinateSystem, Hint, Image, Point, Rectangle, Roi, aligned, filter, roi_region
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    around_each,
    blob_boxes,
    centred_in,
    heights,
    level_with,
    linked_groups,
    middle_y,
    overlap_x,
    overlap_y,
    runs_apart,
    widths,
    window,
)
from glyphwire_filters.pages.ink import lines_within
from glyphwire_filters.pages.pieces import WorkingPage, pieces_in

_WIDEST_SPACE = 2.6  # In line heights.
_LONGEST_LINE = 120  # In line heights. Readers take no more.


@filter("FindTextLines", keywords=("layout", "columns", "page", "segment", "document"), output="lines")
def find_text_lines(
    image: Annotated[Image, "A level page."],
    pictures: Annotated[Roi | None, Hint.MAIN, "What to leave out. Auto: nothing."] = None,
    pictures_alignment: CoordinateSystem | None = None,
) -> Sequence[Rectangle]:
    """Find the box around each line of a page, from the top down. No line reaches across two columns."""
    page = WorkingPage.of(image)
    if pictures is not None:
        mask = np.asarray(roi_region(pictures, pictures_alignment, *image.shape[1::-1])).view(np.uint8)
        page.ink[cv2.resize(mask, page.ink.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT) > 0] = 0
    return [aligned(line, CoordinateSystem(scale=1 / page.scale)) for line in lines_of(page.ink, page.size)]


def lines_of(ink: Image, size: float) -> list[Rectangle]:
    boxes = pieces_in(ink, size).boxes
    is_thin = (widths(boxes) < 0.3 * size) & (heights(boxes) > 1.5 * size)  # A scrap of a rule or of the paper's edge.
    is_mark = (heights(boxes) < 0.6 * size) & (widths(boxes) < 0.6 * size)
    pieces = np.reshape([part for box in boxes[~is_thin & ~is_mark] for part in _untangled(ink, box, size)], (-1, 4))
    pieces = pieces[np.argsort(middle_y(pieces), kind="stable")]
    lines = around_each(pieces, linked_groups(len(pieces), _neighbours(pieces, size)))
    lines = lines[(heights(lines) >= 0.45 * size) & ((widths(lines) > 1.2 * size) | (heights(lines) > 0.7 * size))]
    lines = _with_their_marks(lines[~_are_covered(lines)], blob_boxes(ink), size)
    lines = lines[np.lexsort((lines[:, LEFT], middle_y(lines)))]
    return [_fitted(ink, part, size) for line in lines for part in _readable_parts(ink, line)]


def _untangled(ink: Image, box: Edges, size: float) -> list[Edges]:
    """A piece in which lines touch is cut apart. One of large letters has no thin waist, and stays whole."""
    return [part for part in lines_within(ink, box, size) if widths(part)] if widths(box) > 4 * heights(box) else [box]


def _neighbours(pieces: Edges, size: float) -> Iterator[tuple[int, int]]:
    """Each piece with those that it overlaps and with the next one of its line. The pieces go from the top down."""
    if not len(pieces):
        return
    ys, heading_height = middle_y(pieces), 1.35 * np.quantile(heights(pieces), 0.75)
    # Where each word is a piece, as in typewriting, spaces often line up by chance.
    least_flush_lines = 7 if np.median(widths(pieces)) < 6 * size else 4
    for at, piece in enumerate(pieces):
        start, end = np.searchsorted(ys, (piece[TOP] - 2 * size, piece[BOTTOM] + 2 * size))
        near = pieces[start:end]
        lower, higher = heights(near).clip(None, heights(piece)), heights(near).clip(heights(piece))
        is_alike = (higher < 2.1 * lower) | (higher < 1.7 * size)
        is_after = (near[:, LEFT] > piece[LEFT]) & (overlap_y(near, piece) > 0.55 * lower) & is_alike
        gaps = np.where(is_after, near[:, LEFT] - piece[RIGHT], np.inf)
        yield from ((at, start + other) for other in np.flatnonzero(gaps <= 0))
        gaps[gaps <= 0] = np.inf
        gap, height = gaps[nearest := gaps.argmin()], max(higher[nearest], 1.3 * size)
        if gap > _WIDEST_SPACE * height:
            continue
        around = pieces[slice(*np.searchsorted(ys, (ys[at] - 20 * size, ys[at] + 20 * size)))]
        if (
            (lower[nearest] > heading_height and gap < 1.2 * height)
            or _is_list_mark(piece, near, size)
            or not _is_gutter(piece, near[nearest], around, size, 3 if gap > 2.2 * size else least_flush_lines)
        ):
            yield at, start + nearest


def _is_list_mark(piece: Edges, near: Edges, size: float) -> bool:
    """A bullet or a number that starts its line."""
    is_before = (overlap_y(near, piece) > 0) & (near[:, LEFT] < piece[LEFT]) & (overlap_x(near, piece) > -4 * size)
    return bool(widths(piece) < 2.5 * size and not is_before.any())


def _is_gutter(before: Edges, after: Edges, around: Edges, size: float, least_lines: int) -> bool:
    """Whether a blank strip runs through the gap between two pieces, with enough lines starting flush beside it."""
    y = middle_y(after)
    starts = around[:, LEFT]
    for edge in np.unique(starts[(starts >= before[RIGHT] + 0.7 * size) & (starts <= after[LEFT])]).tolist():
        blocking = middle_y(around[(starts < edge - 0.3 * size) & (around[:, RIGHT] > edge - 0.7 * size)])
        top, bottom = blocking[blocking < y].max(initial=-np.inf), blocking[blocking > y].min(initial=np.inf)
        beside = around[(top < middle_y(around)) & (middle_y(around) < bottom)]
        flush = np.count_nonzero(np.abs(beside[:, LEFT] - edge) < 0.4 * size)
        if flush < 2:
            continue
        facing = beside[beside[:, RIGHT] < edge]
        end = facing[:, RIGHT].max(initial=0)
        if edge - end > 1.3 * size and min(flush, np.count_nonzero(facing[:, RIGHT] > end - 0.4 * size)) >= 4:
            return True  # Wider than a typewriter's space, and straight on both sides: the columns are justified.
        close = middle_y(facing[facing[:, RIGHT] > edge - 9 * size])
        is_long = runs_apart(close, close, 0.6 * size).max(initial=0) >= 7  # As beside a figure, where few lines start.
        if min(flush, 3 * np.count_nonzero(facing[:, RIGHT] > edge - 15 * size)) >= (2 if is_long else least_lines):
            return True
    return False


def _are_covered(lines: Edges) -> Edges:
    """Scraps that lie on a longer line, such as an accent or a letter that touches the next line."""
    shared = np.zeros(len(lines))
    for line, near in zip(lines, level_with(lines, lines, heights(lines).max(initial=0) / 2), strict=True):
        if len(shorter := near[widths(lines[near]) < widths(line)]):
            shared[shorter] += overlap_x(lines[shorter], line).clip(0) * overlap_y(lines[shorter], line).clip(0)
    return shared > 0.6 * widths(lines) * heights(lines)


def _with_their_marks(lines: Edges, blobs: Edges, size: float) -> Edges:
    """The lines, widened over the bullets, stops, hyphens and quotation marks at their ends."""
    marks = blobs[(heights(blobs) < 0.7 * size) & (widths(blobs) < 2 * size) & (widths(blobs) >= 0.1 * size)]
    is_loose = np.ones(len(marks), bool)
    for line, near in zip(lines, level_with(marks, lines, 1), strict=True):
        is_loose[near[centred_in(marks[near], line)]] = False
    marks, lines = marks[is_loose], lines.copy()
    for line, near in zip(lines, level_with(marks, lines + np.array([0, -0.3, 0, 0.1]) * size), strict=True):
        if len(near):
            line[[LEFT, RIGHT]] = _ends_with_marks(line, marks[near], size)
    return lines


def _ends_with_marks(line: Edges, marks: Edges, size: float) -> tuple[int, int]:
    is_bullet = (np.abs(middle_y(marks) - middle_y(line)) < 0.2 * size) & (heights(marks) > 0.25 * size)
    is_bullet &= (marks[:, LEFT] < line[LEFT]) & (overlap_x(marks, line) > -2 * size)
    left, right = marks[is_bullet, LEFT].min(initial=line[LEFT]), line[RIGHT]
    reach = widths(marks).clip(0.55 * size, size)
    for _ in range(3):  # As many as an ellipsis has.
        own = marks[(marks[:, RIGHT] + reach > left) & (marks[:, LEFT] - reach < right)]
        left, right = own[:, LEFT].min(initial=left), own[:, RIGHT].max(initial=right)
    return left, right


def _readable_parts(ink: Image, line: Edges) -> list[Edges]:
    if widths(line) < _LONGEST_LINE * heights(line):
        return [line]
    third = widths(line) // 3
    profile = np.convolve(window(ink, line).sum(axis=0), np.ones(heights(line) // 3 + 1), "same")
    cut = line[LEFT] + third + profile[third:-third].argmin()
    halves = np.array([line, line])
    halves[0, RIGHT] = halves[1, LEFT] = cut
    return [part for half in halves for part in _readable_parts(ink, half)]


def _fitted(ink: Image, line: Edges, size: float) -> Rectangle:
    """The box with a margin, tilted as the line is: facing pages, and curved ones, are not level throughout."""
    width, height = float(widths(line)), float(heights(line))
    moments = cv2.moments(window(ink, line), binaryImage=True)
    slope = moments["mu11"] / moments["mu20"] if width > 20 * height and moments["mu20"] else 0.0
    slope = slope if 0.3 * height < abs(slope) * width < 0.6 * height else 0.0
    height -= 0.7 * abs(slope) * width
    margin = max(0.14 * height, (1.5 * min(size, 1.4 * height) - height) / 2)
    centre = Point(float(line[LEFT] + line[RIGHT]) / 2, float(middle_y(line)))
    return Rectangle(centre, width + 0.4 * height, height + 2 * margin, math.degrees(slope))
