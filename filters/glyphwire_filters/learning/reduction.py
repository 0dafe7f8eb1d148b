"""Centres and scales feature vectors, and shortens them if asked to."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glyphwire_filters.core import FilterError
from glyphwire_filters.learning.tables import Labels, Table, product


class FeatureReduction(StrEnum):
    NONE = "none"
    PCA = "pca"  # Keeps the directions in which the samples differ most.
    LDA = "lda"  # Keeps the directions in which the classes differ most.


@dataclass(frozen=True, eq=False)
class FeatureMap:
    mean: Table
    scale: Table
    directions: Table | None = None

    def __call__(self, rows: Table) -> Table:
        scaled = (rows - self.mean) * self.scale
        return scaled if self.directions is None else product(scaled, self.directions)


def fit_scaling(rows: Table, each_feature: bool) -> FeatureMap:
    """Features in unrelated units are each scaled to one spread; others keep their proportions."""
    spread = rows.std(axis=0)
    if not each_feature:
        spread[:] = np.sqrt(np.square(spread).mean())
    is_constant = spread <= 1e-6 * np.abs(rows).max(axis=0)
    return FeatureMap(rows.mean(axis=0), np.reciprocal(np.where(is_constant, np.float32(1), spread)))


def fit_reduction(
    scaling: FeatureMap, rows: Table, labels: Labels, kind: FeatureReduction, size: int | None
) -> FeatureMap:
    """Without a `size`, PCA keeps 98% of the variance and LDA one direction fewer than there are classes."""
    if kind == FeatureReduction.NONE:
        return scaling
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    scaled = scaling(rows).astype(np.float64)
    if not np.ptp(scaled, axis=0).any():
        raise FilterError("all samples have the same features, so there is nothing to reduce them to", "reduction")
    if kind == FeatureReduction.LDA and len(np.unique(scaled, axis=0)) <= labels.max() + 1:
        raise FilterError("LDA needs several different samples of a class: add some, or choose PCA", "reduction")
    if kind == FeatureReduction.PCA:
        directions = PCA(min(size, *rows.shape) if size else 0.98, random_state=0).fit(scaled).components_.T
    else:
        # A class of one sample has no covariance; the same sample twice has one of zero.
        twice = np.concatenate((np.arange(len(labels)), np.flatnonzero(np.bincount(labels)[labels] == 1)))
        analysis = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.1).fit(scaled[twice], labels[twice])
        directions = analysis.scalings_[:, : min(size or labels.max(), labels.max())]
    directions = directions / np.sqrt((scaled @ directions).var(axis=0).mean())
    return FeatureMap(scaling.mean, scaling.scale, directions.astype(np.float32))
