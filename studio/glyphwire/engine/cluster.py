"""Runs a batch on a Dask cluster. The project and its files travel once; pictures travel as their bytes.

Each Dask thread drives a worker process of its own, so a crash or a timeout is handled as it is on one machine.
"""

import multiprocessing
import shutil
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed import Status as WorkerStatus

from glyphwire.engine.batch import Row, Status
from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.files import with_paths_changed
from glyphwire.engine.job import Job, Runner
from glyphwire.engine.pictures import Picture
from glyphwire.engine.workers import Workers, next_parcel
from glyphwire.project.errors import ProjectError
from glyphwire.project.terminals import Side, set_terminal, terminals
from glyphwire_filters.core.types import FILE, IMAGE, element_type
from glyphwire_filters.core.values import to_json

_SECONDS_A_PARCEL = 0.5
_LARGEST_PARCEL = 256
_PARCELS_A_THREAD = 3


class Cluster:
    def __init__(self, runner: Runner, address: str, timeout: float | None) -> None:
        if runner.program.keeps_state:
            raise ProjectError("the project carries state from one picture to the next, so it cannot be spread out")
        if runner.program.entry.spec.has_effects:
            raise ProjectError("the project writes files, and on a cluster they would be left on the workers' disks")
        installation = _Installation(*_packed(runner), timeout)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ProjectError(f"no Dask scheduler answers at {address}: {error}") from None
        self._name = installation.name
        self._client.register_plugin(installation)

    def close(self) -> None:
        with suppress(OSError, ValueError):  # The scheduler may be gone.
            self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def rows(self, pictures: Iterable[Picture | None]) -> Iterator[Row]:
        """In the pictures' order. A None among them says that no picture is there yet."""
        source, sent = iter(pictures), deque[tuple[Any, list[Picture]]]()
        size, most_sent, is_exhausted = 1, 0, False
        while sent or not is_exhausted:
            if len(sent) >= most_sent:
                most_sent = _PARCELS_A_THREAD * max(1, sum(self._client.nthreads().values()))
            if not is_exhausted and len(sent) < most_sent:
                parcel, is_exhausted = next_parcel(source, size)
                if parcel:
                    contents = {picture.source: _content(picture) for picture in parcel if picture.image is None}
                    sent.append((self._client.submit(_run_parcel, self._name, parcel, contents, pure=False), parcel))
            if sent and (sent[0][0].done() or is_exhausted or len(sent) >= most_sent):
                future, parcel = sent.popleft()
                try:
                    rows, seconds = future.result()
                    size = max(1, min(_LARGEST_PARCEL, 2 * size, int(_SECONDS_A_PARCEL * len(parcel) / seconds)))
                except KilledWorker:
                    cause = "every Dask worker that took it died"
                    rows = [Row(picture.source, Status.ERROR, {}, cause, page=picture.page) for picture in parcel]
                except (OSError, RuntimeError) as error:
                    raise ConnectionError(f"the cluster was lost: {error}") from None
                yield from rows


def _content(picture: Picture) -> bytes | str:
    """The file's bytes, or why there are none."""
    try:
        return picture.error or Path(picture.source).read_bytes()
    except OSError as error:
        return f"{picture.source}: {error.strerror}"


def _packed(runner: Runner) -> tuple[Job, dict[str, bytes]]:
    """The job with each path moved into one folder, and the files of that folder."""
    job, entry = runner.job, runner.program.entry
    project, files, names = replace(job.project, samples=()), dict[str, bytes](), dict[Path, str]()

    def pack(spelt: str) -> str:
        path = (job.folder / spelt).resolve()
        if path not in names:
            names[path] = f"{len(names)}/{path.name}"
            for file in filter(Path.is_file, [path, *path.rglob("*")]):
                files[Path(names[path], file.relative_to(path)).as_posix()] = file.read_bytes()
        return names[path]

    settings = dict(job.settings)
    for name, value in runner.settings.items():
        if entry.port(name).type == IMAGE:
            raise ProjectError(f"{name}: a picture cannot be set for a cluster; load it with LoadImage")
        if element_type(entry.port(name).type) == FILE:
            side = Side.GLOBALS if name in project.globals else Side.INPUTS
            terminal = replace(terminals(project, entry.name, side)[name], value=to_json(value))
            project = set_terminal(project, entry.name, side, name, terminal)
            del settings[name]
    checked = check_project(project, Catalog(job.folder, project.user_filters, job.allow_code))
    return replace(job, project=with_paths_changed(checked, pack), settings=settings), files


class _Installation(WorkerPlugin):
    """Dask hands this to every worker, also to one that joins or restarts in mid-run."""

    def __init__(self, job: Job, files: Mapping[str, bytes], timeout: float | None) -> None:
        self.name = f"glyphwire-{uuid.uuid4()}"
        self._job, self._files, self._timeout = job, files, timeout
        self._by_thread: dict[int, Workers] = {}

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        for name, content in self._files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        multiprocessing.current_process().daemon = False  # Dask's nanny marks it so, which forbids children.
        # Sampling stacks a hundred times a second takes a fortieth of a core, and cannot see into our processes.
        self._profiler = worker.periodic_callbacks.get("profile")
        if self._profiler:
            self._profiler.stop()

    def teardown(self, worker: Any) -> None:
        for workers in self._by_thread.values():
            workers.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        if self._profiler and worker.status == WorkerStatus.running and not self._profiler.is_running():
            self._profiler.start()

    def workers(self) -> Workers:
        thread = threading.get_ident()
        if thread not in self._by_thread:
            self._by_thread[thread] = Workers(replace(self._job, folder=self.folder), 1, self._timeout, threads=1)
        return self._by_thread[thread]


def _run_parcel(name: str, parcel: list[Picture], contents: Mapping[str, bytes | str]) -> tuple[list[Row], float]:
    start = time.perf_counter()
    installation: Any = get_worker().plugins[name]
    with tempfile.TemporaryDirectory(dir=installation.folder) as folder:
        copies: dict[str, Path] = {}
        for source, content in contents.items():
            if isinstance(content, bytes):
                copies[source] = Path(folder, f"{len(copies)}{Path(source).suffix}")
                copies[source].write_bytes(content)
        pictures = [
            replace(picture, error=fault)
            if isinstance(fault := contents.get(picture.source), str)
            else replace(picture, copy=copies.get(picture.source))
            for picture in parcel
        ]
        rows = list(installation.workers().rows(pictures))
    return rows, time.perf_counter() - start
