"""What a running body can see beside its values."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISDIR
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from glyphwire_filters.core.spec import Memory

if TYPE_CHECKING:
    from glyphwire.engine.executor import Outcome
    from glyphwire.engine.plan import Plan, Step

FileStamps: TypeAlias = dict[Path, tuple[int, int] | None]


def file_stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file does; for a folder, when a file directly in it does."""
    try:
        status = path.stat()
        if S_ISDIR(status.st_mode):
            return status.st_mtime_ns, sum(entry.stat(follow_symlinks=False).st_mtime_ns for entry in os.scandir(path))
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def are_current(stamps: FileStamps) -> bool:
    return all(file_stamp(path) == stamp for path, stamp in stamps.items())


@dataclass(slots=True)
class Run:
    """One run of a project, through all its macrofilters."""

    globals: Mapping[str, Any]
    stop: threading.Event | None = None
    withholds_effects: bool = False
    stand_ins: Mapping[tuple[str, str], Any] | None = None  # (Graph, picture source) → what it gives instead.
    files_read: FileStamps | None = None

    def note_files(self, paths: Iterable[Path]) -> None:
        if self.files_read is not None:
            self.files_read.update({path: file_stamp(path) for path in paths if path not in self.files_read})

    @contextmanager
    def noting_files(self) -> Iterator[FileStamps]:
        """Collects the files read meanwhile, for whoever keeps a result that depends on them."""
        outer, self.files_read = self.files_read, {}
        stamps = self.files_read
        try:
            yield stamps
        finally:
            self.files_read = outer
            self.note_files(stamps)


class Watcher(Protocol):
    """How the studio looks into a run."""

    def begin(self, plan: "Plan", values: list[Any]) -> None: ...

    def run_step(self, step: "Step", values: list[Any]) -> None: ...

    def end(self, outcome: "Outcome") -> None: ...

    def enter(self, node: str) -> "Watcher | None":
        """A watcher for the body that this macrofilter call is about to run, if that one is being looked at."""

    def count_run(self, node: str) -> None:
        """The call has run its body once more. An attempt in which a generator ends does not count."""


@dataclass(slots=True)
class Scope:
    run: Run
    memory: Memory
    watcher: Watcher | None = None

    def memory_of(self, key: str) -> Memory:
        if key not in self.memory:
            self.memory[key] = Memory()
        return self.memory[key]
