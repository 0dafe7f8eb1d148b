"""Which part of a picture a view shows."""

from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import Point, Points

ORIGIN = Point(0.0, 0.0)
LARGEST_SCALE = 128.0
SMALLEST_SCALE = 1 / 512


@dataclass(frozen=True)
class Viewport:
    """A screen of `width` × `height` whose middle shows `centre`, with `scale` screen pixels to a picture's pixel."""

    width: int
    height: int
    centre: Point = ORIGIN
    scale: float = 1.0

    @property
    def origin(self) -> Point:
        """The point of the picture at the screen's top left."""
        return Point(self.centre.x - self.width / 2 / self.scale, self.centre.y - self.height / 2 / self.scale)

    def to_screen(self, points: npt.ArrayLike) -> Points:
        return (np.asarray(points, np.float64) - self.origin) * self.scale

    def to_picture(self, x: float, y: float) -> Point:
        return Point(self.origin.x + x / self.scale, self.origin.y + y / self.scale)

    def fitted(self, left: float, top: float, right: float, bottom: float, margin: int = 0) -> "Viewport":
        across = max(self.width - 2 * margin, 1) / max(right - left, 1)
        down = max(self.height - 2 * margin, 1) / max(bottom - top, 1)
        return replace(self, centre=Point((left + right) / 2, (top + bottom) / 2), scale=min(across, down, 32))

    def panned(self, dx: float, dy: float) -> "Viewport":
        return replace(self, centre=Point(self.centre.x - dx / self.scale, self.centre.y - dy / self.scale))

    def zoomed(self, factor: float, x: float, y: float) -> "Viewport":
        """Nearer or farther, keeping what is under the screen's (x, y) in place."""
        scale, anchor = min(max(self.scale * factor, SMALLEST_SCALE), LARGEST_SCALE), self.to_picture(x, y)
        centre = Point(anchor.x + (self.width / 2 - x) / scale, anchor.y + (self.height / 2 - y) / scale)
        return replace(self, centre=centre, scale=scale)

    def magnified(self, ratio: float) -> "Viewport":
        """The same view, counted in the device pixels of a dense screen."""
        return Viewport(round(self.width * ratio), round(self.height * ratio), self.centre, self.scale * ratio)
