"""A template at one level of its pyramid: the points that stand for it, and how a picture is scored against them.

Points are in that level's pixels, relative to the template's centre.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Image

Array: TypeAlias = npt.NDArray[Any]
Scorer: TypeAlias = Callable[[int, Array], None]
"""Writes the score of every place of a picture, for the pose of this index, into an array."""

_PRECISION = 0.3, 0.025  # A fit ends at a step of this many pixels: on the way down, and at the last level.
_DIRECTIONS = 16
_FINE_DIRECTIONS = 64


class Level(ABC):
    def __init__(self, points: Array) -> None:
        self.points = points
        self.radius = float(np.hypot(points[:, 0], points[:, 1]).max(initial=1))

    @abstractmethod
    def scorer(self, padded: Image, margin: int, angles: Array, scales: Array) -> Scorer:
        """Prepare to score a picture with this margin around it. Places are numbered along its padded rows."""

    @abstractmethod
    def fit(self, image: Image, poses: Array, limits: Array, is_last: bool) -> None:
        """Improve and score the poses in place: roughly, or with many points if no finer level follows."""

    def _offsets(self, points: Array, stride: int, margin: int, angles: Array, scales: Array) -> Array:
        """For each pose, how far each point lies from a place in the flattened, padded picture."""
        turned = np.outer(scales * np.exp(1j * angles), points[:, 0] + 1j * points[:, 1])
        return ((np.rint(turned.imag) + margin) * stride + np.rint(turned.real) + margin).astype(np.int64)

    def _motions(self, points: Array, across_x: Array, across_y: Array) -> Array:
        """How far a shift, a turn and a growth of one pixel at the rim move each point along a vector of its own."""
        x, y = points[:, :2].T / self.radius
        return np.column_stack((across_x, across_y, x * across_y - y * across_x, x * across_x + y * across_y))


class EdgeLevel(Level):
    """Rows (x, y, normal x, normal y): the normal points from dark to bright."""

    def __init__(self, image: Image, inside: Array, centre: Array, threshold: float, either_way: bool) -> None:
        from glyphwire_filters.locate.matching_loops import edge_offsets

        along_x, along_y = cv2.spatialGradient(image)
        rows, columns = np.nonzero(cv2.Canny(along_x, along_y, 5 * threshold, 8 * threshold, L2gradient=True) * inside)
        normals = np.column_stack((along_x[rows, columns], along_y[rows, columns])).astype(np.float64)
        edges = np.column_stack((columns, rows, normals / np.hypot(*normals.T)[:, None]))
        offsets, agreement = edge_offsets(image, edges, either_way).T
        edges[:, :2] += offsets[:, None] * edges[:, 2:] - centre
        super().__init__(edges[(agreement > 0.9) & (np.abs(offsets) < 1)])
        self.faintest, self.either_way = max(threshold / 8, 1.0), either_way
        few_and_many = _thinned(self.points, 96), _thinned(self.points, 800)
        self._fitted = [(points, self._motions(points, *points[:, 2:].T)) for points in few_and_many]

    def scorer(self, padded: Image, margin: int, angles: Array, scales: Array) -> Scorer:
        from glyphwire_filters.locate.matching_loops import sum_responses

        gradient = (cv2.Sobel(padded, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
        strength, direction = cv2.cartToPolar(*gradient)
        codes = (direction * (_FINE_DIRECTIONS / (2 * np.pi))).astype(np.uint8) % _FINE_DIRECTIONS
        codes[strength < 8 * self.faintest] = _FINE_DIRECTIONS
        responses = np.concatenate([cv2.LUT(codes, table) for table in _response_tables(self.either_way)]).ravel()
        points = self._fitted[0][0]
        turns = (angles[:, None] + np.arctan2(points[:, 3], points[:, 2])) / (2 * np.pi)
        planes = np.rint(turns * _DIRECTIONS).astype(np.int64) % _DIRECTIONS
        offsets = self._offsets(points, padded.shape[1], margin, angles, scales) + planes * padded.size
        return lambda pose, scores: sum_responses(responses, offsets[pose], scores)

    def fit(self, image: Image, poses: Array, limits: Array, is_last: bool) -> None:
        from glyphwire_filters.locate.matching_loops import fit_edges

        points, motions = self._fitted[is_last]
        fit_edges(
            image, points, motions, self.radius, poses, limits, _PRECISION[is_last], self.faintest, self.either_way
        )


class GreyLevel(Level):
    """Rows (x, y, grey value, slope in x, slope in y)."""

    def __init__(self, image: Image, inside: Array, centre: Array) -> None:
        rows, columns = np.nonzero(inside)
        slopes = (cv2.Sobel(image, cv2.CV_32F, *order, ksize=1)[rows, columns] / 2 for order in ((1, 0), (0, 1)))
        super().__init__(np.column_stack((columns - centre[0], rows - centre[1], image[rows, columns], *slopes)))
        self._fitted = [self._samples_and_motions(_thinned(self.points, most)) for most in (500, 5000)]

    def _samples_and_motions(self, points: Array) -> tuple[Array, Array]:
        weights, length = _weights(points)
        samples = np.column_stack((points[:, :2], weights))
        # What a change of brightness, contrast or shading could explain must not move the pose.
        motions = self._motions(points, *points[:, 3:].T / length)
        light = np.column_stack((np.ones(len(points)), samples))
        return samples, motions - light @ np.linalg.lstsq(light, motions)[0]

    def scorer(self, padded: Image, margin: int, angles: Array, scales: Array) -> Scorer:
        from glyphwire_filters.locate.matching_loops import correlate

        points = _thinned(self.points, 160)
        pixels, weights = padded.ravel() - np.float32(128), _weights(points)[0].astype(np.float32)
        offsets = self._offsets(points, padded.shape[1], margin, angles, scales)
        return lambda pose, scores: correlate(pixels, offsets[pose], weights, scores)

    def fit(self, image: Image, poses: Array, limits: Array, is_last: bool) -> None:
        from glyphwire_filters.locate.matching_loops import fit_grey

        fit_grey(image, *self._fitted[is_last], self.radius, poses, limits, _PRECISION[is_last])


def _thinned(points: Array, most: int) -> Array:
    """At most this many rows, a multiple of four, spread evenly but in no pattern that could beat with the part's."""
    count = min(len(points), most) // 4 * 4
    if count == len(points):
        return points
    return points[np.sort(np.argpartition(np.arange(len(points)) * 0.6180339887498949 % 1, count)[:count])]


def _weights(points: Array) -> tuple[Array, float]:
    """The grey values with mean 0 and length 1, and the length they had."""
    centred = points[:, 2] - points[:, 2].sum() / max(len(points), 1)
    length = float(np.linalg.norm(centred)) or 1.0
    return centred / length, length


@cache
def _response_tables(either_way: bool) -> Array:
    """For each direction of a template's edge: from 0 to 63, how well each coded direction of a picture's agrees."""
    seen = (np.arange(256) + 0.5) / _FINE_DIRECTIONS
    agreement = np.cos(2 * np.pi * (seen - np.arange(_DIRECTIONS)[:, None] / _DIRECTIONS))
    agreement[:, _FINE_DIRECTIONS:] = 0
    return np.rint(63 * (np.abs(agreement) if either_way else agreement.clip(0)) ** 3).astype(np.uint8)
