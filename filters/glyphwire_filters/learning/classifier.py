"""A trained classifier of any kind, and the one way in which all of them are trained."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.learning.clusters import Clusters, ClusterTrainer
from glyphwire_filters.learning.network import Network, NetworkTrainer
from glyphwire_filters.learning.reduction import FeatureMap, FeatureReduction, fit_reduction, fit_scaling
from glyphwire_filters.learning.support_vectors import SupportVectors, SupportVectorTrainer
from glyphwire_filters.learning.tables import Labels, Progress, Table, ignore_progress

Trainer: TypeAlias = NetworkTrainer | SupportVectorTrainer | ClusterTrainer


@dataclass(frozen=True, eq=False)
class Classifier:
    feature_map: FeatureMap
    judge: Network | SupportVectors | Clusters

    def scores(self, rows: Table) -> Table:
        """For each row, a score for each class; they add up to 1."""
        return self.judge.scores(self.feature_map(rows))


def fit_classifier(
    rows: Table,
    labels: Labels,
    trainer: Trainer,
    *,
    scale_each_feature: bool,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: int | None = None,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Classifier:
    feature_map = fit_reduction(fit_scaling(rows, scale_each_feature), rows, labels, reduction, reduced_size)
    return Classifier(feature_map, trainer.fit(feature_map(rows), labels, seed, progress))


def held_out(labels: Labels, seed: int) -> npt.NDArray[np.bool_]:
    """Marks a fifth of each class's samples, to judge a model on. A class's only sample is never marked."""
    random, marks = np.random.default_rng(seed), np.zeros(len(labels), bool)
    for label in range(labels.max() + 1):
        marks[random.permutation(np.flatnonzero(labels == label))[1::5]] = True
    return marks
