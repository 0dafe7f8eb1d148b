"""What is to be done with each picture of a batch, in a form that can travel to another process."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from glyphwire.engine.batch import Row, Status, rows_for
from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.pictures import Picture
from glyphwire.engine.profile import Profiler
from glyphwire.engine.program import Program
from glyphwire.engine.settings import parse_setting
from glyphwire.project.model import MAIN, Project


@dataclass(frozen=True)
class Job:
    project: Project  # The project itself, not its path: saving it again must not change a run in mid-course.
    folder: Path
    entry: str = MAIN
    allow_code: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)  # As typed after --set.
    profiles: bool = False
    keeps_evidence: bool = False


class Runner:
    """Does a job's pictures in this process."""

    def __init__(self, job: Job, program: Program | None = None) -> None:
        self.job = job
        self.program = program or Program(
            check_project(job.project, Catalog(job.folder, job.project.user_filters, job.allow_code)), job.entry
        )

    @cached_property
    def settings(self) -> dict[str, Any]:
        entry = self.program.entry
        return {name: parse_setting(entry, name, text) for name, text in self.job.settings.items()}

    def rows(self, picture: Picture | None) -> Iterator[Row]:
        seconds: Counter[str] = Counter()
        profiler = Profiler(seconds) if self.job.profiles else None
        for row in rows_for(self.program, picture, self.settings, watcher=lambda: profiler):
            if profiler:
                row = replace(row, seconds=seconds.copy())
                seconds.clear()
            if self.job.keeps_evidence and picture and row.status != Status.OK:
                from glyphwire.engine.evidence import evidence_for  # Only such runs need the preview and drawing.

                row = replace(row, evidence=evidence_for(self.program, picture, self.settings))
            yield row
