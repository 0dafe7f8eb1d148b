import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from glyphwire.gui import editing
from glyphwire.gui.preview.editors.grey_levels import GreyLevelEditor
from glyphwire.gui.preview.histogram import Histogram
from glyphwire.project.model import Address
from glyphwire.project.terminals import Side
from glyphwire_filters.core import Box, Circle, Point, Polyline, Rectangle, Segment
from tests.gui.driving import LEFT, NO_KEY, click, drag, press, settle, type_into
from tests.gui.preview.pen import Pen, move_mouse, open_project

SHIFT = Qt.KeyboardModifier.ShiftModifier


def pen_on(studio, folder, kind, **parameters):
    open_project(studio, folder, {"node": (kind, parameters)}, {"node.inImage": "inputs.image"})
    return Pen(studio, "node")


def pen_on_mask(studio, folder):
    """The threshold takes every pixel, so its region is the mask."""
    return pen_on(studio, folder, "ThresholdToRegion", inMinValue=0)


def shape_pen(studio, folder, kind):
    open_project(studio, folder, {"node": kind}, {})
    return Pen(studio, "node")


def test_a_point_is_clicked_dragged_nudged_and_typed(studio, tmp_path):
    pen = shape_pen(studio, tmp_path, "CreateCoordinateSystemFromPoint")
    pen.click((30, 40))
    assert pen.value("node.inPoint") == (30, 40)
    pen.drag((30, 40), (60, 20))
    for keys in ("Right", "Shift+Down"):
        press(studio, keys)
    assert pen.value("node.inPoint") == (61, 30)
    type_into(pen.toolbar.numbers.fields[0], "12.25")
    assert pen.value("node.inPoint") == (12.25, 30)


def test_each_of_a_nodes_inputs_is_drawn_with_the_others_in_sight(studio, tmp_path):
    pen = shape_pen(studio, tmp_path, "PointToPointDistance")
    pen.click((10, 10))
    click(studio.properties.page.buttons["inPoint2", "draw"])
    assert pen.view.layers[-1].extent().tolist() == [[10, 10], [10, 10]]
    pen.click((40, 50))
    assert pen.value("node.outDistance") == 50


def test_a_segment_has_a_handle_at_each_end_and_shift_keeps_it_level(studio, tmp_path):
    pen = shape_pen(studio, tmp_path, "SegmentLength")
    pen.drag((10, 10), (90, 50))
    pen.drag((10, 10), (20, 30))
    assert pen.value("node.inSegment") == Segment(Point(20, 30), Point(90, 50))
    pen.drag((90, 50), (120, 33), modifier=SHIFT)
    assert pen.value("node.inSegment").end.y == 30


def test_a_circle_is_resized_by_its_rim_and_moved_by_its_inside(studio, tmp_path):
    pen = pen_on(studio, tmp_path, "FitCircleToEdges")
    pen.drag((50, 50), (70, 50))
    pen.drag((50, 70), (50, 80))
    pen.drag((55, 55), (65, 50))
    assert pen.value("node.inFittingField") == Circle(Point(60, 45), 30)


def test_a_path_gains_and_loses_corners(studio, tmp_path):
    pen = pen_on(studio, tmp_path, "ImageAlongPath")
    pen.click((10, 10), (60, 10), (99, 99))
    press(studio, "Backspace")
    pen.double_click((60, 60))
    assert pen.value("node.inPath") == Polyline.through([(10, 10), (60, 10), (60, 60)])
    pen.select("node")
    pen.double_click((60, 30))
    pen.drag((60, 30), (90, 30))
    press(studio, "Up")
    pen.double_click((10, 10))
    assert pen.value("node.inPath") == Polyline.through([(60, 10), (90, 29), (60, 60)])


def test_a_crop_is_drawn_on_the_picture_before_it_with_the_crop_beside(studio, tmp_path):
    pen = pen_on(studio, tmp_path, "CropImage")
    assert "inBox" in pen.pane.remark.text()
    pen.drag((110, 60), (80, 30))
    assert pen.value("node.inBox") == Box(80, 30, 30, 30)
    assert pen.view.picture.image.shape == (100, 200)
    assert pen.pane.stage.details.crop.picture.image.shape == (30, 30)
    pen.select("node")
    pen.drag((110, 45), (130, 90))
    assert pen.value("node.inBox") == Box(80, 30, 50, 30)
    press(studio, "Ctrl+Z")
    assert pen.value("node.inBox") == Box(80, 30, 30, 30)


