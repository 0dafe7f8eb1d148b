"""Find a straight or round edge near where it is expected: many short scans across it, then a fit."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from glyphwire_filters.core import (
    Circle,
    CoordinateSystem,
    FilterError,
    Image,
    Point,
    Range,
    RecordArray,
    Segment,
    aligned,
    filter,
)
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.geometry.fitting import (
    CircleFitOutputs,
    SegmentFitOutputs,
    fit_circle_to_points,
    fit_segment_to_points,
)
from glyphwire_filters.measure.profiles import (
    EdgeSelection,
    EdgeTransition,
    MinMagnitude,
    ScanWidth,
    Smoothing,
    find_edges,
    sample_positions,
)

ScanLength = Annotated[float, Range(2, 5000), "The length of each scan: the edge may be half of it to either side."]
ScanCount = Annotated[int, Range(4, 2000), "How many scans cross the edge."]
MaxEdgeDeviation = Annotated[float, Range(0.01, 1000), "An edge point further from the shape is an outlier, in pixels."]
MaxIncompleteness = Annotated[float, Range(0, 0.95), "The share of scans that may find no edge, or an outlier."]


@filter("FitSegmentToEdges", keywords=("line", "straight edge", "side", "measure", "caliper"))
def fit_segment_to_edges(
    image: Image,
    fitting_field: Annotated[Segment, "Drawn along the edge. Scans cross it from its left to its right."],
    fitting_field_alignment: CoordinateSystem | None = None,
    scan_length: ScanLength = 30.0,
    transition: EdgeTransition = EdgeTransition.ANY,
    selection: EdgeSelection = EdgeSelection.BEST,
    scan_count: ScanCount = 24,
    scan_width: ScanWidth = 5,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
    max_deviation: MaxEdgeDeviation = 1.5,
    max_incompleteness: MaxIncompleteness = 0.4,
) -> SegmentFitOutputs | None:
    """Find a straight edge near a drawn segment, ignoring burrs and dirt. Nil if too little of it is there."""
    start, end = aligned(fitting_field, fitting_field_alignment)
    if (length := math.dist(start, end)) < 1:
        raise FilterError("the segment is shorter than a pixel: draw it along the edge", "fitting_field")
    ways = np.tile([start.y - end.y, end.x - start.x], (scan_count, 1)) / length
    settings = scan_length, transition, selection, scan_width, smoothing, min_magnitude
    fit = fit_segment_to_points(
        _edge_points(image, np.linspace(start, end, scan_count), ways, *settings), max_deviation
    )
    return fit if fit and _is_complete(fit.inliers, scan_count, max_incompleteness) else None


@filter("FitCircleToEdges", keywords=("hole", "diameter", "radius", "round", "measure", "caliper"))
def fit_circle_to_edges(
    image: Image,
    fitting_field: Annotated[Circle, "Drawn along the edge. Scans cross it from the inside outwards."],
    fitting_field_alignment: CoordinateSystem | None = None,
    scan_length: ScanLength = 30.0,
    transition: EdgeTransition = EdgeTransition.ANY,
    selection: EdgeSelection = EdgeSelection.BEST,
    scan_count: ScanCount = 48,
    scan_width: ScanWidth = 3,
    smoothing: Smoothing = 1.3,
    min_magnitude: MinMagnitude = None,
    max_deviation: MaxEdgeDeviation = 1.5,
    max_incompleteness: MaxIncompleteness = 0.4,
) -> CircleFitOutputs | None:
    """Find a round edge near a drawn circle, ignoring burrs and dirt. Nil if too little of it is there."""
    centre, radius = aligned(fitting_field, fitting_field_alignment)
    if radius < 1:
        raise FilterError("the circle is smaller than a pixel: draw it along the edge", "fitting_field")
    turns = np.linspace(0, math.tau, scan_count, endpoint=False)
    ways = np.column_stack((np.cos(turns), np.sin(turns)))
    inner, outer = max(radius - scan_length / 2, 0), radius + scan_length / 2  # No scan passes the centre.
    settings = outer - inner, transition, selection, scan_width, smoothing, min_magnitude
    fit = fit_circle_to_points(_edge_points(image, centre + ways * (inner + outer) / 2, ways, *settings), max_deviation)
    return fit if fit and _is_complete(fit.inliers, scan_count, max_incompleteness) else None


def _is_complete(inliers: Sequence[Point], scan_count: int, max_incompleteness: float) -> bool:
    return scan_count - len(inliers) <= max_incompleteness * scan_count


def _edge_points(
    image: Image,
    middles: Points,
    ways: Points,
    length: float,
    transition: EdgeTransition,
    selection: EdgeSelection,
    width: int,
    smoothing: float,
    min_magnitude: float | None,
) -> Sequence[Point]:
    """One point for each scan that finds an edge."""
    starts = middles - ways * length / 2
    steps = sample_positions(length, width * len(ways), smoothing, "scan_length")
    centres, across = starts[:, None] + steps[:, None] * ways[:, None], ways[:, None, ::-1] * (-1, 1)
    scans, positions, slopes = find_edges(image, centres, across, width, smoothing, min_magnitude, transition)
    groups = np.split(np.arange(len(scans)), np.flatnonzero(np.diff(scans)) + 1)
    chosen = [group[selection.among(slopes[group])] for group in groups if len(group)]
    return RecordArray(Point, starts[scans[chosen]] + positions[chosen, None] * ways[scans[chosen]])
