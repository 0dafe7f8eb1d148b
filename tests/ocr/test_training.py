import io
import json
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import ImageFont

from glyphwire_filters import (
    export_ocr_clusters,
    extract_text,
    make_character_samples,
    make_character_samples_from_font,
    make_character_variants,
    read_text,
    recognize_characters,
    save_object,
    train_ocr_clusters,
    train_ocr_mlp,
    train_ocr_svm,
)
from glyphwire_filters.core import REFUSED, FilterError, Region
from glyphwire_filters.learning.clusters import ClusterTrainer
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphSize
from glyphwire_filters.ocr.model import CharacterConfusion, OcrModel, OcrRecipe
from glyphwire_filters.ocr.samples import CharacterSample, SampleTable
from glyphwire_filters.ocr.scoring import MIN_SCORE
from glyphwire_filters.ocr.training import train_model
from glyphwire_filters.ocr.variants import SampleVariation
from tests.ocr.specimens import glyphs_of, noisy_samples, photographed, printed

TRAINERS = [train_ocr_mlp, train_ocr_svm, train_ocr_clusters]


@cache
def font_of(train, characters="EXAMLRB", **settings):
    return train(noisy_samples(characters, 5, seed=0), variant_count=15, **settings).ocr_model


@pytest.mark.parametrize("train", TRAINERS)
def test_a_character_that_was_never_taught_is_refused(train):
    read = recognize_characters(glyphs_of("EXAMPLE"), ocr_model=font_of(train))
    assert (read.characters, read.accepted) == (f"EXAM{REFUSED}LE", False)
    assert recognize_characters(glyphs_of("MARBLE"), ocr_model=font_of(train)).accepted


@pytest.mark.parametrize("reduction", ["pca", "lda"])
def test_a_reduction_keeps_both_reading_and_refusal(reduction):
    model = font_of(train_ocr_clusters, reduction=reduction, reduced_size=6)
    assert recognize_characters(glyphs_of("EXAMPLE"), ocr_model=model).characters == f"EXAM{REFUSED}LE"


def test_a_users_font_reads_touching_print():
    regions = extract_text(photographed(printed("MARBLE", tracking=-4))).characters
    assert len(regions) < 6
    assert read_text(regions, ocr_model=font_of(train_ocr_mlp)).characters == "MARBLE"


@pytest.mark.parametrize("train", TRAINERS)
def test_a_reloaded_model_gives_the_same_scores_and_keeps_its_samples(train):
    model, glyphs = font_of(train), SampleTable.of(noisy_samples("EXP", 2, seed=9)).glyphs()
    reloaded = OcrModel.from_bytes(model.to_bytes())
    assert np.array_equal(reloaded.scores(glyphs), model.scores(glyphs))
    assert (reloaded.recipe, reloaded.accuracy, reloaded.held_out) == (model.recipe, 1.0, model.held_out)
    assert [sample.region for sample in reloaded.samples] == [each.region for each in noisy_samples("EXAMLRB", 5, 0)]


def test_training_again_from_a_models_own_samples_gives_the_same_file():
    model = font_of(train_ocr_mlp)
    assert train_model(model.samples, model.recipe).to_bytes() == model.to_bytes()


def with_member(data, name, content):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        assert name in old.namelist()
        for member in old.namelist():
            new.writestr(member, content(old.read(member)) if member == name else old.read(member))
    return result.getvalue()


def changed_array(change):
    def content(data):
        np.save(stream := io.BytesIO(), change(np.load(io.BytesIO(data))))
        return stream.getvalue()

    return content


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes(8) + data[5008:],
        lambda data: with_member(data, "arrays/model.classifier.judge.weights.0.npy", changed_array(lambda a: a[1:])),
        lambda data: with_member(data, "arrays/model.known.limits.npy", changed_array(lambda a: a * np.nan)),
        lambda data: with_member(data, "arrays/model.sample_table.offsets.npy", changed_array(lambda a: a * 9)),
        lambda data: with_member(data, "manifest.json", lambda text: text.replace(b'"X",', b"")),
        lambda data: with_member(data, "manifest.json", lambda text: text.replace(b'"width": 20', b'"width": 2000')),
    ],
)
def test_a_damaged_file_is_refused(damage):
    with pytest.raises(FilterError, match="damaged"):
        OcrModel.from_bytes(damage(font_of(train_ocr_mlp).to_bytes()))


def test_a_model_file_is_read_again_when_it_changes(tmp_path):
    file, glyphs = tmp_path / "font.gwmodel", glyphs_of("LAB")
    with pytest.raises(FilterError, match=r"model_file: cannot read .*font\.gwmodel"):
        recognize_characters(glyphs, model_file=file)
    save_object(font_of(train_ocr_clusters), file)
    assert recognize_characters(glyphs, model_file=file).characters == "LAB"
    save_object(font_of(train_ocr_clusters, "LA"), file)
    assert recognize_characters(glyphs, model_file=file).characters == f"LA{REFUSED}"


def test_accuracy_comes_from_samples_that_were_held_out_with_their_variants():
    # No shape goes with any label here, so only a leak could get most of them right.
    shapes = noisy_samples("ABCDEFGHJKLMNPRSTUVWXYZ", 1, seed=0)
    samples = [CharacterSample(sample.region, "01"[index % 2]) for index, sample in enumerate(shapes)]
    _, accuracy, confusions = train_ocr_svm(samples, variant_count=10)
    assert accuracy < 0.9
    assert sum(confusion.count for confusion in confusions) == round((1 - accuracy) * 5)