def test_a_rectangle_is_turned_by_its_knob_and_resized_along_its_own_sides(studio, tmp_path):
    pen = shape_pen(studio, tmp_path, "RectangleCorners")
    pen.drag((40, 40), (100, 60))
    pen.drag((70, 29), (120, 50))
    assert pen.value("node.inRectangle") == Rectangle(Point(70, 50), 60, 20, 90)
    pen.drag((70, 80), (70, 90))
    assert pen.value("node.inRectangle") == Rectangle(Point(70, 55), 70, 20, 90)


def test_selecting_a_threshold_shows_how_to_draw_its_mask(studio, tmp_path):
    pen = pen_on_mask(studio, tmp_path)
    assert all(button.isVisible() for button in pen.toolbar.buttons.values())
    assert "drag on the picture" in pen.toolbar.hint.text()
    pen.drag((10, 10), (50, 50))  # With no tool, a drag only pans.
    assert not studio.session.modified


@pytest.mark.parametrize(
    ("tool", "start", "end", "area"),
    [
        ("Rectangle", (10, 20), (70, 60), 60 * 40),
        ("Ellipse", (10, 20), (70, 60), np.pi * 30 * 20),
        ("Rotated rectangle", (20, 20), (84, 68), 80 * 20),
    ],
)
def test_a_dragged_mask_shape_covers_its_area(studio, tmp_path, tool, start, end, area):
    pen = pen_on_mask(studio, tmp_path)
    pen.take(tool)
    pen.drag(start, end)
    assert pen.value("node.outRegion").area == pytest.approx(area, rel=0.01)


def test_mask_shapes_add_subtract_and_stay_editable(studio, tmp_path):
    pen = pen_on_mask(studio, tmp_path)
    press(studio, "P")
    pen.click((10, 10), (110, 10), (110, 90), (10, 90), (10, 10))
    click(pen.toolbar.subtracts)
    pen.take("Rectangle")
    pen.drag((30, 30), (70, 70))
    assert pen.value("node.outRegion").area == 100 * 80 - 40 * 40
    pen.click((20, 20))
    pen.drag((110, 90), (110, 10))
    pen.click((50, 70))
    press(studio, "Del")
    assert pen.value("node.outRegion").area == 100 * 80 / 2
    click(pen.toolbar.clear)
    assert studio.session.body.nodes["node"].parameters["inRoi"] is None


def test_a_stroke_is_one_undo_step_and_the_eraser_takes_it_back(studio, tmp_path):
    pen = pen_on_mask(studio, tmp_path)
    pen.take("Brush")
    type_into(pen.toolbar.brush, "5")
    pen.stroke((20, 20), (120, 20), (120, 80))
    painted = np.asarray(pen.value("node.outRegion"))
    assert painted.sum() == pytest.approx(160 * 10 + np.pi * 25, rel=0.02)
    pen.take("Eraser")
    pen.stroke((70, 0), (70, 50))
    assert np.argwhere(painted & ~np.asarray(pen.value("node.outRegion"))).shape == (100, 2)
    press(studio, "Ctrl+Z")
    assert np.array_equal(pen.value("node.outRegion"), painted)
    press(studio, "Ctrl+Z")
    assert not studio.session.modified


def test_named_fields_are_drawn_renamed_and_trimmed(studio, tmp_path):
    pen = pen_on(studio, tmp_path, "FieldMasks")
    for name, start, end in (("lot", (10, 10), (60, 40)), ("date", (100, 10), (160, 40))):
        pen.take("Rectangle")
        pen.drag(start, end)
        type_into(pen.toolbar.numbers.name, name)
    type_into(pen.toolbar.numbers.name, "lot")  # Taken.
    pen.click((30, 25))
    pen.take("Eraser")
    pen.stroke((30, 0), (30, 50))
    pen.take("Ellipse")
    pen.drag((10, 60), (60, 90), modifier=SHIFT)
    assert [(mask.name, len(mask.shapes)) for mask in pen.value("node.inMasks")] == [("lot", 3), ("date", 1)]


