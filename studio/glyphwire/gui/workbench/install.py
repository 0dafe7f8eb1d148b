"""Puts the workbench into the window."""

from functools import partial
from typing import TYPE_CHECKING

from glyphwire.gui.workbench.filmstrip.panel import Filmstrip

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install(window: "StudioWindow") -> None:
    filmstrip = Filmstrip(window.session)
    dock = window.add_dock("filmstrip", "Filmstrip", filmstrip, "bottom")

    def run_all() -> None:
        dock.show()
        dock.raise_()
        filmstrip.trials.run_all()

    window.add_action("Run", "Run All Samples", run_all, "Ctrl+F5", "run_all")
    window.add_action("Run", "Previous Sample", partial(filmstrip.step, -1), "PgUp", "left")
    window.add_action("Run", "Next Sample", partial(filmstrip.step, 1), "PgDown", "right")
