"""A trained classifier of any kind, and the one way in which all of them are trained."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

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


def folds(labels: Labels, count: int, seed: int) -> Labels:
    """Deal each class's samples into `count` folds. A class's only sample gets -1, since it cannot be held out."""
    random, fold_of = np.random.default_rng(seed), np.full(len(labels), -1)
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = random.permutation(np.flatnonzero(labels == label))
        fold_of[members] = np.arange(len(members)) % count
    return fold_of
