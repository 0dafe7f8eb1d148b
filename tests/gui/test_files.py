"""Never lose work."""

import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QUrl

import glyphwire
from glyphwire.gui.settings import recent_projects
from glyphwire.gui.window import StudioWindow
from glyphwire.project.file import read_project
from glyphwire.project.model import Address, Place
from tests.engine.building import node
from tests.gui.driving import answering, click, drop, press, wait_for
from tests.gui.projects import counting, opened, squares, value, write

MIN_VALUE = Address("bright", "inMinValue")

EDITING_STUDIO = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from glyphwire.gui.app import open_window
from tests.gui.driving import Hand, type_into, wait_for

application = QApplication([])
studio = open_window(Path(sys.argv[1]))
wait_for(lambda: studio.has_project)
Hand(studio).click("bright")
type_into(studio.properties.page.editors["inMinValue"].inner.box, "120")
application.exec()
"""


def threshold_in(path):
    return read_project(path).body(Place()).nodes["bright"].parameters["inMinValue"]


def drop_files(studio, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    target = studio.canvas.view.viewport() if studio.has_project else studio.start_page.examples.viewport()
    drop(target, mime, QPoint(60, 50))


def test_an_edit_is_recovered_after_the_process_is_killed(studio, tmp_path, pytestconfig):
    path = write(tmp_path, counting())
    with subprocess.Popen([sys.executable, "-c", EDITING_STUDIO, path], cwd=pytestconfig.rootpath) as other:
        try:
            wait_for(lambda: other.poll() or any(studio.recovery.file.parent.glob("*.json")))
            with answering():
                assert not studio.recovery.offer(studio)  # It still belongs to a living studio.
        finally:
            other.kill()
    with answering("Later", "Recover"):
        assert [studio.recovery.offer(studio), studio.recovery.offer(studio)] == [False, True]
    assert value(studio.session, "outputs.count") == 2 and studio.session.modified and threshold_in(path) == 50
    press(studio, "Ctrl+S")
    assert threshold_in(path) == 120 and not any(studio.recovery.file.parent.glob("*.json"))


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+W", "Ctrl+Q"])
def test_changes_are_not_discarded_without_a_question(studio, tmp_path, keys):
    path = opened(studio, tmp_path).session.path
    studio.session.set_parameter(MIN_VALUE, 120)
    with answering("Cancel"):
        press(studio, keys)
    assert studio.isVisible() and studio.session.modified and threshold_in(path) == 50
    with answering("Save"):
        press(studio, keys)
    assert threshold_in(path) == 120


def test_save_as_keeps_linked_files_working_in_the_whole_history(studio, tmp_path):
    session = opened(studio, tmp_path, counting(load=node("LoadImage", inFile="2.png"))).session
    session.set_parameter(Address("load", "inFile"), "1.png")
    (tmp_path / "elsewhere").mkdir()
    with answering(str(tmp_path / "elsewhere" / "copy")):
        press(studio, "Ctrl+Shift+S")
    assert not session.modified and recent_projects()[0] == session.path == tmp_path / "elsewhere" / "copy.gwproj"
    assert glyphwire.load(session.path).checked.project.samples[0].file == "../3.png"
    assert session.show_next_sample()
    press(studio, "Ctrl+Z")
    assert (value(session, "load.outImage") > 0).sum() == 16 + 64


def test_a_save_that_fails_says_so_and_keeps_the_changes(studio, tmp_path):
    session = opened(studio, tmp_path).session
    session.set_parameter(MIN_VALUE, 120)
    with answering("Close") as seen:
        assert not studio.files.save_to(tmp_path / "3.png" / "job.gwproj")
    assert "was not saved" in seen[0] and session.modified


def test_a_broken_project_is_refused_and_the_open_one_stays(studio, tmp_path):
    session = opened(studio, tmp_path).session
    (tmp_path / "bad.gwproj").write_text("{ nonsense")
    with answering("Close") as seen:
        drop_files(studio, tmp_path / "bad.gwproj")
    assert "bad.gwproj cannot be opened" in seen[0] and session.title == "job"


def test_finding_one_moved_file_relinks_those_that_moved_with_it(studio, tmp_path):
    path = write(tmp_path, counting(load=node("LoadImage", inFile="2.png")))
    (tmp_path / "moved").mkdir()
    for picture in list(tmp_path.glob("*.png")):
        shutil.move(picture, tmp_path / "moved")
    studio.files.open(path)
    studio.raise_dock("problems")
    wait_for(lambda: "2.png is missing" in ((studio.problems.count() and studio.problems.item(0).text()) or ""))
    with answering(str(tmp_path / "moved" / "2.png")):
        click(studio.problems.viewport(), studio.problems.visualItemRect(studio.problems.item(0)).center())
    assert value(studio.session, "outputs.count") == 3
    wait_for(lambda: studio.status.problems.text() == "No problems", seconds=20)


def test_a_change_on_disk_is_taken_in_unless_the_user_keeps_their_own(studio, tmp_path):
    session = opened(studio, tmp_path).session
    text = session.path.read_text()
    session.path.write_text(text.replace("50", "120"))
    wait_for(lambda: session.value(Address("outputs", "count")) == 2, seconds=20)
    assert not session.modified
    session.set_parameter(MIN_VALUE, 170)
    with answering("Keep Mine"):
        session.path.write_text(text)
    assert value(session, "outputs.count") == 1 and session.modified


def test_a_picture_changed_on_disk_is_previewed_again(studio, tmp_path):
    session = opened(studio, tmp_path).session
    squares(session.sample, 1)
    wait_for(lambda: session.value(Address("outputs", "count")) == 1, seconds=20)


def test_a_dropped_folder_starts_a_project_and_a_dropped_picture_joins_it(studio, tmp_path):
    session, extra = studio.session, squares(tmp_path / "extra.png", 1)
    drop_files(studio, squares(tmp_path / "tray" / "a.png").parent)
    assert studio.has_project and value(session, "inputs.image").max() == 200
    drop_files(studio, extra)
    assert len(session.project.samples) == 2 and value(session, "inputs.image").max() == 100
    (tmp_path / "notes.txt").touch()
    with answering("Close"):
        drop_files(studio, tmp_path / "notes.txt")


def test_the_docks_and_the_recent_projects_are_remembered(studio, tmp_path):
    path = opened(studio, tmp_path).session.path
    studio.workspace.docks["toolbox"].close()
    press(studio, "Ctrl+Space")
    studio.close()
    later = StudioWindow()
    later.show()
    recent = later.start_page.recent
    click(recent.viewport(), recent.visualItemRect(recent.item(0)).center())
    docks = later.workspace.docks
    assert later.session.path == path and docks["properties"].isVisible() and not docks["toolbox"].isVisible()
    later.close()
    later.deleteLater()
