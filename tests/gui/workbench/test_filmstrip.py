import csv
import json
import subprocess
import sys
import threading

import cv2
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialogButtonBox

from glyphwire.engine.pictures import Picture
from glyphwire.gui.workbench.filmstrip.expectations import ExpectedDialog, set_expected
from glyphwire.gui.workbench.filmstrip.panel import Filmstrip
from glyphwire.project.model import Address
from glyphwire_filters import save_image
from tests.gui.driving import answering, choose_from_menu, click, press, settle, type_into, wait_for
from tests.gui.preview.pen import open_project, squares

NODES = {"bright": ("ThresholdToRegion", {"inMinValue": 100}), "blobs": "SplitRegionIntoBlobs", "size": "ArraySize"}
WIRES = {
    "bright.inImage": "inputs.image",
    "blobs.inRegion": "bright.outRegion",
    "size.inArray": "blobs.outBlobs",
    "outputs.count": "size.outSize",
}
PICTURES = [squares(), squares((200, 120, 200)), squares((200, 40, 40))]


@pytest.fixture
def film(studio):
    return studio.findChild(Filmstrip)


def column(film, title):
    wait_for(lambda: not film.trials.is_busy)
    return [film.model.index(row, film.model.titles.index(title)).data() for row in range(film.model.rowCount())]


def click_sample(film, row):
    click(film.strip.viewport(), film.strip.visualRect(film.model.index(row, 0)).center())
    film.strip.setFocus()


def from_menu(film, item):
    film.record.menu().popup(QPoint())
    choose_from_menu(item)


def test_an_edit_that_breaks_a_sample_is_flagged_and_the_command_line_agrees(studio, film, tmp_path):
    path = open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    from_menu(film, "Record All That Have None (3)")
    assert column(film, "Status") == ["ok"] * 3
    assert [sample.expected for sample in studio.session.project.samples] == [{"count": 3}, {"count": 3}, {"count": 1}]

    studio.session.select(["bright"])
    type_into(studio.properties.page.editors["inMinValue"].inner.box, "150")
    assert column(film, "Status") == ["ok", "failed, broken", "ok"]
    assert film.summary.text() == "1 broken: 2 ok · 1 failed"

    press(studio, "Ctrl+S")
    run = subprocess.run(
        [sys.executable, "-m", "glyphwire", "run", path, "--jobs", "1"], capture_output=True, text=True
    )
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    assert [row["status"] for row in rows] == ["ok", "failed", "ok"]
    assert rows[1]["error"] == column(film, "Remark")[1] == "count: expected 3, got 2"

    press(studio, "Ctrl+Z")
    assert column(film, "Status") == ["ok", "ok, fixed", "ok"]


def test_samples_are_stepped_through_and_removed(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    click_sample(film, 1)
    press(studio, "PgDown")
    settle(studio.session)
    assert studio.session.value(Address("size", "outSize")) == 1
    studio.session.select(["size"])
    press(studio, "Del")
    assert column(film, "Picture") == ["0.png", "1.png"]
    assert "size" in studio.session.body.nodes and (tmp_path / "2.png").exists()


def test_results_are_sorted_filtered_and_exported_as_shown(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, [*PICTURES, squares()], [{"count": 3}, {"count": 9}, {"count": 9}])
    (tmp_path / "3.png").write_bytes(b"not a picture")
    wait_for(lambda: not film.trials.is_busy)
    click(film.run)
    click(film.as_table)
    assert column(film, "Status") == ["ok", "failed", "failed", "error"]
    header = film.table.horizontalHeader()
    click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 10, 5))
    film.filter.setCurrentText("Not ok")
    assert column(film, "Picture") == ["2.png", "1.png", "3.png"]
    type_into(film.search, "EXPECTED 9")
    with answering(str(tmp_path / "results.csv")):
        click(film.export)
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [(row["status"], row["count"]) for row in rows] == [("failed", "1"), ("failed", "3")]


