"""Find rows of seven-segment digits anywhere in a photo."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import (
    CoordinateSystem,
    Image,
    Point,
    Rectangle,
    Roi,
    aligned,
    filter,
    to_grey,
    to_uint8,
)
from glyphwire_filters.displays.networks import CELL, FINDER, FRAME_SIDE, USUAL_HEIGHT, run_network
from glyphwire_filters.displays.strip import is_readable, read_strip
from glyphwire_filters.transform.crop import crop_image_to_region

_LEAST_CERTAINTY = 0.5
_MOST_ROWS = 16
_ZOOMS = (1, 2, 0.4)  # The later ones, for very small and very large digits, are tried only if nothing is found.


class DisplayOutputs(NamedTuple):
    rectangle: Annotated[Rectangle | None, "Around the digits of the surest row. Nil if there is none."]
    rectangles: Annotated[Sequence[Rectangle], "Every row, from top to bottom."]


class _Row(NamedTuple):
    evidence: float
    rectangle: Rectangle


@filter("FindSegmentDisplay", keywords=("seven segment", "lcd", "led", "meter", "locate", "digits"))
def find_segment_display(
    image: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> DisplayOutputs:
    """Find the digits of a seven-segment display, dark or luminous, in a photo that is within 20° of level.

    The digits must be at least a twenty-fifth as high as the picture is long. For smaller ones, draw inRoi.
    """
    corner = Point(0.0, 0.0)
    if roi is not None:
        if (crop := crop_image_to_region(image, roi, roi_alignment)) is None:
            return DisplayOutputs(None, [])
        image, corner = crop.image, Point(*crop.transform.to_source(np.zeros((1, 2)))[0].tolist())
    grey = to_uint8(to_grey(image))
    for zoom in _ZOOMS:
        scale = zoom * FRAME_SIDE / max(grey.shape)
        rows = sorted(_rows(_cells(grey, scale)), key=lambda row: -row.evidence)
        placed = [aligned(row.rectangle, CoordinateSystem(scale=1 / scale)) for row in rows[:_MOST_ROWS]]
        if found := [aligned(row, CoordinateSystem(corner)) for row in placed if _shows_digits(grey, row)]:
            return DisplayOutputs(found[0], sorted(found, key=lambda rectangle: rectangle.centre.y))
    return DisplayOutputs(None, [])


def _shows_digits(grey: Image, row: Rectangle) -> bool:
    """At the finder's small size, print and empty windows can pass for a display. The reader takes a closer look."""
    if not is_readable(row, grey):
        return False
    guesses = [place.candidates[0] for place in read_strip(grey, row)[0]]
    scores = [guess.score for guess in guesses if guess.character.isdigit()]
    return sum(score > 0.95 for score in scores) >= max(0.3 * len(scores), 1 if row.width < 1.5 * row.height else 2)


def _cells(grey: Image, scale: float) -> npt.NDArray[np.float32]:
    size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
    frame = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    right, below = (-side % (2 * CELL) for side in size)
    return run_network(FINDER, [cv2.copyMakeBorder(frame, 0, below, 0, right, cv2.BORDER_REPLICATE)])[0]


def _rows(cells: npt.NDArray[np.float32]) -> list[_Row]:
    """Join the cells that lie on digits into rows. Glare can break a row, so gaps of a digit are bridged."""
    certainty = 1 / (1 + np.exp(-cells[0].clip(-30, 30)))
    rows, columns = np.nonzero(certainty > 0.25)
    weight, (offset, height, slope) = certainty[rows, columns] ** 2, cells[1:, rows, columns]
    height = USUAL_HEIGHT * np.exp(height)
    x, y = (columns + 0.5) * CELL, (rows + 0.5) * CELL + offset * height
    found, free = [], np.ones(len(x), bool)
    while (weight * free).max(initial=0) > _LEAST_CERTAINTY**2:
        seed = int((weight * free).argmax())
        apart = np.abs(y - y[seed] - (slope + slope[seed]) / 2 * (x - x[seed]))
        in_line = np.flatnonzero(free & (apart < 0.5 * height[seed]))
        in_line = in_line[np.argsort(x[in_line])]
        pieces = np.cumsum(np.diff(x[in_line], prepend=-np.inf) > 1.5 * height[seed] + CELL)
        row = in_line[pieces == pieces[in_line == seed]]
        free[row] = False
        found.append(
            _Row(weight[row].sum() / height[seed] ** 0.5, _fit(x[row], y[row], height[row], slope[row], weight[row]))
        )
    return found


def _fit(*cells: npt.NDArray[np.floating]) -> Rectangle:
    x, y, heights, slopes, weight = cells
    middle_x, middle_y, height, slope = np.average((x, y, heights, slopes), 1, weight).tolist()
    # The cells' own slopes decide on a short row, and the line through their centres on a long one.
    spread, rise = np.average(((x - middle_x) ** 2, (x - middle_x) * (y - middle_y)), 1, weight).tolist()
    slope = (rise + slope * 0.3 * height**2) / (spread + 0.3 * height**2)
    centre_x = float(x.min() + x.max()) / 2
    width = float(x.max() - x.min() + CELL) * math.hypot(1, slope)
    centre = Point(centre_x, middle_y + slope * (centre_x - middle_x))
    return Rectangle(centre, width, height, math.degrees(math.atan(slope)))
