"""Where the previews, the workbench and the teaching tools join the window."""

from typing import TYPE_CHECKING

from glyphwire.gui.locate import install as locate
from glyphwire.gui.preview import panel as preview
from glyphwire.gui.teach import install as teach
from glyphwire.gui.workbench import install as workbench

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install_panels(window: "StudioWindow") -> None:
    preview.install(window)
    workbench.install(window)
    locate.install(window)
    teach.install(window)
