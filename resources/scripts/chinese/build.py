"""Builds resources/fonts/Chinese.gwmodel: `python -m resources.scripts.chinese.build`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from glyphwire_filters.chinese.model import MODEL_FILE, Calibration, ChineseModel, Matches
from glyphwire_filters.learning.clusters import Clusters, ClusterTrainer
from glyphwire_filters.learning.reduction import FeatureMap, FeatureReduction, fit_reduction, fit_scaling
from glyphwire_filters.learning.storage import model_to_bytes
from resources.scripts.chinese.lessons import (
    CHINESE_FACES,
    FIRST_LEVEL,
    LATIN,
    LATIN_STYLES,
    MARKS,
    SECOND_LEVEL,
    Typeface,
    drawable,
    lessons,
)
from resources.scripts.fonts.faces import Random

_DIMENSIONS = 128
_HELD_OUT = ("wqy-zenhei.ttc", "uming.ttc", "LXGWWenKai-Regular.ttf")  # While the scores are calibrated.
_STRANGER_SHARE = 0.02  # Of the characters in a text, those that the model is taken not to know.
_LEAST_PLACE_SPREADS = (0.045, 0.05, 0.06)  # The line's own frame is known no better.


class Samples(NamedTuple):
    classes: list[tuple[str, str]]  # Each one's character and style.
    labels: np.ndarray
    rows: np.ndarray
    places: np.ndarray
    is_held_out: np.ndarray


def _courses() -> Iterator[tuple[Typeface, str, str]]:
    """Each typeface, the characters that it teaches, and their style."""
    for face in CHINESE_FACES:
        yield face, FIRST_LEVEL, "chinese"
        yield face._replace(prints=20), drawable(face, MARKS), "chinese"
        yield face._replace(prints=14), drawable(face, LATIN), "chinese fonts' latin"
    for style, files in LATIN_STYLES.items():
        for file in files.split():
            yield Typeface(file, prints=20), drawable(Typeface(file), LATIN), style


def printed_samples(random: Random) -> Samples:
    numbers: dict[tuple[str, str], int] = {}
    parts = []
    for face, characters, style in _courses():
        for lesson in lessons(face, characters, random):
            labels = [numbers.setdefault((character, style), len(numbers)) for character in lesson.characters]
            is_held_out = np.full(len(labels), face.file in _HELD_OUT)
            parts.append((labels, lesson.rows.astype(np.float16), lesson.places, is_held_out))
    return Samples(list(numbers), *map(np.concatenate, zip(*parts, strict=True)))


def _rounded(table: np.ndarray) -> np.ndarray:
    return table.astype(np.float16).astype(np.float32)


def _breadths(clusters: Clusters) -> np.ndarray:
    """An axis's squared length is the share of the variance along it that exceeds the floor."""
    shares = np.square(clusters.axes).sum(axis=0).reshape(len(clusters.centres), -1)
    breadths = -np.log1p(-np.minimum(shares, 0.99)).sum(axis=1)
    return breadths - np.median(breadths)


def fitted(samples: Samples, is_used: np.ndarray, calibration: Calibration, random: Random) -> ChineseModel:
    some = random.choice(np.flatnonzero(is_used), 110_000, replace=False)
    rows = samples.rows[some].astype(np.float32)
    reduction = fit_reduction(fit_scaling(rows, False), rows, samples.labels[some], FeatureReduction.LDA, _DIMENSIONS)
    feature_map = FeatureMap(*map(_rounded, vars(reduction).values()))
    points = np.concatenate([feature_map(part) for part in np.array_split(samples.rows, 100)])[is_used]
    labels = samples.labels[is_used]
    clusters = ClusterTrainer().fit(points, labels, seed=0)
    # Coarse axes read as well, and pack into a third of the room.
    clusters = replace(clusters, centres=_rounded(clusters.centres), axes=np.rint(clusters.axes * 64) / np.float32(64))
    of_class = np.split(samples.places[is_used][np.argsort(labels, kind="stable")], np.bincount(labels).cumsum()[:-1])
    places = np.array([each.mean(axis=0) for each in of_class])
    spreads = np.hypot([each.std(axis=0) for each in of_class], _LEAST_PLACE_SPREADS)
    characters = "".join(character for character, _ in samples.classes)
    return ChineseModel(
        characters, feature_map, clusters, _breadths(clusters), _rounded(places), _rounded(spreads), calibration
    )


def calibration_of(model: ChineseModel, faces: Sequence[Typeface], random: Random) -> Calibration:
    """The one under which these typefaces, with some second-level characters as strangers, are most probable."""
    known, strangers = FIRST_LEVEL[::21] + LATIN[:62:2], SECOND_LEVEL[::50]
    prints = [each for face in faces for each in lessons(face._replace(prints=20), known + strangers, random)]
    found = [model.matches(lesson.rows) for lesson in prints]
    matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
    truths = np.array([character for lesson in prints for character in lesson.characters])
    is_stranger = np.isin(truths, list(strangers))
    is_right = np.array(list(model.characters))[matches.classes] == truths[:, None]
    of_print = np.concatenate([np.full(len(each.classes), np.quantile(each.distances.min(1), 0.4)) for each in found])
    usual, weights = float(np.median(of_print)), np.where(is_stranger, _STRANGER_SHARE / is_stranger.mean(), 1)
    place_costs = model.place_costs(matches, np.concatenate([lesson.places for lesson in prints]))

    def calibration(values: np.ndarray) -> Calibration:
        sharpness, breadth_weight, stranger_margin, print_weight = values.tolist()
        return Calibration(sharpness, breadth_weight, usual, stranger_margin, print_weight)

    def surprise(values: np.ndarray) -> float:
        trial = replace(model, calibration=calibration(values))
        scores = trial.scores(trial.shape_costs(matches) + place_costs, values[0] * (of_print - usual))
        odds = np.where(is_right.any(axis=1), (scores * is_right).sum(axis=1), 1 - scores.sum(axis=1))
        return float(np.average(-np.log(np.maximum(odds, 1e-6)), weights=weights))

    best = calibration(minimize(surprise, (40, 0.2, 0.3, 0.5), method="Nelder-Mead").x)
    right = is_right[np.arange(len(truths)), (matches.distances * best.sharpness + place_costs).argmin(axis=1)]
    print(f"held-out typefaces: {right[~is_stranger].mean():.2%} right; {best}")
    return best


def built(samples: Samples, random: Random) -> ChineseModel:
    trial = fitted(samples, ~samples.is_held_out, Calibration(1, 0, 0, 0, 0), random)
    calibration = calibration_of(trial, [face for face in CHINESE_FACES if face.file in _HELD_OUT], random)
    return fitted(samples, np.ones(len(samples.labels), bool), calibration, random)


def main() -> None:
    MODEL_FILE.write_bytes(model_to_bytes(built(printed_samples(np.random.default_rng(0)), np.random.default_rng(1))))


if __name__ == "__main__":
    main()
