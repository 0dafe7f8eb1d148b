"""Runs a program on a picture and judges the result: the rows of `glyphwire run` and of the filmstrip."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from glyphwire.engine.errors import NodeError
from glyphwire.engine.pictures import Picture
from glyphwire.engine.program import Program
from glyphwire.engine.scope import Watcher
from glyphwire_filters.core import FilterError
from glyphwire_filters.core.values import to_json

VERDICT_OUTPUT = "passed"


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    ERROR = "error"


@dataclass(frozen=True)
class Row:
    source: str
    status: Status
    outputs: Mapping[str, Any]  # As JSON.
    error: str | None = None  # For a sample that failed, how it differs from what was recorded.
    ms: float = 0.0  # Without decoding the picture.
    page: int | None = None
    seconds: Mapping[str, float] | None = None  # By node, if the run is profiled.
    evidence: Mapping[str, bytes] | None = None  # Files to keep of a picture that is not ok, by their names' endings.

    def to_json(self) -> dict[str, Any]:
        page = {} if self.page is None else {"page": self.page}
        rest = {"status": self.status.value, "outputs": self.outputs, "error": self.error, "ms": round(self.ms, 3)}
        return {"source": self.source, **page, **rest}


def rows_for(
    program: Program,
    picture: Picture | None,
    settings: Mapping[str, Any] | None = None,
    stop: threading.Event | None = None,
    watcher: Callable[[], Watcher | None] = lambda: None,
) -> Iterator[Row]:
    """One row; or one for each iteration if a generator drives the graph. A fault of the picture becomes its row.

    Without a picture the project brings its own, through LoadImage or a generator.
    """
    source, page = (picture.source, picture.page) if picture else (program.entry.name, None)
    values = dict(settings or {})
    try:
        if picture and program.entry.picture_input:
            values[program.entry.picture_input] = picture.load()
    except FilterError as error:
        yield Row(source, Status.ERROR, {}, error.cause, page=page)
        return
    run, inputs = program.start(values, source, page)
    run.stop = stop
    counts_iterations = page is None and program.gives_a_row_an_iteration(run)
    start = time.perf_counter()
    for iteration, result in enumerate(program.results(run, inputs, watcher), 1):
        ms, number = (time.perf_counter() - start) * 1e3, iteration if counts_iterations else page
        if isinstance(result, NodeError):
            yield Row(source, Status.ERROR, {}, str(result), ms, number)
        else:
            outputs = to_json(result)
            status, why = judged(outputs, picture.expected if picture else None)
            yield Row(source, status, outputs, why, ms, number)
        start = time.perf_counter()


def judged(outputs: Mapping[str, Any], expected: Mapping[str, Any] | None) -> tuple[Status, str | None]:
    """Recorded outputs decide if there are any; else the output `passed`, if there is one."""
    if expected:
        differences = [
            f"{name}: expected {_text(wanted)}, got {_text(outputs[name]) if name in outputs else 'no such output'}"
            for name, wanted in expected.items()
            if name not in outputs or not agrees(outputs[name], wanted)
        ]
        return (Status.FAILED, "; ".join(differences)) if differences else (Status.OK, None)
    return (Status.OK if _passes(outputs.get(VERDICT_OUTPUT, True)) else Status.FAILED), None


def agrees(found: Any, wanted: Any) -> bool:
    """Reals may differ in their last digits from one machine to another, or as `{"about": 3, "within": 0.1}` says."""
    is_number = isinstance(found, int | float) and not isinstance(found, bool)
    if isinstance(wanted, dict):
        if wanted.keys() == {"about", "within"} and all(isinstance(each, int | float) for each in wanted.values()):
            return is_number and abs(found - wanted["about"]) <= wanted["within"]
        return isinstance(found, dict) and all(key in found and agrees(found[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(agrees, found, wanted))
    if is_number and isinstance(wanted, float) and isinstance(found, float):
        return math.isclose(found, wanted, rel_tol=1e-6, abs_tol=1e-6)
    return found == wanted and isinstance(found, bool) == isinstance(wanted, bool)


def _passes(verdict: Any) -> bool:
    """In array mode every element must pass, and there must be one."""
    return bool(verdict) and (not isinstance(verdict, list) or all(map(_passes, verdict)))


def _text(data: Any) -> str:
    return "Nil" if data is None else json.dumps(data, ensure_ascii=False)
