"""A project that is checked and ready to run: what `glyphwire.load` gives."""

import threading
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.checked import CheckedProject
from glyphwire.engine.entry import Entry
from glyphwire.engine.errors import NodeError
from glyphwire.engine.macrofilter import outputs_of
from glyphwire.engine.scope import Run, Scope, Watcher
from glyphwire.project.errors import ProjectError
from glyphwire.project.file import read_project
from glyphwire.project.model import MAIN, GraphKind
from glyphwire.project.order import callees_by_graph, reachable
from glyphwire_filters.core import Memory


def check_file(path: str | Path, allow_code: bool = False) -> CheckedProject:
    project = read_project(Path(path))
    return check_project(project, Catalog(Path(path).parent, project.user_filters, allow_code))


def load(path: str | Path, *, entry: str = MAIN, allow_code: bool = False) -> "Program":
    """Check and prepare a project once. Raises ProjectError, which lists what is wrong with it.

    The project's own Python files run only with `allow_code=True`.
    """
    checked = check_file(path, allow_code)
    try:
        return Program(checked, entry)
    except ProjectError as error:
        raise ProjectError("\n".join(f"{path}: {line}" for line in str(error).splitlines()), error.problems) from None


class Program:
    """Threads may share one. If it carries state from one picture to the next, their runs take turns."""

    def __init__(self, checked: CheckedProject, entry: str = MAIN) -> None:
        self.checked = checked
        self.entry = Entry(checked, entry)
        used = reachable([entry], callees_by_graph(checked.project))
        # Code that may not run is the one cause of all the unknown filters that follow from it.
        problems = checked.catalog.problems or [
            problem for problem in checked.problems if problem.place is None or problem.place.graph in used
        ]
        if problems:
            raise ProjectError("\n".join(map(str, problems)), problems)
        self.output_names = [port.name for port in self.entry.spec.outputs]
        self._is_task = self.entry.macrofilter.graph.kind == GraphKind.TASK
        self._is_plain = not (self._is_task or self.entry.macrofilter.loop_nodes)
        self._memory = Memory()
        self._turn: AbstractContextManager[Any] = threading.Lock() if self.keeps_state else nullcontext()

    @property
    def keeps_state(self) -> bool:
        """Whether one picture's results depend on the pictures before it."""
        nodes = (
            (node_id, node.spec)
            for plan in self.entry.macrofilter.plans.values()
            for node_id, node in plan.body.nodes.items()
        )
        stateful = (spec.keeps_state for node_id, spec in nodes if spec and node_id != self.entry.source_node)
        return not self._is_task and (bool(self.entry.macrofilter.graph.registers) or any(stateful))

    def reset(self) -> None:
        """Forget the state carried from earlier pictures."""
        self._memory = Memory()

    def run(self, /, **values: Any) -> dict[str, Any]:
        """The outputs by name, given inputs and global parameters by name. Nil is None.

        Raises NodeError, which names the node, if a filter fails. If a generator drives the graph, these are the
        outputs of its last iteration.
        """
        run, inputs = self.start(values)
        if self._is_plain:
            with self._turn:
                return outputs_of(self.entry.macrofilter.iterate_once(Scope(run, self._memory), inputs))
        last = deque(_raising(self.results(run, inputs)), maxlen=1)
        return last[0] if last else dict.fromkeys(self.output_names)

    def iterate(self, /, **values: Any) -> Iterator[dict[str, Any]]:
        """Like `run`, but gives the outputs of each iteration when a generator drives the graph."""
        return _raising(self.results(*self.start(values)))

    def start(self, values: Mapping[str, Any], origin: str = "", page: int | None = None) -> tuple[Run, dict[str, Any]]:
        started = self.entry.start(values, origin, page)
        self.check_given(values)
        return started

    def check_given(self, names: Container[str]) -> None:
        for name in self.entry.required:
            if name not in names:
                raise ProjectError(f"{self.entry.name} needs a value for its input {name!r}")

    def gives_a_row_an_iteration(self, run: Run) -> bool:
        return not self._is_task and self.entry.loops(bool(run.stand_ins))

    def results(
        self, run: Run, inputs: Mapping[str, Any], watcher: Callable[[], Watcher | None] = lambda: None
    ) -> Iterator[dict[str, Any] | NodeError]:
        """Each iteration's outputs, or its error: one bad frame does not end a camera's loop."""
        outcomes = self.entry.outcomes(run, inputs, Memory() if self._is_task else self._memory, watcher)
        if self._is_task:
            yield _or_its_error(self.entry.macrofilter.task_outputs, outcomes)
            return
        while True:
            with self._turn:
                outcome = next(outcomes, None)
            if outcome is None:
                return
            yield _or_its_error(outputs_of, outcome)


def _or_its_error(work: Callable[[Any], dict[str, Any]], argument: Any) -> dict[str, Any] | NodeError:
    try:
        return work(argument)
    except NodeError as error:
        return error


def _raising(results: Iterator[dict[str, Any] | NodeError]) -> Iterator[dict[str, Any]]:
    for result in results:
        if isinstance(result, NodeError):
            raise result
        yield result
