"""The kinds of way back from a new picture to its source."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import Point, Points, Transform


@dataclass(frozen=True, eq=False)
class MatrixTransform(Transform):
    """A crop, turn, resize, mirror or change of perspective: a 3 × 3 matrix from new coordinates to the source's."""

    matrix: npt.NDArray[np.float64] = field(repr=False)

    def __post_init__(self) -> None:
        _check_table(self.matrix, 3, 3)

    @staticmethod
    def affine(rows: Iterable[npt.ArrayLike]) -> "MatrixTransform":
        """From the matrix's first two rows."""
        return MatrixTransform(np.array([*rows, (0, 0, 1)], np.float64))

    @staticmethod
    def shift(x: float, y: float) -> "MatrixTransform":
        return MatrixTransform.affine([[1, 0, x], [0, 1, y]])

    @property
    def is_affine(self) -> bool:
        return self.matrix[2].tolist() == [0, 0, 1]

    def to_source(self, points: Points) -> Points:
        mapped = points @ self.matrix[:, :2].T + self.matrix[:, 2]
        return mapped[:, :2] / mapped[:, 2:]


@dataclass(frozen=True, eq=False)
class StripTransform(Transform):
    """A strip along a path: for each whole x from 0 to the strip's width, its top and the step down one pixel."""

    tops: Points = field(repr=False)
    steps: Points = field(repr=False)

    def __post_init__(self) -> None:
        for table in (self.tops, self.steps):
            _check_table(table, max(len(self.tops), 2), 2)

    def to_source(self, points: Points) -> Points:
        x, y = points[:, :1], points[:, 1:]
        left = np.clip(np.floor(x[:, 0]), 0, len(self.tops) - 2).astype(np.intp)
        before, after = (self.tops[column] + y * self.steps[column] for column in (left, left + 1))
        return before + (x - left[:, None]) * (after - before)


@dataclass(frozen=True)
class PolarTransform(Transform):
    """An unwrapped ring: x runs round it, and y across it."""

    centre: Point
    start_angle: float
    degrees_per_pixel: float
    top_radius: float
    radius_per_pixel: float

    def to_source(self, points: Points) -> Points:
        angles = np.radians(self.start_angle + points[:, 0] * self.degrees_per_pixel)
        radii = self.top_radius + points[:, 1:] * self.radius_per_pixel
        return np.column_stack((np.cos(angles), np.sin(angles))) * radii + self.centre


def _check_table(table: Points, rows: int, columns: int) -> None:
    """A transform may come from a file."""
    if table.shape != (rows, columns) or table.dtype.kind not in "if":
        raise ValueError(f"a transform needs a table of {rows} × {columns} numbers")
