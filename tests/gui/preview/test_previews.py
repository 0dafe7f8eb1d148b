import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui import editing
from glyphwire.gui.canvas.status import node_thumbnail
from glyphwire.gui.preview.layers import HIGHLIGHT
from glyphwire.gui.preview.table import ValueTable
from glyphwire.project.file import read_project
from glyphwire.project.model import Address
from glyphwire_filters.core import Box, Mask, shipped
from glyphwire_filters.core.values import to_json
from tests.gui.driving import LEFT, NO_KEY, choose_from_menu, click, drag, settle, wait_for
from tests.gui.preview.pen import SQUARES, Pen, on_screen, open_project, squares, wheel
from tests.gui.workbench.lines import printed

BLOBS = {"bright": ("ThresholdToRegion", {"inMinValue": 128}), "blobs": "SplitRegionIntoBlobs", "areas": "RegionArea"}
BLOB_WIRES = {
    "bright.inImage": "inputs.image",
    "blobs.inRegion": "bright.outRegion",
    "areas.inRegion": "blobs.outBlobs",
}
READER = {"cut": "ExtractText", "read": "ReadText"}
READER_WIRES = {"cut.inImage": "inputs.image", "read.inCharacters": "cut.outCharacters"}


def click_row(table, row):
    click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())


