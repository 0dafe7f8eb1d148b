"""Worker processes. One that crashes or runs out of time costs one picture, and another takes its place."""

import multiprocessing
import os
import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from multiprocessing.connection import wait
from typing import Any

import cv2

from glyphwire.engine.batch import Row, Status
from glyphwire.engine.job import Job, Runner
from glyphwire.engine.pictures import Picture
from glyphwire.project.errors import ProjectError

_SECONDS_A_PARCEL = 0.1  # Quick pictures are handed out many at a time, so that handing them out costs little.
_LARGEST_PARCEL = 256
_MOST_ROWS = 100_000  # A picture's rows are held until its last, and a loop may never end.
_MOST_WAITING = 4096  # How far the others may run ahead of a slow picture.


class _Worker:
    def __init__(self, job: Job, threads: int) -> None:
        context = multiprocessing.get_context("spawn")  # A forked copy of OpenCV's or ONNX's threads can hang.
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, job, threads), daemon=True)
        self.process.start()
        far_end.close()
        self.pending: deque[tuple[int, Picture]] = deque()
        self.is_ready = False
        self.busy_since = 0.0

    def give(self, parcel: list[tuple[int, Picture]]) -> None:
        if not self.pending:
            self.busy_since = time.monotonic()
        self.pending += parcel
        with suppress(OSError):  # It has died; reading from it will tell.
            self.pipe.send([picture for _, picture in parcel])

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, job: Job, size: int, timeout: float | None = None, threads: int | None = None) -> None:
        self._job, self._timeout = job, timeout
        self._threads = threads or max(1, cv2.getNumberOfCPUs() // size)
        self._workers = [_Worker(job, self._threads) for _ in range(size)]
        self._finished: dict[int, list[Row]] = {}
        self._seconds_a_picture = _SECONDS_A_PARCEL

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def rows(self, pictures: Iterable[Picture | None]) -> Iterator[Row]:
        """In the pictures' order. A None among them says that no picture is there yet."""
        source, tickets = iter(pictures), count()
        given = due = 0
        is_exhausted = False
        while not is_exhausted or due < given:
            size = max(1, min(_LARGEST_PARCEL, int(_SECONDS_A_PARCEL / self._seconds_a_picture)))
            idlest = min(self._workers, key=lambda worker: len(worker.pending))
            has_room = len(idlest.pending) <= size and given - due < _MOST_WAITING
            if has_room and not is_exhausted:
                parcel, is_exhausted = next_parcel(source, size)
                idlest.give([(next(tickets), picture) for picture in parcel])
                given += len(parcel)
                self._collect(0)
            else:
                if size > 2:
                    time.sleep(_SECONDS_A_PARCEL / 4)  # Waking for every row would take a core from the workers.
                self._collect(0.05)
            while due in self._finished:
                yield from self._finished.pop(due)
                due += 1

    def _collect(self, patience: float) -> None:
        readable = wait([worker.pipe for worker in self._workers], patience)
        for position, worker in enumerate(self._workers):
            fault = self._receive(worker) if worker.pipe in readable else None
            is_running = worker.is_ready and bool(worker.pending)
            if not fault and is_running and self._timeout and time.monotonic() - worker.busy_since > self._timeout:
                fault = f"it took longer than the timeout of {self._timeout:g} s"
            if fault:
                self._workers[position] = self._replace(worker, fault)

    def _receive(self, worker: _Worker) -> str | None:
        """Takes all that the worker has sent. Gives the cause if it has died."""
        try:
            while True:
                message = worker.pipe.recv()
                if isinstance(message, ProjectError):
                    raise message
                if worker.is_ready:
                    self._finished[worker.pending.popleft()[0]], seconds = message
                    self._seconds_a_picture += (seconds - self._seconds_a_picture) / 4
                worker.is_ready, worker.busy_since = True, time.monotonic()
                if not worker.pipe.poll():
                    return None
        except (EOFError, OSError):
            worker.process.join()
            return f"the worker process crashed (exit code {worker.process.exitcode})"

    def _replace(self, worker: _Worker, fault: str) -> _Worker:
        worker.close()
        if not worker.is_ready:
            raise ProjectError(f"the project could not be started: {fault}")
        fresh = _Worker(self._job, self._threads)
        if worker.pending:
            ticket, picture = worker.pending.popleft()
            self._finished[ticket] = [Row(picture.source, Status.ERROR, {}, fault, page=picture.page)]
            fresh.give(list(worker.pending))
        return fresh


def next_parcel(pictures: Iterator[Picture | None], size: int) -> tuple[list[Picture], bool]:
    """Up to `size` files, and whether they were the last. A frame is large and may be live, so it goes at once."""
    parcel = []
    for picture in pictures:
        if picture:
            parcel.append(picture)
        if not picture or picture.image is not None or len(parcel) == size:
            return parcel, False
    return parcel, True


def _serve(pipe: Any, job: Job, threads: int) -> None:
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent ends the run.
    os.dup2(2, 1)  # What a user's filter prints must not mix with the results.
    cv2.setNumThreads(threads)
    threadpool_limits(threads)
    waiting: queue.SimpleQueue[Picture] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, waiting), daemon=True).start()
    try:
        runner = Runner(job)
        pipe.send("ready")
        while True:
            picture, start = waiting.get(), time.perf_counter()
            pipe.send((_all_rows(runner, picture), time.perf_counter() - start))
    except ProjectError as error:
        pipe.send(error)
    except BrokenPipeError:
        pass


def _all_rows(runner: Runner, picture: Picture) -> list[Row]:
    rows = list(islice(runner.rows(picture), _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        cause = f"its loop did not end within {_MOST_ROWS:,} iterations, the most for one picture of a batch"
        rows[-1] = Row(picture.source, Status.ERROR, {}, cause, page=rows[-1].page)
    return rows


def _listen(pipe: Any, waiting: "queue.SimpleQueue[Picture]") -> None:
    """Always reading means that the parent never blocks on a large frame, and that its death is seen at once."""
    with suppress(EOFError, OSError):
        while True:
            for picture in pipe.recv():
                waiting.put(picture)
    os._exit(0)
