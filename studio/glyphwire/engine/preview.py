"""Runs a project for the studio: every port's value is kept, and an edit re-runs only what depends on it."""

import hashlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from glyphwire.engine.cache import Kept, ResultCache
from glyphwire.engine.checked import CheckedProject
from glyphwire.engine.entry import Entry
from glyphwire.engine.errors import NodeError, Stopped
from glyphwire.engine.executor import Outcome
from glyphwire.engine.pictures import Picture
from glyphwire.engine.plan import SCOPE_SLOT, Plan, Step, is_repeatable
from glyphwire.engine.results import Results
from glyphwire.engine.scope import Run, file_stamp
from glyphwire.project.errors import Problem
from glyphwire.project.model import GLOBALS, INPUTS, MAIN, PREVIOUS, Place
from glyphwire.project.order import callees_by_graph, reachable
from glyphwire_filters.core import FilterError, Image, Memory
from glyphwire_filters.core.spec import REQUIRED


class Call(NamedTuple):
    """A macrofilter node to look into, and which of its runs: they count from 0 through elements and iterations."""

    node: str
    number: int = 0


@dataclass(frozen=True)
class Request:
    checked: CheckedProject
    picture: Picture | None = None
    calls: Sequence[Call] = ()  # The way from the entry graph into the body being looked at.
    entry: str = MAIN
    settings: Mapping[str, Any] = field(default_factory=dict)  # Inputs and global parameters.
    stop: threading.Event | None = None  # Once set, the run raises Stopped before its next node.
    before_node: Callable[[Results, str], None] | None = None  # Given the results so far. It may wait.


class Previewer:
    """Use it from one thread at a time. A project with problems runs as far as it can."""

    def __init__(self, cache_bytes: int = 512 * 2**20) -> None:
        self.cache = ResultCache(cache_bytes)

    def preview(self, request: Request, iteration: int = 0) -> Results:
        """Runs nothing that has effects, and starts from fresh state. `iteration` is for a graph with a generator."""
        last = None
        for results in islice(self._iterations(request, Memory(), withholds_effects=True), iteration + 1):
            last = results
        return last or Results(request.checked.bodies[Place(request.entry)])

    def run(self, request: Request, memory: Memory) -> Iterator[Results]:
        """The real thing, effects included: one result for each iteration. `memory` carries state between pictures."""
        return self._iterations(request, memory, withholds_effects=False)

    def _iterations(self, request: Request, memory: Memory, withholds_effects: bool) -> Iterator[Results]:
        entry, shared = Entry(request.checked, request.entry), _Shared(request, self.cache)
        run, inputs = entry.start(request.settings)
        unreadable = None
        if request.picture and entry.picture_input:
            try:
                image, shared.picture_token = self._picture(request.picture)
                run, inputs = entry.start(
                    {**request.settings, entry.picture_input: image}, request.picture.source, request.picture.page
                )
            except FilterError as error:
                unreadable = NodeError(Problem(error.cause, Place(entry.name), INPUTS, entry.picture_input))
        run.stop, run.withholds_effects = request.stop, withholds_effects
        tokens = {
            port.name: shared.picture_token if port.name == entry.picture_input else repr(inputs[port.name])
            for port in entry.spec.inputs
        }
        finished: list[Results] = []
        for _ in entry.outcomes(run, inputs, memory, lambda: _Recorder(shared, request.calls, tokens, finished.append)):
            results = finished.pop()
            if unreadable:
                results.errors[INPUTS] = unreadable
            yield results

    def _picture(self, picture: Picture) -> tuple[Image, object]:
        if picture.image is not None:
            key: Hashable = id(picture.image)  # The cache holds the array, so no other can take its id.
            files = {}
        else:
            key, files = (picture.source, picture.page), {Path(picture.source): file_stamp(Path(picture.source))}
        if (kept := self.cache.get(key)) is None:
            self.cache.put(key, kept := Kept([picture.load()], files))
        return kept.values[0], kept.token


class _Shared:
    """What the recorders of one request have in common."""

    def __init__(self, request: Request, cache: ResultCache) -> None:
        self.request, self.cache = request, cache
        self.picture_token: object = None
        self._graph_keys: dict[str, Hashable] = {}

    def graph_key(self, name: str) -> Hashable:
        """Changes when anything does that a macrofilter's results depend on, beside its inputs and files."""
        if name not in self._graph_keys:
            checked = self.request.checked
            used = reachable([name], callees_by_graph(checked.project))
            places = [place for place in checked.project.places() if place.graph in used]
            logic = {each: graph.without_layout() for each, graph in checked.project.graphs.items() if each in used}
            nodes = [node for place in places for node in checked.bodies[place].nodes.values()]
            code = tuple(node.spec.call for node in nodes if node.spec and node.spec.user_file)
            text = repr((logic, checked.project.globals, self.request.settings))
            self._graph_keys[name] = hashlib.sha256(text.encode()).digest(), code
        return self._graph_keys[name]


