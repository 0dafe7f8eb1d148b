"""The support vector machine: one boundary for each pair of classes."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from glyphwire_filters.learning.tables import Labels, Progress, Table, ignore_progress, softmax, squared_distances

_NUMBERS_AT_ONCE = 1_000_000
_ODDS_AT_MARGIN = 3.0  # A sample on the margin of its nearest rival scores about 0.99; one on the boundary 0.5.


class SvmKernel(StrEnum):
    RBF = "rbf"
    LINEAR = "linear"


@dataclass(frozen=True, eq=False)
class SupportVectors:
    """LIBSVM's layout: the vectors are sorted by class, and each has a coefficient against every other class."""

    kernel: SvmKernel
    gamma: float
    vectors: Table
    class_starts: Labels
    coefficients: Table  # Vectors × (classes - 1).
    intercepts: Table  # Classes × classes; [a, b] is -[b, a].

    def margins(self, rows: Table) -> Table:
        """Rows × classes × classes: [a, b] is positive where class a beats class b."""
        is_linear = self.kernel == SvmKernel.LINEAR
        likeness = rows @ self.vectors.T if is_linear else np.exp(-self.gamma * squared_distances(rows, self.vectors))
        pulls = np.zeros((len(rows), *self.intercepts.shape), np.float32)
        for label, (first, past) in enumerate(pairwise(self.class_starts.tolist())):
            pull = likeness[:, first:past] @ self.coefficients[first:past]
            pulls[:, label, :label], pulls[:, label, label + 1 :] = -pull[:, :label], pull[:, label:]
        return pulls - pulls.transpose(0, 2, 1) + self.intercepts

    def scores(self, rows: Table) -> Table:
        """Each class is judged by its margin against its strongest rival."""
        against_itself = np.diag(np.full(len(self.intercepts), np.inf, np.float32))
        batch = _NUMBERS_AT_ONCE // max(self.intercepts.size, len(self.vectors)) + 1
        parts = np.split(rows, range(batch, len(rows), batch))
        least = np.concatenate([(self.margins(part) + against_itself).min(axis=2) for part in parts])
        return softmax(_ODDS_AT_MARGIN * least)


@dataclass(frozen=True)
class SupportVectorTrainer:
    kernel: SvmKernel = SvmKernel.RBF
    regularization: float = 10.0
    gamma: float | None = None

    def fit(self, rows: Table, labels: Labels, seed: int, progress: Progress = ignore_progress) -> SupportVectors:
        from sklearn.svm import SVC

        gamma = self.gamma or 0.5 / (float(rows.var(axis=0).sum()) or 1)
        machine = SVC(C=self.regularization, kernel=self.kernel.value, gamma=gamma).fit(rows, labels)
        count = len(machine.classes_)
        sign = -1 if count == 2 else 1  # scikit-learn turns LIBSVM's signs round when there are two classes.
        intercepts = np.zeros((count, count), np.float32)
        intercepts[np.triu_indices(count, 1)] = sign * machine.intercept_
        progress(1)
        return SupportVectors(
            self.kernel,
            gamma,
            machine.support_vectors_.astype(np.float32),
            np.cumsum([0, *machine.n_support_]),
            np.ascontiguousarray(sign * machine.dual_coef_.T, np.float32),
            intercepts - intercepts.T,
        )
