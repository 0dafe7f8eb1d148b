import time

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from glyphwire.gui.teach.draft import Draft
from glyphwire.gui.teach.evaluate import EvaluateDialog
from glyphwire.gui.teach.guide import Step, TeachGuide
from glyphwire.teach.labels import read_labels
from glyphwire_filters import save_image
from glyphwire_filters.core import shipped
from tests.gui.driving import answering, click, drag, type_into, wait_for
from tests.readers.printing import under_a_heading

TEXTS = ["A41", "B72", "C35", "D96", "E28"]


@pytest.fixture
def folder(tmp_path):
    for number, text in enumerate(TEXTS):
        save_image(under_a_heading(text), tmp_path / f"pictures/{number}.png")
    return tmp_path / "pictures"


@pytest.fixture
def guide(studio):
    studio.menus.actions["Teach a Reader"].trigger()
    return studio.findChild(TeachGuide)


def keys(widget, *typed):
    for each in typed:
        (QTest.keyClicks if isinstance(each, str) else QTest.keyClick)(widget, each)


def shown_texts(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel))


def test_from_a_folder_to_an_open_project(studio, guide, folder):
    assert not guide.next_button.isEnabled()
    with answering(str(folder)):
        click(guide.folder_button)
    QApplication.processEvents()
    view = guide.page.view
    drag(view, *(QPoint(*map(round, view.viewport.to_screen(corner))) for corner in ((2, 41), (118, 79))))
    click(guide.next_button)

    field = guide.page.text
    assert guide.focusWidget() is field
    assert (field.text(), guide.draft.labels) == ("A41", [])
    keys(field, Qt.Key.Key_Return, "<b>", Qt.Key.Key_Return, Qt.Key.Key_Up, "B72", *[Qt.Key.Key_Return] * 2)
    assert not guide.next_button.isEnabled()
    keys(field, Qt.Key.Key_Return, "E28")  # The last is kept without Enter.
    click(guide.next_button)
    assert [label.text for label in read_labels(folder / "labels.typed.csv")] == TEXTS

    guide.page.fine_tunes.setChecked(False)
    click(guide.page.job.start_button)
    assert not guide.back_button.isEnabled()
    wait_for(lambda: guide.steps.currentIndex() == Step.REVIEW and guide.back_button.isEnabled())
    assert "100.0%: 1 of 1" in shown_texts(guide.results)
    click(guide.open_button)
    assert studio.session.title.startswith("reader")
    assert studio.session.body.nodes["deep"].parameters["inRoi"]["centre"] == pytest.approx({"x": 60, "y": 60}, abs=1)


def test_teaching_asks_before_it_replaces_and_can_be_stopped(studio, guide, folder, monkeypatch):
    def endless(*_, progress, **__):
        while True:
            progress("Teaching", 0.5)
            time.sleep(0.01)

    monkeypatch.setattr("glyphwire.gui.teach.teach_page.teach", endless)
    (folder / "labels.csv").write_text("file,text\n" + "".join(f"{at}.png,{text}\n" for at, text in enumerate(TEXTS)))
    (folder / "reader.gwproj").write_text("mine")
    guide.take(folder / "labels.csv")
    guide.steps.setCurrentIndex(Step.TEACH)
    job = guide.page.job
    with answering("Cancel"):
        click(job.start_button)
    assert not job.busy
    with answering("Replace"):
        click(job.start_button)
    with answering("Go on"):
        assert not studio.close()
    click(job.stop_button)
    wait_for(lambda: not job.busy)
    assert job.status.text() == "Stopped."


def test_a_source_that_cannot_be_used_says_why(guide, tmp_path):
    (tmp_path / "empty").mkdir()
    guide.take(tmp_path / "empty")
    assert "no pictures" in guide.fault.text()
    assert guide.steps.currentIndex() == Step.PICTURES


def test_corrections_are_taken_up_again_and_leave_the_users_table_alone(folder):
    table = folder / "mine.tsv"
    table.write_text("file\ttext\tgroup\n0.png\tA47\tday 1\n1.png\tB72\t\n")
    Draft(table).set_text(folder / "0.png", "007")
    assert [(label.text, label.group) for label in Draft(table).labels] == [("007", "day 1"), ("B72", "")]
    assert "A47" in table.read_text()


def test_evaluate_shows_the_mistakes_and_leads_to_their_pictures(studio, tmp_path):
    example = shipped("projects/taught_codes")
    first, second = read_labels(example / "samples/labels.csv")[:2]
    (tmp_path / "truth.csv").write_text(f"file,text\n{first.file},{first.text}\n{second.file},<i>1\n")
    studio.files.open(example / "taught_codes.gwproj")
    studio.menus.actions["Evaluate"].trigger()
    dialog = studio.findChild(EvaluateDialog)
    wait_for(lambda: QApplication.activeWindow() is dialog)
    type_into(dialog.labels, str(tmp_path / "missing.csv"))
    wait_for(lambda: not dialog.job.busy)
    assert "missing.csv" in dialog.job.status.text()
    type_into(dialog.labels, str(tmp_path / "truth.csv"))
    wait_for(lambda: not dialog.job.busy)
    table = dialog.results.table
    assert "50.0%: 1 of 2" in shown_texts(dialog.results)
    assert [table.topLevelItem(0).text(column) for column in (1, 2, 3)] == ["<i>1", second.text, "wrongly accepted"]
    click(table.viewport(), table.visualItemRect(table.topLevelItem(0)).center())
    keys(table, Qt.Key.Key_Return)
    assert studio.session.sample == second.file
    with answering(str(tmp_path / "report.html")):
        click(dialog.report)
    assert "wrong" in (tmp_path / "report.html").read_text()
