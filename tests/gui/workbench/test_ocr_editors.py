from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageFont
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

import glyphwire
from glyphwire.gui.workbench.font.editor import FontEditor
from glyphwire.gui.workbench.segmentation import SegmentationEditor
from glyphwire.project.model import Address
from glyphwire_filters.core import Box, Mask
from glyphwire_filters.core.values import to_json
from tests.gui.driving import answering, click, press, settle, type_into, wait_for
from tests.gui.preview.pen import Pen, on_screen, open_project
from tests.gui.workbench.lines import printed

NODES = {"cut": "ExtractText", "read": "ReadText"}
WIRES = {"cut.inImage": "inputs.image", "read.inCharacters": "cut.outCharacters", "outputs.text": "read.outCharacters"}
LINES = ["KXAE47", "EA7K4X", "4XK7EA", "A4EX7K"]


@pytest.fixture(autouse=True)
def not_modal(monkeypatch):
    """Or `answering` would take the editor for a question."""
    monkeypatch.setattr(FontEditor, "setWindowModality", lambda *_: None)


def opened(studio, node, kind):
    studio.session.select([node])
    settle(studio.session)
    click(next(button for button in studio.properties.page.findChildren(QPushButton) if button.text().endswith("…")))
    return studio.findChild(kind)


def font_editor(studio, folder, pictures):
    open_project(studio, folder, NODES, WIRES, pictures)
    return opened(studio, "read", FontEditor)


def label_line(editor, text):
    type_into(editor.collector.text, text)
    settle(editor.session)


def characters(editor):
    return "".join(sample.character for sample in editor.draft.samples)


def click_tile(grid, row, **how):
    grid.setFocus()
    click(grid.viewport(), grid.visualRect(grid.model().index(row, 0)).center(), **how)


def discard(editor):
    with answering("Discard"):
        editor.close()


def test_label_three_lines_train_a_font_and_read_a_fourth(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [printed(line, seed=seed) for seed, line in enumerate(LINES)])
    session, text = studio.session, Address("outputs", "text")
    for line in LINES[:3]:
        label_line(editor, line)
    assert session.sample.name == "3.png" and session.value(text) != LINES[3]
    click(editor.train)
    wait_for(lambda: editor.draft.is_trained)
    assert editor.status.text().startswith("Trained on 18 samples of 6 characters")
    click(editor.save)
    settle(session)
    assert session.value(text) == LINES[3]
    assert session.body.nodes["read"].parameters["inModelFile"] == "read_font.gwmodel"
    press(studio, "Ctrl+S")
    assert glyphwire.load(session.path).run(image=printed("77KEXA", seed=9))["text"] == "77KEXA"

    editor = opened(studio, "read", FontEditor)  # The samples came back from the model's file.
    assert characters(editor) == "".join(LINES[:3])
    label_line(editor, LINES[3])
    click(editor.save)
    wait_for(lambda: session.body.nodes["read"].parameters["inModelFile"] == "read_font_2.gwmodel")
    session.undo()
    assert session.body.nodes["read"].parameters["inModelFile"] == "read_font.gwmodel"


def test_a_confusion_leads_to_its_sample_which_is_relabelled_or_deleted(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [printed("KKKKKKKKOOOOOOOO"), printed("OO")])
    label_line(editor, "KKKKKKKKOOOOOOOO")
    label_line(editor, "ZZ")  # A mistake, which no font can learn.
    click(editor.train)
    wait_for(lambda: editor.draft.is_trained)
    groups, grid = editor.browser.groups, editor.browser.grid
    [confusion] = groups.findItems(" Z ", Qt.MatchFlag.MatchStartsWith)
    click(groups.viewport(), groups.visualItemRect(confusion).center())
    assert [sample.character for sample in grid.items] == ["Z"]
    assert len(editor.recipe.preview.pictures) > 1
    click_tile(grid, 0)
    QTest.keyClick(grid, "O")
    assert sorted(characters(editor)) == sorted("K" * 8 + "O" * 9 + "Z")
    click_tile(grid, 17)
    QTest.keyClick(grid, Qt.Key.Key_Delete)
    assert "Z" not in characters(editor) and not editor.draft.is_trained
    press(editor, "Ctrl+Z")
    assert "Z" in characters(editor)
    discard(editor)
    assert not studio.session.modified


def test_a_line_whose_pieces_do_not_match_its_text_is_mended_before_it_is_taken(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [printed("K-XO")])
    collector, keys = editor.collector, Qt.KeyboardModifier

    def click_piece(index, modifier=keys.NoModifier):
        middle = collector.line.pieces[index].box.to_rectangle().centre
        click(collector.view, on_screen(collector.view, middle), modifier=modifier)

    label_line(editor, "KX")
    assert characters(editor) == ""
    whole = collector.line.kept[3].area
    click_piece(3, keys.ControlModifier)
    assert len(collector.line.kept) == 5
    click_piece(3, keys.ShiftModifier)
    click_piece(1)
    label_line(editor, "KX O")
    assert characters(editor) == "KXO" and editor.draft.samples[2].region.area == whole
    discard(editor)


