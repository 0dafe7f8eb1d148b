"""Damaged files and patterns give a result or a clear error. Projects and formulas have their own tests."""

import io
import random
import re
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from onnx import TensorProto, helper

import glyphwire_filters as filters
from glyphwire import ProjectError
from glyphwire.engine.tables import IfExists, ResultsFile
from glyphwire.teach.labels import read_labels
from glyphwire_filters.core import FilterError, Mask, Point, RegionArray, shipped
from glyphwire_filters.core.types import ArrayOf, Scalar, type_of
from glyphwire_filters.core.values import from_json, to_json
from glyphwire_filters.io.storage import value_from_bytes, value_to_bytes
from tests.filter_inputs import BOX, CHARACTERS, GREY
from tests.fuzzing import ROUNDS, damaged_archive, repacked, spliced

# Damage makes NumPy and `re` warn on the way to their results.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::FutureWarning")

VECTORS, ANSWERS = np.random.default_rng(0).normal(size=(30, 3)).tolist(), [0, 1, 2] * 10


def font(train):
    return train(filters.make_character_samples(CHARACTERS, "47") * 3, variant_count=2)[0]


def read_with(model):
    if model.sample_table:  # As training it again does.
        model.recipe.encoding.rows(model.sample_table.glyphs())
    return filters.read_text(CHARACTERS, ocr_model=model)


def deep_model():
    """Each column is a frame, and its three colours are the odds of three classes."""
    nodes = [
        helper.make_node("ReduceMean", ["line"], ["columns"], axes=[2], keepdims=0),
        helper.make_node("Transpose", ["columns"], ["frames"], perm=[0, 2, 1]),
        helper.make_node("Softmax", ["frames"], ["odds"], axis=2),
    ]
    line = helper.make_tensor_value_info("line", TensorProto.FLOAT, [1, 3, 48, "width"])
    odds = helper.make_tensor_value_info("odds", TensorProto.FLOAT, [1, "width", 3])
    graph = helper.make_graph(nodes, "reader", [line], [odds])
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    return filters.DeepModel(network.SerializeToString(), ("", "4", "7"))


def vector_case(init, train, classify):
    return lambda: train(init(), VECTORS, ANSWERS)[0], lambda model: classify(VECTORS[0], model)


def reading():
    return filters.recognize_characters(CHARACTERS).reading


STORED = {  # How each kind is made, and a use of it.
    "MLP font": (lambda: font(filters.train_ocr_mlp), read_with),
    "SVM font": (lambda: font(filters.train_ocr_svm), read_with),
    "cluster font": (lambda: font(filters.train_ocr_clusters), read_with),
    "deep": (deep_model, lambda model: filters.read_text_deep(GREY, model=model)),
    "MLP": vector_case(filters.mlp_init, filters.mlp_train, filters.mlp_classify),
    "SVM": vector_case(filters.svm_init, filters.svm_train, filters.svm_classify),
    "edges": (
        lambda: filters.create_edge_model(GREY)[0],
        lambda model: filters.locate_single_object_edges(GREY, model),
    ),
    "grey": (lambda: filters.create_gray_model(GREY), lambda model: filters.locate_single_object_ncc(GREY, model)),
    "language": (
        lambda: filters.train_language_model(text="a clear reading of clear print"),
        lambda model: filters.correct_reading(reading(), model=model),
    ),
    "calibration": (
        lambda: filters.Calibration(80, 48, Point(40.0, 24.0), 0.01, 0.0),
        lambda calibration: filters.rectify_image(GREY, calibration),
    ),
    "picture": (lambda: GREY, filters.threshold_to_region),
    "regions": (lambda: RegionArray.of(CHARACTERS), filters.recognize_characters),
    "mask": (lambda: Mask.of(BOX), lambda mask: filters.threshold_to_region(GREY, mask)),
    "reading": (reading, filters.correct_reading),
    "transform": (
        lambda: filters.rotate_image(GREY, 30).transform,
        lambda transform: filters.transform_point_to_source(Point(3.0, 4.0), transform),
    ),
}


@pytest.mark.parametrize("kind", STORED)
def test_a_damaged_model_or_object(kind):
    make, use = STORED[kind]
    value, generator, refused = make(), random.Random(kind), 0
    data, expected = value_to_bytes(value), type_of(type(value))
    use(value_from_bytes(data, expected))
    for _ in range(4 * ROUNDS):
        try:
            result = use(value_from_bytes(damaged_archive(data, generator), expected))
        except FilterError:
            refused += 1
        else:
            to_json(result)
            assert 0 <= getattr(result, "score", 0) <= 1
    assert refused > ROUNDS


def test_a_mask_that_was_saved_with_a_list_of_shapes_can_be_used():
    mask = value_from_bytes(value_to_bytes(Mask(list(Mask.of(BOX).shapes))))
    assert filters.mask_to_region(GREY, mask).box == BOX


def test_an_array_of_shapes_in_a_project_is_held_to_the_bounds_of_one():
    with pytest.raises(FilterError, match="must be between"):
        from_json([{"x": 1e300, "y": 0}], ArrayOf(Scalar(Point)))


@pytest.mark.parametrize("name", ["fonts/Chinese", "languages/english"])
def test_a_model_of_another_kind_is_no_font(name):
    with pytest.raises(FilterError, match=r"it holds|the file holds"):
        filters.read_text(CHARACTERS, model_file=shipped(f"resources/{name}.gwmodel"))