def test_with_an_alignment_the_mask_is_stored_in_the_parts_frame_and_lands_where_it_was_drawn(studio, tmp_path):
    nodes = {"part": ("CreateCoordinateSystemFromPoint", {"inPoint": {"x": 100, "y": 10}, "inAngle": 90, "inScale": 2})}
    nodes["node"] = "ThresholdToRegion", {"inMinValue": 0}
    wires = {"node.inImage": "inputs.image", "node.inRoiAlignment": "part.outCoordinateSystem"}
    open_project(studio, tmp_path, nodes, wires)
    pen = Pen(studio, "node")
    pen.take("Rectangle")
    pen.drag((40, 30), (80, 90))
    assert pen.value("node.inRoi").shapes[0].bounds == Rectangle(Point(25, 20), 30, 20)
    assert pen.value("node.outRegion").box == Box(40, 30, 40, 60)


def test_a_mask_that_was_made_a_global_parameter_can_still_be_drawn(studio, tmp_path):
    pen = pen_on_mask(studio, tmp_path)
    pen.take("Rectangle")
    pen.drag((10, 10), (50, 50))
    editing.make_input(studio.session, Address("node", "inRoi"), Side.GLOBALS)
    pen.select("node")
    pen.drag((30, 30), (90, 40))
    [terminal] = studio.session.project.globals.values()
    assert terminal.value["shapes"][0]["bounds"]["centre"] == {"x": 90, "y": 40}
    assert pen.value("node.outRegion").box == Box(70, 20, 40, 40)


def test_nothing_can_be_drawn_while_the_alignment_is_missing(studio, tmp_path):
    nodes = {"part": "CreateCoordinateSystemFromPoint", "node": "ThresholdToRegion"}
    wires = {"node.inImage": "inputs.image", "node.inRoiAlignment": "part.outCoordinateSystem"}
    open_project(studio, tmp_path, nodes, wires)
    pen = Pen(studio, "node")
    assert pen.view.overlay is None
    assert not pen.toolbar.isVisible()


def test_a_threshold_is_dragged_on_its_histogram_as_one_undo_step(studio, tmp_path):
    pen = pen_on(studio, tmp_path, "ThresholdToRegion")
    histogram = studio.findChild(GreyLevelEditor).histogram
    drag(histogram, *(QPoint(round(histogram.x_of(level)), 50) for level in (0, 220)))
    assert pen.value("node.inMinValue") == pytest.approx(220, abs=1)
    assert pen.value("node.outRegion").area == 0
    histogram.setFocus()
    for _ in range(3):
        press(studio, "Shift+Left")
    assert pen.value("node.outRegion").area == 400 + 900 + 100
    for _ in range(2):
        press(studio, "Ctrl+Z")
    settle(studio.session)
    assert not studio.session.modified


@pytest.mark.parametrize("kind", ["ThresholdToRegion", "FieldMasks", "ImageAlongPath"])
def test_after_any_jumble_of_clicks_keys_and_undos_the_editor_shows_what_the_project_holds(studio, tmp_path, kind):
    pen, chance = pen_on(studio, tmp_path, kind), random.Random(1)
    view, editor = pen.view, pen.pane.drawing.editor
    keys = [Qt.Key[f"Key_{name}"] for name in (*"RTEPBXVV", "Delete", "Return", "Escape", "Left")]
    actions = [
        lambda at: QTest.mousePress(view, LEFT, chance.choice([NO_KEY, SHIFT]), at),
        lambda at: move_mouse(view, at),
        lambda at: QTest.mouseRelease(view, LEFT, NO_KEY, at),
        lambda at: QTest.keyClick(view, chance.choice(keys)),
        lambda at: QTest.mouseDClick(view, LEFT, NO_KEY, at),
        lambda at: chance.choice([studio.session.undo, studio.session.redo])(),
    ]
    for action in chance.choices(actions, (3, 3, 3, 4, 1, 1), k=200):
        action(QPoint(1 + 25 * chance.randrange(8), 1 + 25 * chance.randrange(6)))
        stored = studio.session.body.nodes["node"].parameters.get(pen.pane.drawing.address.port)
        assert editor.kind.json(editor.items) == (stored or None)
    assert studio.session.modified


@pytest.mark.parametrize(("kind", "port"), [("ThresholdToRegion", "inMinValue"), ("ThresholdImage", "inThreshold")])
def test_the_histogram_shows_the_level_that_auto_chose(studio, tmp_path, kind, port):
    open_project(studio, tmp_path, {"ink": kind}, {"ink.inImage": "inputs.image"})
    Pen(studio, "ink")
    histogram = studio.properties.page.findChild(Histogram)
    assert 119 <= histogram.marks[port] <= 121 and histogram.idle[port].startswith("Auto: 1")  # Between 40 and 200.
