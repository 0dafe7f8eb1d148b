"""Where the previews, the workbench and the teaching tools join the window."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install_panels(window: "StudioWindow") -> None:
    pass
