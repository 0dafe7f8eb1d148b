"""A window that works on one node with the live results of the studio."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from glyphwire.gui.dialogs import ToolWindow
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
