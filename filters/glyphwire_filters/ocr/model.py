"""A trained font: what it reads, how well, and all that is needed to train it again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glyphwire_filters.core import FilterError, Region, RegionArray
from glyphwire_filters.io.archive import refusing_damage
from glyphwire_filters.learning.classifier import Classifier
from glyphwire_filters.learning.clusters import Clusters, ClusterTrainer
from glyphwire_filters.learning.network import NetworkTrainer
from glyphwire_filters.learning.reduction import FeatureReduction
from glyphwire_filters.learning.storage import model_from_bytes, model_to_bytes
from glyphwire_filters.learning.support_vectors import SupportVectorTrainer
from glyphwire_filters.learning.tables import Table
from glyphwire_filters.ocr.features import GlyphEncoding
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.samples import CharacterSample, SampleTable
from glyphwire_filters.ocr.variants import SampleVariation

NO_CHARACTER = ""
"""The label of stains, bad cuts and characters outside the alphabet."""

_GLYPHS_AT_ONCE = 1024


@dataclass(frozen=True)
class OcrRecipe:
    """How a font is trained. The TrainOcr filters explain each field."""

    trainer: NetworkTrainer | SupportVectorTrainer | ClusterTrainer = NetworkTrainer()
    encoding: GlyphEncoding = GlyphEncoding()
    reduction: FeatureReduction = FeatureReduction.NONE
    reduced_size: int | None = None
    variation: SampleVariation = SampleVariation()
    variant_count: int | None = None
    tolerance: float = 1.0
    seed: int = 0


@dataclass(frozen=True)
class HeldOutSample:
    """How a sample was read by a model that had seen neither it nor its variants. `read_as` is U+FFFD if refused."""

    index: int
    read_as: str
    score: float


@dataclass(frozen=True)
class CharacterConfusion:
    character: str
    read_as: str
    count: int


@dataclass(frozen=True, eq=False)
class OcrModel:
    """`accuracy` is the share of held-out samples that were read right; Nil if there were too few to hold any out."""

    labels: tuple[str, ...] = field(repr=False)  # For each class of the classifier; several may share one.
    recipe: OcrRecipe = field(repr=False)
    classifier: Classifier = field(repr=False)
    known: Clusters | None = field(default=None, repr=False)  # What each class looks like, to refuse strangers.
    sample_table: SampleTable | None = field(default=None, repr=False)
    held_out: tuple[HeldOutSample, ...] = field(default=(), repr=False)
    alphabet: str = ""
    accuracy: float | None = None
    confusions: tuple[CharacterConfusion, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "alphabet", "".join(sorted(set(self.labels))))

    @property
    def samples(self) -> Sequence[CharacterSample]:
        """What it was trained on, without the variants. A shipped font has none."""
        return self.sample_table.samples() if self.sample_table else []

    def scores(self, glyphs: Glyphs) -> Table:
        """For each glyph, a score for each character of the alphabet. What they lack of 1 speaks for none of them."""
        if len(glyphs) <= _GLYPHS_AT_ONCE:
            return self.scores_of_rows(self.recipe.encoding.rows(glyphs))
        batches = np.array_split(np.arange(len(glyphs)), len(glyphs) // _GLYPHS_AT_ONCE + 1)
        return np.concatenate([self.scores(glyphs.take(batch)) for batch in batches])

    def scores_of_rows(self, rows: Table) -> Table:
        scores = self.classifier.scores(rows)
        if self.known:
            scores = scores * self.known.familiarity(rows)
        if not math.isfinite(scores.sum()):  # The compiled search for the best cuts would lose its way.
            raise FilterError("the font is damaged: its scores are not numbers")
        return np.minimum(scores @ self._characters_of_classes, 1)

    @cached_property
    def _characters_of_classes(self) -> Table:
        return np.array([[label == character for character in self.alphabet] for label in self.labels], np.float32)

    def to_bytes(self) -> bytes:
        return model_to_bytes(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "OcrModel":
        model = model_from_bytes(cls, data)
        with refusing_damage():  # Arrays that do not fit each other must fail now, not at the first picture.
            if max(map(len, model.labels)) != 1:
                raise ValueError("each class must stand for one character")
            trial = Glyphs.of(RegionArray.of([Region.from_mask(np.eye(8))] * 2))
            if model.scores(trial).shape != (2, len(model.alphabet)):
                raise ValueError("its arrays do not fit each other")
        return model
