"""The previews side by side: one that follows the selection, then those that are pinned."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QSplitter

from glyphwire.gui.preview.editors.grey_levels import grey_level_editor
from glyphwire.gui.preview.pane import PreviewPane
from glyphwire.gui.session import Session
from glyphwire.project.model import Address

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_NARROWEST_PANE = 260
_NARROWEST_WITH_DETAILS = 520


class PreviewPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._session = session
        self._is_linking = False
        self.panes: list[PreviewPane] = []
        self.main = self._add(PreviewPane(session))
        self.main.pin_requested.connect(self._pin_shown)
        session.pin_requested.connect(self.pin)
        session.edit_requested.connect(self.edit)
        session.opened.connect(self._start_afresh)

    def edit(self, address: Address) -> None:
        self._session.select([address.node])
        self.main.draw(address)

    def pin(self, address: Address) -> PreviewPane | None:
        if len(self.panes) > 1 and self.width() < _NARROWEST_PANE * (len(self.panes) + 1):
            self._session.message.emit("There is no room for another preview: close one, or widen the previews.")
            return None
        pane = self._add(PreviewPane(self._session, address))
        pane.close_requested.connect(partial(self._close, pane))
        self._share_view(self.main)
        if self.width() < _NARROWEST_WITH_DETAILS * len(self.panes):
            for each in self.panes:
                each.details.setChecked(False)
        return pane

    def _pin_shown(self) -> None:
        if self.main.address and (pane := self.pin(self.main.address)):
            pane.stacked = list(self.main.stacked)
            pane.on_original.setChecked(self.main.on_original.isChecked())
            pane.view.set_levels(self.main.view.levels)
            pane.refresh()

    def _add(self, pane: PreviewPane) -> PreviewPane:
        self.panes.append(pane)
        self.addWidget(pane)
        pane.view.moved.connect(partial(self._share_view, pane))
        pane.refresh()
        self.setSizes([10_000] * len(self.panes))
        return pane

    def _close(self, pane: PreviewPane) -> None:
        self.panes.remove(pane)
        pane.hide()
        pane.deleteLater()
        if self.panes == [self.main]:
            self.main.details.setChecked(True)

    def _start_afresh(self) -> None:
        for pane in self.panes[1:]:
            self._close(pane)
        self.main.stacked = []
        self.main.view.set_levels(None)

    def _share_view(self, source: PreviewPane) -> None:
        if self._is_linking or not source.link.isChecked():
            return
        self._is_linking = True
        for view in (pane.view for pane in self.panes if pane is not source and pane.link.isChecked()):
            if (
                view.frame is not None
                and source.view.frame is not None
                and np.array_equal(view.frame, source.view.frame)
            ):
                view.fit() if source.view.is_fitted else view.look(source.view.viewport)
        self._is_linking = False


def install(window: "StudioWindow") -> None:
    dock = window.add_dock("preview", "Preview", PreviewPanel(window.session), "preview")
    window.session.edit_requested.connect(dock.show)
    window.session.pin_requested.connect(dock.show)
    window.properties.extensions.append(grey_level_editor)
