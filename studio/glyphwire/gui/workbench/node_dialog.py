"""A window that works on one node with the live results of the studio."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from glyphwire.gui.session import Session


class NodeDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, node: str, title: str, size: QSize) -> None:
        super().__init__(parent, windowTitle=f"{title}: {node}", sizeGripEnabled=False)
        self.session, self.node, self.place = session, node, session.place
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(size.boundedTo(self.screen().availableSize() * 0.92))
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, self.redo)

    def undo(self) -> None:
        self.session.undo()

    def redo(self) -> None:
        self.session.redo()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter belongs to the field that it is typed in, and presses no button."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
