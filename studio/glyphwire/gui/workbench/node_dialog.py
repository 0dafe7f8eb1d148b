"""A window that works on one node with the live results of the studio."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from glyphwire.gui.dialogs import ToolWindow
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.session import Session


class NodeDialog(ToolWindow):
    def __init__(self, parent: QWidget, session: Session, node: str, title: str, size: QSize) -> None:
        super().__init__(parent, f"{title}: {node}", size)
        self.session, self.node, self.place = session, node, session.place
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, self.redo)

    def undo(self) -> None:
        self.session.undo()

    def redo(self) -> None:
        self.session.redo()

    def dim_while_late(self, *parts: QWidget) -> None:
        """For parts that show results, which may be those of another picture than the one that is named."""
        self._dimmed = parts
        self.session.lateness.changed.connect(self._dim)
        self._dim()

    def _dim(self) -> None:
        for part in self._dimmed:
            if isinstance(part, PictureView):
                part.set_stale(self.session.lateness.is_late)
            else:
                part.setEnabled(not self.session.lateness.is_late)
