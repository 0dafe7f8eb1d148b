"""Finds ruled lines by erosion and dilation."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Image, Point, Range, Segment, filter
from glyphwire_filters.pages.boxes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Edges,
    blob_boxes,
    each_pair,
    heights,
    members_of,
    middle_x,
    middle_y,
    overlap_x,
    overlap_y,
    runs_apart,
    widths,
    window,
)
from glyphwire_filters.pages.ink import PrintHeight, closed, flat, ink_of, opened, plain_grey, print_height_in

Rules: TypeAlias = Annotated[Sequence[Segment], "Horizontal and vertical rules."]
MIN_SPACING = 0.7

_FAINTEST = 16  # Grey levels below white.


class FindTableRulesOutputs(NamedTuple):
    rules: Rules
    crossings: Annotated[Sequence[Point], "Where a horizontal and a vertical rule meet."]
    cleared: Annotated[Image, "The picture without its rules."]


@filter("FindTableRules", keywords=("table", "lines", "grid", "borders", "remove lines", "form"))
def find_table_rules(
    image: Annotated[Image, "Level, and dark on white: see DeskewImage and RemoveCellBackgrounds."],
    print_height: PrintHeight = None,
    min_length: Annotated[float, Range(1, 100), "Of a rule that joins no others, in print heights."] = 3.5,
    min_spacing: Annotated[float, Range(0, 20), "Closer rules count as one. In print heights."] = MIN_SPACING,
) -> FindTableRulesOutputs:
    """Find the horizontal and vertical rules, solid or dotted, and their crossings, and wipe them from the picture."""
    grey, size = plain_grey(image), print_height_in(image, print_height)
    darkness = 255 - grey
    level, upright = _Strokes(darkness, size, 2 * size), _Strokes(cv2.transpose(darkness), size, 1.2 * size)
    vertical = upright.rules(min_length * size, across=swapped(level.longer_than(min_length * size)))
    horizontal = level.rules(min_length * size, across=swapped(vertical))
    cleared = _wiped(grey, level.pixels_of(horizontal), cv2.transpose(upright.pixels_of(vertical)), size)
    horizontal = np.vstack((horizontal, _wipe_dotted(cleared, size)))
    horizontal, vertical = (_joined(edges, min_spacing * size, size) for edges in (horizontal, vertical))
    vertical = swapped(vertical)
    meetings = np.argwhere(touching(horizontal, vertical, size)).tolist()
    crossings = [Point(float(vertical[down, LEFT]), float(horizontal[across, TOP])) for across, down in meetings]
    return FindTableRulesOutputs(segments_of(np.vstack((horizontal, vertical))), crossings, cleared)


def split_rules(rules: Sequence[Segment]) -> tuple[Edges, Edges]:
    """The horizontal and the vertical rules, as boxes without thickness."""
    ends = np.array(rules, np.float64).reshape(-1, 2, 2)
    edges = np.hstack((ends.min(axis=1), ends.max(axis=1)))
    is_level = widths(edges) >= heights(edges)
    horizontal, vertical = edges[is_level], edges[~is_level]
    horizontal[:, [TOP, BOTTOM]] = middle_y(horizontal)[:, None]
    vertical[:, [LEFT, RIGHT]] = middle_x(vertical)[:, None]
    return horizontal, vertical


def segments_of(edges: npt.ArrayLike) -> list[Segment]:
    rows = np.asarray(edges, np.float64).reshape(-1, 4).tolist()
    return [Segment(Point(left, top), Point(right, bottom)) for left, top, right, bottom in rows]


def touching(horizontal: Edges, vertical: Edges, size: float) -> npt.NDArray[np.bool_]:
    """For each horizontal rule and each vertical one, whether they meet or nearly do."""
    pair = each_pair(horizontal, vertical)
    return np.minimum(overlap_x(*pair), overlap_y(*pair)) > -0.5 * size


def places_of(positions: Edges, spacing: float) -> Edges:
    """The positions in rising order, with those that lie within the spacing of each other counted once."""
    return np.array([positions[members].mean() for members in members_of(runs_apart(positions, positions, spacing))])


def borders_within(horizontal: Edges, frame: Edges, spacing: float) -> Edges:
    """The y of the frame's top, of the rules well inside it, and of its bottom. For vertical rules, swap the axes."""
    ys = places_of(horizontal[:, TOP], spacing)
    return np.concatenate(
        ([frame[TOP]], ys[(frame[TOP] + spacing < ys) & (ys < frame[BOTTOM] - spacing)], [frame[BOTTOM]])
    )


def ruled_sides(horizontal: Edges, ys: Edges, xs: Edges, reach: float) -> npt.NDArray[np.bool_]:
    """For each inner y and each column between the x's, whether rules cover most of that side of a cell."""
    covered = np.zeros((len(ys), len(xs) - 1))
    for left, y, right, _ in horizontal.tolist():
        if abs(ys[nearest := np.abs(ys - y).argmin()] - y) <= reach:
            covered[nearest] += (np.minimum(right, xs[1:]) - np.maximum(left, xs[:-1])).clip(0)
    return covered[1:-1] > 0.45 * np.diff(xs)


