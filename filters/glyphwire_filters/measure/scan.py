"""Edges and stripes along a path."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import (
    CoordinateSystem,
    FilterError,
    Hint,
    Image,
    Point,
    Polyline,
    Range,
    Segment,
    aligned,
    filter,
)
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.measure.profiles import (
    EdgeSelection,
    EdgeTransition,
    MinMagnitude,
    ScanWidth,
    Smoothing,
    find_edges,
    sample_positions,
)

ScanPath = Annotated[Polyline, "Drawn across the edges, from where the scan starts."]
MinStripeWidth = Annotated[float, Range(0, None), "In pixels along the path."]
MaxStripeWidth = Annotated[float | None, Range(0, None), "In pixels along the path. Auto: any."]


class StripePolarity(StrEnum):
    DARK = "dark"
    BRIGHT = "bright"


class Edge1D(NamedTuple):
    """`position` is the distance along the path, and `magnitude` the slope in grey values a pixel."""

    point: Point
    position: float
    magnitude: float
    transition: EdgeTransition


class Stripe1D(NamedTuple):
    """`segment` crosses the stripe from edge to edge, and `magnitude` is that of the weaker edge."""

    segment: Segment
    width: float
    centre: Point
    magnitude: float


class EdgeOutputs(NamedTuple):
    edge: Edge1D
    point: Annotated[Point, Hint.MAIN]


class EdgesOutputs(NamedTuple):
    edges: Sequence[Edge1D]
    points: Annotated[Sequence[Point], Hint.MAIN]
    gaps: Annotated[Sequence[float], "The distance along the path from each edge to the next."]


class StripeOutputs(NamedTuple):
    stripe: Stripe1D
    width: Annotated[float, Hint.MAIN]
    segment: Segment


class StripesOutputs(NamedTuple):
    stripes: Sequence[Stripe1D]
    widths: Annotated[Sequence[float], Hint.MAIN]
    segments: Sequence[Segment]


@filter("ScanSingleEdge", keywords=("caliper", "measure", "1d", "transition", "subpixel"))
def scan_single_edge(
    image: Image,
    scan_path: ScanPath,
    scan_path_alignment: CoordinateSystem | None = None,
    transition: EdgeTransition = EdgeTransition.ANY,
    selection: EdgeSelection = EdgeSelection.BEST,
    scan_width: ScanWidth = 5,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
) -> EdgeOutputs | None:
    """Find one edge along a path, to a fraction of a pixel. Nil if there is none."""
    edges = _scan(image, aligned(scan_path, scan_path_alignment), transition, scan_width, smoothing, min_magnitude)
    if not edges:
        return None
    edge = edges[selection.among([edge.magnitude for edge in edges])]
    return EdgeOutputs(edge, edge.point)


@filter("ScanMultipleEdges", keywords=("caliper", "measure", "1d", "count", "teeth", "subpixel"))
def scan_multiple_edges(
    image: Image,
    scan_path: ScanPath,
    scan_path_alignment: CoordinateSystem | None = None,
    transition: EdgeTransition = EdgeTransition.ANY,
    scan_width: ScanWidth = 5,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
) -> EdgesOutputs:
    """Find every edge along a path, in order, to a fraction of a pixel."""
    edges = _scan(image, aligned(scan_path, scan_path_alignment), transition, scan_width, smoothing, min_magnitude)
    return EdgesOutputs(edges, [edge.point for edge in edges], [b.position - a.position for a, b in pairwise(edges)])


@filter("ScanSingleStripe", keywords=("caliper", "measure", "width", "thickness", "gap", "edge pair"))
def scan_single_stripe(
    image: Image,
    scan_path: ScanPath,
    scan_path_alignment: CoordinateSystem | None = None,
    polarity: StripePolarity = StripePolarity.DARK,
    selection: EdgeSelection = EdgeSelection.BEST,
    min_width: MinStripeWidth = 0.0,
    max_width: MaxStripeWidth = None,
    scan_width: ScanWidth = 5,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
) -> StripeOutputs | None:
    """Measure the width of one dark or bright stripe along a path. Nil if there is none."""
    settings = polarity, min_width, max_width, scan_width, smoothing, min_magnitude
    stripes = scan_multiple_stripes(image, scan_path, scan_path_alignment, *settings).stripes
    if not stripes:
        return None
    stripe = stripes[selection.among([stripe.magnitude for stripe in stripes])]
    return StripeOutputs(stripe, stripe.width, stripe.segment)


@filter("ScanMultipleStripes", keywords=("caliper", "measure", "width", "pins", "count", "edge pairs"))
def scan_multiple_stripes(
    image: Image,
    scan_path: ScanPath,
    scan_path_alignment: CoordinateSystem | None = None,
    polarity: StripePolarity = StripePolarity.DARK,
    min_width: MinStripeWidth = 0.0,
    max_width: MaxStripeWidth = None,
    scan_width: ScanWidth = 5,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
) -> StripesOutputs:
    """Measure every dark or bright stripe along a path, in order."""
    path = aligned(scan_path, scan_path_alignment)
    edges = _alternating(_scan(image, path, EdgeTransition.ANY, scan_width, smoothing, min_magnitude))
    pairs = list(pairwise(edges))
    if path.closed and edges and edges[0].transition != edges[-1].transition:
        pairs.append((edges[-1], edges[0]._replace(position=edges[0].position + _Route(path).length)))
    opening = EdgeTransition.BRIGHT_TO_DARK if polarity == StripePolarity.DARK else EdgeTransition.DARK_TO_BRIGHT
    stripes = [_stripe(start, end) for start, end in pairs if start.transition == opening]
    stripes = [one for one in stripes if min_width <= one.width and (max_width is None or one.width <= max_width)]
    return StripesOutputs(stripes, [one.width for one in stripes], [one.segment for one in stripes])


def _stripe(start: Edge1D, end: Edge1D) -> Stripe1D:
    centre = Point((start.point.x + end.point.x) / 2, (start.point.y + end.point.y) / 2)
    magnitude = min(start.magnitude, end.magnitude)
    return Stripe1D(Segment(start.point, end.point), end.position - start.position, centre, magnitude)


def _alternating(edges: list[Edge1D]) -> list[Edge1D]:
    """Of edges that go the same way in a row, such as a part's and its shadow's, the strongest."""
    kept: list[Edge1D] = []
    for edge in edges:
        if not kept or kept[-1].transition != edge.transition:
            kept.append(edge)
        elif edge.magnitude > kept[-1].magnitude:
            kept[-1] = edge
    return kept


class _Route:
    """A path by distance along it. An open one goes straight on past its ends, and a closed one goes round."""

    def __init__(self, path: Polyline) -> None:
        corners = np.array(path.points + path.points[: path.closed], np.float64).reshape(-1, 2)
        steps = np.diff(corners, axis=0)
        lengths = np.hypot(*steps.T)
        if not lengths.sum() >= 1:
            raise FilterError("the path is shorter than a pixel: draw it across the edges", "scan_path")
        self.closed, self.length = path.closed, float(lengths.sum())
        real = lengths > 0
        self._corners, self._ways = corners[:-1][real], steps[real] / lengths[real, None]
        self._starts = (np.cumsum(lengths) - lengths)[real]

    def at(self, positions: Points) -> tuple[Points, Points]:
        """The points, and the directions there."""
        positions = positions % self.length if self.closed else positions
        leg = np.maximum(np.searchsorted(self._starts, positions, "right") - 1, 0)
        return self._corners[leg] + (positions - self._starts[leg])[:, None] * self._ways[leg], self._ways[leg]


def _scan(
    image: Image, path: Polyline, transition: EdgeTransition, width: int, smoothing: float, min_magnitude: float | None
) -> list[Edge1D]:
    route = _Route(path)
    centres, ways = route.at(sample_positions(route.length + 2 * path.closed, width, smoothing, "scan_path"))
    across = ways[:, ::-1] * (-1, 1)
    _, positions, slopes = find_edges(image, centres[None], across[None], width, smoothing, min_magnitude, transition)
    if path.closed:  # The scan went a little more than once round, so that it cannot miss an edge at the seam.
        once = (positions >= 1) & (positions < route.length + 1)
        order = np.argsort(positions[once] % route.length)
        positions, slopes = positions[once][order] % route.length, slopes[once][order]
    rising, falling = EdgeTransition.DARK_TO_BRIGHT, EdgeTransition.BRIGHT_TO_DARK
    found = zip(route.at(positions)[0].tolist(), positions.tolist(), slopes.tolist(), strict=True)
    return [Edge1D(Point(*point), at, abs(slope), rising if slope > 0 else falling) for point, at, slope in found]
