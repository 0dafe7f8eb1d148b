"""The dock of all filters: drag one onto the canvas, or double-click it to add it after the selected node."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView

from glyphwire.gui.editing import usable_specs
from glyphwire.gui.session import Session
from glyphwire.gui.toolbox.listing import FilterList


class Toolbox(FilterList):
    def __init__(self, session: Session) -> None:
        super().__init__(session, by_category=True)
        self._offered: object = None
        self.tree.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        session.project_changed.connect(self._update)
        session.place_changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _update(self) -> None:
        """Only once in sight, since listing the filters imports the whole library."""
        session = self._session
        graphs = [(name, graph.kind, graph.help, graph.inputs) for name, graph in session.project.graphs.items()]
        offered = session.catalog, session.place.graph, graphs
        if self.isVisible() and offered != self._offered:
            self._offered = offered
            self.offer(usable_specs(session))
