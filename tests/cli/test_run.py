import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from glyphwire_filters import load_image, save_image
from tests.engine.building import graph, node

CODE = "--allow-code"


@pytest.mark.parametrize(("value", "status", "exit_status"), [(2, "ok", 0), (3, "failed", 1), (None, "error", 3)])
def test_a_row_and_the_exit_status(cli, corner_project, pictures, value, status, exit_status):
    picture = pictures(value) / "0.png"
    run = cli("run", corner_project, picture, CODE)
    [row] = run.rows
    assert list(row) == ["source", "status", "outputs", "error", "ms"]
    assert (row["source"], row["status"], row["outputs"].get("value")) == (str(picture), status, value)
    assert run.status == exit_status


def test_a_broken_picture_a_crash_and_a_hang_each_cost_one_row(cli, corner_project, pictures):
    values = [2, None, 4, 251, 6, 252, *range(8, 60, 2)]
    run = cli("run", corner_project, pictures(*values), CODE, "--jobs", 2, "--timeout", 3)
    assert [row["outputs"].get("value") for row in run.rows] == [None if v in (251, 252) else v for v in values]
    errors = [row["error"] for row in run.rows if row["error"]]
    assert [part in error for part, error in zip(("1.png", "crashed", "timeout of 3 s"), errors, strict=True)] == [
        True
    ] * 3


@pytest.mark.parametrize(
    ("type_name", "text", "value"),
    [
        ("Integer", " 007", 7),
        ("Real", "2", 2.0),
        ("Bool", "False", False),
        ("String", "007=x", "007=x"),
        ("Shade", "Dark", "dark"),
        ("Integer?", "Nil", None),
        ("StringArray", "a, b", ["a", "b"]),
        ("RealArray", "[1, 2.5]", [1, 2.5]),
        ("Box", "1,2,3,4", {"x": 1, "y": 2, "width": 3, "height": 4}),
    ],
)
def test_set_reads_a_value_by_its_type(cli, save_project, type_name, text, value):
    project = save_project(graph({"a": type_name}, {"b": "inputs.a"}))
    assert cli("run", project, CODE, "--set", f"a={text}").rows[0]["outputs"] == {"b": value}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "a=1.5", CODE], 'a: expected Integer, got "1.5"'),
        (["--set", "c=1", CODE], "no input or global parameter 'c'"),
        (["--set", "a", CODE], "is not NAME=VALUE"),
        ([CODE], "needs a value for its input 'a'"),
        (["--set", "a=1"], "has not been allowed to run"),
        (["--set", "a=1", CODE, "--entry", "Other"], "no graph called 'Other'"),
        (["--set", "a=1", CODE, "a.png"], "takes no picture"),
        (["--set", "a=1", CODE, "--output", "results.txt"], "ends in .csv or .jsonl"),
    ],
)
def test_a_wrong_call(cli, save_project, arguments, message):
    run = cli("run", save_project(graph({"a": "Integer"}, {"b": "inputs.a"})), *arguments)
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr


def test_samples_are_judged_by_what_was_recorded_and_move_with_the_project(cli, save_project, pictures, tmp_path):
    pictures(3, 4)
    samples = [{"file": f"pictures é/{number}.png", "expected": {"value": 3}} for number in range(2)]
    outputs = {"value": "corner.outInteger"}
    save_project(
        graph({"image": "Image"}, outputs, corner=node("Corner", inImage="@inputs.image")), {"samples": samples}
    )
    moved = shutil.move(tmp_path, f"{tmp_path} moved")
    run = cli("run", f"{moved}/test.gwproj", CODE, "--jobs", 1)
    assert [(row["status"], row["error"]) for row in run.rows] == [("ok", None), ("failed", "value: expected 3, got 4")]
    assert run.status == 1


def test_given_pictures_replace_the_file_of_a_lone_load_image(cli, save_project, pictures):
    folder, load = pictures(1, 2), node("LoadImage", inFile="pictures é/0.png")
    corner = node("Corner", inImage="@load.outImage")
    project = save_project(graph({"image": "Image"}, {"value": "corner.outInteger"}, load=load, corner=corner))
    assert cli("run", project, CODE).rows[0]["outputs"] == {"value": 1}
    assert cli("run", project, folder / "1.png", CODE).rows[0]["outputs"] == {"value": 2}


