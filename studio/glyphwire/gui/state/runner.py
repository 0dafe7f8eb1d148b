"""Keeps the results up to date with previews, and makes the real runs that the Run menu asks for."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from glyphwire.engine.checked import CheckedProject
from glyphwire.engine.errors import Stopped
from glyphwire.engine.feeds import Constant
from glyphwire.engine.pictures import pictures_of
from glyphwire.engine.preview import Previewer, Request
from glyphwire.engine.results import Results
from glyphwire.engine.scope import FileStamps, are_current, file_stamp
from glyphwire.gui.worker import Worker
from glyphwire.project.model import Place
from glyphwire_filters.core import Memory

if TYPE_CHECKING:
    from glyphwire.gui.session import Session

_WATCH_MS = 700
_RUN_CACHE_BYTES = 64 * 2**20


class Pace(Enum):
    """How far a real run goes before it waits for the user."""

    TO_THE_END = auto()
    ITERATION = auto()
    NODE = auto()


class _Run:
    """A real run, effects included. The worker's thread runs it; the window's thread sets its pace."""

    def __init__(self, pace: Pace, memory: Memory) -> None:
        self.pace, self.memory = pace, memory
        self.iterations = 0
        self.errors = 0
        self.shows_a_part = False  # The results on show end before some node.
        self.go_on = threading.Event()
        self.shown = threading.Event()  # The window has caught up, so it can be sent another iteration.
        self.shown.set()


class Runner(QObject):
    state_changed = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session = session
        self._previewer = Previewer()
        self._worker = Worker(self, lambda: session.user_files)
        self._worker.idle.connect(self.state_changed)
        self._worker.left_behind.connect(self._drop_cache)  # It serves one thread at a time.
        self._worker.failed.connect(self._fail)
        self._latest = object()  # Stands for the newest request: the results of any other are stale.
        self._run: _Run | None = None
        self._carried: Memory | None = None  # The state that One Iteration takes on to the next sample.
        self._so_far: Results | None = None
        self._stamps: FileStamps = {}
        QTimer(self, interval=_WATCH_MS, timeout=self._watch).start()
        self.paused = False
        self.active_node: tuple[Place, str] | None = None  # Running now, or next after a pause.

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def in_real_run(self) -> bool:
        return self._run is not None

    def preview(self) -> None:
        if self._run:
            self._session.message.emit("The run was stopped, because the project or its picture changed.")
            self.stop()
        self._carried = None
        self._submit(partial(self._preview, self._session.trail.iteration))

    def run(self, pace: Pace) -> None:
        """Start a real run, or go on with the one that waits."""
        if self._run is None:
            memory = self._carried if pace is Pace.ITERATION else None
            if memory is not None and not self._session.show_next_sample():
                self._carried = None
                self._session.message.emit("That was the last sample. The next iteration starts afresh.")
                return
            self._run = _Run(pace, Memory() if memory is None else memory)
            self._submit(partial(self._real_run, self._run))
        else:
            self._run.pace, self.paused = pace, False
            self._run.go_on.set()
            self.state_changed.emit()

    def stop(self) -> None:
        if self._run and self._run.shows_a_part:
            self._session.show_results(self._session.entry_results, stale=True)
        self._worker.abandon()
        self._latest, self._run, self._carried, self.paused, self.active_node = object(), None, None, False, None
        self.state_changed.emit()

    def forget(self) -> None:
        """Drop all that belongs to the last project."""
        self.stop()
        self._drop_cache()

    def close(self) -> None:
        self.stop()
        self._worker.close()

    def _drop_cache(self) -> None:
        self._previewer = Previewer()

    def _submit(self, work: Callable[[Request, object], None]) -> None:
        session, ticket = self._session, object()
        self._latest, self._so_far = ticket, None
        self._stamp_files()
        request = Request(session.checked, calls=session.trail.calls, entry=session.trail.entry)
        session.show_results(session.entry_results, stale=True)
        self._worker.submit(
            partial(_with_picture, lambda ready: work(ready, ticket), request, session.sample, session.page)
        )
        self.state_changed.emit()

    def _stamp_files(self) -> None:
        files = filter(None, (self._session.sample, *files_read(self._session.checked)))
        self._stamps = {file: file_stamp(file) for file in files}

    def _watch(self) -> None:
        """Preview again if a file has changed. While a first preview is slow, show what it has so far."""
        session, so_far = self._session, self._so_far
        if not self.busy and not are_current(self._stamps):
            self.preview()
        elif so_far and session.stale and session.results is None and so_far.place == session.place:
            session.show_results(_snapshot(so_far), stale=True)

    def _fail(self, cause: str) -> None:
        self._run, self.paused, self.active_node = None, False, None
        self._session.message.emit(f"The run could not go on: {cause}")

    def _show_preview(self, previewer: Previewer, results: Results, ticket: object) -> None:
        if previewer is self._previewer and self._run is None:
            self.active_node = None
            self._session.show_results(results, stale=ticket is not self._latest)

    def _show_run(self, run: _Run, results: Results | None, paused: bool) -> None:
        run.shown.set()
        if run is self._run:
            self.paused, run.shows_a_part = paused, paused and self.active_node is not None
            self._session.show_results(results or self._session.entry_results, stale=False)
            self.state_changed.emit()

    def _finish(self, run: _Run, results: Results | None) -> None:
        if run is self._run:
            self._run, self.active_node = None, None
            self._stamp_files()  # What the run itself wrote is no reason to replace its results.
            self._carried = run.memory if run.pace is Pace.ITERATION and run.iterations == 1 else None
            self._session.show_results(results, stale=False)
            rounds = f" after {run.iterations:,} iterations" * (run.iterations != 1)
            self._session.message.emit(f"The run ended{rounds}{', with errors: see Problems' * bool(run.errors)}.")

    # In the worker's thread.

    def _preview(self, iteration: int, request: Request, ticket: object) -> None:
        previewer = self._previewer
        results = previewer.preview(replace(request, before_node=self._note_node), iteration)
        self._worker.post(self._show_preview, previewer, results, ticket)

    def _note_node(self, so_far: Results, node: str) -> None:
        self._so_far, self.active_node = so_far, (so_far.place, node)

    def _real_run(self, run: _Run, request: Request, _ticket: object) -> None:
        def pause(results: Results | None) -> None:
            run.go_on.clear()
            self._worker.post(self._show_run, run, results, True)
            while not run.go_on.wait(0.02):
                if request.stop and request.stop.is_set():
                    raise Stopped

        def before_node(so_far: Results, node: str) -> None:
            self._note_node(so_far, node)
            if run.pace is Pace.NODE:
                pause(_snapshot(so_far))

        results = None
        # A cache of its own, so that every node really runs and is timed.
        for results in Previewer(_RUN_CACHE_BYTES).run(replace(request, before_node=before_node), run.memory):
            run.iterations, run.errors, self.active_node = run.iterations + 1, run.errors + len(results.errors), None
            if results.errors and run.pace is Pace.TO_THE_END:
                break  # While the error can still be seen.
            if run.pace is Pace.ITERATION and _has_generator(results):
                pause(results)
            elif run.shown.is_set():
                run.shown.clear()
                self._worker.post(self._show_run, run, results, False)
        self._worker.post(self._finish, run, results)


def _with_picture(
    work: Callable[[Request], None], request: Request, sample: Path | None, page: int, stop: threading.Event
) -> None:
    pages = list(islice(pictures_of(str(sample)), page)) if sample else []
    work(replace(request, stop=stop, picture=pages[-1] if pages else None))


def files_read(checked: CheckedProject) -> Iterator[Path]:
    for body in checked.bodies.values():
        for node in body.nodes.values():
            feeds = (argument.feed for argument in node.arguments.values() if node.spec and node.spec.reads_files)
            yield from (feed.value for feed in feeds if isinstance(feed, Constant) and isinstance(feed.value, Path))


def _snapshot(so_far: Results) -> Results:
    """The run goes on writing to the original."""
    return replace(so_far, outputs=dict(so_far.outputs), seconds=dict(so_far.seconds))


def _has_generator(results: Results) -> bool:
    return any(node.spec and node.spec.loops for node in results.body.nodes.values())
