"""Find a taught part in a picture."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import (
    Box,
    CoordinateSystem,
    FilterError,
    Hint,
    Image,
    Point,
    Range,
    Rectangle,
    Region,
    Roi,
    aligned,
    filter,
    roi_region,
    to_grey,
    to_uint8,
)
from glyphwire_filters.locate.levels import Array
from glyphwire_filters.locate.search import ANGLE, SCALE, Search, find_poses
from glyphwire_filters.locate.templates import EdgeModel, GrayModel, TemplateModel, edge_pixels

SearchRegion = Annotated[Roi | None, "Where the template's centre may lie. Auto: anywhere."]
MinAngle = Annotated[float, Range(-360, 360), "The furthest turn anticlockwise from the template, as a negative angle."]
MaxAngle = Annotated[float, Range(-360, 360), "The furthest turn clockwise from the template."]
MinScale = Annotated[float, Range(0.2, 5), "The smallest size, relative to the template."]
MaxScale = Annotated[float, Range(0.2, 5), "The largest size, relative to the template."]
MinEdgeScore = Annotated[float, Range(0.3, 1), "The share of the template's edges that must be there."]
MinCorrelation = Annotated[float, Range(0.3, 1), "The least correlation with the template."]
MaxCount = Annotated[int | None, Range(1, 10_000), "Give only this many, the best. Auto: all."]
MaxOverlap = Annotated[float, Range(0, 0.95), "The share of a match's box that a better match may cover."]
_ALIGNMENT_HELP = "Wire it to an alignment input: what was drawn on the template's picture then follows the part."


class Match(NamedTuple):
    """A found part. `point` is the template's centre; the angle and the scale are relative to the template."""

    point: Point
    angle: float
    scale: float
    score: float
    rectangle: Rectangle
    alignment: CoordinateSystem


class MatchOutputs(NamedTuple):
    object: Match
    alignment: Annotated[CoordinateSystem, Hint.MAIN, _ALIGNMENT_HELP]


class EdgeMatchOutputs(NamedTuple):
    object: Match
    alignment: Annotated[CoordinateSystem, Hint.MAIN, _ALIGNMENT_HELP]
    object_edges: Annotated[Region, "The template's edges, laid on the part."]


class MatchesOutputs(NamedTuple):
    objects: Annotated[Sequence[Match], "Best first."]
    alignments: Annotated[Sequence[CoordinateSystem], Hint.MAIN, _ALIGNMENT_HELP]


class EdgeMatchesOutputs(NamedTuple):
    objects: Annotated[Sequence[Match], "Best first."]
    alignments: Annotated[Sequence[CoordinateSystem], Hint.MAIN, _ALIGNMENT_HELP]
    object_edges: Annotated[Region, "The template's edges, laid on every part."]


@filter("LocateSingleObject_Edges", keywords=("template matching", "find part", "pattern", "shape", "align", "follow"))
def locate_single_object_edges(
    image: Image,
    edge_model: EdgeModel,
    search_region: SearchRegion = None,
    search_region_alignment: CoordinateSystem | None = None,
    min_angle: MinAngle = -180,
    max_angle: MaxAngle = 180,
    min_scale: MinScale = 1,
    max_scale: MaxScale = 1,
    min_score: MinEdgeScore = 0.55,
) -> EdgeMatchOutputs | None:
    """Find a part by its edges, in clutter, in uneven light or partly hidden. Nil if it is not there."""
    where = search_region, search_region_alignment, (min_angle, max_angle), (min_scale, max_scale)
    for match in _locate(image, edge_model, *where, min_score, 1):
        return EdgeMatchOutputs(match, match.alignment, edge_pixels(edge_model, [match.alignment], image))
    return None


@filter("LocateMultipleObjects_Edges", keywords=("template matching", "find parts", "pattern", "shape", "count"))
def locate_multiple_objects_edges(
    image: Image,
    edge_model: EdgeModel,
    search_region: SearchRegion = None,
    search_region_alignment: CoordinateSystem | None = None,
    min_angle: MinAngle = -180,
    max_angle: MaxAngle = 180,
    min_scale: MinScale = 1,
    max_scale: MaxScale = 1,
    min_score: MinEdgeScore = 0.55,
    max_count: MaxCount = None,
    max_overlap: MaxOverlap = 0.5,
) -> EdgeMatchesOutputs:
    """Find every copy of a part by its edges, in clutter, in uneven light or partly hidden."""
    where = search_region, search_region_alignment, (min_angle, max_angle), (min_scale, max_scale)
    matches = _locate(image, edge_model, *where, min_score, max_count, max_overlap)
    alignments = [match.alignment for match in matches]
    return EdgeMatchesOutputs(matches, alignments, edge_pixels(edge_model, alignments, image))


