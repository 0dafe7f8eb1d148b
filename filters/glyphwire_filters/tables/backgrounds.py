"""Turns shaded, striped and reversed cells into dark print on white."""

from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import Image, filter
from glyphwire_filters.pages.grounds import print_and_ground
from glyphwire_filters.pages.ink import PrintHeight, closed, flat, opened, plain_grey, print_height_in

_LEAST_STEP = 14  # Grey levels between two shades that make an edge.


@filter("RemoveCellBackgrounds", keywords=("table", "shading", "stripes", "dark header", "reversed", "white on black"))
def remove_cell_backgrounds(
    image: Image,
    print_height: PrintHeight = None,
    draw_edges: Annotated[bool, "Leave a rule along each edge of a shaded area."] = True,
) -> Image:
    """Make all print dark on white, whether it stood on shading, on stripes, in shadow or light on dark."""
    size = print_height_in(image, print_height)
    cleaned, ground = print_and_ground(plain_grey(image), size, widest_stroke=0.7 * size)
    return cv2.min(cleaned, 255 - _shade_edges(ground, size)) if draw_edges else cleaned


def _shade_edges(ground: Image, size: float) -> Image:
    level = _steps(closed(ground, 5 * size, 1), (1, 3))
    # Words leave faint blots on the ground, whose ends must not be taken for the sides of a cell.
    without_blots = cv2.morphologyEx(closed(ground, 1, 2 * size), cv2.MORPH_OPEN, flat(1.5 * size, 1))
    upright = _steps(closed(without_blots, 1.5 * size, 1), (3, 1), 2 * _LEAST_STEP)
    return (opened(level, 5 * size, 1) | opened(upright, 1, 2 * size)) * 255


def _steps(ground: Image, across: tuple[int, int], least: int = _LEAST_STEP) -> Image:
    return (cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, flat(*across)) > least).view(np.uint8)
