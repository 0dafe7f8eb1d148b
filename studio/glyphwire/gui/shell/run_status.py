"""The right end of the toolbar: what the runner is doing, and how many problems there are."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from glyphwire.gui.preview.summary import counted
from glyphwire.gui.reports import duration
from glyphwire.gui.session import Session
from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import ShortenedLabel

_EVERY_MS = 150


class RunStatus(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text = ShortenedLabel(role="muted")
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.problems = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon, iconSize=QSize(14, 14))
        self.problems.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        layout = QHBoxLayout(self, spacing=12)
        layout.setContentsMargins(8, 0, 4, 0)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.problems)
        self._timer = QTimer(self, singleShot=True, interval=_EVERY_MS, timeout=self._update)
        session.runner.state_changed.connect(self._schedule)
        self.show_problem_count(0)

    def show_problem_count(self, count: int) -> None:
        self.problems.setText(counted(count, "problem") if count else "No problems")
        self.problems.setIcon(icon("error", "error") if count else icon("check", "good"))

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        session = self._session
        self.text.setText("  ·  ".join(filter(None, (session.sample_name, self._state()))))
        if session.runner.busy and not session.runner.paused:
            self._schedule()

    def _state(self) -> str:
        session, runner = self._session, self._session.runner
        node = runner.active_node[1] if runner.active_node else ""
        if runner.paused:
            return f"Paused before {node}" if node else "Paused after an iteration"
        if runner.busy:
            return f"Running {node}…" if node else "Running…"
        if session.stale:
            return "Stopped"
        results = session.entry_results
        return duration(sum(results.seconds.values())) if results and results.seconds else ""
