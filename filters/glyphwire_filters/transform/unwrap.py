"""Straightens curved text."""

import math
from enum import StrEnum
from typing import Annotated

import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import Circle, CoordinateSystem, Point, Polyline, aligned
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.transform.mappings import PolarTransform, StripTransform
from glyphwire_filters.transform.sampling import BorderValue, Interpolation, TransformedOutputs, resample, whole_size


class RingDirection(StrEnum):
    CLOCKWISE = "clockwise"
    ANTICLOCKWISE = "anticlockwise"


@filter("ImageAlongPath", keywords=("curved", "straighten", "unbend", "arc", "strip"))
def image_along_path(
    image: Image,
    path: Annotated[Polyline, "Runs along the middle of the text, in reading order."],
    path_alignment: CoordinateSystem | None = None,
    scan_width: Annotated[int, Range(1, 10_000), Hint.MAIN, "Across the path: the result's height."] = 40,
    margin: Annotated[float, Range(0, 10_000), "Goes straight on for this far past each end of an open path."] = 0.0,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Lay the strip along a path out straight."""
    points = np.array(aligned(path, path_alignment).points, np.float64).reshape(-1, 2)
    points = np.vstack((points, points[:1])) if path.closed else points
    points = points[np.diff(points, axis=0, prepend=np.nan).any(axis=1)]
    if len(points) < 2:
        raise FilterError("the path needs at least two different points", "path")
    lengths = np.hypot(*np.diff(points, axis=0).T)
    distances, margin = np.append(0, lengths.cumsum()), 0 if path.closed else margin
    width, height = whole_size(distances[-1] + 2 * margin, scan_width, "path")

    def at(along: np.ndarray) -> np.ndarray:
        along = along % distances[-1] if path.closed else along
        segment = np.searchsorted(distances[1:-1], along)
        share = (along - distances[segment]) / lengths[segment]
        return points[segment] + share[:, None] * (points[segment + 1] - points[segment])

    # A direction taken over the strip's own height turns smoothly round the path's corners.
    columns, reach = np.linspace(-margin, distances[-1] + margin, width + 1), min(height / 2, distances[-1] / 8)
    along_x, along_y = (at(columns + reach) - at(columns - reach)).T
    steps = np.column_stack((-along_y, along_x)) / np.maximum(np.hypot(along_x, along_y), 1e-9)[:, None]
    transform = StripTransform(at(columns) - steps * height / 2, steps)
    return resample(image, transform, (width, height), interpolation, border_value)


@filter("ImagePolarTransform", keywords=("unwrap", "unroll", "ring", "circle", "round", "cap", "coin", "tyre"))
def image_polar_transform(
    image: Image,
    circle: Annotated[Circle, "Runs along the middle of the text."],
    circle_alignment: CoordinateSystem | None = None,
    scan_width: Annotated[int, Range(1, 10_000), Hint.MAIN, "Across the ring: the result's height."] = 40,
    start_angle: Annotated[float, Range(-360, 360), "Where the strip starts: 0 is right, 90 the bottom."] = 90.0,
    sweep_angle: Annotated[float, Range(1, 720), "Over 360, text across the start appears once whole."] = 360.0,
    direction: Annotated[RingDirection, "Clockwise text has its top outwards."] = RingDirection.CLOCKWISE,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> TransformedOutputs:
    """Unwrap a ring into a straight strip."""
    centre, radius = aligned(circle, circle_alignment)
    start_angle += circle_alignment.angle if circle_alignment else 0
    width, height = whole_size(radius * math.radians(sweep_angle), scan_width, "circle")
    sign = 1 if direction == RingDirection.CLOCKWISE else -1
    transform = PolarTransform(
        Point(*centre), start_angle, sign * sweep_angle / width, radius + sign * height / 2, -sign
    )
    return resample(image, transform, (width, height), interpolation, border_value)
