"""Starts the studio."""

import gc
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from glyphwire.engine.errors import describe_exception
from glyphwire.gui.priority import take_precedence
from glyphwire.gui.settings import settings
from glyphwire.gui.theme import THEMES, apply_theme
from glyphwire.gui.window import StudioWindow

_COLLECT_MS = 500


def run_studio(project: Path | None) -> int:
    """`project` may also be a picture, or a folder of them, to start a new project on."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Glyphwire")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Unsaved edits are offered again at the next start.
    window = open_window(project)
    sys.excepthook = lambda *error: _report(window, *error)
    return application.exec()


def open_window(project: Path | None) -> StudioWindow:
    take_precedence()
    chosen = str(settings().value("theme"))
    apply_theme(chosen if chosen in THEMES else "dark")
    window = StudioWindow()
    _collect_garbage_here(window)
    window.show()
    if not window.recovery.offer(window) and project:
        window.files.take([project], starts_project=True)
    return window


def _collect_garbage_here(window: StudioWindow) -> None:
    """Left to itself, Python would free Qt's objects in whichever thread is running, which Qt does not survive."""

    def collect() -> None:
        due = [
            age
            for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
            if count > limit
        ]
        gc.collect(max(due, default=0))

    gc.disable()
    gc.freeze()  # What has been imported stays, and need not be searched again.
    QTimer(window, interval=_COLLECT_MS, timeout=collect).start()


def _report(window: StudioWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    traceback.print_exception(kind, error, trace)
    window.session.message.emit(f"The studio has a fault; your project is unharmed. {describe_exception(error, None)}")
