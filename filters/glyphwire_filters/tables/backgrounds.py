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
    edges = np.zeros_like(ground)
    for across, along in (((1, 3), (5 * size, 1)), ((3, 1), (1, 2 * size))):
        steps = cv2.morphologyEx(closed(ground, *along), cv2.MORPH_GRADIENT, flat(*across))
        edges |= opened((steps > _LEAST_STEP).view(np.uint8), *along)
    return edges * 255