def swapped(edges: Edges) -> Edges:
    return edges[..., [TOP, LEFT, BOTTOM, RIGHT]]


class _Strokes:
    """The level strokes of a picture that could be rules."""

    def __init__(self, darkness: Image, size: float, shortest: float) -> None:
        self._darkness, self._size = darkness, size
        throughout = opened(darkness, shortest, 1)
        # Small blurred print also runs on unbroken, but it is uneven.
        is_even = throughout > cv2.blur(darkness, (int(shortest) | 1, 1)) // 2
        self._mask = ((throughout > _FAINTEST) & is_even).view(np.uint8)
        strokes = blob_boxes(self._mask)
        self._strokes = strokes[widths(strokes) >= 0.9 * shortest]
        self._stands_clear = np.array([self._is_clear(stroke) for stroke in self._strokes], bool)

    def _is_clear(self, stroke: Edges) -> bool:
        """A rule is thin, and unlike the foot or waist of a word has little ink against either side."""
        if widths(stroke) > 10 * self._size:
            return True
        mask, darkness = window(self._mask, stroke), window(self._darkness, stroke)
        if cv2.countNonZero(mask) > 0.7 * self._size * widths(stroke):
            return False
        along = (darkness * mask).max(axis=0)
        if widths(stroke) < 2.5 * self._size and np.quantile(along, 0.1) < 0.45 * np.median(along):
            return False  # A letter's stem, whose blur reaches the rules above and below.
        strength, gap = along.mean(), max(round(0.15 * self._size), 1)
        left, top, right, bottom = stroke.tolist()
        sides = [self._darkness[y, left:right] for y in (top - gap - 1, bottom + gap) if 0 <= y < len(self._darkness)]
        return all(np.count_nonzero(side > max(strength / 2, 2 * _FAINTEST)) < 0.25 * len(side) for side in sides)

    def longer_than(self, length: float) -> Edges:
        return self._strokes[self._stands_clear & (widths(self._strokes) >= length)]

    def rules(self, length: float, across: Edges) -> Edges:
        """The long strokes, and short ones that go on from a long one or run between rules that lie across them."""
        strokes, long, near = self._strokes, self.longer_than(length), 0.3 * self._size
        starts, ends = (strokes[:, [side, TOP, side, BOTTOM]] for side in (LEFT, RIGHT))
        bridges = touching(starts, across, near).any(axis=1) & touching(ends, across, near).any(axis=1)
        pair = each_pair(strokes, long)
        goes_on = (np.abs(middle_y(pair[0]) - middle_y(pair[1])) < near) & (overlap_x(*pair) > -self._size)
        crosses_many = touching(strokes, across, near).sum(axis=1) >= 3
        return strokes[(self._stands_clear & (bridges | goes_on.any(axis=1))) | crosses_many]

    def pixels_of(self, strokes: Edges) -> Image:
        pixels = np.zeros_like(self._mask)
        for stroke in strokes:
            window(pixels, stroke)[:] = window(self._mask, stroke)
        return pixels


def _wiped(grey: Image, horizontal: Image, vertical: Image, size: float) -> Image:
    """The picture without these rules or their blurred edges. A letter's tail that crossed a rule is mended."""
    halo = flat(2 + 0.08 * size, 2 + 0.08 * size)
    horizontal, vertical = cv2.dilate(horizontal, halo), cv2.dilate(vertical, halo)
    wiped = cv2.max(grey, (horizontal | vertical) * 255)
    mended = cv2.max(grey, cv2.morphologyEx(wiped, cv2.MORPH_OPEN, flat(1, 0.45 * size + 2)))
    return cv2.copyTo(mended, horizontal, wiped)


def _wipe_dotted(cleared: Image, size: float) -> Edges:
    """Dotted and dashed rules and leaders: long rows of marks with nothing as high as a letter among them."""
    rows = blob_boxes(closed(ink_of(cleared), 0.7 * size, 1))
    rows = rows[(heights(rows) <= 0.35 * size) & (widths(rows) >= 5 * size)]
    for row in rows:
        window(cleared, row + np.array([-1, -1, 1, 1]))[:] = 255
    return rows


def _joined(strokes: Edges, spacing: float, size: float) -> Edges:
    """One line without thickness for the strokes of each broken, thick or double rule."""
    rules = []
    for level in members_of(runs_apart(middle_y(strokes), middle_y(strokes), spacing)):
        alike = strokes[level]
        for members in members_of(runs_apart(alike[:, LEFT], alike[:, RIGHT], 0.25 * size)):
            parts = alike[members]
            y = np.average(middle_y(parts), weights=widths(parts))
            rules.append((parts[:, LEFT].min(), y, parts[:, RIGHT].max(), y))
    return np.array(rules, np.float64).reshape(-1, 4)
