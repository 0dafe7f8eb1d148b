"""A button that starts long work away from the window's thread, with its progress and a way to stop it."""

import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from glyphwire.engine.errors import Stopped
from glyphwire.gui.teach.results import Findings
from glyphwire.gui.widgets import column, label, push_button, row, set_role
from glyphwire.gui.worker import Worker

Work: TypeAlias = Callable[[Callable[[str, float], None]], Findings]
"""Is given a function to tell its stage and the share done, which raises once the user has stopped it."""


class JobBar(QWidget):
    finished = Signal(Findings)
    busy_changed = Signal()

    def __init__(
        self, verb: str, prepare: Callable[[], Work | None], user_files: Callable[[], Collection[Path]] = tuple
    ) -> None:
        super().__init__()
        self._prepare = prepare
        self._worker = Worker(self, user_files)
        self.start_button, self.stop_button = (
            push_button(verb, self._start, role="primary"),
            push_button("Stop", self._stop),
        )
        self.bar, self.status = QProgressBar(maximum=1000, textVisible=False), label(wrap=True)
        column(self, row(self.start_button, self.stop_button, self.bar, None, stretch=self.bar, spacing=8), self.status)
        self._worker.failed.connect(self.show_fault)
        self._worker.idle.connect(self._show_state)
        self.finished.connect(self.status.clear)
        self._show_state()

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def _stop(self) -> None:
        self._worker.stop()
        self.status.setText("Stopped.")

    def close_worker(self) -> None:
        self._worker.close()

    def show_fault(self, cause: str) -> None:
        self.status.setText(cause)
        set_role(self.status, "error")

    def _start(self) -> None:
        if work := self._prepare():
            self._show_progress("Starting", 0)
            self._worker.submit(lambda stop: self._run(work, stop))
            self._show_state()

    def _run(self, work: Work, stop: threading.Event) -> None:
        """In the worker's thread."""

        def progress(stage: str, share: float) -> None:
            self._worker.post(self._show_progress, "Stopped." if stop.is_set() else f"{stage}…", share)
            if stop.is_set():
                raise Stopped

        self._worker.post(self.finished.emit, work(progress))

    def _show_progress(self, stage: str, share: float) -> None:
        self.status.setText(stage)
        set_role(self.status, "muted")
        self.bar.setValue(round(share * self.bar.maximum()))

    def _show_state(self) -> None:
        self.start_button.setVisible(not self.busy)
        self.stop_button.setVisible(self.busy)
        self.bar.setVisible(self.busy)
        self.busy_changed.emit()
