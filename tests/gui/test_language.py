"""Macrofilters, formulas, registers, global parameters and user filters, made in the studio."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolButton

from glyphwire.gui.disk.user_code import UserCode
from glyphwire.project.model import Place
from tests.engine.building import graph, node
from tests.gui.driving import answering, choose_from_menu, click, drop, press, settle, type_into, wait_for
from tests.gui.projects import counting, opened, value, write

EMPTY = (400, 8)
AREA = graph({"blob": "Region"}, {"area": "area.outArea"}, area=node("RegionArea", inRegion="@inputs.blob"))


def button(studio, name):
    return next(each for each in studio.properties.page.findChildren(QToolButton) if each.accessibleName() == name)


def field(studio, text):
    return next(each for each in studio.properties.page.findChildren(QLineEdit) if each.text() == text)


def test_a_selection_is_extracted_entered_and_left(studio, tmp_path):
    hand, session = opened(studio, tmp_path), studio.session
    hand.click("bright")
    hand.click("blobs", modifier=Qt.KeyboardModifier.ControlModifier)
    with answering("Main", "FindParts"):  # The first name is taken, so the question stays.
        press(studio, "Ctrl+G")
    assert set(session.body.nodes) == {"find_parts", "count"} and value(session, "outputs.count") == 3
    hand.double_click("find_parts")
    assert session.place == Place("FindParts") and len(value(session, "blobs.outBlobs")) == 3
    click(hand.canvas.breadcrumbs.findChild(QToolButton))
    assert (session.place, session.node) == (Place(), "find_parts")
    hand.double_click("find_parts")
    press(studio, "Ctrl+Z")
    assert session.place == Place() and not session.modified


def test_inside_a_call_in_array_mode_each_element_can_be_shown(studio, tmp_path):
    hand = opened(studio, tmp_path, counting(each=node("Area", blob="@blobs.outBlobs")), Area=AREA)
    hand.double_click("each")
    assert value(hand.session, "area.outArea") == 16
    chooser = hand.canvas.breadcrumbs.run
    assert chooser.text() == "Element 1 of 3"
    QTest.keyClick(chooser, Qt.Key.Key_End)
    for area in (64, 144):
        QTest.keyClick(chooser, Qt.Key.Key_Up)
        assert value(hand.session, "area.outArea") == area


def test_a_renamed_port_of_a_macrofilter_keeps_its_callers_wired(studio, tmp_path):
    hand = opened(studio, tmp_path, counting(each=node("Area", blob="@blobs.outBlobs")), Area=AREA)
    hand.double_click("each")
    type_into(field(studio, "blob"), "part")
    assert hand.session.project.body(Place()).wires["each.part"] == "blobs.outBlobs"
    assert value(hand.session, "outputs.area") == 16


def test_a_variant_is_made_called_from_the_explorer_and_tells_which_case_ran(studio, tmp_path):
    hand, session, explorer = opened(studio, tmp_path), studio.session, studio.explorer
    with answering("Choose"):
        studio.menus.actions["New Variant"].trigger()
    assert session.place == Place("Choose", "true")
    click(
        next(
            crumb
            for crumb in hand.canvas.breadcrumbs.findChildren(QToolButton)
            if crumb.text() == "Main" and crumb.isVisible()
        )
    )
    assert session.place == Place()
    session.go_to(Place("Choose"))
    studio.raise_dock("project")
    QApplication.processEvents()
    click(explorer.viewport(), explorer.visualItemRect(explorer.topLevelItem(0)).center())
    drop(hand.surface, explorer.mimeData([explorer.topLevelItem(1)]), hand.surface.rect().center())
    click(
        studio.properties.page.editors["condition"].box,
        studio.properties.page.editors["condition"].box.rect().topLeft() + QPoint(6, 8),
    )
    hand.double_click("choose")
    settle(session)
    assert session.place == Place("Choose", "true") and session.results
    QTest.keyClick(hand.canvas.breadcrumbs.case, Qt.Key.Key_Down)
    settle(session)
    assert session.results is None and "“case true” ran" in hand.canvas.breadcrumbs.note.text()


def test_a_task_shows_any_of_its_iterations(studio, tmp_path):
    task = graph(
        outputs={"last": "n.outValue"}, settings={"kind": "task"}, n=node("EnumerateIntegers", inStart=10, inCount=5)
    )
    hand = opened(studio, tmp_path, graph(loop=node("Loop")), Loop=task)
    hand.double_click("loop")
    settle(hand.session)
    type_into(hand.canvas.breadcrumbs.run, "4")
    assert value(hand.session, "n.outValue") == 13 and hand.canvas.breadcrumbs.run.text() == "Iteration 4 of 5"


def test_a_formula_takes_a_wire_and_marks_a_mistake_while_it_is_typed(studio, tmp_path):
    hand, session = opened(studio, tmp_path), studio.session
    hand.drag("count.outSize", EMPTY)
    hand.choose_from_search("formula")
    expression = studio.properties.page.expressions["result"]
    type_into(expression, "size > limit", enter=False)
    assert [mark.cursor.selectedText() for mark in expression.extraSelections()] == ["limit"]
    type_into(expression, 'size == 3 and "size" != ""', enter=False)
    assert not expression.extraSelections() and value(session, "formula.result") is True
    type_into(field(studio, "size"), "parts")
    assert session.body.nodes["formula"].formula.outputs == {"result": 'parts == 3 and "size" != ""'}
    assert value(session, "formula.result") is True


def test_an_input_becomes_a_global_parameter_with_its_value(studio, tmp_path):
    hand, session = opened(studio, tmp_path), studio.session
    hand.click("bright")
    studio.properties.page.editors["inMinValue"].head.parent().parent().customContextMenuRequested.emit(QPoint())
    choose_from_menu("Make Global Parameter")
    hand.canvas.fit()
    hand.click("globals")
    type_into(field(studio, "50"), "120")
    assert session.project.globals["min_value"].value == 120 and value(session, "outputs.count") == 2


def test_a_register_carries_a_value_from_one_sample_to_the_next(studio, tmp_path):
    total = {"inputs": {"a": {}, "b": {}}, "outputs": {"total": "a + b"}}
    hand = opened(studio, tmp_path, counting(add=node("Formula", formula=total, a="@count.outSize")))
    click(button(studio, "Add register"))
    hand.canvas.fit()
    hand.drag("previous.register", "add.b")
    hand.drag("add.total", "next.register")
    totals = []
    for _ in range(3):
        press(studio, "F6")
        totals.append(value(hand.session, "add.total"))
    assert totals == [3, 5, 6]


def test_a_user_filter_starts_from_the_template_and_is_reloaded_when_saved(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(UserCode, "reveal", lambda self, file: None)
    hand, session = opened(studio, tmp_path), studio.session
    with answering("Brighten"):
        studio.menus.actions["New User Filter"].trigger()
    hand.drop_filter("Brighten", hand.on_wire("bright.inImage"))
    assert value(session, "brighten.outImage")[5, 5] == 150
    file = tmp_path / "brighten.py"
    file.write_text(file.read_text().replace("image * gain", "image * (gain // 0)"))
    wait_for(lambda: "ZeroDivisionError" in hand.canvas.mirror.nodes["brighten"].status.error, seconds=20)
    assert "line 18" in studio.properties.problems.text()
    file.write_text("this is not Python")
    wait_for(lambda: "NameError" in hand.canvas.notice.text(), seconds=20)
    assert "brighten" in session.body.nodes


def test_a_projects_code_runs_only_once_allowed_and_asks_again_when_it_has_changed(studio, tmp_path):
    witness, code = tmp_path / "ran", tmp_path / "own.py"
    code.write_text(f"open({str(witness)!r}, 'a').write('x')")
    path = write(tmp_path, counting(), {"user_filters": ["own.py"]})

    def runs_after(*answers):
        with answering(*answers):
            studio.files.open(path)
            settle(studio.session)
        return len(witness.read_text()) if witness.exists() else 0

    assert [runs_after("Not Now"), runs_after("Allow"), runs_after()] == [0, 1, 2]
    studio.close_project()
    code.write_text(code.read_text() + "\n# Changed.")
    assert runs_after("Not Now") == 2
