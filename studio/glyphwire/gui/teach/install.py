"""Puts Teach and Evaluate into the window. They bring the readers with them, so they load when first asked for."""

from functools import partial
from typing import TYPE_CHECKING

from glyphwire.gui.shell.menus import always

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install(window: "StudioWindow") -> None:
    window.start_page.add_task("Teach a reader…", "learning", partial(_teach, window))
    window.menus.add("Tools", "Teach a Reader…", partial(_teach, window), None, "learning", always)
    window.menus.add("Tools", "Evaluate…", partial(_evaluate, window), None, "check")


def _teach(window: "StudioWindow") -> None:
    from glyphwire.gui.teach.guide import TeachGuide

    TeachGuide(window, window.files.open).show()


def _evaluate(window: "StudioWindow") -> None:
    from glyphwire.gui.teach.evaluate import EvaluateDialog

    EvaluateDialog(window, window.session).show()
