"""A window that works on one node while the studio stays usable, and steps through the samples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from glyphwire.gui.locate.live_view import open_live_view
from glyphwire.gui.preview.widgets import StatusLine, tool_button
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import column, row


class SampleStepper(QWidget):
    def __init__(self, session: Session, step: Callable[[int], None]) -> None:
        super().__init__()
        self._session = session
        self.name = StatusLine()
        self.back = tool_button("left", "Previous (Page Up)", partial(step, -1))
        self.on = tool_button("right", "Next (Page Down)", partial(step, 1))
        self.back.setShortcut(QKeySequence(Qt.Key.Key_PageUp))
        self.on.setShortcut(QKeySequence(Qt.Key.Key_PageDown))
        grab = tool_button("camera", "Grab frames from a camera", lambda: open_live_view(self.window(), session))
        column(self, row(self.back, self.on, grab, self.name, stretch=self.name, spacing=2))

    def refresh(self, detail: str = "") -> None:
        session, place = self._session, sample_place(self._session)
        count = f"  ({place + 1} of {len(session.project.samples):,})" if place is not None else ""
        self.name.say(f"{session.sample.name}{count}{detail}" if session.sample else "No sample picture", "")


def sample_place(session: Session) -> int | None:
    """Which of the project's samples is shown."""
    ending = session.sample.name if session.sample else "/"  # Cheaper than a path for each of many samples.
    named = ((place, one.file) for place, one in enumerate(session.project.samples) if one.file.endswith(ending))
    return next((place for place, file in named if session.folder / file == session.sample), None)


def step_sample(session: Session, by: int) -> None:
    if samples := session.project.samples:
        place = sample_place(session)
        session.show_sample(session.folder / samples[0 if place is None else (place + by) % len(samples)].file)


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
