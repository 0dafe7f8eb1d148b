"""Tells print from the ground that it stands on, be that paper, shading, shadow or a dark band."""

import cv2
import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.pages.boxes import blob_boxes, heights, widths, window
from glyphwire_filters.pages.ink import closed, flat, opened

_LEAST_ROOM = 110  # Contrast is raised no more than if the ground were this far from black or white: noise would show.
_COARSE_HEIGHT = 5  # Which print is reversed is decided on a picture whose print is this high.


def print_and_ground(grey: Image, size: float, widest_stroke: float) -> tuple[Image, Image]:
    """All print as dark on white, and the ground without it."""
    smooth, side = cv2.GaussianBlur(grey, (3, 3), 0), 0.7 * size + 2
    under_dark_print = closed(smooth, side, side)
    under_light_print = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, flat(side, side))
    is_reversed = _reversed_areas(smooth, under_dark_print, under_light_print, size)
    has_reversed = is_reversed.any()
    dark_ground = closed(under_light_print, side, side) if has_reversed else under_light_print
    cv2.copyTo(dark_ground, is_reversed, smooth)
    ground = closed(smooth, widest_stroke + 2, widest_stroke + 2)
    darkness = _contrast(ground, grey, ground)
    if has_reversed:
        light_print = _contrast(grey, dark_ground, 255 - dark_ground)
        dark_rules = _contrast(dark_ground, under_light_print, dark_ground)
        cv2.copyTo(cv2.max(light_print, dark_rules), is_reversed, darkness)
    grain = 1.5 * float(np.median(darkness[::4, ::4]))
    return 255 - cv2.addWeighted(darkness, 255 / max(255 - grain, 128), darkness, 0, -grain), ground


def _contrast(brighter: Image, darker: Image, room: Image) -> Image:
    return cv2.divide(cv2.subtract(brighter, darker), np.maximum(room, _LEAST_ROOM), scale=255)


def _reversed_areas(grey: Image, under_dark_print: Image, under_light_print: Image, size: float) -> Image:
    """Of the two guesses at the ground, the wrong one has a blot for each word, and the right one is plain."""
    height, width = under_dark_print.shape
    shrink = max(size / _COARSE_HEIGHT, 1)
    coarse_size = max(round(width / shrink), 1), max(round(height / shrink), 1)
    bright, dark = (
        cv2.resize(ground, coarse_size, interpolation=cv2.INTER_AREA)
        for ground in (under_dark_print, under_light_print)
    )
    unit = size / shrink

    def unevenness(ground: Image) -> Image:
        blots = cv2.absdiff(
            closed(ground, 1, 1.5 * unit), cv2.morphologyEx(ground, cv2.MORPH_OPEN, flat(1, 1.5 * unit))
        )
        return cv2.blur(blots, flat(2 * unit, unit).shape[::-1])

    paper = closed(bright, 12 * unit, 12 * unit)
    is_shaded = opened((dark < 0.85 * paper).view(np.uint8), 1.5 * unit, 1.1 * unit)
    has_light_print = (unevenness(bright) > 1.5 * unevenness(dark) + 8).view(np.uint8) & is_shaded
    if not has_light_print.any():
        return np.zeros_like(grey)
    shade, light = (np.quantile(tone[has_light_print > 0], share) for tone, share in ((dark, 0.75), (paper, 0.5)))
    is_dark = (grey < shade + 0.3 * (light - shade)).view(np.uint8)
    signs = cv2.resize(has_light_print, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    bands = _solid_but_for_letters(is_dark, size)
    for box in blob_boxes(bands):
        band = window(bands, box)
        # Bold dark print between close rules is also solid but for small holes, yet has no plain ground anywhere.
        plain_ground = opened(window(is_dark, box) & band, 0.6 * size, 0.6 * size)
        if not (window(signs, box) & band).any() or cv2.countNonZero(plain_ground) < 0.2 * cv2.countNonZero(band):
            band[:] = 0
    return bands


def _solid_but_for_letters(is_dark: Image, size: float) -> Image:
    is_dark = closed(is_dark, 0.35 * size, 1)  # A letter's tail may reach the edge of its band.
    holes = blob_boxes(1 - is_dark)
    for hole in holes[(heights(holes) <= 2 * size) & (widths(holes) <= 20 * size)]:
        if window(is_dark, hole).mean() > 0.12 or widths(hole) <= size:  # Or it is a small cell.
            window(is_dark, hole)[:] = 1
    return closed(opened(is_dark, size, 1.2 * size), 2.5 * size, 1)
