import csv
import json

import pytest

from glyphwire import ProjectError
from glyphwire.engine.batch import Row, Status, judged
from glyphwire.engine.tables import IfExists, ResultsFile

ROWS = [
    Row("=odd, name.png", Status.OK, {"text": '=1+1\n"two"', "error": -5}),
    Row("é.tif", Status.FAILED, {"text": "@x", "error": [1.5]}, page=2),
    Row("broken.png", Status.ERROR, {}, "-it is broken"),
]


def write(path, rows, if_exists=IfExists.REFUSE, names=("text", "error")):
    with ResultsFile(path, names, True, if_exists) as file:
        for row in rows[len(file.earlier) :]:
            file.write(row)
        return file.earlier


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    write(tmp_path / "results.CSV", ROWS)
    with (tmp_path / "results.CSV").open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [
            ["source", "page", "status", "text", "outputs.error", "error", "ms"],
            ["'=odd, name.png", "", "ok", '\'=1+1\n"two"', "-5", "", "0.0"],
            ["é.tif", "2", "failed", "'@x", "[1.5]", "", "0.0"],
            ["broken.png", "", "error", "", "", "'-it is broken", "0.0"],
        ]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_a_file_cut_at_any_byte_continues_to_the_same_whole(tmp_path, suffix):
    path = tmp_path / f"results{suffix}"
    write(path, ROWS)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        earlier = write(path, ROWS, IfExists.CONTINUE)
        assert path.read_bytes() == whole
    assert earlier == [(row.source, row.page, row.status) for row in ROWS]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_the_results_of_another_project_are_not_continued(tmp_path, suffix):
    write(tmp_path / f"results{suffix}", ROWS)
    with pytest.raises(ProjectError, match="does not hold this project's results"):
        write(tmp_path / f"results{suffix}", ROWS, IfExists.CONTINUE, names=["other"])


def test_rows_that_an_editor_gave_other_line_ends_are_kept(tmp_path):
    write(path := tmp_path / "results.jsonl", ROWS)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert len(write(path, ROWS, IfExists.CONTINUE)) == len(ROWS) - 1
    assert [json.loads(line)["source"] for line in path.read_bytes().splitlines()] == [row.source for row in ROWS]


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [("r.csv", b"a,b\r\n", "line 6: it has 2 cells, not 7"), ("r.jsonl", b"{}\n", "line 4: it has no 'status'")],
)
def test_a_strange_row_is_named_by_its_line(tmp_path, name, line, cause):
    write(path := tmp_path / name, ROWS)
    path.write_bytes(damaged := path.read_bytes() + line)
    with pytest.raises(ProjectError, match=cause):
        write(path, ROWS, IfExists.CONTINUE)
    assert path.read_bytes() == damaged


def test_a_name_that_is_not_unicode_is_still_json(tmp_path):
    write(tmp_path / "results.jsonl", [Row("caf\udce9.png", Status.OK, {})])
    assert json.loads((tmp_path / "results.jsonl").read_bytes())["source"] == "caf\udce9.png"


@pytest.mark.parametrize(
    ("outputs", "expected", "status"),
    [
        ({"passed": None}, None, "failed"),
        ({"passed": [True, False]}, None, "failed"),
        ({"passed": []}, None, "failed"),
        ({"passed": False}, {"passed": False}, "ok"),
        ({"value": 1}, {"value": True}, "failed"),
        ({"value": 12345678}, {"value": 12345679.0}, "failed"),
        ({"value": 0.1 + 0.2}, {"value": 0.3}, "ok"),
        ({"value": 3.05}, {"value": {"about": 3, "within": 0.1}}, "ok"),
        ({"value": None}, {"value": {"about": 3, "within": 0.1}}, "failed"),
        ({"box": {"x": 1, "y": 2}}, {"box": {"x": 1}}, "ok"),
        ({}, {"gone": None}, "failed"),
    ],
)
def test_the_verdict(outputs, expected, status):
    assert judged(outputs, expected)[0] == status
