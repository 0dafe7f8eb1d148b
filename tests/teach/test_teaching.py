from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import glyphwire
from glyphwire.cli.app import app
from glyphwire.engine.errors import Stopped
from glyphwire.project.errors import ProjectError
from glyphwire.teach import teach, teaching
from glyphwire.teach.assembly import write_reader
from glyphwire.teach.labels import Label, read_labels, write_labels
from glyphwire.teach.readers import ClassicReader, DeepReader, Trial
from glyphwire_filters import SegmentationModel, load_image, load_object, save_image
from glyphwire_filters.core import Point, Rectangle, shipped
from tests.readers.printing import printed, under_a_heading

EXAMPLE = shipped("projects/taught_codes")
CODES = read_labels(EXAMPLE / "samples/labels.csv")


def labels_of(folder, texts, picture_of=printed):
    labels = [Label(folder / f"{number}.png", text, place=f"row {number + 2}") for number, text in enumerate(texts)]
    for label in labels:
        save_image(picture_of(label.text), label.file)
    return labels


def test_the_command_teaches_a_font_and_points_out_a_mistyped_label(tmp_path):
    mistyped = replace(CODES[0], text=CODES[0].text[:-1] + str(9 - int(CODES[0].text[-1])))
    write_labels(tmp_path / "labels.csv", [mistyped, *CODES[1:32]])
    project = tmp_path / "new/reader.gwproj"
    ran = CliRunner().invoke(app, ["teach", str(tmp_path / "labels.csv"), "--output", str(project), "--steps", "0"])
    assert ran.exit_code == 0, ran.output
    assert f"row 2 (01.jpg) is labelled {mistyped.text!r} but reads {CODES[0].text!r}" in ran.stdout
    assert "95% confidence" in ran.stdout
    program = glyphwire.load(project)
    assert program.output_names == ["text", "score", "accepted", "passed"]
    assert "deep" not in program.checked.project.graphs["Main"].body.nodes
    assert [program.run(image=load_image(label.file))["text"] for label in CODES[32:]] == [
        each.text for each in CODES[32:]
    ]
    assert program.run(image=printed("HELLO"))["passed"] is False


def test_fine_tuning_learns_what_the_labels_leave_out(tmp_path):
    pytest.importorskip("torch")
    labels = labels_of(tmp_path, ["41", "72", "35", "96", "28", "53", "64", "87"], lambda text: printed(f"{text}%"))
    taught = teach(labels, tmp_path / "reader.gwproj", steps=20)
    errors = dict(taught.tried)
    assert errors["untaught deep reader"] == 0.5
    assert errors["fine-tuned deep reader"] == taught.evaluation.cer == 0


def test_without_pytorch_it_teaches_the_rest_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "can_fine_tune", lambda: False)
    labels = labels_of(tmp_path, ["A1", "B22", "C3", "D4"], under_a_heading)
    box = Rectangle(Point(60, 60), 120, 40)
    taught = teach(labels, tmp_path / "reader.gwproj", box=box)
    assert any("pip install torch" in note for note in taught.notes)
    outputs = glyphwire.load(taught.project).run(image=under_a_heading("K57"))
    assert (outputs["text"], outputs["accepted"]) == ("K57", True)


def test_a_cascade_gives_the_deep_reader_only_the_doubtful_lines(tmp_path):
    classic = ClassicReader(SegmentationModel(), load_object(EXAMPLE / "taught_codes.font.gwmodel"), None)
    write_reader(Trial("both", [], classic, DeepReader(), handover=0.5), 0.9, None, tmp_path / "both.gwproj")
    program = glyphwire.load(tmp_path / "both.gwproj")
    pictures = load_image(CODES[1].file), printed("HELLO"), np.zeros((30, 90), np.uint8)
    outputs = [program.run(image=picture) for picture in pictures]
    assert [(each["text"], each["passed"]) for each in outputs] == [(CODES[1].text, True), ("HELLO", True), ("", False)]


@pytest.mark.parametrize("name", ["reader.gwproj", "reader.font.gwmodel"])
def test_nothing_is_replaced_unasked(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ProjectError, match="exists already"):
        teach(CODES, tmp_path / "reader.gwproj")
    assert (tmp_path / name).read_text() == "mine"


def test_examples_that_would_fill_the_memory_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("glyphwire.teach.examples._MOST_BYTES", 5 * load_image(CODES[0].file).nbytes // 2)
    with pytest.raises(ProjectError, match="the first 3 lines fill over"):
        teach(CODES, tmp_path / "reader.gwproj")


def test_stopping_writes_nothing(tmp_path):
    def stop_at_the_end(stage, share):
        if stage.startswith("Writing"):
            raise Stopped

    with pytest.raises(Stopped):
        teach(CODES[:4], tmp_path / "new/reader.gwproj", steps=0, progress=stop_at_the_end)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("labels", "settings", "cause"),
    [
        (CODES[:3], {}, "from 4 to"),
        ([replace(CODES[0], text="two\nlines"), *CODES[1:5]], {}, "row 2: the text must be one line"),
        ([replace(CODES[0], file=EXAMPLE / "README.md"), *CODES[1:5]], {}, "row 2: cannot read"),
        (CODES[:4], {"box": Rectangle(Point(900, 20), 50, 20)}, "the box lies outside"),
        (CODES, {"max_wrong_accepts": 3}, "at most 0.2"),
        (CODES, {"box": Rectangle(Point(20, 20), 0, 20)}, "at least a pixel wide"),
        (CODES, {"seed": -1}, "the seed from 0"),
    ],
)
def test_what_cannot_be_taught_says_why(tmp_path, labels, settings, cause):
    with pytest.raises(ProjectError, match=cause):
        teach(labels, tmp_path / "reader.gwproj", **settings)