def test_results_outlast_saving_the_project_in_another_folder(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    click(film.run)
    counts = column(film, "count")
    (tmp_path / "other").mkdir()
    with answering(str(tmp_path / "other" / "moved.gwproj")):
        press(studio, "Ctrl+Shift+S")
    assert studio.session.project.samples[0].file == "../0.png"
    assert column(film, "count") == counts == ["3", "3", "1"]
    assert len(film.chosen) == 1


def test_the_right_answer_can_be_typed(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    from_menu(film, "Type the Expected Outputs")
    dialog = studio.findChild(ExpectedDialog)
    type_into(dialog.rows["count"][1], "four", enter=False)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert "count" in dialog.fault.text()
    type_into(dialog.rows["count"][1], "4")
    assert column(film, "Remark") == ["count: expected 4, got 3", "", ""]


def test_without_expected_outputs_the_remark_tells_what_passed_says(studio, film, tmp_path):
    nodes = {**NODES, "no": ("AllTrue", {"inConditions": [False]})}
    open_project(studio, tmp_path, nodes, {**WIRES, "outputs.passed": "no.outResult"}, PICTURES[:1])
    click(film.run)
    assert column(film, "Status") + column(film, "Remark") == ["failed", "passed is false"]


def test_only_run_all_runs_filters_with_effects(studio, film, tmp_path):
    nodes = {**NODES, "save": ("SaveImage", {"inFile": "copy.png"})}
    open_project(studio, tmp_path, nodes, {**WIRES, "save.inImage": "inputs.image"}, PICTURES[:1], [{"count": 3}])
    assert column(film, "Status") == ["ok"]
    assert not (tmp_path / "copy.png").exists()
    click(film.run)
    wait_for((tmp_path / "copy.png").exists)


def test_a_long_run_shows_its_progress_and_stops(studio, film, tmp_path, monkeypatch):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    stopped, load = threading.Event(), Picture.load
    monkeypatch.setattr(Picture, "load", lambda it: (it.source.endswith("2.png") and stopped.wait(), load(it))[1])
    click(film.run)
    wait_for(lambda: film.progress.value() == 2)
    click(film.stop)
    stopped.set()
    assert film.run.isVisible() and film.summary.text() == "2 ok · 1 not run"


def test_a_project_with_a_problem_says_why_it_cannot_run(studio, film, tmp_path):
    open_project(studio, tmp_path, {**NODES, "loose": "RegionArea"}, WIRES, PICTURES)
    click(film.run)
    assert film.summary.text().startswith("Cannot run") and "loose" in film.summary.text()


def test_a_number_that_is_typed_but_not_entered_counts_for_run_all(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES)
    studio.session.select(["bright"])
    type_into(studio.properties.page.editors["inMinValue"].inner.box, "150", enter=False)
    click(film.run)
    assert column(film, "count") == ["3", "2", "1"]


def test_every_page_of_a_sample_can_be_previewed_and_a_click_shows_the_one_that_failed(studio, film, tmp_path):
    open_project(studio, tmp_path, NODES, WIRES, PICTURES[:1])
    session, count = studio.session, Address("size", "outSize")
    cv2.imwritemulti(str(tmp_path / "pages.tif"), [PICTURES[0], PICTURES[2], PICTURES[0]])
    session.add_samples([tmp_path / "pages.tif"])
    seen = []
    for _ in range(4):
        settle(session)
        seen.append((session.sample_name, film.page.isVisible(), session.value(count)))
        press(studio, "PgDown")
    assert seen == [
        *((f"pages.tif, page {n} of 3", True, parts) for n, parts in ((1, 3), (2, 1), (3, 3))),
        ("0.png", False, 3),
    ]
    set_expected(session, {"pages.tif": {"count": 3}}, "Expect")
    assert column(film, "Status") == ["not run", "failed"]
    click_sample(film, 0)
    click_sample(film, 1)
    assert session.page == film.page.value() == 2
    type_into(film.page, "3")
    assert session.page == 3


def test_dates_are_shown_and_searched_as_dates(studio, film, tmp_path):
    nodes = {**NODES, "date": ("ParseDate", {"inString": "14.03.2031"})}
    open_project(studio, tmp_path, nodes, {**WIRES, "outputs.day": "date.outDate"}, PICTURES[:1])
    click(film.run)
    type_into(film.search, "2031-03")
    assert column(film, "day") == ["2031-03-14"]


def test_verdicts_follow_files_that_another_program_changes(studio, film, tmp_path):
    save_image(PICTURES[0], tmp_path / "golden.png")
    nodes = {
        **NODES,
        "golden": ("LoadReferenceImage", {"inFile": "golden.png"}),
        "seen": ("ThresholdToRegion", {"inMinValue": 100}),
        "area": "RegionArea",
    }
    wires = {
        **WIRES,
        "seen.inImage": "golden.outImage",
        "area.inRegion": "seen.outRegion",
        "outputs.area": "area.outArea",
    }
    open_project(studio, tmp_path, nodes, wires, PICTURES[:2], [{"area": 1400}, {"count": 3}])
    assert column(film, "Status") == ["ok", "ok"]
    save_image(PICTURES[2], tmp_path / "1.png")
    studio.came_back.emit()
    assert column(film, "Status") == ["ok", "failed, broken"]
    save_image(PICTURES[2], tmp_path / "golden.png")
    wait_for(lambda: column(film, "area") == ["400", "400"], seconds=20)
