"""Shapes and pictures in the calibrated plane, where the unit is the millimetre."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypeVar

import numpy as np

from glyphwire_filters.core import (
    Circle,
    FilterError,
    Image,
    Point,
    Polyline,
    Range,
    Segment,
    Transform,
    filter,
)
from glyphwire_filters.core.geometry import Points
from glyphwire_filters.measure.calibration import Calibration
from glyphwire_filters.transform.sampling import BorderValue, Interpolation, resample, whole_size

PlaneShape = TypeVar("PlaneShape", Point, Segment, Circle, Polyline)


@dataclass(frozen=True)
class PlaneTransform(Transform):
    """The way back from a rectified picture, whose top left lies at `corner` in the plane."""

    calibration: Calibration
    corner: Point
    pixel_size: float

    def to_source(self, points: Points) -> Points:
        return self.calibration.to_image(points * self.pixel_size + self.corner)


class RectifiedOutputs(NamedTuple):
    image: Image
    pixel_size: Annotated[float, "Millimetres for each pixel of the result."]
    transform: Transform


@filter("ShapeToWorldPlane", output="world_shape", keywords=("millimetres", "mm", "units", "ImagePointToWorldPlane"))
def shape_to_world_plane(
    shape: PlaneShape,
    calibration: Calibration,
    inverse: Annotated[bool, "Go from millimetres to pixels instead."] = False,
) -> PlaneShape:
    """Convert a point, segment, circle or path from pixels to millimetres: distances between them then are too."""
    convert = calibration.to_image if inverse else calibration.to_world
    if isinstance(shape, Polyline):
        return Polyline.through(convert(np.reshape(shape.points, (-1, 2))), shape.closed)
    if isinstance(shape, Circle):
        turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        rim = convert(shape.centre + shape.radius * np.column_stack((np.cos(turns), np.sin(turns))))
        # The rim's mean shows half of the shift that perspective gives a circle's centre.
        centre = 2 * rim.mean(0) - convert(np.array([shape.centre]))[0]
        return Circle(Point(*centre.tolist()), float(np.hypot(*(rim - centre).T).mean()))
    if isinstance(shape, Segment):
        # The lens bends the segment into an arc. Its chord would miss the straight edge that it was fitted to.
        arc = convert(np.linspace(shape.start, shape.end, 24))
        chord, bulge = arc[-1] - arc[0], arc.mean(0) - (arc[0] + arc[-1]) / 2
        bulge -= chord * (bulge @ chord) / (chord @ chord or 1)
        return Segment(*Polyline.through(arc[[0, -1]] + bulge).points)
    return Point(*convert(np.array([shape]))[0].tolist())


@filter("RectifyImage", keywords=("undistort", "lens", "perspective", "millimetres", "top view"))
def rectify_image(
    image: Image,
    calibration: Calibration,
    pixel_size: Annotated[
        float | None, Range(0.00001, 1000), "Millimetres for each pixel. Auto: as in the picture's middle."
    ] = None,
    interpolation: Interpolation = Interpolation.LINEAR,
    border_value: BorderValue = None,
) -> RectifiedOutputs:
    """Redraw the calibrated plane as seen from straight above through a perfect lens, with the board's axes."""
    size = calibration.width, calibration.height
    if image.shape[1::-1] != size:
        cause = f"it is {image.shape[1]} × {image.shape[0]}, but the calibration is for {size[0]} × {size[1]}"
        raise FilterError(cause, "image")
    if pixel_size is None:
        middle, right, below = calibration.to_world(np.divide(size, 2) + np.array([[0, 0], [1, 0], [0, 1]]))
        pixel_size = float(abs(np.linalg.det([right - middle, below - middle])) ** 0.5)
    view = calibration.to_world(np.mgrid[:9, :9].reshape(2, -1).T / 8 * size)
    transform = PlaneTransform(calibration, Point(*view.min(0).tolist()), pixel_size)
    width, height = np.ptp(view, axis=0) / pixel_size
    rectified = resample(image, transform, whole_size(width, height, "pixel_size"), interpolation, border_value)
    return RectifiedOutputs(rectified.image, pixel_size, transform)
