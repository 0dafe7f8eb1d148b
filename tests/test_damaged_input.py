"""Damaged models, patterns and labels give a result or a clear error. Projects and formulas have their own tests."""

import io
import json
import random
import re
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import glyphwire_filters as filters
from glyphwire import ProjectError
from glyphwire.teach.labels import read_labels
from glyphwire_filters.core import FilterError
from tests.filter_inputs import CHARACTERS, GREY
from tests.fuzzing import ROUNDS, mutated, spliced

# Damage makes NumPy and `re` warn on the way to their results.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::FutureWarning")

VECTORS, ANSWERS = np.random.default_rng(0).normal(size=(30, 3)).tolist(), [0, 1, 2] * 10


def font(train):
    return train(filters.make_character_samples(CHARACTERS, "47") * 3, variant_count=2)[0]


def read_with(model):
    return filters.read_text(CHARACTERS, ocr_model=model)


MODELS = {
    "MLP font": (lambda: font(filters.train_ocr_mlp), read_with),
    "SVM font": (lambda: font(filters.train_ocr_svm), read_with),
    "cluster font": (lambda: font(filters.train_ocr_clusters), read_with),
    "vectors": (
        lambda: filters.svm_train(filters.svm_init(), VECTORS, ANSWERS)[0],
        lambda model: filters.svm_classify(VECTORS[0], model),
    ),
    "edges": (
        lambda: filters.create_edge_model(GREY)[0],
        lambda model: filters.locate_single_object_edges(GREY, model),
    ),
    "grey": (lambda: filters.create_gray_model(GREY), lambda model: filters.locate_single_object_ncc(GREY, model)),
    "language": (
        lambda: filters.train_language_model(text="a clear reading of clear print"),
        lambda model: filters.correct_reading(filters.recognize_characters(CHARACTERS).reading, model=model),
    ),
}
ARRAY_DAMAGE = [
    lambda array: array[:0],
    lambda array: array[1:],
    lambda array: array[..., :-1],
    lambda array: array.ravel(),
    lambda array: array[None],
    lambda array: array.astype(str),
    lambda array: array.astype(np.float64) * np.nan,
    lambda array: np.full_like(array, -1, np.int32),
    lambda array: np.full_like(array, 10**9, np.int32),
    np.zeros_like,
]


def damaged(data, generator):
    """A sound zip whose manifest, or one of whose arrays, is wrong."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    arrays = [name for name in entries if name.endswith(".npy")]
    if arrays and generator.random() < 0.6:
        name, stream = generator.choice(arrays), io.BytesIO()
        np.save(stream, generator.choice(ARRAY_DAMAGE)(np.atleast_1d(np.load(io.BytesIO(entries[name])))))
        entries[name] = stream.getvalue()
    else:
        entries["manifest.json"] = json.dumps(mutated(json.loads(entries["manifest.json"]), generator))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("kind", MODELS)
def test_a_damaged_model(kind):
    make, use = MODELS[kind]
    model, generator, refused = make(), random.Random(kind), 0
    data = model.to_bytes()
    use(type(model).from_bytes(data))
    for _ in range(4 * ROUNDS):
        try:
            use(type(model).from_bytes(damaged(data, generator)))
        except FilterError:
            refused += 1
    assert refused > ROUNDS


def test_a_damaged_pattern_is_refused_or_obeyed():
    generator, obeyed = random.Random(0), 0
    pieces = [*"()[]{}|*+?^$\\.,-47", "", "(?:", "(?=", "(?i)", r"\d", r"\1", r"\b", "{9999}", "{2,}", "[^", "\0", "é"]
    for _ in range(20 * ROUNDS):
        pattern = spliced(r"(4|[A-C])\d{1,2}", pieces, generator)
        with suppress(FilterError):
            read = filters.recognize_characters(CHARACTERS, pattern=pattern)
            if read.accepted and pattern:
                assert re.fullmatch(pattern, read.text)
                obeyed += 1
    assert obeyed


def test_damaged_labels(tmp_path):
    filters.save_image(GREY, tmp_path / "a.png")
    generator, read = random.Random(0), 0
    pieces = [b"", b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b"file", b"text", b"../", b"x" * 300]
    for _ in range(10 * ROUNDS):
        (tmp_path / "labels.csv").write_bytes(
            spliced(b'file,text,group\na.png,007,g\na.png,"a,b",\n', pieces, generator)
        )
        with suppress(ProjectError):
            assert all(label.file.is_file() and label.text for label in read_labels(tmp_path / "labels.csv"))
            read += 1
    assert read
