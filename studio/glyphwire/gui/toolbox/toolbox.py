"""The dock of all filters: drag one onto the canvas, or double-click it to add it after the selected node."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView

from glyphwire.gui.editing import usable_specs
from glyphwire.gui.session import Session
from glyphwire.gui.toolbox.listing import FilterList

_FIRST_PAINT_MS = 250
_SLICE_SECONDS = 0.02


class Toolbox(FilterList):
    """Listing the filters imports the whole library. That is done in slices, so that the window need not wait."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, by_category=True)
        self._offered: object = None
        self.tree.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.summary.setText("Loading the filters…")
        self._unloaded = session.catalog.specs()
        self._loading = QTimer(self, interval=_FIRST_PAINT_MS, timeout=self._load_some)
        self._loading.start()
        self.query.textChanged.connect(self._finish_loading)
        session.project_changed.connect(self._update)
        session.place_changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _load_some(self) -> None:
        self._loading.setInterval(5)
        end = time.monotonic() + _SLICE_SECONDS
        if all(time.monotonic() < end for _ in self._unloaded):
            self._finish_loading()

    def _finish_loading(self) -> None:
        self._loading.stop()
        self._update()

    def _update(self) -> None:
        session = self._session
        graphs = [(name, graph.kind, graph.help, graph.inputs) for name, graph in session.project.graphs.items()]
        offered = session.catalog, session.place.graph, graphs
        if self.isVisible() and not self._loading.isActive() and offered != self._offered:
            self.offer(usable_specs(session))
            self._offered = offered
