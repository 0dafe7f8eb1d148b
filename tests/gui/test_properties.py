from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QToolButton

import glyphwire
from glyphwire.gui import editing
from glyphwire.gui.properties.editors import first_value
from glyphwire.gui.properties.node_page import NodePage
from glyphwire.project import edits
from glyphwire.project.model import Address, new_project
from glyphwire_filters import load_image
from glyphwire_filters.core.types import Scalar, element_type
from glyphwire_filters.core.values import can_be_written, from_json
from tests.engine.building import graph, node
from tests.gui.driving import NO_KEY, click, drag, press, type_into
from tests.gui.projects import counting, opened, value


def editors_of(hand, name):
    hand.click(name)
    return hand.studio.properties.page.editors


def test_results_follow_a_dragged_slider_and_the_drag_is_one_step(studio, tmp_path):
    hand = opened(studio, tmp_path)
    slider = editors_of(hand, "bright")["inMinValue"].inner.slider
    start, end = (QPoint(round(5 + (slider.width() - 11) * level / 255), slider.height() // 2) for level in (50, 175))
    drag(slider, start, end, release=False)
    assert value(hand.session, "outputs.count") == 1
    assert hand.session.results.recomputed <= {"bright", "blobs", "count"}
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, NO_KEY, end)
    press(studio, "Ctrl+Z")
    assert not hand.session.modified and slider.value() == 50


def test_typing_ends_auto_and_the_button_brings_it_back(studio, tmp_path):
    hand = opened(studio, tmp_path)
    editor = editors_of(hand, "blobs")["inMaxArea"]
    assert editor.button.isChecked() and editor.inner.box.text() == ""
    type_into(editor.inner.box, "70")
    assert value(hand.session, "outputs.count") == 2 and not editor.button.isChecked()
    click(editor.button)
    assert value(hand.session, "outputs.count") == 3
    press(studio, "Ctrl+Z")
    assert editor.inner.box.text() == "70"


def test_a_number_that_is_typed_but_not_entered_is_saved(studio, tmp_path):
    hand = opened(studio, tmp_path)
    type_into(editors_of(hand, "blobs")["inMinArea"].box, "23", enter=False)
    press(studio, "Ctrl+S")
    assert '"inMinArea": 23' in hand.session.path.read_text()


def test_scrolling_over_a_field_does_not_change_it(studio, tmp_path):
    hand = opened(studio, tmp_path)
    for editor in editors_of(hand, "blobs").values():
        for widget in filter(None, (editor.head, editor.body)):
            turn = QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(widget, QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn))
    assert not hand.session.modified


def test_structures_arrays_and_choices_are_edited_part_by_part(studio, tmp_path):
    crop, join = node("CropImage", inImage="@inputs.image"), node("JoinStrings", inStrings=["a"], inSeparator="-")
    hand = opened(studio, tmp_path, counting(crop=crop, join=join))
    box = editors_of(hand, "crop")["inBox"]
    for field, text in (("width", "30"), ("height", "20")):
        type_into(getattr(box, "inner", box).fields[field].box, text)
    assert value(hand.session, "crop.outImage").shape == (20, 30)

    studio.session.select(["join"])
    strings = studio.properties.page.editors["inStrings"]
    click(strings.add_button)
    type_into(strings.elements[1].line, "bc")
    assert value(hand.session, "join.outString") == "a-bc"

    choice = editors_of(hand, "blobs")["inConnectivity"].box
    QTest.keyClick(choice, Qt.Key.Key_Down if choice.currentIndex() == 0 else Qt.Key.Key_Up)
    assert (
        value(hand.session, "blobs.inConnectivity") == choice.currentData()
        and hand.session.history.to_undo.label == "Change inConnectivity"
    )


def test_a_port_is_shown_on_request(studio, tmp_path):
    hand = opened(studio, tmp_path)
    hand.click("blobs")
    click(studio.properties.page.buttons["inMinArea", "show"])
    hand.drag("inputs.", "blobs.inMinArea")
    assert hand.session.project.graphs["Main"].inputs["min_area"].type == "Integer"
    assert value(hand.session, "outputs.count") == 3


def test_the_type_of_a_generic_filter_can_be_chosen(studio, tmp_path):
    hand = opened(studio, tmp_path, graph(merge=node("MergeDefault", inValue=None, inDefault=2)))
    hand.click("merge")
    type_into(studio.properties.page.findChild(QComboBox).lineEdit(), "Reel")
    assert "no type called 'Reel'" in hand.canvas.notice.text()
    type_into(studio.properties.page.findChild(QComboBox).lineEdit(), "Real")
    assert repr(value(hand.session, "merge.outValue")) == "2.0"


def test_a_renamed_node_keeps_its_wires_and_a_taken_name_is_refused(studio, tmp_path):
    hand = opened(studio, tmp_path)
    hand.click("blobs")
    type_into(studio.properties.page.findChild(QLineEdit), "count")
    assert "taken" in hand.canvas.notice.text()
    type_into(studio.properties.page.findChild(QLineEdit), "parts")
    assert hand.session.selection == ("parts",) and hand.session.body.wires["count.inArray"] == "parts.outBlobs"


def test_every_filter_has_a_page_that_fits_the_panel_and_changes_nothing(session, monkeypatch):
    monkeypatch.setattr(session.runner, "preview", lambda: None)
    too_wide = []
    for spec in session.catalog.specs():
        project, name = edits.add_node(new_project(), session.place, edits.new_node(spec), (0, 0))
        session.apply(project, "Add")
        page = NodePage(session, name, ())
        page.build()
        page.refresh()
        assert session.project is project
        too_wide += [spec.name] * (page.minimumSizeHint().width() > 280)
        page.deleteLater()
        for port in spec.inputs:
            if can_be_written(port.type) and isinstance(element_type(port.type), Scalar):
                from_json(first_value(port), port.type)
    assert too_wide == []


def test_outputs_are_reordered_and_that_is_an_edit(studio, tmp_path):
    session = opened(studio, tmp_path).session
    editing.toggle_output(session, Address("bright", "outRegion"))
    studio.files.save()
    click(
        next(
            each
            for each in studio.properties.page.findChildren(QToolButton)
            if each.accessibleName() == "Move region up"
        )
    )
    assert session.modified and value(session, "outputs.count") == 3
    studio.files.save()
    assert list(glyphwire.load(session.path).run(image=load_image(session.sample))) == ["region", "count"]


def test_a_font_that_a_model_file_overrides_is_not_shown(studio, tmp_path):
    opened(studio, tmp_path, counting(read=node("RecognizeCharacters", inCharacterRegions="@blobs.outBlobs"))).click(
        "read"
    )
    editors = studio.properties.page.editors
    assert editors["inFont"].box.isVisible()
    type_into(editors["inModelFile"].inner.line, "own.gwmodel")
    assert not editors["inFont"].box.isVisible()
