"""Trains a font: judges it on held-out samples, then learns from all of them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphwire_filters.core import REFUSED, FilterError
from glyphwire_filters.learning.classifier import fit_classifier, held_out
from glyphwire_filters.learning.clusters import ClusterTrainer, with_limits
from glyphwire_filters.learning.tables import MOST_CLASSES, Labels, Progress, Table, ignore_progress
from glyphwire_filters.ocr.model import NO_CHARACTER, CharacterConfusion, HeldOutSample, OcrModel, OcrRecipe
from glyphwire_filters.ocr.samples import CharacterSample, SampleTable
from glyphwire_filters.ocr.scoring import MIN_SCORE
from glyphwire_filters.ocr.variants import check_sample_count, variants_of

_ENOUGH_FOR_A_CHARACTER = 200
_MOST_FEATURE_VALUES = 200_000_000
_NEW_SAMPLE_OVER_VARIANT = 1.2  # A new print of a character lies this much farther off than a variant of a known one.


def train_model(
    samples: Sequence[CharacterSample], recipe: OcrRecipe = OcrRecipe(), progress: Progress = ignore_progress
) -> OcrModel:
    """`progress` is told the share that is done, and may raise to stop the training."""
    names = _class_names(samples)
    labels = np.searchsorted(names, [sample.character for sample in samples])
    rows, origins = _rows_with_variants(samples, labels, recipe, lambda share: progress(0.2 * share))
    is_held_out = held_out(labels, recipe.seed)
    is_unseen, row_labels = is_held_out[origins], labels[origins]
    # Where a character has no sample to spare, some of its variants show how far from it a glyph may lie.
    is_spare = ~np.isin(row_labels, labels[is_held_out]) & (np.arange(len(rows)) % 5 == 0)
    is_spare[: len(samples)] = False
    is_seen = ~(is_unseen | is_spare)
    trial = _fit(names, rows[is_seen], row_labels[is_seen], recipe, lambda share: progress(0.2 + 0.35 * share))

    is_character = np.array(names)[row_labels] != NO_CHARACTER
    is_measured = is_character & ~is_seen if (is_character & ~is_seen).any() else is_character
    distances = _own_distances(trial, rows[is_measured], row_labels[is_measured])
    distances[~is_unseen[is_measured]] *= _NEW_SAMPLE_OVER_VARIANT
    measured = distances, row_labels[is_measured], np.flatnonzero(is_measured) < len(samples)
    readings = _read_held_out(_limited(trial, *measured), rows, np.flatnonzero(is_held_out))

    model = _fit(names, rows, row_labels, recipe, lambda share: progress(0.55 + 0.45 * share))
    return _with_record(_limited(model, *measured), samples, readings)


def _with_record(model: OcrModel, samples: Sequence[CharacterSample], readings: tuple[HeldOutSample, ...]) -> OcrModel:
    truths = [(samples[each.index].character or REFUSED, each.read_as) for each in readings]
    mistakes = Counter(pair for pair in truths if pair[0] != pair[1])
    return replace(
        model,
        sample_table=SampleTable.of(samples),
        held_out=readings,
        accuracy=1 - mistakes.total() / len(truths) if truths else None,
        confusions=tuple(CharacterConfusion(*pair, count) for pair, count in mistakes.most_common()),
    )


def _class_names(samples: Sequence[CharacterSample]) -> tuple[str, ...]:
    for number, sample in enumerate(samples, 1):
        if len(sample.character) > 1 or sample.character.isspace() or sample.character in (REFUSED, "\0"):
            raise FilterError(
                f"sample {number} is labelled {sample.character!r}: give one character", "character_samples"
            )
        if not len(sample.region.runs):
            raise FilterError(f"sample {number} ({sample.character!r}) has an empty region", "character_samples")
    names = tuple(sorted({sample.character for sample in samples}))
    if not 2 <= len(names) <= MOST_CLASSES:
        cause = f"a font needs samples of 2 to {MOST_CLASSES:,} different characters; these have {len(names):,}"
        raise FilterError(cause, "character_samples")
    return names


def _rows_with_variants(
    samples: Sequence[CharacterSample], labels: Labels, recipe: OcrRecipe, progress: Progress
) -> tuple[Table, Labels]:
    """The features of the samples and then of their variants, and for each row the sample that it came from."""
    counts = np.ceil(_ENOUGH_FOR_A_CHARACTER / np.bincount(labels)[labels]).astype(int) - 1
    if recipe.variant_count is not None:
        counts[:] = recipe.variant_count
    check_sample_count(len(samples) + int(counts.sum()), "variant_count")
    length = recipe.encoding.rows(SampleTable.of(samples[:1]).glyphs()).size
    if (size := length * (len(samples) + int(counts.sum()))) > _MOST_FEATURE_VALUES:
        advice = "use fewer variants or features, or a smaller normalisation size"
        raise FilterError(f"that makes {size:,} feature values, over {_MOST_FEATURE_VALUES:,}: {advice}", "features")
    random, originals, variants = np.random.default_rng(recipe.seed), [], []
    parts = np.array_split(np.arange(len(samples)), min(len(samples), math.ceil((counts.sum() + len(samples)) / 500)))
    for done, part in enumerate(parts, 1):
        originals.append(recipe.encoding.rows(SampleTable.of([samples[index] for index in part]).glyphs()))
        if made := [each for at in part for each in variants_of(samples[at], counts[at], recipe.variation, random)]:
            variants.append(recipe.encoding.rows(SampleTable.of(made).glyphs()))
        progress(done / len(parts))
    indices = np.arange(len(samples))
    return np.concatenate(originals + variants), np.concatenate((indices, indices.repeat(counts)))


def _fit(names: tuple[str, ...], rows: Table, labels: Labels, recipe: OcrRecipe, progress: Progress) -> OcrModel:
    classifier = fit_classifier(
        rows,
        labels,
        recipe.trainer,
        scale_each_feature=False,
        reduction=recipe.reduction,
        reduced_size=recipe.reduced_size,
        seed=recipe.seed,
        progress=progress,
    )
    # Strangers are told by all the features: a reduction drops just what the known characters do not differ in.
    shapes = recipe.trainer if isinstance(recipe.trainer, ClusterTrainer) else ClusterTrainer()
    return OcrModel(names, recipe, classifier, shapes.fit(rows, labels, recipe.seed))


def _own_distances(model: OcrModel, rows: Table, labels: Labels) -> Table:
    """How far each row lies from the clusters of its own class."""
    assert model.known
    parts = np.array_split(np.arange(len(rows)), math.ceil(len(rows) / 1000))
    return np.concatenate([model.known.distances(rows[at])[np.arange(len(at)), labels[at]] for at in parts])


def _limited(model: OcrModel, own_distances: Table, labels: Labels, is_real: np.ndarray) -> OcrModel:
    assert model.known
    return replace(model, known=with_limits(model.known, own_distances, labels, is_real, model.recipe.tolerance))


def _read_held_out(model: OcrModel, rows: Table, indices: Labels) -> tuple[HeldOutSample, ...]:
    if not len(indices):
        return ()
    scores = model.scores_of_rows(rows[indices])
    readings = zip(indices.tolist(), scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist(), strict=True)
    return tuple(
        HeldOutSample(index, model.alphabet[best] if score >= MIN_SCORE else REFUSED, score)
        for index, best, score in readings
    )
