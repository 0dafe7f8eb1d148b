"""Runs the project on its samples in the background, and remembers which of them an edit fixed or broke."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from glyphwire.engine.batch import Row, Status, judged, rows_for
from glyphwire.engine.errors import Stopped, Withheld
from glyphwire.engine.pictures import pictures_of
from glyphwire.engine.program import Program
from glyphwire.engine.scope import FileStamps, Run, are_current, file_stamp
from glyphwire.gui.session import Session
from glyphwire.gui.state.runner import files_read
from glyphwire.gui.worker import Worker
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import Sample

_QUIET_MS = 300  # How long edits must pause before the samples are checked again.
_COLLECT_MS = 80


class Change(StrEnum):
    NONE = ""
    FIXED = "fixed"  # By the latest edit.
    BROKEN = "broken"  # It was ok earlier, and has not been since.


@dataclass(frozen=True)
class Trial:
    """One sample's results: a row, or one for each page or frame."""

    rows: Sequence[Row]
    expected: Mapping[str, Any] | None  # What the rows were judged by.
    version: object  # Stands for the logic and the models that gave them.
    stamps: FileStamps  # Of the sample, as it was then.
    change: Change = Change.NONE

    @property
    def row(self) -> Row:
        """The one that tells the most."""
        return next((row for row in self.rows if row.status != Status.OK), self.rows[0])

    def after(self, earlier: "Trial | None") -> "Trial":
        if earlier is None:
            return self
        is_ok, was_ok = self.row.status == Status.OK, earlier.row.status == Status.OK
        if is_ok != was_ok:
            return replace(self, change=Change.FIXED if is_ok else Change.BROKEN)
        return replace(self, change=earlier.change) if not is_ok or earlier.version is self.version else self

    def judged_by(self, expected: Mapping[str, Any] | None) -> "Trial":
        def again(row: Row) -> Row:
            status, why = judged(row.outputs, expected)
            return row if row.status == Status.ERROR else replace(row, status=status, error=why)

        return replace(self, rows=[again(row) for row in self.rows], expected=expected, change=Change.NONE)


class _Rehearsal(Program):
    """Runs no filter that has effects, since nobody asked for this run."""

    def start(self, values: Mapping[str, Any], origin: str = "", page: int | None = None) -> tuple[Run, dict[str, Any]]:
        run, inputs = super().start(values, origin, page)
        run.withholds_effects = True
        return run, inputs


@dataclass
class _Batch:
    total: int
    version: object
    then: Callable[[], None] | None
    arrived: deque[tuple[str, Trial]]
    done: int = 0
    is_over: bool = False
    obstacle: str = ""


