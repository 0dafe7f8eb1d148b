"""How long each node of the open body took, slowest first."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from glyphwire.gui.reports import duration
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import tip

_DELAY_MS = 120


class TimeList(QTreeWidget):
    led_to_node = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, columnCount=3)
        self._session = session
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS, timeout=self._update)
        session.results_changed.connect(self._timer.start)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._go_to)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _update(self) -> None:
        if not self.isVisible():
            return
        seconds = self._session.results.seconds if self._session.results else {}
        total = sum(seconds.values())
        self.setHeaderLabels(["All nodes" if seconds else "Nothing has run here", duration(total) * bool(seconds), ""])
        self.clear()
        for node in sorted(seconds, key=seconds.__getitem__, reverse=True):
            item = QTreeWidgetItem(self, [node, duration(seconds[node]), f"{seconds[node] / (total or 1):.0%}"])
            item.setToolTip(0, tip(node))
            for column in (1, 2):
                item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        self._session.go_to(self._session.place, item.text(0))
        self.led_to_node.emit()