def test_confusions_name_the_twins():
    samples = noisy_samples("AL", 10, 0) + [CharacterSample(each.region, "Λ") for each in noisy_samples("A", 2, 1)]
    assert train_ocr_svm(samples, variant_count=3).confusions == (CharacterConfusion("Λ", "A", 1),)


def test_size_and_place_settle_look_alikes():
    text = "Ao.O-e,'"
    samples = make_character_samples(glyphs_of(text, size=60), text)
    model = train_ocr_clusters(samples, variant_count=60).ocr_model
    for line in ("AoO-e.", "Oe'A,o"):
        assert recognize_characters(glyphs_of(line, size=52), ocr_model=model).characters == line


def test_a_mark_that_was_never_taught_is_not_passed_over():
    model = font_of(train_ocr_mlp)
    for read in (recognize_characters, read_text):
        assert read(glyphs_of("LA.MB", tracking=4), ocr_model=model).characters == f"LA{REFUSED}MB"


def test_template_matching_and_its_export(tmp_path):
    pixels = CharacterFeatures(pixels=True, zoning=False, gradient_directions=False, aspect_ratio=False)
    settings = {"features": pixels, "normalization_size": GlyphSize(10, 14), "distance": "euclidean"}
    model = font_of(train_ocr_clusters, "LT", **settings)
    assert recognize_characters(glyphs_of("TLO"), ocr_model=model).characters == f"TL{REFUSED}"
    export_ocr_clusters(model, tmp_path / "font.json")
    letter_l, _ = json.loads((tmp_path / "font.json").read_text())["characters"]
    template = np.reshape(letter_l["clusters"][0]["centre"], (14, 10))
    assert (letter_l["character"], template[6, 2] > 0.7, template[6, 6] < 0.1) == ("L", True, True)


def test_progress_rises_to_one_and_can_stop_the_training():
    samples, recipe, shares = noisy_samples("AB", 2, 0), OcrRecipe(ClusterTrainer(), variant_count=2), []
    train_model(samples, recipe, shares.append)
    assert (shares, shares[-1]) == (sorted(shares), pytest.approx(1))
    with pytest.raises(ZeroDivisionError):
        train_model(samples, recipe, lambda share: 1 / 0)


def test_samples_are_labelled_in_reading_order_and_a_mismatch_gives_both_counts():
    glyphs = glyphs_of("IW\nMI")
    samples = make_character_samples(glyphs[::-1], "IW Me\u0301")
    assert [(sample.character, sample.region) for sample in samples] == list(zip("IWMé", glyphs, strict=True))
    with pytest.raises(FilterError, match="4 regions but 3 characters"):
        make_character_samples(glyphs, "IWM")


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([], "have 0"),
        (noisy_samples("A", 2, 0), "have 1"),
        ([CharacterSample(Region.empty(5, 5), "A")], "empty region"),
        ([CharacterSample(Region.from_mask(np.eye(4)), "AB")], "one character"),
    ],
)
def test_unusable_samples_are_named(samples, message):
    with pytest.raises(FilterError, match=message):
        train_ocr_mlp(samples)


def test_a_font_file_alone_teaches_its_print(tmp_path):
    (file := tmp_path / "font.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    model, accuracy, _ = train_ocr_mlp(make_character_samples_from_font(file, "2357"), variant_count=60)
    assert accuracy is None
    assert read_text(extract_text(photographed(printed("7532"))).characters, ocr_model=model).characters == "7532"
    with pytest.raises(FilterError, match="no glyph for: 漢"):
        make_character_samples_from_font(file, "2漢")
    file.write_text("no font")
    with pytest.raises(FilterError, match="not a TrueType"):
        make_character_samples_from_font(file)


def test_each_variation_does_what_it_says():
    bar = [CharacterSample(Region.from_mask(np.ones((40, 8))), "I")]

    def variants(**only):
        variation = SampleVariation(**{**dict.fromkeys(vars(SampleVariation()), 0), **only})
        return [variant.region for variant in make_character_variants(bar, 20, variation)]

    assert {region.box[2:] for region in variants()} == {(8, 40)}
    assert np.ptp([region.box.width for region in variants(rotation=90)]) > 25
    assert 14 < max(region.box.width for region in variants(shear=20)) <= 25
    assert min(areas := [region.area for region in variants(dilation=1)]) >= 315 and max(areas) > 550
    assert max(areas := [region.area for region in variants(erosion=0.7)]) <= 320 and min(areas) < 200
    assert max(len(np.unique(region.runs[:, 1])) for region in variants(noise=1)) > 3


def test_known_characters_pass_when_there_are_no_variants():
    model = train_ocr_clusters(noisy_samples("AEKX", 100, seed=0), variant_count=0).ocr_model
    scores = model.scores(SampleTable.of(noisy_samples("AEKX", 50, seed=1)).glyphs())
    assert np.mean(scores.max(axis=1) < MIN_SCORE) <= 0.02


def test_a_font_whose_scores_are_not_numbers_is_refused():
    model = font_of(train_ocr_mlp)
    network = model.classifier.judge
    network = replace(network, biases=(*network.biases[:-1], network.biases[-1] * np.float32("nan")))
    with pytest.raises(FilterError, match="not numbers"):
        read_text(glyphs_of("EX"), ocr_model=replace(model, classifier=replace(model.classifier, judge=network)))


@pytest.mark.parametrize(
    "damage",
    [
        lambda table: {"lines": table.lines * 0},
        lambda table: {"runs": table.runs[::-1].copy()},
        lambda table: {"frames": table.frames // 4},
    ],
)
def test_unsound_samples_are_refused(damage):
    table = font_of(train_ocr_mlp).sample_table
    with pytest.raises(ValueError, match=r"not sound|no height"):
        replace(table, **damage(table))
