"""From an empty window to a number, with the mouse; then the same number from the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QPushButton

from glyphwire.engine.batch import judged
from glyphwire.gui.disk.examples import shipped_examples
from glyphwire.gui.preview.panel import PreviewPanel
from glyphwire.project.model import OUTPUTS
from glyphwire_filters.core.values import to_json
from tests.gui.driving import Hand, answering, click, drag, press, settle
from tests.gui.projects import value


def ticket(path):
    picture = Image.new("L", (480, 240), 215)
    pen = ImageDraw.Draw(picture)
    pen.text((30, 25), "SERIES 77", 40, ImageFont.load_default(40))
    pen.text((150, 125), "40296", 35, ImageFont.load_default(56))
    noisy = np.asarray(picture) + np.random.default_rng(0).normal(0, 5, (240, 480))
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(path)
    return path


def test_a_newcomer_reads_a_number_and_the_command_line_reads_the_same(studio, tmp_path):
    session, hand = studio.session, Hand(studio)
    click(next(button for button in studio.start_page.findChildren(QPushButton) if "New project" in button.text()))
    hand.view.zoom_by(0.55)
    names = ("LoadImage", "ThresholdToRegion", "SplitRegionIntoBlobs", "RecognizeCharacters", "ParseInteger")
    load, threshold, split, read, parse = (
        hand.drop_filter(name, (80 + 160 * column, 15)) for column, name in enumerate(names)
    )
    hand.drag(f"{load}.outImage", f"{threshold}.inImage")
    hand.drag(f"{threshold}.outRegion", f"{split}.inRegion")
    hand.drag(f"{split}.outBlobs", f"{read}.inCharacterRegions")
    hand.drag(f"{read}.outCharacters", f"{parse}.inString")

    hand.click(load)
    with answering(str(ticket(tmp_path / "ticket.png"))):
        click(studio.properties.page.editors["inFile"].browse_button)
    assert value(session, f"{parse}.outValue") is None  # The whole picture is not one number.

    hand.click(threshold)
    click(studio.properties.page.buttons["inRoi", "draw"])
    settle(session)
    pane = studio.findChild(PreviewPanel).main
    assert pane.drawing.toolbar.buttons["Rectangle"].isChecked()
    drag(pane.view, *(QPointF(*pane.view.viewport.to_screen(at).ravel()).toPoint() for at in ((130, 115), (350, 200))))
    assert hand.status(parse).text == "40296"

    hand.click(parse)
    click(studio.properties.page.buttons["outValue", "output"])
    with answering(str(tmp_path / "ticket")):
        press(studio, "Ctrl+S")
    assert not session.modified
    assert session.body.nodes[load].parameters["inFile"] == "ticket.png"

    command = [sys.executable, "-c", "from glyphwire.cli import main; main()", "run", session.path]
    row = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert row["outputs"] == {"value": value(session, "outputs.value")} == {"value": 40296}


def assert_gives_recorded_results(session):
    settle(session)
    assert not session.results.not_run, (session.title, session.results.errors)
    outputs = {name: to_json(value(session, f"{OUTPUTS}.{name}")) for name in session.project.graphs["Main"].outputs}
    assert judged(outputs, session.project.samples[0].expected) == ("ok", None), session.title


def test_every_example_opens_from_the_start_page_and_gives_its_recorded_results(studio, tmp_path):
    session, cards = studio.session, studio.start_page.examples
    assert cards.count() == len(shipped_examples()) > 5
    for row in range(cards.count()):
        cards.scrollToItem(cards.item(row))
        click(cards.viewport(), cards.visualItemRect(cards.item(row)).center())
        assert session.path.is_relative_to(tmp_path)
        assert_gives_recorded_results(session)
        assert not any(Hand(studio).status(node).error for node in session.body.nodes)
        press(studio, "Ctrl+W")
        assert not studio.has_project


@pytest.mark.parametrize("name", ["id_card", "production_year"])
def test_an_example_survives_undo_and_being_saved_elsewhere(studio, tmp_path, name):
    studio.files.open_example(next(example for example in shipped_examples() if example.file.stem == name))
    for keys in ("Ctrl+A", "Del"):
        press(studio, keys)
    assert not studio.session.body.nodes
    press(studio, "Ctrl+Z")
    assert studio.files.save_to(tmp_path / "copy.gwproj") and studio.files.open(tmp_path / "copy.gwproj")
    assert_gives_recorded_results(studio.session)
