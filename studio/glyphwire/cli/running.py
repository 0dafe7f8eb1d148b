"""Carries out `glyphwire run`: finds the pictures, has them run, and sends each row where it belongs."""

import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import cv2

from glyphwire.cli.reporting import Reporter
from glyphwire.cli.shared import ExitStatus, say
from glyphwire.engine.batch import Row
from glyphwire.engine.job import Job, Runner
from glyphwire.engine.pictures import Picture, files_of, may_have_pages, pictures_of
from glyphwire.engine.program import load
from glyphwire.engine.tables import EarlierRow, IfExists, ResultsFile
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import MAIN, Sample
from glyphwire_filters.core import FilterError
from glyphwire_filters.sources.frames import CAMERA

if TYPE_CHECKING:
    from glyphwire.cli.run import RunOptions

Spread = Callable[[Iterable[Picture | None]], Iterator[Row]]
_MOST_DEFAULT_JOBS = 16  # Each holds the project's models in memory.


class _Done:
    """The rows that a resumed file has already. A picture that was given twice is counted twice."""

    def __init__(self, rows: Iterable[EarlierRow]) -> None:
        self._counts = Counter(self._key(row) for row in rows)

    def claims(self, item: Picture | Row) -> bool:
        """Whether an earlier row stands for this one. Each earlier row does so once."""
        if not self._counts or (key := self._key(item)) not in self._counts:
            return False
        self._counts[key] -= 1
        if not self._counts[key]:
            del self._counts[key]
        return True

    @staticmethod
    def _key(item: EarlierRow | Picture | Row) -> tuple[str, int | None]:
        # As the file spells a name that is not valid Unicode.
        return str(Path(item.source).absolute()).encode(errors="backslashreplace").decode(), item.page


def run_batch(options: "RunOptions") -> int:
    results_stream = sys.stdout
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        # What a user's filter prints must not mix with the results.
        with redirect_stdout(sys.stderr), ExitStack() as stack:
            batch = _Batch(options)
            rows, file = batch.start(stack)
            reporter = Reporter(results_stream, file, batch.runner.program.output_names, batch.sources, options)
            with closing(reporter):
                for row in rows:
                    reporter.report(row)
        return reporter.exit_status()
    except KeyboardInterrupt as interrupt:
        say("Stopped." + (" Add --resume to continue." if options.output else ""))
        return 128 + (interrupt.args[0] if interrupt.args else signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), results_stream.fileno())  # Or Python complains as it exits.
        return 141
    except OSError as error:
        say(f"{error.filename or options.output or 'The run ended'}: {error.strerror or error}")
        return ExitStatus.SOME_ERROR


def _interrupt(number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)


class _Batch:
    def __init__(self, options: "RunOptions") -> None:
        self._options = options
        program = load(options.project, entry=options.entry, allow_code=options.allow_code)
        project, folder = program.checked.project, program.checked.folder
        job = Job(
            project,
            folder,
            options.entry,
            options.allow_code,
            options.settings,
            options.profile,
            bool(options.save_failed),
        )
        self.runner = Runner(job, program)
        self._samples = self._find_samples()
        self.sources = [sample.file for sample in self._samples]
        self._has_pictures = bool(self._samples) or options.watch
        # Checked here, so that a wrong call is not found once for each picture.
        program.check_given([*self.runner.settings, *[program.entry.picture_input or ""] * self._has_pictures])
        self._loops = program.entry.loops(self._has_pictures)

    def _find_samples(self) -> list[Sample]:
        options, entry = self._options, self.runner.program.entry
        if not options.sources:
            own = self.runner.job.project.samples if entry.takes_pictures else ()
            if entry.picture_input in options.settings:
                return []
            if not own and entry.picture_input in entry.required:
                raise ProjectError(f"{options.project} has no samples: give it pictures or a folder")
            expects = options.entry == MAIN
            return [Sample(str(options.project.parent / each.file), each.expected if expects else None) for each in own]
        if not entry.takes_pictures:
            remedy = "wire an input of type Image, or start from one LoadImage"
            raise ProjectError(f"{options.project}: {entry.name} takes no picture: {remedy}")
        try:
            files = [] if options.watch else files_of(options.sources)
        except FilterError as error:
            raise ProjectError(error.cause) from None
        if not files and not options.watch:
            raise ProjectError(f"there are no pictures in {', '.join(options.sources)}")
        return list(map(Sample, files))

    def start(self, stack: ExitStack) -> tuple[Iterator[Row], ResultsFile | None]:
        options, program = self._options, self.runner.program
        # State is rebuilt, and a loop's rows are found again, by running once more what the file has already.
        replays = program.keeps_state or self._loops or not self._has_pictures
        if options.resume and replays and program.entry.spec.has_effects:
            raise ProjectError("this run cannot be resumed: catching up would make the project write its files again")
        if options.save_failed and options.watch and options.save_failed.resolve() in map(_resolved, options.sources):
            raise ProjectError("--save-failed cannot be a folder that is watched")
        spread = self._spread(stack) if self._has_pictures else None
        file = self._open_output(stack)
        done = _Done(file.earlier if file else ())
        pictures = self._pictures(_Done(()) if replays else done)
        if spread:
            rows = spread(pictures)
        else:
            rows = (
                row for picture in (pictures if self._has_pictures else [None]) for row in self.runner.rows(picture)
            )
        return (row for row in rows if not done.claims(row)) if replays else rows, file

    def _open_output(self, stack: ExitStack) -> ResultsFile | None:
        options = self._options
        if not options.output:
            return None
        if_exists = IfExists.CONTINUE if options.resume else IfExists.REPLACE if options.overwrite else IfExists.REFUSE
        has_pages = options.watch or self._loops or any(map(may_have_pages, self.sources))
        return stack.enter_context(ResultsFile(options.output, self.runner.program.output_names, has_pages, if_exists))

    def _pictures(self, done: _Done) -> Iterator[Picture | None]:
        if self._options.watch:
            from glyphwire.engine.watch import arrivals

            return arrivals(self._options.sources, done.claims)
        found = (picture for sample in self._samples for picture in pictures_of(sample.file, sample.expected))
        return (picture for picture in found if picture.source.startswith(CAMERA) or not done.claims(picture))

    def _spread(self, stack: ExitStack) -> Spread | None:
        """What runs the pictures in other processes. One picture alone is quicker here."""
        options = self._options
        if options.scheduler:
            try:
                from glyphwire.engine.cluster import Cluster
            except ImportError:
                raise ProjectError("--scheduler needs Dask: install Glyphwire with its extra `cluster`") from None
            return stack.enter_context(closing(Cluster(self.runner, options.scheduler, options.timeout))).rows
        is_stream = options.watch or any(map(may_have_pages, self.sources[:_MOST_DEFAULT_JOBS]))
        if len(self.sources) == 1 and not (is_stream or options.timeout):
            return None
        from glyphwire.engine.workers import Workers

        jobs = options.jobs or min(cv2.getNumberOfCPUs(), _MOST_DEFAULT_JOBS)  # It minds a container's quota.
        jobs = jobs if is_stream else min(jobs, len(self.sources))
        if self.runner.program.keeps_state:
            say("The project carries state from one picture to the next, so the pictures run in order, one at a time.")
            jobs = 1
        return stack.enter_context(closing(Workers(self.runner.job, jobs, options.timeout))).rows


def _resolved(path: str) -> Path:
    return Path(path).resolve()
