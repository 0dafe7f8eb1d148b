"""The multilayer perceptron."""

import math
from dataclasses import dataclass

import numpy as np

from glyphwire_filters.core import FilterError
from glyphwire_filters.learning.tables import Labels, Progress, Table, ignore_progress, product, softmax

_BATCH = 256
_STAGES = 40  # The learning rate changes, and progress is told, this many times.


@dataclass(frozen=True, eq=False)
class Network:
    """Rectified layers and a softmax."""

    weights: tuple[Table, ...]
    biases: tuple[Table, ...]

    def scores(self, rows: Table) -> Table:
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            rows = product(rows, weights)
            rows += biases
            np.maximum(rows, 0, out=rows)
        return softmax(product(rows, self.weights[-1]) + self.biases[-1])


@dataclass(frozen=True)
class NetworkTrainer:
    hidden_layers: tuple[int, ...] = (96,)
    epochs: int = 12
    learning_rate: float = 0.003
    weight_decay: float = 0.01

    def __post_init__(self) -> None:
        if len(self.hidden_layers) > 8 or not all(1 <= units <= 4096 for units in self.hidden_layers):
            raise FilterError("give at most 8 layers, each of 1 to 4,096 units", "hidden_layer_sizes")

    def fit(self, rows: Table, labels: Labels, seed: int, progress: Progress = ignore_progress) -> Network:
        from sklearn.neural_network import MLPClassifier

        random, classes = np.random.default_rng(seed), np.arange(labels.max() + 1)
        # A small set is gone through more often, since it takes some hundreds of steps to learn anything.
        batch = min(_BATCH, max(32, len(rows) // 50))
        rounds = max(self.epochs, math.ceil(600 * batch / len(rows)))
        order = np.concatenate([random.permutation(len(rows)) for _ in range(rounds)])
        network = MLPClassifier(self.hidden_layers, alpha=self.weight_decay, batch_size=batch, shuffle=False)
        for stage, chosen in enumerate(np.array_split(order, _STAGES)):
            network.set_params(random_state=seed, learning_rate_init=self._rate(stage))
            # scikit-learn reads the rate only when it makes its optimiser, which it does whenever it has none.
            vars(network).pop("_optimizer", None)
            network.partial_fit(rows[chosen], labels[chosen], classes=classes)
            progress((stage + 1) / _STAGES)
        weights, biases = list(network.coefs_), list(network.intercepts_)
        if len(classes) == 2:  # scikit-learn then has one logistic output, which is a softmax against zero.
            weights[-1], biases[-1] = np.pad(weights[-1], ((0, 0), (1, 0))), np.pad(biases[-1], (1, 0))
        return Network(tuple(map(_without_denormals, weights)), tuple(map(_without_denormals, biases)))

    def _rate(self, stage: int) -> float:
        return self.learning_rate * (1 + math.cos(math.pi * stage / _STAGES)) / 2


def _without_denormals(values: Table) -> Table:
    """Decay drives the weights of idle units towards zero, where arithmetic is many times slower."""
    return np.where(np.abs(values) < 1e-7, 0, values).astype(np.float32)
