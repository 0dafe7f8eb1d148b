"""What a classifier sees of a glyph: a picture of one size, and the chosen measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import Range
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.settings import check_ranges

_ZONE = 4  # The side of a zone, in pixels of the normalised picture.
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

        size, window = self.normalization_size, self.character_size
        pictures = np.empty((len(glyphs), size.height, size.width), np.float32)
        paint(glyphs.runs, glyphs.spans, glyphs.extents, (window.width, window.height) if window else (1, 1), pictures)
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


def _line_measures(columns: slice, glyphs: Glyphs, _: Table) -> Table:
    from glyphwire_filters.ocr.glyph_loops import line_measures

    return line_measures(glyphs.extents, glyphs.lines)[:, columns]


def _size(glyphs: Glyphs, _: Table) -> Table:
    return 3 * np.log1p(np.column_stack((glyphs.widths, glyphs.heights)), dtype=np.float32)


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
    "aspect_ratio": partial(_line_measures, slice(0, 1)),
    "size": _size,
    "place_on_line": partial(_line_measures, slice(1, 4)),
    "gaps": partial(_line_measures, slice(4, 6)),
    "holes": _holes,
    "hu_moments": _hu_moments,
}
