"""The four corners of a label, card or display."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, Any

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import (
    CoordinateSystem,
    Image,
    Point,
    Polyline,
    Range,
    RecordArray,
    Region,
    Roi,
    Segment,
    filter,
    roi_region,
    to_grey,
    to_uint8,
)
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.geometry.fitting import fit_segment_to_points
from glyphwire_filters.geometry.intersections import line_line_intersection
from glyphwire_filters.geometry.vectors import direction, relative_to
from glyphwire_filters.measure.fit_to_edges import fit_segment_to_edges
from glyphwire_filters.measure.profiles import EdgeTransition, sample_picture

_WORKING_SIDE = 400
_KEYWORDS = ("four corners", "label", "display", "card", "document", "perspective")


class ShapePolarity(StrEnum):
    ANY = "any"
    BRIGHT = "bright"
    DARK = "dark"


@filter("RegionQuadrilateral", output="corners", keywords=_KEYWORDS)
def region_quadrilateral(region: Region) -> Polyline | None:
    """The four corners of a region, clockwise from the top left; rounded ones are extended to a point.

    Nil for a region that does not have four sides.
    """
    y, first, past = region.runs.T
    outline = np.column_stack((np.r_[first, past, first, past], np.r_[y, y, y + 1, y + 1]))
    if (box := region.box) is None or (rough := _rough_corners(outline)) is None:
        return None
    # The rim is both ends of each run, and the top and bottom of each column.
    columns = region.patch(box).T
    x = np.flatnonzero(columns.any(1))
    top, bottom = columns[x].argmax(1), columns.shape[1] - columns[x, ::-1].argmax(1)
    rim = np.vstack(
        (np.c_[first, y + 0.5], np.c_[past, y + 0.5], np.c_[np.r_[x, x] + 0.5, np.r_[top, bottom]] + box[:2])
    )
    return _meeting_points([_side_through(rim, side) for side in _sides(rough)])


@filter("FindQuadrilateral", output="corners", keywords=_KEYWORDS)
def find_quadrilateral(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    polarity: Annotated[ShapePolarity, "Whether it is brighter or darker than its surroundings."] = ShapePolarity.ANY,
    min_share: Annotated[float, Range(0.0001, 1), "The least share of the picture's area that it takes up."] = 0.01,
) -> Polyline | None:
    """Find the largest four-sided shape in full view, and give its corners clockwise from the top left, or Nil.

    CropImageToQuadrangle then straightens it.
    """
    grey = to_uint8(to_grey(image))
    shrink = -(-max(grey.shape) // _WORKING_SIDE)
    if min(grey.shape) < 8 * shrink:
        return None
    small = cv2.GaussianBlur(cv2.resize(grey, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA), (3, 3), 0)
    allowed = None if roi is None else np.asarray(roi_region(roi, roi_alignment, *grey.shape[::-1]))
    for rough, is_bright in sorted(_candidates(small, min_share), key=lambda one: -_area(one[0])):
        if polarity == (ShapePolarity.DARK if is_bright else ShapePolarity.BRIGHT):
            continue
        x, y = np.clip(rough * shrink, 0, np.array(grey.shape[::-1]) - 1).astype(int).T
        if allowed is not None and not allowed[y, x].all():
            continue
        transition = EdgeTransition.DARK_TO_BRIGHT if is_bright else EdgeTransition.BRIGHT_TO_DARK
        settings: dict[str, Any] = {"transition": transition, "min_magnitude": 1.5, "max_deviation": shrink + 0.5}
        fits = [fit_segment_to_edges(grey, side, None, 10 * shrink + 4, **settings) for side in _sides(rough * shrink)]
        if corners := _meeting_points([fit and fit.segment for fit in fits]):
            return corners
    return None


def _candidates(small: Image, min_share: float) -> Iterator[tuple[Points, bool]]:
    """The outlines, at several grey levels and along edges, that have four sides with contrast across each."""
    levels = np.linspace(np.quantile(small, 0.002), np.quantile(small, 0.998), 12)[1:-1]
    masks: list[npt.NDArray[Any]] = [(small > level).view(np.uint8) for level in levels]
    for mask in (*masks, cv2.dilate(cv2.Canny(small, 15, 40), np.ones((3, 3), np.uint8))):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.contourArea(contour) < 0.8 * min_share * small.size or (rough := _long_sides(contour)) is None:
                continue
            is_in_view = ((rough > 1) & (rough < np.array(small.shape[::-1]) - 1)).all()
            if is_in_view and _area(rough) >= min_share * small.size:
                contrasts = np.array([_contrast(small, side) for side in _sides(rough)])
                if (contrasts > 6).all() or (contrasts < -6).all():
                    yield rough, bool(contrasts[0] > 0)


def _long_sides(contour: npt.NDArray[np.int32]) -> Points | None:
    """Where an outline's four longest straight stretches meet. What touches or covers the shape makes shorter ones."""
    bends = Polyline.through(cv2.approxPolyDP(contour, 2, True) + 0.5).points
    stretches = [Segment(*ends) for ends in zip(bends, bends[1:] + bends[:1], strict=True) if ends[0] != ends[1]]
    chosen: list[Segment] = []
    for stretch in sorted(stretches, key=lambda one: -abs(direction(one))):
        is_in_line = (max(abs(relative_to(side, end).imag * direction(side)) for end in stretch) < 5 for side in chosen)
        if len(chosen) < 4 and not any(is_in_line):
            chosen.append(stretch)
    corners = _meeting_points(sorted(chosen, key=stretches.index))
    return None if corners is None else _rough_corners(np.array(corners.points))


def _contrast(small: Image, side: Segment) -> float:
    """How much brighter it is just right of a side than just left of it."""
    points, way = np.linspace(side.start, side.end, 15), np.subtract(side.end, side.start)
    across = np.array([-way[1], way[0]]) * 3 / np.hypot(*way)
    return float(np.median(sample_picture(small, points + across) - sample_picture(small, points - across)))


def _rough_corners(outline: npt.NDArray[Any]) -> Points | None:
    hull = cv2.convexHull(outline.astype(np.float32))
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float64)
    if len(corners) != 4 or cv2.contourArea(hull) < 0.88 * _area(corners):  # A disc fills 79% of its square.
        return None
    corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))]
    ways = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*ways.T)
    return np.roll(corners, -(ways[:, 0] / lengths).argmax(), axis=0) if lengths.min() > 0.03 * lengths.max() else None


def _area(corners: Points) -> float:
    return cv2.contourArea(corners.astype(np.float32))


def _sides(corners: Points) -> list[Segment]:
    """The middle of each side, clear of rounded corners."""
    ways = np.roll(corners, -1, axis=0) - corners
    return [Segment(Point(*at + 0.12 * way), Point(*at + 0.88 * way)) for at, way in zip(corners, ways, strict=True)]


def _side_through(rim: Points, side: Segment) -> Segment | None:
    way = direction(side)
    relative = (rim @ np.array([1, 1j]) - complex(*side.start)) / way
    near = (abs(relative.real - 0.5) <= 0.5) & (abs(relative.imag) < 0.03 + 2 / abs(way))
    fit = fit_segment_to_points(RecordArray(Point, rim[near]))
    return fit and fit.segment


def _meeting_points(sides: Sequence[Segment | None]) -> Polyline | None:
    pairs = zip([*sides[-1:], *sides[:-1]], sides, strict=True)
    corners = [corner for one, other in pairs if one and other and (corner := line_line_intersection(one, other))]
    return Polyline(tuple(corners), closed=True) if len(corners) == 4 else None