def test_the_fields_of_a_form_are_labelled_one_after_another_each_filling_the_view(studio, tmp_path):
    form = np.full((900, 1200), 210, np.uint8)
    form[100:180, 100:208], form[600:680, 800:908] = printed("KX"), printed("47")
    fields = [replace(Mask.of(Box(x, y, 108, 80)), name=name) for name, x, y in (("lot", 100, 100), ("day", 800, 600))]
    nodes = {
        "fields": ("FieldMasks", {"inMasks": to_json(fields)}),
        "ink": "ThresholdToRegion",
        "blobs": "SplitRegionIntoBlobs",
        "read": "ReadText",
    }
    wires = {"fields.inImage": "inputs.image", "ink.inImage": "inputs.image", "ink.inRoi": "fields.outMasks"}
    wires |= {"blobs.inRegion": "ink.outRegion", "read.inCharacters": "blobs.outBlobs"}
    open_project(studio, tmp_path, nodes, wires, [form])
    editor = opened(studio, "read", FontEditor)
    rows = Pen(studio).pane.stage.details.table.model()
    assert [rows.headerData(row, Qt.Orientation.Vertical) for row in range(2)] == ["lot", "day"]
    for text, middle in (("KX", (154, 140)), ("47", (854, 640))):
        viewport = editor.collector.view.viewport
        assert viewport.scale > 2 and viewport.centre == pytest.approx(middle, abs=8)
        label_line(editor, text)
    assert characters(editor) == "KX47"
    discard(editor)


def test_labels_that_were_not_saved_come_back_after_a_crash(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [printed("KX")])
    label_line(editor, "KX")
    wait_for(editor.backup.path.exists)
    regions = [sample.region for sample in editor.draft.samples]
    editor.deleteLater()  # Without being closed.
    wait_for(lambda: studio.findChild(FontEditor) is None)
    editor = opened(studio, "read", FontEditor)
    assert characters(editor) == "KX" and [sample.region for sample in editor.draft.samples] == regions
    discard(editor)
    assert not editor.backup.path.exists()


def test_touching_characters_are_cut_to_fit_the_text_and_shown_before_they_are_taken(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [printed("0808", pitch=19)])
    assert len(editor.collector.line.kept) < 4
    label_line(editor, "0808")
    assert characters(editor) == "" and len(editor.collector.line.kept) == 4
    label_line(editor, "0808")
    assert characters(editor) == "0808"
    label_line(editor, "O8O8")  # The only sample has come round again.
    label_line(editor, "O8O8")
    assert characters(editor) == "O8O8"
    discard(editor)


def test_samples_come_from_a_font_file_and_the_settings_change_their_preview(studio, tmp_path):
    editor = font_editor(studio, tmp_path, [])
    (tmp_path / "font.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    with answering(str(tmp_path / "font.ttf"), "123"):
        click(editor.collector.from_font)
    assert characters(editor) == "123"
    type_into(editor.recipe.editors["normalization_size"].fields["height"].box, "32")
    assert editor.recipe.preview.pictures.shape[1] == 32
    type_into(editor.recipe.editors["normalization_size"].fields["height"].box, "999")
    assert "4 to 64" in editor.recipe.fault.text()
    discard(editor)


@pytest.mark.parametrize("polarity", ["dark", "bright"])
def test_the_segmentation_editor_shows_the_cuts_of_each_setting(studio, tmp_path, polarity):
    open_project(studio, tmp_path, NODES, WIRES, [printed("KX47"), printed("AE", ink=220, paper=30)])
    editor, session = opened(studio, "cut", SegmentationEditor), studio.session
    assert editor.verdict.text() == "4 characters"
    thin = sum(region.area for _, region in editor.glyphs.items)
    type_into(editor.settings.fields["boldness"].box, "0.8")
    settle(session)
    assert sum(region.area for _, region in editor.glyphs.items) > 1.1 * thin
    click_tile(editor.glyphs, 2)
    assert editor.original.layers[0].extent(2).mean(0)[0] == pytest.approx(20 + 34 * 2.5, abs=3)
    assert editor.original.layers[0].selected == {2}
    QTest.keyClicks(editor.settings.fields["polarity"].box, polarity)
    click(editor.stepper.on)
    settle(session)
    assert (editor.verdict.text() == "2 characters") == (polarity == "bright")
    assert session.body.nodes["cut"].parameters["inSegmentationModel"]["polarity"] == polarity
