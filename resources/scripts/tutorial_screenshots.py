"""Follow docs/tutorial.md in the studio, with mouse and keys, and retake its screenshots.

python -m resources.scripts.tutorial_screenshots
"""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton, QWidget

from glyphwire.gui.preview.panel import PreviewPanel
from glyphwire.gui.window import StudioWindow
from glyphwire.gui.workbench.filmstrip.panel import Filmstrip
from glyphwire.gui.workbench.font.editor import FontEditor
from resources.scripts.screenshots import ROOT, fresh_studio, save_screenshot
from tests.gui.driving import Hand, answering, choose_from_menu, click, drag, press, settle, type_into, wait_for
from tests.gui.preview.pen import on_screen

PLATES = ROOT / "projects/production_year/samples"
CHAIN = ("ThresholdToRegion", "SplitRegionIntoBlobs", "RecognizeCharacters", "ParseInteger")
MASK_CORNERS = ((172, 134), (336, 191))
TYPED_LINES = ("2013", "2098", "2021")


def click_button(parent: QWidget, text: str) -> None:
    click(next(button for button in parent.findChildren(QPushButton) if text in button.text() and button.isVisible()))


class Tutorial:
    """One method for each of the tutorial's steps. `show` is given each widget to picture, and the picture's name."""

    def __init__(self, studio: StudioWindow, folder: Path, show: Callable[[QWidget, str], None]) -> None:
        self.studio, self.session, self.folder, self.show = studio, studio.session, folder, show
        self.hand, self.film = Hand(studio), studio.findChild(Filmstrip)

    def follow(self) -> None:
        self.start_on_pictures()
        self.wire_the_chain()
        self.draw_the_mask()
        self.make_an_output_and_save()
        self.record_and_break()
        self.train_a_font()

    def start_on_pictures(self) -> None:
        click_button(self.studio.start_page, "New project")
        with answering(str(shutil.copytree(PLATES, self.folder / "samples"))):
            click_button(self.film, "Add a Folder")
        self._go_to("recent.jpg")

    def wire_the_chain(self) -> None:
        for name in CHAIN:
            type_into(self.studio.toolbox.query, name)
        self.hand.view.setFocus()
        press(self.studio, "Ctrl+L")

    def draw_the_mask(self) -> None:
        self._select("threshold_to_region")
        pane = self.studio.findChild(PreviewPanel).main
        click(pane.drawing.toolbar.buttons["Rectangle"])
        drag(pane.view, *(on_screen(pane.view, corner) for corner in MASK_CORNERS))
        settle(self.session)
        self.show(self.studio, "tutorial_mask")

    def make_an_output_and_save(self) -> None:
        self._select("parse_integer")
        press(self.studio, "O")
        with answering(str(self.folder / "year")):
            press(self.studio, "Ctrl+S")
        self._go_to("stained.jpg")
        self._select("recognize_characters")
        self.show(self.studio, "tutorial_refusal")

    def record_and_break(self) -> None:
        click(self.film.run)
        click(self.film.as_table)
        self._wait_for_trials()
        self.film.record.menu().popup(QPoint())
        choose_from_menu("Record All That Have None (6)")
        self._wait_for_trials()
        self._select("split_region_into_blobs")
        type_into(self.studio.properties.page.editors["inMinArea"].box, "300")
        self._wait_for_trials()
        self.show(self.studio, "tutorial_samples")
        self.hand.view.setFocus()
        press(self.studio, "Ctrl+Z")
        self._select("recognize_characters")
        type_into(self.studio.properties.page.editors["inPattern"].line, r"\d{4}")
        click(self.film.as_table)

    def train_a_font(self) -> None:
        self._go_to("first_allowed.jpg")
        self._select("recognize_characters")
        click_button(self.studio.properties.page, "Train or Edit a Font")
        editor = self.studio.findChild(FontEditor)
        editor.resize(1120, 620)
        for line in TYPED_LINES:
            settle(self.session)
            type_into(editor.collector.text, line)
        click(editor.train)
        wait_for(lambda: editor.draft.is_trained)
        self.show(editor, "tutorial_font")
        click(editor.save)
        self._wait_for_trials()
        press(self.studio, "Ctrl+S")

    def _select(self, node: str) -> None:
        self.hand.click(node)
        settle(self.session)

    def _go_to(self, picture: str) -> None:
        row = [Path(sample.file).name for sample in self.session.project.samples].index(picture)
        strip = self.film.strip
        click(strip.viewport(), strip.visualRect(self.film.model.index(row, 0)).center())
        settle(self.session)

    def _wait_for_trials(self) -> None:
        settle(self.session)
        wait_for(lambda: not self.film.trials.is_busy)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, fresh_studio(1366, 768) as window:
        Tutorial(window, Path(folder), save_screenshot).follow()