def test_regions_lie_over_their_picture_and_the_pixel_under_the_mouse_is_told(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    pen = Pen(studio, "bright")
    red, green, _ = pen.colour_at((95, 45))
    assert green > red + 40
    assert pen.colour_at((60, 60)) == (40, 40, 40)
    QTest.mouseMove(pen.view, on_screen(pen.view, (25.5, 30.5)))
    assert pen.view.readout.split("   ·   ") == ["200%", "x 25  y 30", "grey 200"]


def test_the_wheel_zooms_around_the_mouse_and_a_drag_pans(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    view, at = Pen(studio, "blobs").view, QPoint(100, 80)
    before = view.viewport.to_picture(100, 80)
    wheel(view, at, 3)
    assert view.viewport.scale == pytest.approx(2 * 1.25**3)
    drag(view, at, QPoint(140, 100))
    assert view.viewport.to_picture(140, 100) == pytest.approx(before)


def test_rows_shapes_and_bars_select_each_other_also_when_sorted(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    pen = Pen(studio, "areas")
    table, plot = pen.pane.stage.details.table, pen.pane.stage.details.plot
    assert plot.values.tolist() == [400, 900, 100]
    click(table.horizontalHeader().viewport(), QPoint(20, 5))
    assert [table.model().index(row, 0).data() for row in range(3)] == ["100", "400", "900"]
    pen.click((95, 45))
    assert [index.data() for index in table.selectedIndexes()] == ["900"]
    click_row(table, 1)
    assert plot.selected == {0}
    assert pen.colour_at((20, 30)) == HIGHLIGHT.getRgb()[:3]
    click(plot, QPoint(plot.width() - 30, plot.height() // 2))
    assert [index.data() for index in table.selectedIndexes()] == ["100"]


def test_results_on_a_crop_are_carried_back_to_the_original(studio, tmp_path):
    nodes = {
        **BLOBS,
        "crop": ("CropImage", {"inBox": {"x": 70, "y": 20, "width": 100, "height": 60}}),
        "flip": "MirrorImage",
    }
    wires = {
        **BLOB_WIRES,
        "crop.inImage": "inputs.image",
        "flip.inImage": "crop.outImage",
        "bright.inImage": "flip.outImage",
    }
    open_project(studio, tmp_path, nodes, wires)
    pen = Pen(studio, "blobs")
    assert pen.view.picture.image.shape == (60, 100)
    click(pen.pane.on_original)
    assert pen.view.picture.image.shape == (100, 200)
    found = sorted(pen.view.layers[0].extent(element).mean(0).tolist() for element in range(2))
    assert found == [[x + side / 2, y + side / 2] for x, y, side in SQUARES[1:]]


def test_each_of_an_array_of_crops_is_shown_for_its_row_and_all_on_the_original(studio, tmp_path):
    nodes = {**BLOBS, "crops": ("CropImageToRegion", {"inMargin": 2}), "inner": BLOBS["bright"]}
    wires = {
        **BLOB_WIRES,
        "crops.inImage": "inputs.image",
        "crops.inRoi": "blobs.outBlobs",
        "inner.inImage": "crops.outImage",
    }
    open_project(studio, tmp_path, nodes, wires)
    pen = Pen(studio, "inner")
    click_row(pen.pane.stage.details.table, 1)
    assert pen.view.picture.image.shape == (34, 34)
    click(pen.pane.on_original)
    assert pen.view.layers[0].extent(2).mean(0).tolist() == [145, 55]
    assert pen.view.overlay is None  # A mask drawn here would not be in the crops' coordinates.


def test_other_results_are_stacked_from_the_menu(studio, tmp_path):
    nodes = {**BLOBS, "boxes": "RegionBoundingBox"}
    open_project(studio, tmp_path, nodes, {**BLOB_WIRES, "boxes.inRegion": "blobs.outBlobs"})
    pen = Pen(studio, "bright")
    pen.pane.layers_menu.popup(QPoint())
    choose_from_menu("boxes.outBoundingBox")
    assert pen.view.layers[1].extent(0).tolist() == [[20, 20], [40, 40]]


def test_a_pinned_preview_keeps_its_port_and_shares_the_zoom(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    pen = Pen(studio, "blobs")
    click(pen.pane.pin)
    pinned = pen.panel.panes[1]
    pen.select("bright")
    studio.session.set_parameter(Address("bright", "inMinValue"), 0)
    settle(studio.session)
    assert pinned.summary.text() == "1 region"
    wheel(pinned.view, QPoint(50, 50), 2)
    assert (pen.view.viewport.centre, pen.view.viewport.scale) == (pinned.view.viewport.centre, 2 * 1.25**2)
    click(pinned.link)
    wheel(pinned.view, QPoint(50, 50), 2)
    assert pen.view.viewport.scale == 2 * 1.25**2
    click(pinned.pin)
    assert pen.panel.panes == [pen.pane]


def test_a_pin_follows_its_node_and_is_saved(studio, tmp_path):
    path = open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    pen = Pen(studio, "blobs")
    click(pen.pane.pin)
    editing.rename(studio.session, "blobs", "parts")
    studio.files.save()
    studio.close_project()
    assert pen.panel.panes == [pen.pane]
    studio.files.open(path)
    settle(studio.session)
    assert [(pane.title.text(), pane.summary.text()) for pane in pen.panel.panes[1:]] == [
        ("parts.outBlobs", "3 regions")
    ]


def test_the_samples_behind_a_model_are_not_drawn_over_the_picture(studio, tmp_path):
    nodes = {
        "cut": "ExtractText",
        "samples": ("MakeCharacterSamples", {"inCharacters": "47"}),
        "font": "TrainOcr_Clusters",
    }
    wires = {
        "cut.inImage": "inputs.image",
        "samples.inCharacterRegions": "cut.outCharacters",
        "font.inCharacterSamples": "samples.outCharacterSamples",
    }
    open_project(studio, tmp_path, nodes, wires, [printed("47")])
    assert Pen(studio, "samples").view.layers
    pen = Pen(studio, "font")
    assert pen.pane.stage.scene.value and not pen.view.layers


def test_a_copied_table_keeps_numbers_and_disarms_formulas(qtbot):
    qtbot.addWidget(table := ValueTable())
    table.show_value({"a": -2.5, "b": "=1+1", "c": "x\ty"})
    table.selectAll()
    QTest.keySequence(table, QKeySequence.StandardKey.Copy)
    assert QApplication.clipboard().text() == "value\n-2.5\n'=1+1\nx y"


def test_window_and_level_spread_a_16_bit_picture(studio, tmp_path):
    open_project(studio, tmp_path, {}, {}, [squares((100, 120, 200)).astype(np.uint16) * 20])
    pen = Pen(studio, "inputs")
    assert pen.colour_at((30, 30))[0] == pytest.approx(255 * 2000 / 4000, abs=1)
    pen.pane.levels_menu.popup(QPoint())
    histogram = pen.pane.levels_menu.histogram
    QTest.mouseClick(histogram, LEFT, NO_KEY, QPoint(round(histogram.x_of(1900)), 50))
    pen.pane.levels_menu.close()
    assert pen.colour_at((95, 45))[0] == pytest.approx(255 * (2400 - 1900) / 2100, abs=3)


@pytest.mark.parametrize("wires_transform", [False, True])
def test_a_reading_shows_its_characters_on_the_picture_that_their_boxes_are_in(studio, tmp_path, wires_transform):
    wires = READER_WIRES | ({"read.inTransform": "cut.outTransform"} if wires_transform else {})
    open_project(studio, tmp_path, READER, wires, [printed("27#4")])
    pen = Pen(studio, "read")
    assert pen.view.picture.image is pen.value("cut.inImage" if wires_transform else "cut.outImage")
    reading = pen.pane.stage.details.reading
    assert reading.verdict.text().startswith("Refused")
    cards = [reading.cards.model().index(row).data(Qt.ItemDataRole.AccessibleTextRole) for row in range(4)]
    assert [card[0] for card in cards if "refused" not in card] == ["2", "7", "4"]
    click_row(reading.cards, 1)
    assert pen.view.layers[0].selected == {1}


def test_a_shape_in_millimetres_is_drawn_where_it_was_measured(studio):
    path = shipped("projects/measure_part/measure_part.gwproj")
    studio.session.open(read_project(path), path)
    wires = studio.session.checked_body.wires
    target, source = next(wire for wire in wires.items() if wire[0].port == "inShape" and wire[1].port == "outCircle")
    pen = Pen(studio, target.node)
    assert pen.view.layers[0].extent().mean(0) == pytest.approx(pen.value(str(source)).centre, abs=0.5)


def test_stale_results_are_dimmed_until_new_ones_come(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES)
    pen, session = Pen(studio, "inputs"), studio.session
    session.show_results(session.entry_results, stale=True)
    wait_for(lambda: pen.colour_at((95, 45))[0] < 120, seconds=10)
    session.show_results(session.entry_results, stale=False)
    assert pen.colour_at((95, 45)) == (200, 200, 200)


def test_nil_errors_and_missing_wires_name_the_node_that_caused_them(studio, tmp_path):
    nodes = {
        "parse": ("ParseInteger", {"inString": "none"}),
        "after_nil": "CopyObject",
        "doubt": ("ParseInteger", {"inString": "4\ufffd"}),
        "wrong": ("ThresholdToRegion", {"inMinValue": 9, "inMaxValue": 1}),
        "after_error": "RegionArea",
        "unwired": "RegionArea",
        "save": ("SaveImage", {"inFile": "copy.png"}),
    }
    wires = {"wrong.inImage": "inputs.image", "after_error.inRegion": "wrong.outRegion", "save.inImage": "inputs.image"}
    open_project(studio, tmp_path, nodes, {**wires, "after_nil.inValue": "parse.outValue"})
    for node, told in (("after_nil", "Nil.  parse found nothing"), ("after_error", "Not run.  wrong.inMaxValue: ")):
        assert Pen(studio, node).pane.remark.text().startswith(told)
    assert "refused" in Pen(studio, "doubt").pane.remark.text()
    assert "unwired.inRegion" in Pen(studio, "unwired").pane.remark.text()


def test_without_a_sample_the_preview_says_what_to_do(studio, tmp_path):
    open_project(studio, tmp_path, BLOBS, BLOB_WIRES, pictures=[])
    pane = Pen(studio, "blobs").pane
    assert pane.notice.isVisible()
    assert "Add sample pictures" in pane.notice.text.text()


def test_fields_that_are_cut_out_keep_their_names_and_are_not_drawn_over_each_other(studio, tmp_path):
    form = np.vstack([printed("20"), printed("47")])
    fields = [Mask(Mask.of(Box(0, y, 108, 80)).shapes, name) for name, y in (("lot", 0), ("day", 80))]
    nodes = {
        "fields": ("FieldMasks", {"inMasks": to_json(fields)}),
        "day": ("GetFieldValue", {"inName": "day"}),
        "alone": ("ExtractText", {"inRoi": to_json(Box(0, 0, 108, 80).to_rectangle())}),
    }
    wires = {"fields.inImage": "inputs.image", "cut.inRoi": "fields.outRectangles", "alone.inImage": "inputs.image"}
    wires |= {"day.inValues": "read.outCharacters", "day.inMasks": "fields.outMasks"}
    open_project(studio, tmp_path, nodes | READER, wires | READER_WIRES, [form])
    pen = Pen(studio, "read")
    assert pen.pane.stage.scene.names == ["lot", "day"]
    assert pen.value("day.outValue") == "47"
    both, alone = (
        node_thumbnail(studio.session, studio.canvas.mirror.nodes[node].look, 120, 60) for node in ("cut", "alone")
    )
    assert both == alone