@filter("LocateSingleObject_NCC", keywords=("template matching", "find part", "correlation", "grey", "align"))
def locate_single_object_ncc(
    image: Image,
    gray_model: GrayModel,
    search_region: SearchRegion = None,
    search_region_alignment: CoordinateSystem | None = None,
    min_angle: MinAngle = -180,
    max_angle: MaxAngle = 180,
    min_scale: MinScale = 1,
    max_scale: MaxScale = 1,
    min_score: MinCorrelation = 0.8,
) -> MatchOutputs | None:
    """Find a part by grey correlation, which suits blurred or textured parts in full view. Nil if it is not there."""
    where = search_region, search_region_alignment, (min_angle, max_angle), (min_scale, max_scale)
    for match in _locate(image, gray_model, *where, min_score, 1):
        return MatchOutputs(match, match.alignment)
    return None


@filter("LocateMultipleObjects_NCC", keywords=("template matching", "find parts", "correlation", "grey", "count"))
def locate_multiple_objects_ncc(
    image: Image,
    gray_model: GrayModel,
    search_region: SearchRegion = None,
    search_region_alignment: CoordinateSystem | None = None,
    min_angle: MinAngle = -180,
    max_angle: MaxAngle = 180,
    min_scale: MinScale = 1,
    max_scale: MaxScale = 1,
    min_score: MinCorrelation = 0.8,
    max_count: MaxCount = None,
    max_overlap: MaxOverlap = 0.5,
) -> MatchesOutputs:
    """Find every copy of a part by grey correlation, which suits blurred or textured parts in full view."""
    where = search_region, search_region_alignment, (min_angle, max_angle), (min_scale, max_scale)
    matches = _locate(image, gray_model, *where, min_score, max_count, max_overlap)
    return MatchesOutputs(matches, [match.alignment for match in matches])


def _locate(
    image: Image,
    model: TemplateModel,
    roi: Roi | None,
    roi_alignment: CoordinateSystem | None,
    angles: tuple[float, float],
    scales: tuple[float, float],
    min_score: float,
    count: int | None,
    max_overlap: float = 0,
) -> list[Match]:
    for name, (low, high) in (("angle", angles), ("scale", scales)):
        if low > high:
            raise FilterError(f"{low:g} is above the largest {name}, {high:g}", f"min_{name}")
    height, width = image.shape[:2]
    window, allowed = Box(0, 0, width, height), None
    if roi is not None:
        region = roi_region(roi, roi_alignment, width, height)
        if (box := region.box) is None:
            return []
        reach = math.ceil(0.75 * scales[1] * math.hypot(model.box.width, model.box.height))
        left, top = max(box.x - reach, 0), max(box.y - reach, 0)
        image = image[top : box.y + box.height + reach, left : box.x + box.width + reach]
        window = Box(left, top, image.shape[1], image.shape[0])
        allowed = region.patch(window)
    search = Search((math.radians(angles[0]), math.radians(angles[1])), scales, min_score, count, allowed)
    poses = find_poses(to_uint8(to_grey(image)), model.levels, search)
    poses[:, :2] += window.x + 0.5, window.y + 0.5
    poses[:, ANGLE] = (np.degrees(poses[:, ANGLE]) - angles[0] + 1e-9) % 360 + angles[0] - 1e-9
    return list(islice(_distinct(poses, model.box.to_rectangle(), max_overlap), count))


def _distinct(poses: Array, taught: Rectangle, max_overlap: float) -> Iterator[Match]:
    """Of poses that come best first, those that no better one covers."""
    cell = math.hypot(taught.width, taught.height) * poses[:, SCALE].max(initial=0)  # Those further apart cannot touch.
    nearby: defaultdict[tuple[float, float], list[Rectangle]] = defaultdict(list)
    for x, y, angle, scale, score in poses.tolist():
        rectangle = Rectangle(point := Point(x, y), taught.width * scale, taught.height * scale, angle)
        if all(_overlap(rectangle, better) <= max_overlap for better in nearby[x // cell, y // cell]):
            for right, down in product((-1, 0, 1), repeat=2):
                nearby[x // cell + right, y // cell + down].append(rectangle)
            from_centre = CoordinateSystem(Point(-taught.centre.x, -taught.centre.y))
            alignment = aligned(from_centre, CoordinateSystem(point, angle, scale))
            yield Match(point, angle, scale, min(score, 1.0), rectangle, alignment)


def _overlap(first: Rectangle, second: Rectangle) -> float:
    """The share of the smaller rectangle that the other covers."""
    kind, corners = cv2.rotatedRectangleIntersection(*((one.centre, one[1:3], one.angle) for one in (first, second)))
    area = 0.0 if kind == cv2.INTERSECT_NONE else cv2.contourArea(cv2.convexHull(corners))
    return area / min(first.width * first.height, second.width * second.height)
