"""A button that starts long work away from the window's thread, with its progress and a way to stop it."""

import threading
from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from glyphwire.engine.errors import Stopped
from glyphwire.gui.teach.results import Findings
from glyphwire.gui.widgets import column, label, row, set_role
from glyphwire.gui.worker import Worker
from glyphwire.project.errors import ProjectError

Work: TypeAlias = Callable[[Callable[[str, float], None]], Findings]
"""Is given a function to tell its stage and the share done, which raises once the user has stopped it."""


def button(text: str, slot: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: slot())
    return made


class JobBar(QWidget):
    finished = Signal(Findings)
    busy_changed = Signal()
    _progressed = Signal(str, float)
    _failed = Signal(str)

    def __init__(self, verb: str, prepare: Callable[[], Work | None]) -> None:
        super().__init__()
        self._prepare = prepare
        self._worker = Worker(self, tuple)
        self.start_button, self.stop_button = button(verb, self._start, "primary"), button("Stop", self.stop)
        self.bar, self.status = QProgressBar(maximum=1000, textVisible=False), label(wrap=True)
        column(self, row(self.start_button, self.stop_button, self.bar, None, stretch=self.bar, spacing=8), self.status)
        self._progressed.connect(self._show_progress)
        self._failed.connect(self.show_fault)
        self._worker.failed.connect(self.show_fault)
        self._worker.idle.connect(self._show_state)
        self.finished.connect(self.status.clear)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close_worker)
        self._show_state()

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def stop(self) -> None:
        self._worker.stop()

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
        def progress(stage: str, share: float) -> None:
            self._progressed.emit("Stopped." if stop.is_set() else f"{stage}…", share)
            if stop.is_set():
                raise Stopped

        try:
            self.finished.emit(work(progress))
        except ProjectError as error:
            self._failed.emit(str(error))

    def _show_progress(self, stage: str, share: float) -> None:
        self.status.setText(stage)
        set_role(self.status, "muted")
        self.bar.setValue(round(share * self.bar.maximum()))

    def _show_state(self) -> None:
        self.start_button.setVisible(not self.busy)
        self.stop_button.setVisible(self.busy)
        self.bar.setVisible(self.busy)
        self.busy_changed.emit()
