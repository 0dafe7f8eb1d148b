"""The one way that work is done away from the window's thread."""

import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from glyphwire.engine.errors import Stopped, describe_exception
from glyphwire.gui.priority import give_way
from glyphwire.project.errors import ProjectError
from glyphwire_filters.core import FilterError

Job: TypeAlias = Callable[[threading.Event], None]
"""It must end soon after its event is set."""

# A quick job may finish although a newer one waits. Otherwise a dragged slider would never show anything.
_PATIENCE = 0.25
_LONGEST_STOP = 1.5


class _Courier(QObject):
    """Calls functions in the window's thread. It outlives every worker, as a job that was left behind may do."""

    sent = Signal(partial)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._call)

    def _call(self, function: Callable[[], None]) -> None:
        function()


_courier = _Courier()


class Worker(QObject):
    """Runs one job at a time. Of the jobs that wait, only the newest is kept."""

    idle = Signal()
    failed = Signal(str)
    left_behind = Signal()  # An abandoned job is still inside a filter, and the next no longer waits for it.

    def __init__(self, parent: QObject, user_files: Callable[[], Collection[Path]] = tuple) -> None:
        super().__init__(parent)
        self._user_files = user_files
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._started, self._give_up_at = 0.0, math.inf
        self._waiting: Job | None = None
        self._watch = QTimer(self, interval=50, timeout=self._hurry)
        self.destroyed.connect(lambda: self.stop())

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def submit(self, job: Job) -> None:
        self._waiting = job
        if not self.busy:
            self._start_next()

    def post(self, function: Callable[..., object], *arguments: object) -> None:
        """For a job: have a function called in the window's thread. A job that was left behind is not heard."""
        _courier.sent.emit(partial(self._take, threading.current_thread(), partial(function, *arguments)))

    def stop(self) -> None:
        self._waiting = None
        self._stop.set()

    def abandon(self) -> None:
        """Stop, and do not wait long for the job to notice."""
        self.stop()
        self._give_up_at = min(self._give_up_at, time.monotonic() + _LONGEST_STOP)

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._interrupt_user_code()
            self._thread.join(timeout=3)

    def _take(self, sender: threading.Thread, call: Callable[[], object]) -> None:
        if sender is self._thread and isValid(self):
            call()

    def _start_next(self) -> None:
        job, self._waiting, self._thread = self._waiting, None, None
        if job is None:
            self._watch.stop()
            self.idle.emit()
            return
        self._stop, self._started, self._give_up_at = threading.Event(), time.monotonic(), math.inf
        self._thread = threading.Thread(target=self._work, args=(job, self._stop), daemon=True)
        self._thread.start()
        self._watch.start()

    def _work(self, job: Job, stop: threading.Event) -> None:
        give_way()
        try:
            job(stop)
        except Stopped:
            pass
        except (Exception, SystemExit) as error:
            self.post(self._fail, _cause_of(error))
        finally:
            self.post(self._start_next)

    def _fail(self, cause: str) -> None:
        self.failed.emit(cause)

    def _hurry(self) -> None:
        if self._stop.is_set():
            self._interrupt_user_code()
            if time.monotonic() > self._give_up_at:
                self.left_behind.emit()
                self._start_next()
        elif self._waiting and time.monotonic() - self._started > _PATIENCE:
            self._stop.set()

    def _interrupt_user_code(self) -> None:
        """The engine stops between nodes, but a user's filter may never return.

        A library is never interrupted, since it may hold a lock or be half imported.
        """
        ident = self._thread.ident if self._thread else None
        frame = sys._current_frames().get(ident or 0)
        if ident and frame and Path(frame.f_code.co_filename) in self._user_files():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(Stopped))


def _cause_of(error: BaseException) -> str:
    if isinstance(error, FilterError):
        return error.cause
    return str(error) if isinstance(error, ProjectError) else describe_exception(error, None)