def test_each_page_has_its_row_and_state_is_carried_in_order(cli, save_project, tmp_path):
    first, *rest = (Image.new("L", (4, 4), value) for value in (1, 2, 3))
    first.save(tmp_path / "pages.tif", save_all=True, append_images=rest)
    corner, seen = node("Corner", inImage="@inputs.image"), node("Gather", inValue="@corner.outInteger")
    project = save_project(graph({"image": "Image"}, {"seen": "seen.outIntegers"}, corner=corner, seen=seen))
    output = tmp_path / "results.csv"
    assert "run in order" in cli("run", project, tmp_path / "pages.tif", CODE, "--output", output).stderr
    whole = output.read_bytes()
    output.write_bytes(b"".join(whole.splitlines(keepends=True)[:2]))
    cli("run", project, tmp_path / "pages.tif", CODE, "--output", output, "--resume")
    rows = [(row["page"], row["seen"]) for row in csv.DictReader(output.read_text().splitlines())]
    assert rows == [("1", "[1]"), ("2", "[1, 2]"), ("3", "[1, 2, 3]")]


def test_a_results_file_is_replaced_only_on_request(cli, corner_project, pictures, tmp_path):
    output, picture = tmp_path / "results.jsonl", pictures(2) / "0.png"
    output.write_text("precious")
    for option in ([], ["--resume"]):
        assert cli("run", corner_project, picture, CODE, "--output", output, *option).status == 2
        assert output.read_text() == "precious"
    assert cli("run", corner_project, picture, CODE, "--output", output, "--overwrite").status == 0
    assert json.loads(output.read_text())["outputs"]["value"] == 2


def test_a_failed_picture_is_kept_with_an_overlay_carried_back_from_its_crop(cli, save_project, tmp_path):
    image = np.zeros((40, 60), np.uint8)
    image[20:30, 30:45] = 200
    save_image(image, tmp_path / "part.png")
    crop = node("CropImage", inImage="@inputs.image", inBox={"x": 20, "y": 10, "width": 35, "height": 25})
    bright = node("ThresholdToRegion", inImage="@crop.outImage", inMinValue=100)
    main = graph(
        {"image": "Image"}, {"passed": "odd.outInteger"}, crop=crop, bright=bright, odd=node("EvenOnly", inValue=1)
    )
    for _ in range(2):
        run = cli(
            "run", save_project(main), tmp_path / "part.png", CODE, "--save-failed", tmp_path / "kept", "--profile"
        )
    endings = (".json", ".overlay.png", ".png")
    assert {path.name for path in (tmp_path / "kept").iterdir()} == {s + e for s in ("part", "part-2") for e in endings}
    assert (tmp_path / "kept/part.png").read_bytes() == (tmp_path / "part.png").read_bytes()
    overlay = load_image(tmp_path / "kept/part.overlay.png").astype(int)
    rows, columns = np.nonzero(overlay[..., 2] - overlay[..., 0] > 60)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx((30, 20, 44, 29), abs=1)
    assert {line.split()[0] for line in run.stderr.splitlines()[1:4]} == {"crop", "bright", "odd"}


def test_check_lists_every_problem_without_running(cli, save_project):
    run = cli("check", save_project(graph(a=node("Plus"), b=node("LoadImage", inFile="gone.png"))), CODE)
    assert run.status == 2
    assert [line.split(": ")[2] for line in run.stdout.splitlines()] == ["a.inA", "b.inFile"]


def test_filters_lists_names_and_ports(cli):
    listed = {entry["name"]: entry for entry in json.loads(cli("filters", "--json").stdout)}
    assert [port["name"] for port in listed["DilateRegion"]["outputs"]] == ["outRegion"]
    assert "Formula" in cli("filters").stdout


def test_examples_are_copied_but_never_replaced(cli, tmp_path):
    assert cli("examples", tmp_path).status == 0
    project = tmp_path / "count_parts/count_parts.gwproj"
    assert cli("check", project).status == 0
    project.write_text("mine")
    cli("examples", tmp_path)
    assert project.read_text() == "mine"


def test_running_imports_no_qt_and_no_library_that_the_project_does_not_need(corner_project, pictures):
    script = (
        "import sys, glyphwire, glyphwire.cli.running, glyphwire_filters\n"
        "glyphwire.load(sys.argv[1], allow_code=True).run(image=glyphwire_filters.load_image(sys.argv[2]))\n"
        "print(*{'PySide6', 'sklearn', 'scipy', 'numba', 'onnxruntime', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, corner_project, pictures(2) / "0.png"]).strip() == b""
