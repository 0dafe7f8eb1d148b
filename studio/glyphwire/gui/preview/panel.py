"""The previews side by side: one that follows the selection, then those that are pinned."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QSplitter

from glyphwire.gui.preview.editors.grey_levels import grey_level_editor
from glyphwire.gui.preview.pane import PreviewPane
from glyphwire.gui.session import Session
from glyphwire.project import edits
from glyphwire.project.model import Address

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_MOST_PINS = 12
_NARROWEST_PANE = 260
_NARROWEST_WITH_DETAILS = 520


class PreviewPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._session = session
        self._is_linking = False
        self.main = self._new_pane(None)
        self.panes = [self.main]
        session.pin_requested.connect(self.pin)
        session.edit_requested.connect(self.edit)
        session.opened.connect(self._start_afresh)
        for signal in (session.project_changed, session.place_changed):
            signal.connect(self._show_pins)

    def edit(self, address: Address) -> None:
        self._session.select([address.node])
        self.main.draw(address)

    def pin(self, address: Address) -> None:
        if len(self.panes) > 1 and self.width() < _NARROWEST_PANE * (len(self.panes) + 1):
            self._session.message.emit("There is no room for another preview: close one, or widen the previews.")
        else:
            self._set_pinned(address, True)

    def _pin_shown(self) -> None:
        if self.main.address:
            self.pin(self.main.address)
            for pane in self.panes:
                if pane.pinned == self.main.address:
                    pane.look_like(self.main)

    def _set_pinned(self, address: Address, is_pinned: bool) -> None:
        session = self._session
        project = edits.pin_port(session.project, session.place, address, is_pinned)
        session.apply(project, "Pin Preview" if is_pinned else "Close Preview")

    def _show_pins(self) -> None:
        """Each body has its own."""
        pins = list(map(Address.parse, self._session.body.layout.pins[:_MOST_PINS]))
        if pins == [pane.pinned for pane in self.panes[1:]]:
            return
        kept = {pane.pinned: pane for pane in self.panes[1:]}
        self.panes = [self.main, *(kept.pop(pin) if pin in kept else self._new_pane(pin) for pin in pins)]
        for pane in kept.values():
            pane.hide()
            pane.deleteLater()
        for position, pane in enumerate(self.panes):
            self.insertWidget(position, pane)
            pane.details.setChecked(not pins or self.width() >= _NARROWEST_WITH_DETAILS * len(self.panes))
        self.setSizes([10_000] * self.count())
        self._share_view(self.main)

    def _new_pane(self, pinned: Address | None) -> PreviewPane:
        pane = PreviewPane(self._session, pinned)
        self.addWidget(pane)
        pane.refresh()
        pane.view.moved.connect(partial(self._share_view, pane))
        pane.pin.clicked.connect(lambda: self._set_pinned(pinned, False) if pinned else self._pin_shown())
        return pane

    def _start_afresh(self) -> None:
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
