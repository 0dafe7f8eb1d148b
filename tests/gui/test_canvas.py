from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.canvas.tooltips import describe
from glyphwire.project.model import Address
from tests.engine.building import node
from tests.gui.driving import LEFT, NO_KEY, answering, choose_from_menu, press, type_into
from tests.gui.projects import counting, opened, value

RIGHT = Qt.MouseButton.RightButton
EMPTY = (400, 8)


@pytest.fixture
def hand(studio, tmp_path):
    return opened(studio, tmp_path)


def test_nodes_show_their_values_and_only_main_and_wired_ports(hand):
    nodes = hand.canvas.mirror.nodes
    assert (hand.status("count").text, hand.status("outputs").arrivals[0]) == ("3", "3")
    assert hand.status("bright").time.endswith("s")
    assert "inRoiAlignment" not in [port.label for port in nodes["bright"].look.inputs]
    assert "224 pixels" in describe(hand.session, nodes["bright"].outputs[Address("bright", "outRegion")])


def test_a_wire_of_the_wrong_type_is_refused_with_the_reason_before_and_after_the_drop(hand):
    before = hand.session.project
    hand.drag("inputs.image", "blobs.inRegion", release=False)
    assert "takes Region, but the wire carries Image" in hand.canvas.notice.text()
    QTest.mouseRelease(hand.surface, LEFT, NO_KEY, hand.at("blobs.inRegion"))
    assert hand.canvas.notice.isVisible() and "takes Region" in hand.canvas.notice.text()
    assert hand.session.project is before


def test_a_cycle_is_refused(hand):
    before = hand.session.project
    hand.drag("blobs.outBlobs", "bright")
    assert "cycle" in hand.canvas.notice.text()
    assert hand.session.project is before


def test_a_wire_is_pulled_off_and_undo_puts_it_back(hand):
    hand.drag("blobs.inRegion", EMPTY)
    assert "blobs.inRegion" not in hand.session.body.wires
    assert "needs a wire" in hand.status("blobs").error
    press(hand.studio, "Ctrl+Z")
    assert value(hand.session, "outputs.count") == 3


def test_a_click_on_a_wire_selects_it_and_delete_removes_it(hand):
    hand.click(hand.on_wire("count.inArray"))
    assert not hand.session.modified
    press(hand.studio, "Del")
    assert "count.inArray" not in hand.session.body.wires


def test_undo_while_a_wire_is_in_hand_ends_the_gesture(hand):
    added = hand.drop_filter("DilateRegion", EMPTY)
    hand.drag(f"{added}.outRegion", "blobs.inRegion", release=False)
    press(hand.studio, "Ctrl+Z")
    QTest.mouseRelease(hand.surface, LEFT, NO_KEY, hand.at("blobs.inRegion"))
    assert not hand.session.modified


def test_a_wire_dropped_on_empty_canvas_offers_the_filters_that_fit(hand):
    hand.drag("blobs.outBlobs", EMPTY)
    tree = hand.canvas.search.list.tree
    offered = {tree.topLevelItem(row).text(0) for row in range(tree.topLevelItemCount())}
    assert {"RegionArea", "SortRegions", "ArraySize", "Formula"} <= offered and "ParseInteger" not in offered
    area = hand.choose_from_search("region area")
    assert list(value(hand.session, f"{area}.outArea")) == [16, 64, 144]
    assert [wire.target.node for wire in hand.canvas.mirror.wires if wire.for_each] == [area]


def test_a_filter_dropped_on_a_wire_is_inserted_in_one_step_and_can_be_bypassed(hand):
    grow = hand.drop_filter("DilateRegion", hand.on_wire("blobs.inRegion"))
    assert value(hand.session, "blobs.inRegion").area == 36 + 100 + 196
    nodes = hand.canvas.mirror.nodes
    assert nodes[grow].sceneBoundingRect().right() < nodes["blobs"].x()
    press(hand.studio, "B")
    assert value(hand.session, "blobs.inRegion").area == 224
    press(hand.studio, "Ctrl+Z")
    press(hand.studio, "Ctrl+Z")
    assert not hand.session.modified


def test_a_node_without_wires_is_inserted_into_the_wire_it_is_dragged_onto(hand):
    hand.double_click(EMPTY)
    grow = hand.choose_from_search("dilate region")
    hand.drag(grow, hand.on_wire("blobs.inRegion"))
    assert hand.session.body.wires["blobs.inRegion"] == f"{grow}.outRegion"


def test_selected_nodes_move_together_in_one_step(hand):
    before = {name: item.pos() for name, item in hand.canvas.mirror.nodes.items()}
    hand.click("bright")
    hand.click("blobs", modifier=Qt.KeyboardModifier.ShiftModifier)
    hand.drag("blobs", hand.at("blobs") + QPoint(0, 30))
    moved = {name for name, at in hand.session.body.layout.positions.items() if QPointF(*at) != before[name]}
    assert moved == set(hand.session.selection) == {"bright", "blobs"}
    press(hand.studio, "Ctrl+Z")
    assert {name: item.pos() for name, item in hand.canvas.mirror.nodes.items()} == before


def test_copy_and_paste_keep_the_wires_between_the_nodes(hand):
    hand.drag(hand.at("bright") - QPoint(0, 30), hand.at("blobs") + QPoint(0, 20))
    assert not hand.view.selected_pipes()
    press(hand.studio, "Ctrl+C")
    press(hand.studio, "Ctrl+V")
    assert hand.session.body.wires["blobs_2.inRegion"] == "bright_2.outRegion"
    QApplication.clipboard().setText("[1]")
    press(hand.studio, "Ctrl+V")
    assert hand.canvas.notice.text() == "The clipboard holds no nodes."


