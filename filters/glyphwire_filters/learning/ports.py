"""The inputs that fonts and general classifiers have in common."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from glyphwire_filters.core import Range

HiddenLayers: TypeAlias = Annotated[Sequence[int], "The number of units in each hidden layer."]
Epochs: TypeAlias = Annotated[int, Range(1, 1000), "Passes over the samples; a small set gets more."]
Regularization: TypeAlias = Annotated[float, Range(1e-6, 1e6), "C: higher follows the samples more closely."]
Gamma: TypeAlias = Annotated[float | None, Range(1e-9, 1e6), "How narrow the RBF kernel is. Auto: from the samples."]
ReducedSize: TypeAlias = Annotated[
    int | None,
    Range(1, 10_000),
    "Features left by the reduction. Auto: 98% of the variance (PCA), or all it has (LDA).",
]
Seed: TypeAlias = Annotated[int, Range(0, 2**32 - 1), "The same seed and samples give the same model."]