REGEX_PIECES = [
    *"()[]{}|*+?^$\\.,-47\0é٣",
    *("", "(?:", "(?=", "(?<=", "(?i)", "(?r)", "(?R)", "(?P<a>", "(?(1)", "[^", "[[:alpha:]]", "{e<=2}"),
    *(r"\d", r"\1", r"\b", r"\K", r"\g<", r"\p{", r"\U99999999", "{9999}", "{99999999999999999999}", "{2,}"),
]
DATE_PIECES = [*"YMDWhms'/-. :0913T\n\0٣²ſ", "", "YYYY", "MMM", "DDD", "WW", "00", "SEPT"]
NUMBER_PIECES = [*"()\\0123789.,-+eE_ ]\x1d\n\0٣²−", "", "(01)", "]d2", "e999", "9" * 5000]
PARSERS = {  # Sound text, what to damage it with, and what parses it.
    "regular expression": (r"(4|[A-C])\d{1,2}", REGEX_PIECES, lambda text: filters.regex_search("A47" * 20, text)),
    "replacement": (r"\1-\g<0>", REGEX_PIECES, lambda text: filters.regex_replace("A47", "(4)(x)?", text)),
    "date": ("2021-06-30 12:30", DATE_PIECES, filters.parse_date),
    "date format": ("DD/MM/YYYY", DATE_PIECES, lambda text: filters.parse_date("30/06/2021", text)),
    "date to write": ("DD/MM/YYYY", DATE_PIECES, lambda text: filters.format_date(filters.DateTime(1, 1, 1), text)),
    "GS1": ("(01)09521234543213(17)281100(10)C58", NUMBER_PIECES, filters.parse_gs1),
    "raw GS1": ("]d201095212345432131728110010C58\x1d21A", NUMBER_PIECES, filters.parse_gs1),
    "integer": ("-1234", NUMBER_PIECES, filters.parse_integer),
    "real": ("1234.50", NUMBER_PIECES, filters.parse_real),
}


@pytest.mark.parametrize("kind", PARSERS)
def test_a_damaged_text(kind):
    (text, pieces, parse), generator, results = PARSERS[kind], random.Random(kind), 0
    for _ in range(20 * ROUNDS):
        with suppress(FilterError):
            results += parse(spliced(text, pieces, generator)) is not None
    assert results


def test_a_damaged_pattern_is_refused_or_obeyed():
    generator, obeyed = random.Random(0), 0
    for _ in range(40 * ROUNDS):
        pattern = spliced(r"(4|[A-C])\d{1,2}", REGEX_PIECES, generator)
        with suppress(FilterError):
            read = filters.recognize_characters(CHARACTERS, pattern=pattern)
            if read.accepted and pattern:
                assert re.fullmatch(pattern, read.text)
                obeyed += 1
    assert obeyed


TABLE_PIECES = [b"", b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b"file", b"text", b"../", b"=", b"x" * 300]


def damaged_table(generator):
    table = b'file,text,group\na.png,007,g\nb.png,"a,b",\n'
    return spliced(table.replace(b",", generator.choice([b",", b"\t"])), TABLE_PIECES, generator)


def damaged_workbook(generator):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (("file", "text", "group"), ("a.png", "007", 1.5), ("b.png", 12, True)):
        book.active.append(row)
    book.save(stream)

    def damage(entries):
        name, values = "xl/worksheets/sheet1.xml", [b"", b"-1", b"e", b"d", b"1e999", b"nan", b"XFD9", b"A99999999999"]
        value = generator.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=<v>)[^<]*', entries[name])))
        entries[name] = value.string[: value.start()] + generator.choice(values) + value.string[value.end() :]

    return repacked(stream.getvalue(), damage)


@pytest.mark.parametrize(("name", "damaged", "times"), [("a.csv", damaged_table, 10), ("a.xlsx", damaged_workbook, 2)])
def test_damaged_labels(tmp_path, name, damaged, times):
    generator, read = random.Random(0), 0
    for picture in ("a.png", "b.png"):
        (tmp_path / picture).touch()
    for _ in range(times * ROUNDS):
        (tmp_path / name).write_bytes(damaged(generator))
        with suppress(ProjectError):
            assert all(label.file.is_file() and label.text for label in read_labels(tmp_path / name))
            read += 1
    assert read


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.csv", b"source,page,status,text,error,ms\r\na.png,1,ok,7,,0.5\r\nb.png,,error,,broken,0\r\n"),
        ("a.jsonl", b'{"source": "a.png", "page": 1, "status": "ok", "outputs": {"text": "7"}, "error": null}\n' * 2),
    ],
    ids=["csv", "jsonl"],
)
def test_damaged_results_are_continued_or_left_as_they_are(tmp_path, name, rows):
    generator, continued, path = random.Random(0), 0, tmp_path / name
    for _ in range(10 * ROUNDS):
        path.write_bytes(before := spliced(rows, [*TABLE_PIECES, b"[" * 5000, b"[]", b"null"], generator))
        try:
            with ResultsFile(path, ["text"], if_exists=IfExists.CONTINUE) as results:
                continued += len(set(results.earlier)) > 0
        except ProjectError:
            assert path.read_bytes() == before
    assert continued
