"""The three ways to train a font. They differ only in the classifier."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from glyphwire_filters.core import File, FilterError, Hint, Image, Range, Region, filter
from glyphwire_filters.io.access import write_file
from glyphwire_filters.learning.classifier import Trainer
from glyphwire_filters.learning.clusters import ClusterDistance, Clusters, ClusterTrainer
from glyphwire_filters.learning.network import NetworkTrainer
from glyphwire_filters.learning.ports import Epochs, Gamma, HiddenLayers, ReducedSize, Regularization, Seed
from glyphwire_filters.learning.reduction import FeatureReduction
from glyphwire_filters.learning.support_vectors import SupportVectorTrainer, SvmKernel
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphEncoding, GlyphSize
from glyphwire_filters.ocr.model import CharacterConfusion, OcrModel, OcrRecipe
from glyphwire_filters.ocr.samples import CharacterSample, SampleTable
from glyphwire_filters.ocr.training import train_model
from glyphwire_filters.ocr.variants import SampleVariation

_USUAL = OcrRecipe()

NormalizationSize: TypeAlias = Annotated[GlyphSize, "Every glyph is resized to this, from 4 to 64 pixels a side."]
CharacterSize: TypeAlias = Annotated[GlyphSize | None, "A glyph's size before normalisation. Auto: its bounding box."]
VariantCount: TypeAlias = Annotated[
    int | None, Range(0, 1000), "Deformed copies of each sample. Auto: enough for 200 of each character."
]
Tolerance: TypeAlias = Annotated[
    float, Range(0.1, 100), "How unlike its samples a glyph may be before it is refused; 1 suits print like theirs."
]


class TrainOcrOutputs(NamedTuple):
    ocr_model: OcrModel
    accuracy: Annotated[float | None, Hint.MAIN, "On samples held out before augmentation. Nil if there were too few."]
    confusions: Annotated[Sequence[CharacterConfusion], "The mistakes on those samples, the commonest first."]


def _encoding(features: CharacterFeatures, size: GlyphSize, character_size: GlyphSize | None) -> GlyphEncoding:
    try:
        return GlyphEncoding(features, size, character_size)
    except ValueError as error:
        raise FilterError(str(error), "normalization_size") from None


def _trained(samples: Sequence[CharacterSample], recipe: OcrRecipe) -> TrainOcrOutputs:
    model = train_model(samples, recipe)
    return TrainOcrOutputs(model, model.accuracy, model.confusions)


@filter("TrainOcr_MLP", keywords=("teach", "learn", "font", "neural network", "perceptron"))
def train_ocr_mlp(
    character_samples: Sequence[CharacterSample],
    features: CharacterFeatures = _USUAL.encoding.features,
    normalization_size: NormalizationSize = _USUAL.encoding.normalization_size,
    character_size: CharacterSize = None,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: ReducedSize = None,
    variation: SampleVariation = _USUAL.variation,
    variant_count: VariantCount = None,
    tolerance: Tolerance = 1.0,
    hidden_layer_sizes: HiddenLayers = (96,),
    epochs: Epochs = 12,
    seed: Seed = 0,
) -> TrainOcrOutputs:
    """Train a font as a small neural network: the quickest to read with, and the usual choice."""
    trainer: Trainer = NetworkTrainer(tuple(hidden_layer_sizes), epochs)
    encoding = _encoding(features, normalization_size, character_size)
    recipe = OcrRecipe(trainer, encoding, reduction, reduced_size, variation, variant_count, tolerance, seed)
    return _trained(character_samples, recipe)


@filter("TrainOcr_SVM", keywords=("teach", "learn", "font", "support vector machine"))
def train_ocr_svm(
    character_samples: Sequence[CharacterSample],
    features: CharacterFeatures = _USUAL.encoding.features,
    normalization_size: NormalizationSize = _USUAL.encoding.normalization_size,
    character_size: CharacterSize = None,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: ReducedSize = None,
    variation: SampleVariation = _USUAL.variation,
    variant_count: VariantCount = None,
    tolerance: Tolerance = 1.0,
    kernel: SvmKernel = SvmKernel.RBF,
    regularization: Regularization = 10.0,
    gamma: Gamma = None,
    seed: Seed = 0,
) -> TrainOcrOutputs:
    """Train a font as a support vector machine, which often does best on few samples but reads more slowly."""
    trainer = SupportVectorTrainer(kernel, regularization, gamma)
    encoding = _encoding(features, normalization_size, character_size)
    recipe = OcrRecipe(trainer, encoding, reduction, reduced_size, variation, variant_count, tolerance, seed)
    return _trained(character_samples, recipe)


@filter("TrainOcr_Clusters", keywords=("teach", "learn", "font", "template matching", "mahalanobis", "nearest"))
def train_ocr_clusters(
    character_samples: Sequence[CharacterSample],
    features: CharacterFeatures = _USUAL.encoding.features,
    normalization_size: NormalizationSize = _USUAL.encoding.normalization_size,
    character_size: CharacterSize = None,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: ReducedSize = None,
    variation: SampleVariation = _USUAL.variation,
    variant_count: VariantCount = None,
    tolerance: Tolerance = 1.0,
    clusters_per_character: Annotated[int, Range(1, 64), "More than one for a character with several forms."] = 1,
    distance: ClusterDistance = ClusterDistance.MAHALANOBIS,
    seed: Seed = 0,
) -> TrainOcrOutputs:
    """Train a font that gives each glyph the character of its nearest cluster, and drops poor matches.

    With pixels as the only feature and the Euclidean distance, this is template matching.
    """
    trainer = ClusterTrainer(clusters_per_character, distance)
    encoding = _encoding(features, normalization_size, character_size)
    recipe = OcrRecipe(trainer, encoding, reduction, reduced_size, variation, variant_count, tolerance, seed)
    return _trained(character_samples, recipe)


@filter("NormalizeCharacter", keywords=("glyph", "preview", "resize", "classifier input"))
def normalize_character(
    character_region: Region,
    normalization_size: NormalizationSize = _USUAL.encoding.normalization_size,
    character_size: CharacterSize = None,
) -> Image:
    """Show a glyph as a classifier sees it: resized, white on black."""
    glyphs = SampleTable.of([CharacterSample(character_region, "")]).glyphs()
    picture = _encoding(CharacterFeatures(), normalization_size, character_size).pictures(glyphs)[0]
    return np.rint(255 * picture.clip(0, 1)).astype(np.uint8)


@filter("ExportOcrClusters", keywords=("json", "save", "templates", "font"), has_effects=True)
def export_ocr_clusters(ocr_model: OcrModel, file: Annotated[File, Hint.NEW_FILE]) -> None:
    """Write the clusters of a model from TrainOcr_Clusters as JSON, for use in another program.

    A glyph's squared distance from a cluster is |d|² − Σ (axis · d)², where d is its features less the centre.
    """
    clusters = ocr_model.known
    if clusters is None or not isinstance(ocr_model.classifier.judge, Clusters):
        raise FilterError("the model was not trained by TrainOcr_Clusters", "ocr_model")
    axes = np.split(clusters.axes.T, len(clusters.centres))
    members = pairwise([*clusters.class_starts.tolist(), len(clusters.centres)])
    characters = [
        {
            "character": character,
            "max_distance": limit,
            "clusters": [{"centre": clusters.centres[at].tolist(), "axes": axes[at].tolist()} for at in range(*own)],
        }
        for character, limit, own in zip(ocr_model.labels, clusters.limits.tolist(), members, strict=True)
    ]
    content = {**asdict(ocr_model.recipe.encoding), "characters": characters}
    write_file(file, json.dumps(content, ensure_ascii=False).encode())