def test_a_comment_frame_carries_its_nodes_and_is_deleted_without_them(hand):
    hand.click("blobs")
    with answering("Find the <b>parts</b>"):
        press(hand.studio, "C")
    hand.canvas.fit()
    nodes, frame = hand.canvas.mirror.nodes, hand.canvas.mirror.comments["comment"]
    heading, offset = hand.view.mapFromScene(frame.pos() + QPointF(40, 10)), nodes["blobs"].pos() - frame.pos()
    hand.drag(heading, heading + QPoint(0, 25))
    comment, layout = hand.session.body.layout.comments["comment"], hand.session.body.layout
    assert comment.text == "Find the <b>parts</b>" and hand.session.history.to_undo.label == "Move"
    assert (QPointF(*layout.positions["blobs"]) - QPointF(comment.x, comment.y) - offset).manhattanLength() <= 1
    press(hand.studio, "Del")
    assert not hand.session.body.layout.comments and "blobs" in hand.session.body.nodes


def test_comment_frames_are_copied_with_the_nodes_or_alone(hand):
    hand.click("blobs")
    with answering("Parts"):
        press(hand.studio, "C")
    for keys in ("Ctrl+A", "Ctrl+D"):
        press(hand.studio, keys)
    layout = hand.session.body.layout
    assert [frame.text for frame in layout.comments.values()] == ["Parts", "Parts"]
    frames, nodes = hand.canvas.mirror.comments, hand.canvas.mirror.nodes
    assert frames["comment_2"].sceneBoundingRect().contains(nodes["blobs_2"].sceneBoundingRect())
    press(hand.studio, "Del")
    assert list(hand.session.body.layout.comments) == ["comment"]
    hand.canvas.fit()
    hand.click(hand.view.mapFromScene(frames["comment"].pos() + QPointF(40, 10)))
    press(hand.studio, "Ctrl+D")
    assert len(hand.session.body.layout.comments) == 2 and len(hand.session.body.nodes) == 3


def test_arrange_parts_nodes_that_overlap(hand):
    hand.drag("count", hand.at("bright") + QPoint(5, 5))
    press(hand.studio, "Ctrl+L")
    frames = [item.sceneBoundingRect() for item in hand.canvas.mirror.nodes.values()]
    assert not any(one.intersects(other) for one, other in combinations(frames, 2))


def test_a_wire_goes_around_a_node_that_it_does_not_feed(studio, tmp_path):
    hand = opened(studio, tmp_path)
    hand.drag("bright.outRegion", "outputs.")
    wire = next(item for look, item in hand.canvas.mirror.wires.items() if look.target.port == "region")
    assert not wire.collidesWithItem(hand.canvas.mirror.nodes["blobs"])


def test_a_field_is_shown_as_a_port_and_wired_to_a_new_output(studio, tmp_path):
    hand = opened(studio, tmp_path, counting(box=node("RegionBoundingBox", inRegion="@blobs.outBlobs")))
    hand.click("box.outBoundingBox", button=RIGHT)
    choose_from_menu("Show Field as Port", "width")
    hand.drag("box.outBoundingBox.width", "outputs.")
    assert list(value(hand.session, "outputs.width")) == [4, 8, 12]


def test_the_right_button_pans_without_a_menu(hand):
    before = hand.at("blobs")
    hand.drag(EMPTY, (430, 48), button=RIGHT)
    assert (hand.at("blobs") - before - QPoint(30, 40)).manhattanLength() <= 2
    assert QApplication.activePopupWidget() is None


def test_a_double_click_in_the_toolbox_continues_the_chain(hand):
    hand.click("bright")
    toolbox = hand.studio.toolbox
    toolbox.query.setText("RegionArea")
    row = toolbox.tree.visualItemRect(toolbox.tree.currentItem()).center()
    QTest.mouseClick(toolbox.tree.viewport(), LEFT, NO_KEY, row)
    QTest.mouseDClick(toolbox.tree.viewport(), LEFT, NO_KEY, row)
    assert value(hand.session, "region_area.outArea") == 224


def test_the_first_filter_of_a_project_is_wired_to_its_picture(studio):
    studio.files.new()
    type_into(studio.toolbox.query, "ThresholdToRegion")
    assert studio.session.body.wires == {"threshold_to_region.inImage": "inputs.image"}


def test_a_form_is_wired_by_typing_one_name_after_another(studio):
    studio.files.new()
    for name in ("FieldMasks", "ExtractText", "ReadText", "GetFieldValue"):
        QTest.keyClicks(studio.toolbox.query, name)
        QTest.keyClick(studio.toolbox.query, Qt.Key.Key_Return)
    assert studio.session.body.wires == {
        "field_masks.inImage": "inputs.image",
        "extract_text.inImage": "inputs.image",
        "extract_text.inRoi": "field_masks.outRectangles",
        "read_text.inCharacters": "extract_text.outCharacters",
        "get_field_value.inValues": "read_text.outCharacters",
    }


def test_f1_opens_the_help_of_the_selected_filter(hand):
    hand.click("blobs")
    press(hand.studio, "F1")
    assert "inConnectivity" in hand.studio.commands.help.page.toPlainText()


def test_an_unknown_filter_keeps_its_place_and_its_wires(studio, tmp_path):
    hand = opened(studio, tmp_path, counting(odd=node("NoSuchFilter", inThing="@blobs.outBlobs")))
    hand.click("odd")
    assert "no filter called" in hand.status("odd").error
    assert Address("odd", "inThing") in [wire.target for wire in hand.canvas.mirror.wires]
