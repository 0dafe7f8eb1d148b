"""Clusters of each class: a classifier of their own, and the check by which any classifier refuses a stranger."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from glyphwire_filters.learning.tables import (
    Labels,
    Progress,
    Table,
    ignore_progress,
    product,
    softmax,
    squared_distances,
)

_MOST_AXES = 16
_FALL_AT_LIMIT = 16  # Familiarity is 0.97 at 0.8 of a class's limit, 0.5 at the limit and 0.05 at 1.2.
_ROOM_FOR_REAL_SAMPLES = 1.15
_ODDS_BY_DISTANCE = 12


class ClusterDistance(StrEnum):
    MAHALANOBIS = "mahalanobis"
    EUCLIDEAN = "euclidean"


@dataclass(frozen=True, eq=False)
class Clusters:
    """Centres, sorted by class, with the directions in which their samples vary most.

    A full covariance of some hundred features cannot be had from a few samples, so each cluster keeps its main axes
    and takes all other directions to vary alike. An offset along an axis is discounted by the axis's length.
    """

    centres: Table
    axes: Table  # Features × (clusters · axes).
    centres_along_axes: Table
    class_starts: Labels
    limits: Table  # For each class, the distance beyond which a sample is no longer one of it.

    def distances(self, rows: Table) -> Table:
        """From each row to the nearest cluster of each class."""
        shape = len(rows), len(self.centres), self.axes.shape[1] // len(self.centres)
        along = (product(rows, self.axes) - self.centres_along_axes).reshape(shape)
        squares = squared_distances(rows, self.centres) - np.einsum("rca,rca->rc", along, along)
        return np.sqrt(np.maximum(np.minimum.reduceat(squares, self.class_starts, axis=1), 1e-12))

    def familiarity(self, rows: Table) -> Table:
        """Near 1 where a row is as close to a class as that class's own samples are, near 0 where it is far."""
        return 1 / (1 + np.minimum(self.distances(rows) / self.limits, 10) ** _FALL_AT_LIMIT)

    def scores(self, rows: Table) -> Table:
        return softmax(-_ODDS_BY_DISTANCE * np.log(self.distances(rows)))


@dataclass(frozen=True)
class ClusterTrainer:
    clusters_per_class: int = 1
    distance: ClusterDistance = ClusterDistance.MAHALANOBIS

    def fit(self, rows: Table, labels: Labels, seed: int, progress: Progress = ignore_progress) -> Clusters:
        """The clusters have no limits until `with_limits` gives them some."""
        groups, class_starts, count = list[Table](), [], labels.max() + 1
        for label in range(count):
            class_starts.append(len(groups))
            groups += _split(rows[labels == label], self.clusters_per_class, seed)
            progress((label + 1) / count)
        centres = np.array([group.mean(axis=0) for group in groups])
        axis_count = min(_MOST_AXES, rows.shape[1]) if self.distance == ClusterDistance.MAHALANOBIS else 0
        spreads = [_main_axes(group - centre, axis_count) for group, centre in zip(groups, centres, strict=True)]
        # What the narrowest axis kept still varies by stands for all the directions that were not kept.
        variances = np.array([variance for variance, _ in spreads])
        floor = max(variances[:, -1].mean(), 1e-3 * variances.mean(), 1e-9) if axis_count else 1
        axes = [directions * np.sqrt(variance / (variance + floor)) for variance, directions in spreads]
        along = np.concatenate([centre @ own for centre, own in zip(centres, axes, strict=True)])
        no_limits = np.full(count, np.finfo(np.float32).max)
        return Clusters(
            centres, np.hstack(axes, dtype=np.float32), along.astype(np.float32), np.array(class_starts), no_limits
        )


def with_limits(
    clusters: Clusters, own_distances: Table, labels: Labels, is_real: np.ndarray, tolerance: float
) -> Clusters:
    """Set each class's limit from how far samples that the clusters had not seen lay from their own class."""
    count = len(clusters.class_starts)
    overall = float(np.median(own_distances))
    # A class with few samples leans on the others.
    typical = np.array([np.mean([*own_distances[labels == label], *[overall] * 5]) for label in range(count)])
    shares = own_distances / np.maximum(typical[labels], 1e-9)
    # Variants stray farther than real print, so a few may be refused; real samples must pass with room to spare.
    reach = np.quantile(shares, 0.95)
    if is_real.any():
        reach = max(reach, _ROOM_FOR_REAL_SAMPLES * np.quantile(shares[is_real], 0.99))
    return replace(clusters, limits=np.maximum(typical * reach * tolerance, 1e-4).astype(np.float32))


def _split(rows: Table, count: int, seed: int) -> list[Table]:
    if count > 1:
        count = min(count, math.ceil(len(np.unique(rows, axis=0)) / 4))
    if count == 1:
        return [rows]
    from sklearn.cluster import KMeans

    cluster_of = KMeans(count, n_init=1, random_state=seed).fit_predict(rows)
    return [rows[cluster_of == cluster] for cluster in np.unique(cluster_of)]


def _main_axes(offsets: Table, count: int) -> tuple[Table, Table]:
    """The largest variances, and their directions as columns; zeros where the samples are too few."""
    variances, directions = np.zeros(count, np.float32), np.zeros((offsets.shape[1], count), np.float32)
    if count:
        from sklearn.utils.extmath import randomized_svd

        _, lengths, found = randomized_svd(offsets, min(count, len(offsets)), n_iter=2, random_state=0)
        variances[: len(lengths)], directions[:, : len(lengths)] = lengths**2 / len(offsets), found.T
    return variances, directions
