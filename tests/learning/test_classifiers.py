from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.svm import SVC

from glyphwire_filters import mlp_classify, mlp_init, mlp_train, svm_classify, svm_init, svm_train
from glyphwire_filters.core import FilterError
from glyphwire_filters.learning.clusters import ClusterDistance, ClusterTrainer
from glyphwire_filters.learning.support_vectors import SupportVectorTrainer, SvmKernel
from glyphwire_filters.learning.vectors import VectorModel

IRIS, SPECIES = load_iris(return_X_y=True)
KINDS = {"mlp": (mlp_init, mlp_train, mlp_classify), "svm": (svm_init, svm_train, svm_classify)}


@pytest.mark.parametrize("kernel", SvmKernel)
@pytest.mark.parametrize("count", [100, 150], ids=["two classes", "three classes"])
def test_margins_are_those_of_scikit_learn(kernel, count):
    rows, labels = IRIS[:count].astype(np.float32), SPECIES[:count]
    ours = SupportVectorTrainer(kernel, 3.0, 0.2).fit(rows, labels, seed=0).margins(rows)
    theirs = SVC(C=3.0, kernel=kernel.value, gamma=0.2, decision_function_shape="ovo").fit(rows, labels)
    expected = theirs.decision_function(rows) if count == 150 else -theirs.decision_function(rows)[:, None]
    assert ours[:, *np.triu_indices(labels.max() + 1, 1)] == pytest.approx(expected, abs=2e-3)


def test_euclidean_clusters_measure_from_the_class_means():
    clusters = ClusterTrainer(1, ClusterDistance.EUCLIDEAN).fit(IRIS.astype(np.float32), SPECIES, seed=0)
    means = [IRIS[label == SPECIES].mean(axis=0) for label in range(3)]
    assert clusters.distances(IRIS.astype(np.float32)) == pytest.approx(cdist(IRIS, means), abs=1e-3)


def test_mahalanobis_clusters_agree_with_scipy_on_the_shrunk_covariance():
    rows = IRIS.astype(np.float32)
    ours = ClusterTrainer().fit(rows, SPECIES, seed=0).distances(rows)
    covariances = [np.cov(IRIS[label == SPECIES].T, bias=True) for label in range(3)]
    floor = np.mean([np.linalg.eigvalsh(covariance)[0] for covariance in covariances])
    for label, covariance in enumerate(covariances):
        inverse = np.linalg.inv(covariance / floor + np.eye(4))
        expected = cdist(IRIS, [IRIS[label == SPECIES].mean(axis=0)], "mahalanobis", VI=inverse)
        assert ours[:, label] == pytest.approx(expected[:, 0], abs=5e-3)


def test_two_clusters_a_class_solve_what_one_cannot():
    corners = np.array([[0, 0], [1, 1], [0, 1], [1, 0]], np.float32).repeat(20, axis=0)
    rows, labels = corners + np.random.default_rng(0).normal(0, 0.05, (80, 2)).astype(np.float32), np.arange(80) // 40
    clusters = ClusterTrainer(2, ClusterDistance.EUCLIDEAN).fit(rows, labels, seed=0)
    assert (clusters.scores(rows).argmax(axis=1) == labels).all()


@pytest.mark.parametrize(("kind", "reduction"), [("mlp", "none"), ("svm", "none"), ("svm", "pca"), ("mlp", "lda")])
def test_irises_are_told_apart_in_any_units_and_after_a_reload(kind, reduction):
    init, train, classify = KINDS[kind]
    vectors = (IRIS * [1e4, 1, 1e-3, 1]).tolist()
    model, accuracy = train(init(reduction=reduction), vectors, (SPECIES * 10 - 5).tolist())
    assert accuracy >= 0.9
    assert [classify(vectors[index], model).prediction for index in (0, 60, 140)] == [-5, 5, 15]
    assert classify(vectors[70], VectorModel.from_bytes(model.to_bytes())) == classify(vectors[70], model)


def test_two_classes_get_a_score_each():
    model = mlp_train(mlp_init(), [[0.0], [0.1], [1.0], [1.1]], [7, 7, 3, 3]).model
    prediction, score, scores = mlp_classify([0.05], model)
    assert (prediction, scores) == (7, pytest.approx([1 - score, score], abs=1e-6))
    assert score > 0.9


@pytest.mark.parametrize(
    ("vectors", "answers", "message"),
    [
        ([[1.0], [2.0]], [0], "2 vectors but 1 answers"),
        ([[1.0], [2.0]], [0, 0], "classes"),
        ([[1.0], [2.0, 3.0]], [0, 1], "one length"),
        ([[1.0], [float("nan")]], [0, 1], "must be a number"),
    ],
)
def test_bad_training_data_is_named(vectors, answers, message):
    with pytest.raises(FilterError, match=message):
        svm_train(svm_init(), vectors, answers)


def test_a_model_is_used_only_as_it_was_made():
    with pytest.raises(FilterError, match="not trained"):
        svm_classify([1.0], svm_init())
    with pytest.raises(FilterError, match="other kind"):
        svm_train(mlp_init(), [[1.0], [2.0]], [0, 1])
    with pytest.raises(FilterError, match="2 features, but the model was trained on 1"):
        svm_classify([1.0, 2.0], svm_train(svm_init(), [[1.0], [2.0]], [0, 1]).model)


def test_a_damaged_model_gives_no_prediction():
    model = svm_train(svm_init(), [[1.0], [2.0]], [0, 1]).model

    def with_gamma(gamma):
        return replace(model, classifier=replace(model.classifier, judge=replace(model.classifier.judge, gamma=gamma)))

    with pytest.raises(FilterError, match="damaged"):
        svm_classify([90.0], with_gamma(-1.0))
    with pytest.raises(FilterError, match="damaged"):
        VectorModel.from_bytes(with_gamma(float("nan")).to_bytes())


def test_a_reduction_says_when_the_samples_cannot_bear_it():
    with pytest.raises(FilterError, match="same features"):
        svm_train(svm_init(reduction="pca"), [[1.0], [1.0]], [0, 1])
    with pytest.raises(FilterError, match="LDA needs"):
        svm_train(svm_init(reduction="lda"), [[1.0], [2.0]], [0, 1])
