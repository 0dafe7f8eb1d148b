"""Puts the workbench into the window."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from glyphwire.gui.session import Session
from glyphwire.gui.widgets import push_button
from glyphwire.gui.workbench.filmstrip.panel import Filmstrip
from glyphwire.gui.workbench.segmentation import SETTINGS_PORT, SegmentationEditor

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install(window: "StudioWindow") -> None:
    filmstrip = Filmstrip(window.session, window.files)
    dock = window.add_dock("filmstrip", "Filmstrip", filmstrip, "bottom")
    window.closing.connect(filmstrip.close_work)
    window.came_back.connect(filmstrip.look_at_files_again)
    filmstrip.as_table.toggled.connect(partial(_make_room, window, dock))

    def run_all() -> None:
        dock.show()
        dock.raise_()
        filmstrip.trials.run_all()

    window.menus.add("Run", "Run All Samples", run_all, "Ctrl+F5", "run_all")
    window.menus.add("Run", "Previous Sample", partial(filmstrip.step, -1), "PgUp", "left")
    window.menus.add("Run", "Next Sample", partial(filmstrip.step, 1), "PgDown", "right")
    window.properties.extensions.append(partial(_editor_button, window))


def _make_room(window: "StudioWindow", dock: QDockWidget, for_table: bool) -> None:
    """A table needs more height than a strip, and gives it back."""
    if for_table:
        dock.setProperty("strip_height", dock.height())
    height = max(dock.height(), window.height() // 4) if for_table else dock.property("strip_height")
    window.workspace.resizeDocks([dock], [height], Qt.Orientation.Vertical)


def _editor_button(window: "StudioWindow", session: Session, node: str) -> QWidget | None:
    spec = session.spec(node)
    if spec and spec.input(SETTINGS_PORT) and spec.output("outCharacters"):
        return push_button("Tune the Segmentation…", lambda: SegmentationEditor(window, session, node).show(), "text")
    if spec and spec.input("inOcrModel") and spec.input("inModelFile"):
        return push_button("Train or Edit a Font…", partial(_open_font_editor, window, node), "learning")
    return None


def _open_font_editor(window: "StudioWindow", node: str) -> None:
    from glyphwire.gui.workbench.font.editor import FontEditor  # It brings the training code, which slows the start.

    FontEditor(window, window.session, node, window.files.ensure_saved).show()