class Trials(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.by_file: dict[str, Trial] = {}
        self.batch: _Batch | None = None
        self.obstacle = ""  # Why the samples cannot be run.
        self.follows_edits = True
        self._bodies = session.checked.bodies  # The session keeps these until the logic changes.
        self._version = object()
        self._model_stamps: FileStamps = {}
        self._samples, self._folder = session.project.samples, session.folder
        self._worker = Worker(self, lambda: session.user_files)
        self._worker.failed.connect(self._fail)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS, timeout=self._catch_up)
        self._collecting = QTimer(self, interval=_COLLECT_MS, timeout=self._collect)
        session.opened.connect(self._forget)
        session.project_changed.connect(self._follow_project)
        session.runner.state_changed.connect(self._notice_changed_models)

    @property
    def is_busy(self) -> bool:
        return self.batch is not None or self._quiet.isActive()

    def is_current(self, trial: Trial | None) -> bool:
        return trial is not None and trial.version is self._version

    def set_follows_edits(self, follows: bool) -> None:
        self.follows_edits = follows
        self._catch_up()

    def run_all(self) -> None:
        """As `glyphwire run` does it, effects included."""
        self._start(Program, self._session.project.samples)

    def bring_up_to_date(self, samples: Sequence[Sample], then: Callable[[], None] | None = None) -> None:
        due = [sample for sample in samples if not self.is_current(self.by_file.get(sample.file))]
        if due:
            self._start(_Rehearsal, due, then)
        elif then:
            then()

    def stop(self) -> None:
        self._worker.stop()
        self._quiet.stop()
        if self.batch:
            self.batch.then, self.batch.is_over = None, True
            self._collect()

    def close(self) -> None:
        self.stop()
        self._worker.close()

    def notice_changed_samples(self) -> None:
        if changed := {file: trial for file, trial in self.by_file.items() if not are_current(trial.stamps)}:
            self.by_file.update({file: replace(trial, version=None) for file, trial in changed.items()})
            self._catch_up_soon()

    def _forget(self) -> None:
        self.stop()
        self.by_file, self._samples = {}, ()

    def _outdate_all(self) -> None:
        self._version, self.obstacle = object(), ""
        self._model_stamps = {file: file_stamp(file) for file in files_read(self._session.checked)}

    def _notice_changed_models(self) -> None:
        """Another program may have written one, or a run of a graph that trains it."""
        if self.batch is None and not are_current(self._model_stamps):
            self._outdate_all()
            self._catch_up_soon()

    def _catch_up_soon(self) -> None:
        self._quiet.start()
        self.changed.emit()

    def _follow_project(self) -> None:
        samples, bodies = self._session.project.samples, self._session.checked.bodies
        if bodies is self._bodies and samples is self._samples:
            return
        if bodies is not self._bodies:
            self.stop()
            self._bodies = bodies
            self._outdate_all()
        if self._folder != self._session.folder and len(samples) == len(self._samples):  # Save As respelt their paths.
            respelt = {old.file: new.file for old, new in zip(self._samples, samples, strict=True)}
            self.by_file = {respelt.get(file, file): trial for file, trial in self.by_file.items()}
        self._folder = self._session.folder
        if samples is not self._samples:
            self._samples = samples
            self._judge_again()
        self._catch_up_soon()

    def _judge_again(self) -> None:
        known = ((sample, self.by_file[sample.file]) for sample in self._samples if sample.file in self.by_file)
        self.by_file = {
            sample.file: trial if trial.expected == sample.expected else trial.judged_by(sample.expected)
            for sample, trial in known
        }

    def _catch_up(self) -> None:
        """Samples that are recorded, or have been run, are kept up to date."""
        if self.follows_edits and self.batch is None:
            self.bring_up_to_date([one for one in self._samples if one.expected or one.file in self.by_file])

    def _start(self, kind: type[Program], samples: Sequence[Sample], then: Callable[[], None] | None = None) -> None:
        self.stop()
        try:
            program = kind(self._session.checked)
        except ProjectError as error:
            self.obstacle = str(error).splitlines()[0]
        else:
            self.obstacle = "" if program.entry.takes_pictures else "nothing is wired to the project's picture"
            if not self.obstacle:
                samples = self._samples if program.keeps_state else samples  # Each then depends on those before it.
                self.batch = _Batch(len(samples), self._version, then, deque())
                self._worker.submit(partial(self._run, program, samples, self.batch))
                self._collecting.start()
        self.changed.emit()

    def _run(self, program: Program, samples: Sequence[Sample], batch: _Batch, stop: threading.Event) -> None:
        """In the worker's thread."""
        try:
            for sample in samples:
                while self._session.runner.busy and not self._session.runner.paused:  # The preview comes first.
                    if stop.wait(0.02):
                        raise Stopped
                file = program.checked.folder / sample.file
                stamps, pictures = {file: file_stamp(file)}, pictures_of(str(file), sample.expected)
                if rows := [row for picture in pictures for row in rows_for(program, picture, stop=stop)]:
                    batch.arrived.append((sample.file, Trial(rows, sample.expected, batch.version, stamps)))
                batch.done += 1
        except Withheld:
            batch.obstacle = "an output needs a filter that has effects, and only Run All runs those"
        finally:
            batch.is_over = True

    def _collect(self) -> None:
        if (batch := self.batch) is None:
            return
        is_over = batch.is_over
        while batch.arrived:
            file, trial = batch.arrived.popleft()
            self.by_file[file] = trial.after(self.by_file.get(file))
        if is_over:
            self._judge_again()  # Outputs may have been recorded meanwhile.
            self.batch, self.obstacle = None, batch.obstacle or self.obstacle
            self._collecting.stop()
        self.changed.emit()
        if is_over and batch.then and batch.done == batch.total:
            batch.then()

    def _fail(self, cause: str) -> None:
        self.obstacle = cause
        self.changed.emit()