class _Recorder:
    """Watches one run of one body. Each value has a token, and a node's key is made of its inputs' tokens."""

    def __init__(
        self, shared: _Shared, calls: Sequence[Call], input_tokens: dict[str, Any], done: Callable[[Results], None]
    ) -> None:
        self._shared, self._calls, self._input_tokens, self._done = shared, calls, input_tokens, done
        self._tokens: dict[int, Hashable] = {}
        self._call_key: Hashable = None

    def begin(self, plan: Plan, values: list[Any]) -> None:
        self._results = Results(plan.body)
        self._wiring: dict[str, list[Hashable]] = {node: [] for node in plan.body.nodes}
        for target, source in plan.body.wires.items():
            self._wiring.setdefault(target.node, []).append((target, source.fields, plan.body.source_type(source)))
        for node in (INPUTS, GLOBALS, PREVIOUS):
            for port, slot in plan.slots[node].items():
                if values[slot] is not REQUIRED:
                    self._results.outputs[node, port] = values[slot]
                if node == GLOBALS:
                    self._tokens[slot] = repr(values[slot])
                else:
                    self._tokens[slot] = self._input_tokens[port] if node == INPUTS else object()

    def run_step(self, step: Step, values: list[Any]) -> None:
        run: Run = values[SCOPE_SLOT].run
        if run.stop and run.stop.is_set():
            raise Stopped
        spec = step.node.spec
        if step.node.node is None or step.node.call is None or spec is None:
            step.run(values)
            return
        key = self._call_key = self._key(step, run)
        if step.node.is_macrofilter:
            key = key, self._shared.graph_key(spec.name)
        is_open = bool(self._calls) and self._calls[0].node == step.node_id
        may_keep = is_repeatable(spec) and not (spec.has_effects and not run.withholds_effects)
        known = self._shared.cache.get(key) if may_keep else None
        kept = known if known and not is_open else self._compute(step, values)
        if kept is not known and may_keep:
            kept.token = known.token if known else kept.token
            self._shared.cache.put(key, kept)
        run.note_files(kept.files)
        self._results.seconds[step.node_id] = kept.seconds
        for (port, slot), value in zip(step.writes.items(), kept.values, strict=True):
            values[slot] = self._results.outputs[step.node_id, port] = value
            self._tokens[slot] = kept.token, port

    def enter(self, node: str) -> "_Recorder | None":
        if not self._calls or self._calls[0].node != node:
            return None
        index = self._results.call_count

        def adopt(inner: Results) -> None:
            inner.outer, inner.caller = self._results, node
            self._results.inner = inner

        if index != self._calls[0].number:
            return None
        ports = self._results.body.nodes[node].input_types
        return _Recorder(self._shared, self._calls[1:], {port: (self._call_key, index, port) for port in ports}, adopt)

    def count_run(self, node: str) -> None:
        if self._calls and self._calls[0].node == node:
            self._results.call_count += 1

    def end(self, outcome: Outcome) -> None:
        self._results.errors, self._results.not_run = dict(outcome.errors), outcome.not_run
        self._done(self._results)

    def _key(self, step: Step, run: Run) -> Hashable:
        spec = step.node.spec
        assert spec
        return (
            repr(step.node.node),
            spec.user_file and spec.call,  # A user's file that is loaded again has new code.
            tuple(step.node.input_types.values()),
            tuple(step.node.output_types.values()),
            tuple(self._wiring[step.node_id]),
            tuple(self._tokens[slot] for slot in step.reads),
            self._shared.request.checked.folder,
            spec.picture_source and bool(run.stand_ins) and self._shared.picture_token,
        )

    def _compute(self, step: Step, values: list[Any]) -> Kept:
        if tell := self._shared.request.before_node:
            tell(self._results, step.node_id)
        self._results.recomputed.add(step.node_id)
        start = time.perf_counter()
        with values[SCOPE_SLOT].run.noting_files() as files:
            step.compute(values)
        return Kept([values[slot] for slot in step.writes.values()], files, time.perf_counter() - start)
