"""Filters that classify any feature vectors, such as the areas and shapes of blobs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from glyphwire_filters.core import FilterError, Hint, filter
from glyphwire_filters.io.archive import refusing_damage
from glyphwire_filters.learning.classifier import Classifier, fit_classifier, held_out
from glyphwire_filters.learning.network import NetworkTrainer
from glyphwire_filters.learning.ports import Epochs, Gamma, HiddenLayers, ReducedSize, Regularization, Seed
from glyphwire_filters.learning.reduction import FeatureReduction
from glyphwire_filters.learning.storage import model_from_bytes, model_to_bytes
from glyphwire_filters.learning.support_vectors import SupportVectorTrainer, SvmKernel
from glyphwire_filters.learning.tables import MOST_CLASSES, Labels, Table

Vectors: TypeAlias = Annotated[
    Sequence[Sequence[float]], "A row of features for each sample; they may be in any units."
]
Answers: TypeAlias = Annotated[Sequence[int], "The class of each sample."]

_LARGEST_FEATURE = 1e15  # Its square must fit in single precision.


@dataclass(frozen=True, eq=False)
class VectorModel:
    """A classifier's settings and, once it is trained, what it learnt. `classes` is empty until then."""

    trainer: NetworkTrainer | SupportVectorTrainer = field(repr=False)
    reduction: FeatureReduction = field(repr=False)
    reduced_size: int | None = field(repr=False)
    seed: int = field(repr=False)
    classifier: Classifier | None = field(default=None, repr=False)
    classes: tuple[int, ...] = ()

    def to_bytes(self) -> bytes:
        return model_to_bytes(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "VectorModel":
        model = model_from_bytes(cls, data)
        with refusing_damage():
            if model.classifier:
                mean = model.classifier.feature_map.mean
                if mean.ndim != 1 or model.classifier.scores(mean[None]).shape != (1, len(model.classes)):
                    raise ValueError("its arrays do not fit together")
        return model


class TrainVectorsOutputs(NamedTuple):
    model: VectorModel
    accuracy: Annotated[float | None, Hint.MAIN, "On a fifth of the samples, held out. Nil if there were too few."]


class ClassifyVectorOutputs(NamedTuple):
    prediction: Annotated[int, "The likeliest class."]
    score: Annotated[float, Hint.MAIN, "Its score, from 0 to 1."]
    scores: Annotated[Sequence[float], "The score of every class, from the lowest class number up."]


def _table(vectors: Sequence[Sequence[float]], parameter: str) -> Table:
    if len(lengths := set(map(len, vectors))) != 1 or not min(lengths):
        raise FilterError(f"the vectors must have one length, above 0; they have {sorted(lengths)[:5]}", parameter)
    rows = np.array(vectors, np.float64)
    if not (np.abs(rows) <= _LARGEST_FEATURE).all():
        raise FilterError(f"every feature must be a number within ±{_LARGEST_FEATURE:g}", parameter)
    return rows.astype(np.float32)


def _train(
    model: VectorModel, kind: type, vectors: Sequence[Sequence[float]], answers: Sequence[int]
) -> TrainVectorsOutputs:
    if not isinstance(model.trainer, kind):
        raise FilterError("the model comes from the Init filter of the other kind of classifier", "model")
    if len(vectors) != len(answers):
        raise FilterError(f"there are {len(vectors)} vectors but {len(answers)} answers", "answers")
    classes, labels = np.unique(answers, return_inverse=True)
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise FilterError(f"training needs 2 to {MOST_CLASSES:,} classes; these are {len(classes):,}", "answers")
    rows, is_held_out, accuracy = _table(vectors, "vectors"), held_out(labels, model.seed), None
    if is_held_out.any():
        trial = _fit(model, rows[~is_held_out], labels[~is_held_out])
        accuracy = float(np.mean(trial.scores(rows[is_held_out]).argmax(axis=1) == labels[is_held_out]))
    return TrainVectorsOutputs(
        replace(model, classifier=_fit(model, rows, labels), classes=tuple(classes.tolist())), accuracy
    )


def _fit(model: VectorModel, rows: Table, labels: Labels) -> Classifier:
    return fit_classifier(
        rows,
        labels,
        model.trainer,
        scale_each_feature=True,
        reduction=model.reduction,
        reduced_size=model.reduced_size,
        seed=model.seed,
    )


def _classify_all(
    vectors: Sequence[Sequence[float]], model: VectorModel
) -> tuple[list[int], list[float], list[list[float]]]:
    if model.classifier is None:
        raise FilterError("the model is not trained yet: pass it through its Train filter", "model")
    if not len(vectors):
        return [], [], []
    rows, length = _table(vectors, "vector"), len(model.classifier.feature_map.mean)
    if rows.shape[1] != length:
        raise FilterError(f"the vector has {rows.shape[1]} features, but the model was trained on {length}", "vector")
    with np.errstate(all="ignore"):
        scores = model.classifier.scores(rows)
    if not np.isfinite(scores).all():
        raise FilterError("it is too far from the samples to be scored, or the model is damaged", "vector")
    return np.take(model.classes, scores.argmax(axis=1)).tolist(), scores.max(axis=1).tolist(), scores.tolist()


def _classify(vector: Sequence[float], model: VectorModel) -> ClassifyVectorOutputs:
    (prediction,), (score,), (scores,) = _classify_all([vector], model)
    return ClassifyVectorOutputs(prediction, score, scores)


@filter("MLP_Init", output="model", keywords=("neural network", "perceptron", "classifier"))
def mlp_init(
    hidden_layer_sizes: Annotated[HiddenLayers, Hint.MAIN] = (32,),
    epochs: Epochs = 40,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: ReducedSize = None,
    seed: Seed = 0,
) -> VectorModel:
    """Set up a neural network for MLP_Train."""
    return VectorModel(NetworkTrainer(tuple(hidden_layer_sizes), epochs), reduction, reduced_size, seed)


@filter("MLP_Train", keywords=("neural network", "learn", "fit", "classifier"))
def mlp_train(model: VectorModel, vectors: Vectors, answers: Answers) -> TrainVectorsOutputs:
    """Teach a neural network from MLP_Init which class each feature vector has."""
    return _train(model, NetworkTrainer, vectors, answers)


@filter("MLP_Classify", keywords=("neural network", "predict", "respond", "sort"), whole_array=_classify_all)
def mlp_classify(vector: Sequence[float], model: VectorModel) -> ClassifyVectorOutputs:
    """Give the class of a feature vector, by a network from MLP_Train."""
    return _classify(vector, model)


@filter("SVM_Init", output="model", keywords=("support vector machine", "classifier"))
def svm_init(
    kernel: Annotated[SvmKernel, Hint.MAIN] = SvmKernel.RBF,
    regularization: Regularization = 10.0,
    gamma: Gamma = None,
    reduction: FeatureReduction = FeatureReduction.NONE,
    reduced_size: ReducedSize = None,
    seed: Seed = 0,
) -> VectorModel:
    """Set up a support vector machine for SVM_Train."""
    return VectorModel(SupportVectorTrainer(kernel, regularization, gamma), reduction, reduced_size, seed)


@filter("SVM_Train", keywords=("support vector machine", "learn", "fit", "classifier"))
def svm_train(model: VectorModel, vectors: Vectors, answers: Answers) -> TrainVectorsOutputs:
    """Teach a support vector machine from SVM_Init which class each feature vector has."""
    return _train(model, SupportVectorTrainer, vectors, answers)


@filter("SVM_Classify", keywords=("support vector machine", "predict", "sort"), whole_array=_classify_all)
def svm_classify(vector: Sequence[float], model: VectorModel) -> ClassifyVectorOutputs:
    """Give the class of a feature vector, by a machine from SVM_Train."""
    return _classify(vector, model)
