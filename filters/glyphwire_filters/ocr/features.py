"""What a classifier sees of a glyph: a picture of one size, and the chosen measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import Range
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.settings import check_ranges

_ZONE = 4  # The side of a zone, in pixels of the normalised picture.
_MOST_STRETCH = 1.6  # Beyond this a glyph no longer fills the picture, so that a bar stays a bar.
_HU_ROOTS = 1 / np.array([1, 2, 2, 2, 4, 3, 4])  # These bring the seven moments to one scale.


@dataclass(frozen=True)
class GlyphSize:
    width: Annotated[int, Range(1, 10_000)]
    height: Annotated[int, Range(1, 10_000)]

    def __post_init__(self) -> None:
        check_ranges(self)


@dataclass(frozen=True)
class CharacterFeatures:
    """The measurements that a model is trained on."""

    pixels: bool = False
    projections: bool = False
    zoning: bool = True
    gradient_directions: bool = True
    aspect_ratio: bool = True
    size: Annotated[bool, "In pixels, for print that is always seen at one scale."] = False
    place_on_line: Annotated[bool, "For samples that were cut from whole lines."] = False
    gaps: Annotated[bool, "To the neighbours; for samples from lines of every spacing that may occur."] = False
    holes: bool = False
    hu_moments: Annotated[bool, "The same however a glyph is turned or scaled."] = False

    def __post_init__(self) -> None:
        if not any(vars(self).values()):
            raise ValueError("choose at least one feature")


@dataclass(frozen=True)
class GlyphEncoding:
    """`character_size` is the window around a glyph that is normalised; None takes its bounding box."""

    features: CharacterFeatures = CharacterFeatures()
    normalization_size: GlyphSize = GlyphSize(20, 28)
    character_size: GlyphSize | None = None

    def __post_init__(self) -> None:
        if not all(4 <= side <= 64 for side in vars(self.normalization_size).values()):
            raise ValueError("the normalised glyph's width and height are from 4 to 64 pixels")

    def pictures(self, glyphs: Glyphs) -> Table:
        """Glyphs × height × width: how much of each pixel is ink. A border of one pixel stays empty."""
        from glyphwire_filters.ocr.glyph_loops import paint

        size = np.array([self.normalization_size.width, self.normalization_size.height])
        corners, far_corners = glyphs.extents[:, 0:2], glyphs.extents[:, 2:4]
        window = self.character_size or GlyphSize(1, 1)
        scales = (size - 2) / np.maximum(far_corners - corners, (window.width, window.height))
        maps = np.empty((len(glyphs), 4), np.float32)
        maps[:, ::2] = scales = np.minimum(scales, _MOST_STRETCH * scales[:, ::-1])
        maps[:, 1::2] = (size - scales * (corners + far_corners)) / 2
        pictures = np.empty((len(glyphs), size[1], size[0]), np.float32)
        paint(glyphs.runs, glyphs.spans, maps, pictures)
        return pictures

    def rows(self, glyphs: Glyphs) -> Table:
        """A row of features for each of one or more glyphs."""
        pictures = self.pictures(glyphs)
        chosen = (_MEASURES[name] for name, is_chosen in vars(self.features).items() if is_chosen)
        parts = [measure(glyphs, pictures).reshape(len(glyphs), -1) for measure in chosen]
        return np.concatenate(parts, axis=1, dtype=np.float32)


# Each measure is scaled so that, beside the others, it counts about as much as it tells.


def _projections(_: Glyphs, pictures: Table) -> Table:
    return np.hstack((pictures.mean(axis=1), pictures.mean(axis=2)))


def _zoning(_: Glyphs, pictures: Table) -> Table:
    return _averaging(pictures.shape[1]) @ pictures @ _averaging(pictures.shape[2]).T


@lru_cache
def _averaging(side: int) -> Table:
    """Zones × pixels: the weights that average a side's pixels into zones."""
    return cv2.resize(np.eye(side, dtype=np.float32), (side, round(side / _ZONE)), interpolation=cv2.INTER_AREA)


def _gradient_directions(_: Glyphs, pictures: Table) -> Table:
    from glyphwire_filters.ocr.glyph_loops import pool_gradients

    count, height, width = pictures.shape
    zones = np.zeros((count, round(height / _ZONE) + 2, 8 * (round(width / _ZONE) + 2)), np.float32)
    pool_gradients(pictures, zones)
    return np.sqrt(zones[:, 1:-1, 8:-8] * np.float32(1 / 32))


def _aspect_ratio(glyphs: Glyphs, _: Table) -> Table:
    return np.log((glyphs.widths + 1) / (glyphs.heights + 1), dtype=np.float32)


def _size(glyphs: Glyphs, _: Table) -> Table:
    return 3 * np.log1p(np.column_stack((glyphs.widths, glyphs.heights)), dtype=np.float32)


def _place_on_line(glyphs: Glyphs, _: Table) -> Table:
    return 4 * np.clip(np.column_stack((glyphs.places, glyphs.widths / glyphs.lines[:, 1] / 2)), -0.7, 1.7)


def _gaps(glyphs: Glyphs, _: Table) -> Table:
    return 5 * np.clip(glyphs.lines[:, 2:] / glyphs.lines[:, 1:2], -0.1, 0.3)


def _holes(glyphs: Glyphs, _: Table) -> Table:
    def count(index: int) -> int:
        paper = np.pad(~glyphs.patch(index), 1, constant_values=True).view(np.uint8)
        areas = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][2:, cv2.CC_STAT_AREA]
        return int((areas > 0.02 * glyphs.areas[index]).sum())  # A pinhole in a stroke is no hole.

    return 0.5 * np.array([count(index) for index in range(len(glyphs))], np.float32)


def _hu_moments(glyphs: Glyphs, _: Table) -> Table:
    patches = (glyphs.patch(index).view(np.uint8) for index in range(len(glyphs)))
    moments = np.array([cv2.HuMoments(cv2.moments(patch, True)).ravel() for patch in patches])
    roots = np.sign(moments) * np.abs(moments) ** _HU_ROOTS
    # The last three swing about zero when a glyph is symmetric, and all grow as its strokes get thinner.
    spread = np.maximum(roots[:, :1], 0.1)
    shape = roots[:, 1:] / spread ** np.array([1, 1.5, 1.5, 1.5, 4 / 3, 1.5])
    shape[:, 3:] *= np.abs(shape[:, 3:])
    return np.hstack((0.5 * np.log(spread), 3 * shape), dtype=np.float32)


_MEASURES: dict[str, Callable[[Glyphs, Table], Table]] = {
    "pixels": lambda _, pictures: pictures,
    "projections": _projections,
    "zoning": _zoning,
    "gradient_directions": _gradient_directions,
    "aspect_ratio": _aspect_ratio,
    "size": _size,
    "place_on_line": _place_on_line,
    "gaps": _gaps,
    "holes": _holes,
    "hu_moments": _hu_moments,
}
