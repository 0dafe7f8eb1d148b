"""The search that opens on the canvas."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from glyphwire.gui.session import Session
from glyphwire.gui.toolbox.listing import FilterList
from glyphwire.gui.widgets import ShortenedLabel, column
from glyphwire_filters.core.spec import NodeSpec


class SearchPopup(QFrame):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.resize(330, 340)
        self._title = ShortenedLabel(role="heading")
        self._title.setContentsMargins(8, 6, 8, 0)
        self.list = FilterList(session, by_category=False)
        self.list.chosen.connect(self._finish)
        self.list.tree.itemClicked.connect(self.list.choose_current)
        self._add: Callable[[NodeSpec], None] | None = None
        column(self, self._title, self.list, margin=1, spacing=0)

    def choose(self, specs: Sequence[NodeSpec], title: str, near: QPoint, add: Callable[[NodeSpec], None]) -> None:
        self._add = add
        self._title.setText(title)
        self.list.query.clear()
        self.list.offer(specs)
        room = (QApplication.screenAt(near) or self.screen()).availableGeometry()
        self.move(min(near.x(), room.right() - self.width()), min(near.y(), room.bottom() - self.height()))
        self.show()
        self.list.query.setFocus()

    def _finish(self, spec: NodeSpec) -> None:
        add, self._add = self._add, None
        self.hide()
        if add:
            add(spec)
