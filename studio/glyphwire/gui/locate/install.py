"""Puts the template editor and the live view into the window."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from glyphwire.gui.locate.live_view import open_live_view
from glyphwire.gui.locate.template_editor import open_template_editor
from glyphwire.gui.locate.template_nodes import locator_for
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import push_button

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow


def install(window: "StudioWindow") -> None:
    window.menus.add("Tools", "Live View…", partial(open_live_view, window, window.session), "Ctrl+Shift+L", "camera")
    window.properties.extensions.append(partial(_template_button, window))


def _template_button(window: "StudioWindow", session: Session, node: str) -> QWidget | None:
    if (locator := locator_for(session, node)) is None:
        return None
    open_editor = partial(open_template_editor, window, session, locator, window.files.ensure_saved)
    return push_button("Draw the Template…", open_editor, "locate")
