"""The shipped Chinese model: stroke directions, reduced by LDA, judged by a quadratic discriminant."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from glyphwire_filters.core import shipped
from glyphwire_filters.learning.clusters import Clusters
from glyphwire_filters.learning.reduction import FeatureMap
from glyphwire_filters.learning.storage import model_from_bytes
from glyphwire_filters.learning.tables import Table, softmax
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphEncoding, GlyphSize
from glyphwire_filters.ocr.glyphs import Glyphs, Integers

MODEL_FILE = shipped("resources/fonts/Chinese.gwmodel")

_ENCODING = GlyphEncoding(CharacterFeatures(zoning=False), GlyphSize(32, 32))
_SHORTLIST = 20
_ROUGH_SIZE = 80  # The shortlist is made by so many of the reduced features.
_GROUP = 12
_GLYPHS_AT_ONCE = 32  # Their shortlists' axes then stay in the processor's cache.
_SLACK = 0.1  # Added to sizes before their logarithm is taken: a pixel more means little for a dot.


class Matches(NamedTuple):
    """For each glyph, the classes that are nearest in shape, and the logarithms of their distances."""

    classes: Integers
    distances: Table

    def take(self, glyphs: Integers | list[int]) -> "Matches":
        return Matches(self.classes[glyphs], self.distances[glyphs])


@dataclass(frozen=True)
class Calibration:
    """Turns distances into probabilities. It is fitted on typefaces that the classes were not."""

    sharpness: float
    breadth_weight: float  # Evens out the distances to classes that vary much and little.
    usual_distance: float
    stranger_margin: float  # Over the usual distance, at which a glyph is as likely to be none of the classes.
    print_weight: float  # How far that limit follows the distances of the print at hand.


@dataclass(frozen=True, eq=False)
class ChineseModel:
    characters: str  # One for each class. A letter has a class for each style.
    feature_map: FeatureMap
    clusters: Clusters
    breadths: Table  # The logarithm of each class's covariance determinant, less the usual one.
    places: Table  # Each class's usual `places_on_line`.
    place_spreads: Table
    calibration: Calibration

    def matches(self, rows: Table) -> Matches:
        """The nearest centres make a shortlist; only those classes are then measured along their own axes."""
        points = self.feature_map(rows)
        parts = [self._matches(points[at : at + _GLYPHS_AT_ONCE]) for at in range(0, len(points), _GLYPHS_AT_ONCE)]
        return Matches(*map(np.concatenate, zip(*parts, strict=True)))

    def _matches(self, points: Table) -> tuple[Integers, Table]:
        centres = self.clusters.centres
        classes = _least(self._rough_squares - points[:, :_ROUGH_SIZE] @ self._rough_centres, _SHORTLIST)
        offsets = points[:, None] - centres[classes]
        along = (self._axes[classes] @ offsets[..., None])[..., 0]
        squares = np.square(offsets).sum(axis=2) - np.square(along).sum(axis=2)
        return classes, np.log(np.maximum(squares, 1e-6)) / 2

    def nearest(self, character: str, count: int) -> dict[str, float]:
        """The characters whose shapes are most like this one's, and how far they lie; none for an unknown one."""
        if (own := self.characters.find(character)) < 0:
            return {}
        gaps = np.linalg.norm(self.clusters.centres - self.clusters.centres[own], axis=1)
        return {self.characters[at]: float(gaps[at]) for at in gaps.argsort()[count:0:-1].tolist()}

    def shape_costs(self, matches: Matches) -> Table:
        """Negative log-odds; 0 for a usual class at the usual distance."""
        tuning = self.calibration
        excess = matches.distances - tuning.usual_distance
        return tuning.sharpness * excess + tuning.breadth_weight * self.breadths[matches.classes]

    def place_costs(self, matches: Matches, places: Table) -> Table:
        """What tells a comma from a quote, o from O, and 女 from the left half of 好. Its tails are heavy."""
        misfits = (places[:, None] - self.places[matches.classes]) / self.place_spreads[matches.classes]
        return 5 * np.log1p(np.square(misfits) / 9).sum(axis=2)

    def scores(self, costs: Table, print_cost: float | Table) -> Table:
        """What a row lacks of 1 speaks for a stranger. `print_cost` is the usual shape cost in the same print."""
        stranger = np.broadcast_to(self.stranger_cost(print_cost), len(costs))
        return softmax(-np.column_stack((costs, stranger)))[:, :-1]

    def stranger_cost(self, print_cost: float | Table) -> float | Table:
        tuning = self.calibration
        return tuning.sharpness * tuning.stranger_margin + tuning.print_weight * print_cost

    @cached_property
    def _rough_centres(self) -> Table:
        """The most telling features × classes, filled up to whole groups with centres that are far from all."""
        centres = self.clusters.centres[:, :_ROUGH_SIZE]
        return np.pad(centres, ((0, -len(centres) % _GROUP), (0, 0)), constant_values=1000).T.copy()

    @cached_property
    def _rough_squares(self) -> Table:
        return np.square(self._rough_centres).sum(axis=0) / 2

    @cached_property
    def _axes(self) -> Table:
        """Classes × axes × features."""
        count, size = self.clusters.centres.shape
        return np.ascontiguousarray(self.clusters.axes.T).reshape(count, -1, size)


def _least(table: Table, count: int) -> Integers:
    """The columns of each row's least values. They lie in the groups whose own least values are least."""
    groups = table.shape[1] // _GROUP
    chosen = table.reshape(len(table), _GROUP, groups).min(axis=1).argpartition(count, axis=1)[:, :count]
    columns = (chosen[..., None] + groups * np.arange(_GROUP)).reshape(len(table), -1)
    rows = np.arange(len(table))[:, None]
    return columns[rows, table[rows, columns].argpartition(count, axis=1)[:, :count]]


def feature_rows(glyphs: Glyphs) -> Table:
    """Eight stroke directions in 8 × 8 zones, scaled so that thin and bold print agree, and the aspect ratio."""
    rows = _ENCODING.rows(glyphs)
    rows[:, :-1] *= 8 / np.maximum(np.linalg.norm(rows[:, :-1], axis=1, keepdims=True), 1e-6)
    return rows


def places_on_line(glyphs: Glyphs, middle: float | Table, height: float, width: float) -> Table:
    """Each glyph's middle, height and width, where a usual Chinese character has the given ones."""
    drop = ((glyphs.extents[:, 1] + glyphs.extents[:, 3]) / 2 - middle) / height
    sizes = np.log(np.column_stack((glyphs.heights / height, glyphs.widths / width)) + _SLACK)
    return np.column_stack((drop, sizes)).astype(np.float32)


def sizes_of(places: Table) -> Table:
    """The heights and widths in these places, as shares of a usual Chinese character's."""
    return np.exp(places[:, 1:]) - np.float32(_SLACK)


@cache
def shipped_model() -> ChineseModel:
    return model_from_bytes(ChineseModel, MODEL_FILE.read_bytes())
