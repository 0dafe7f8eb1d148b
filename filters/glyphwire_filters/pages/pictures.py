"""Finds what on a page is not text: photographs, drawings and the dark borders of a scan."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import Box, Image, Region, filter
from glyphwire_filters.pages.boxes import (
    Edges,
    blob_boxes,
    blobs_in,
    box_of,
    heights,
    middle_x,
    middle_y,
    widths,
    window,
)
from glyphwire_filters.pages.ink import closed, flat, opened
from glyphwire_filters.pages.pieces import Pieces, WorkingPage, painted, pieces_in

_LEAST_SIDE = 5  # In print heights.
_WAIST = np.array([0, 0.25, 0, -0.25])
_MOST_TEXT = 0.15  # More of it under text makes an area a shaded or framed box.


class FindPagePicturesOutputs(NamedTuple):
    pictures: Annotated[Region, "Wire it to FindTextLines."]
    boxes: Sequence[Box]


@filter("FindPagePictures", keywords=("figures", "photos", "illustrations", "layout", "non-text"))
def find_page_pictures(image: Annotated[Image, "A level page."]) -> FindPagePicturesOutputs:
    """Find the photographs, drawings and dark borders of a page, so that nothing is read in them."""
    page = WorkingPage.of(image)
    size, pieces = page.size, pieces_in(page.ink, page.size)
    text = _text_of(pieces, page)
    solid = opened(_is_dark(page.grey, size), size, size)
    labels, blobs, _ = blobs_in(solid | page.ink)
    pictures = np.zeros_like(solid)
    for at in np.flatnonzero(np.minimum(widths(blobs), heights(blobs)) >= _LEAST_SIDE * size).tolist():
        blob = blobs[at]
        own = (window(labels, blob) == at + 1).view(np.uint8)
        window(pictures, blob)[:] |= _picture_around(own, window(solid, blob), window(text, blob), size)
    near = cv2.dilate(pictures, flat(1.5 * size, 1.5 * size))
    for scrap in pieces.boxes[widths(pieces.boxes) < 2.5 * heights(pieces.boxes)]:
        if heights(scrap) < 3 * size and window(near, scrap).mean() > 0.25:
            window(pictures, scrap)[:] = 1
    pictures = closed(pictures, size, size) & (1 - cv2.dilate(text, flat(size, 0.4 * size)))
    pictures = cv2.resize(pictures, image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    boxes = blob_boxes(pictures)
    boxes = boxes[np.maximum(widths(boxes), heights(boxes)) * page.scale >= _LEAST_SIDE * size]
    return FindPagePicturesOutputs(Region.from_mask(pictures), list(map(box_of, boxes)))


def _text_of(pieces: Pieces, page: WorkingPage) -> Image:
    """Where words form lines too long to be chance."""
    words = pieces.boxes[pieces.are_plainly_text]
    words = words[np.array([_has_plain_ground(word, page) for word in words], bool)]
    lines = blob_boxes(closed(painted(words + heights(words)[:, None] * _WAIST, page.ink.shape), 5 * page.size, 1))
    is_long = widths(lines) > np.where(heights(lines) > 1.8 * page.size, 4, 9) * heights(lines)
    in_line = painted(lines[is_long], page.ink.shape)
    return painted(words[in_line[middle_y(words).astype(int), middle_x(words).astype(int)] > 0], page.ink.shape)


def _has_plain_ground(box: Edges, page: WorkingPage) -> bool:
    """Print has, and the blots of a photograph have not."""
    box = box + np.array([0, -0.2, 0, 0.2]) * page.size
    ground = window(page.grey, box)[window(page.ink, box) == 0]
    return bool(len(ground) and np.mean(np.abs(ground - np.median(ground)) < 14) > 0.55)


def _is_dark(grey: Image, size: float) -> Image:
    """Darker than the paper, which may be unevenly lit."""
    coarse = grey[::4, ::4]
    paper = np.maximum(closed(coarse, 6 * size, 6 * size), int(0.8 * np.quantile(coarse, 0.9)))
    return (grey < cv2.resize(cv2.convertScaleAbs(paper, alpha=0.86), grey.shape[::-1])).view(np.uint8)


def _picture_around(blob: Image, solid: Image, text: Image, size: float) -> Image:
    """What a large blob covers as a picture: its hull, or just itself if text reaches into that; or nothing."""
    outline = np.concatenate(cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    hull = cv2.fillConvexPoly(np.zeros_like(blob), cv2.convexHull(outline), 1)
    if not (hull & text).any() or (_share(text, hull) < 0.03 and _share(blob, hull) > 0.5):
        return hull
    if _share(solid, blob) < 0.3:
        return hull if _share(text, hull) < _MOST_TEXT / 3 else np.zeros_like(blob)
    body = closed(blob, 1.5 * size, 1.5 * size)
    labels, holes, areas = blobs_in(1 - body)
    has_text = np.bincount(labels[text > 0], minlength=len(holes) + 1)[1:] > 0
    body |= np.append(False, ~has_text & (areas < blob.sum()))[labels] & hull
    return body if _share(text, body) < _MOST_TEXT else np.zeros_like(blob)


def _share(mask: Image, within: Image) -> float:
    return cv2.countNonZero(mask & within) / max(cv2.countNonZero(within), 1)
