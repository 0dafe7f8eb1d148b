"""Where the previews, the workbench and the teaching tools join the window."""

from typing import TYPE_CHECKING

from glyphwire.gui.preview import panel as preview
from glyphwire.gui.workbench import install as workbench

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install_panels(window: "StudioWindow") -> None:
    preview.install(window)
    workbench.install(window)
