import copy
import itertools
import json
import sys
from pathlib import Path

import jiwer
import numpy as np
import pytest

import glyphwire
from glyphwire.cli.app import main
from glyphwire.teach.evaluation import Evaluation, LineResult, evaluate
from glyphwire.teach.labels import Label, read_labels
from glyphwire_filters import save_image

# A stand-in reader: the text is the picture's width, refused if the picture is tall.
PROJECT = {
    "format": 1,
    "graphs": {
        "Main": {
            "inputs": {"image": {"type": "Image"}, "tall": {"type": "Integer", "value": 10}},
            "outputs": {"text": {}, "accepted": {}},
            "body": {
                "nodes": {
                    "read": {
                        "filter": "Formula",
                        "formula": {
                            "inputs": {"image": {}, "tall": {}},
                            "outputs": {"text": "str(image.width)", "ok": "image.height < tall"},
                        },
                    }
                },
                "wires": {
                    "read.image": "inputs.image",
                    "read.tall": "inputs.tall",
                    "outputs.text": "read.text",
                    "outputs.accepted": "read.ok",
                },
            },
        }
    },
}


@pytest.fixture
def files(tmp_path):
    pictures = {"right": (5, 120, "120"), "wrong": (5, 130, "180"), "refused": (20, 14, "<b>14")}
    for name, (height, width, _) in pictures.items():
        save_image(np.zeros((height, width), np.uint8), tmp_path / f"{name}.png")
    (tmp_path / "labels.csv").write_text(
        "file,text\n" + "".join(f"{name}.png,{pictures[name][2]}\n" for name in pictures)
    )
    (tmp_path / "reader.gwproj").write_text(json.dumps(PROJECT))
    return tmp_path / "reader.gwproj", tmp_path / "labels.csv"


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["glyphwire", "evaluate", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


def evaluation_of(*pairs, **options):
    return Evaluation([LineResult(Label(Path("a.png"), truth), text, True) for truth, text in pairs], **options)


def test_rates_are_pooled_as_jiwer_pools_them():
    truths, texts = ["LOT 4711 B", "EXP 02/21", "7"], ["L0T 4711", "EXP 02 /21", "7"]
    found = evaluation_of(*zip(truths, texts, strict=True))
    assert (found.cer, found.wer) == pytest.approx((jiwer.cer(truths, texts), jiwer.wer(truths, texts)))
    assert "O → 0 (1)" in map(str, found.confusions)
    assert "nothing → space (1)" in map(str, found.confusions)


@pytest.mark.parametrize(("wrong", "grade"), [(2, "good"), (3, "average"), (10, "average"), (11, "poor")])
def test_a_grade_includes_its_limit(wrong, grade):
    found = evaluation_of(*[("1", "2")] * wrong, *[("1", "1")] * (100 - wrong))
    assert (found.grade, found.is_usable) == (grade, wrong <= 10)


def test_case_and_spaces_count_unless_ignored():
    assert evaluation_of(("AB 1", "ab1")).exact == 0
    assert evaluation_of(("AB 1", "ab1"), ignore_case=True, ignore_spaces=True).exact == 1


def test_it_reports_progress_and_can_be_stopped(files):
    steps = []
    program, labels = glyphwire.load(files[0]), read_labels(files[1])
    found = evaluate(program, labels, lambda *step: steps.append(step), lambda: len(steps) == 2)
    assert (steps, len(found.results)) == ([(1, 3), (2, 3)], 2)


def test_an_endless_loop_can_be_stopped(files):
    endless = copy.deepcopy(PROJECT)
    endless["graphs"]["Main"]["kind"] = "task"
    endless["graphs"]["Main"]["body"]["nodes"]["loop"] = {"filter": "LoopWhile", "parameters": {"inCondition": True}}
    files[0].write_text(json.dumps(endless))
    asked = itertools.count()
    assert evaluate(glyphwire.load(files[0]), read_labels(files[1]), should_stop=lambda: next(asked) > 50).results == []


def test_the_command_counts_and_reports(files, command, tmp_path):
    status, printed, _ = command(*files, "--json", "--report", tmp_path / "report.html")
    figures = json.loads(printed)
    assert status == 0
    assert [figures[name] for name in ("lines", "exact", "refused", "wrong_accepts", "cer")] == [3, 1, 1, 1, 4 / 11]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 2
    assert "<b>" not in page
    assert page.index("1<mark>8</mark>0") < page.index("<mark>&lt;b&gt;</mark>14")


def test_an_input_can_be_set(files, command):
    assert json.loads(command(*files, "--json", "--set", "tall=99")[1])["wrong_accepts"] == 2


def test_a_broken_picture_does_not_stop_the_others(files, command, tmp_path):
    (tmp_path / "wrong.png").write_bytes(b"no picture")
    status, printed, messages = command(*files, "--report", tmp_path / "report.html")
    assert status == 3
    assert "Exact lines             33.3%: 1 of 3" in printed
    assert "row 3: cannot read" in messages


def test_a_wrong_call_is_explained(files, command):
    assert command(*files, "--text", "code")[::2] == (
        2,
        "the project has no String or Integer output called code: it has text\n",
    )
    assert command(*files, "--report", files[1])[0] == 2
    assert files[1].read_text().startswith("file,text")
