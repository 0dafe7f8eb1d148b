"""Runs a graph: a Step once, a Variant's chosen case, a Task until its generator ends."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from glyphwire.engine.checked import CheckedBody
from glyphwire.engine.errors import NodeError, Withheld
from glyphwire.engine.executor import Outcome, execute
from glyphwire.engine.plan import Plan
from glyphwire.engine.scope import Run, Scope, Watcher
from glyphwire.project.model import NEXT, OUTPUTS, Graph, GraphKind
from glyphwire_filters.core.errors import LoopEnded
from glyphwire_filters.core.spec import Memory, Port
from glyphwire_filters.core.types import Conditional

ERROR_OUTPUT = "error"


class Macrofilter:
    """The `call` of a graph's NodeSpec."""

    def __init__(
        self,
        graph: Graph,
        bodies: Mapping[str | None, CheckedBody],
        cases: Mapping[Any, str],
        registers: Sequence[Port],
        outputs: Sequence[Port],
    ) -> None:
        self.graph = graph
        self._bodies = bodies
        self._cases = cases
        self._outputs = outputs
        self._first_registers = {port.name: port.default for port in registers}
        self._holds_nil = {port.name for port in registers if isinstance(port.type, Conditional)}

    @cached_property
    def plans(self) -> dict[str | None, Plan]:
        return {case: Plan(body) for case, body in self._bodies.items()}

    @cached_property
    def loop_nodes(self) -> set[str]:
        return {node for plan in self.plans.values() for node in plan.loop_nodes}

    def __call__(self, caller: Scope, node: str, memory: Memory, arguments: Sequence[Any]) -> Any:
        inputs, outer = dict(zip(self.graph.inputs, arguments, strict=True)), caller.watcher
        if self.graph.kind == GraphKind.TASK:
            outcomes = self.iterations(caller.run, inputs, lambda: outer and outer.enter(node), bool(self.loop_nodes))
            outputs = self.task_outputs(_counted(outcomes, outer, node) if outer else outcomes)
        else:
            outcome = self.iterate_once(Scope(caller.run, memory, outer and outer.enter(node)), inputs)
            if outer:
                outer.count_run(node)
            outputs = outputs_of(outcome)
        values = tuple(outputs.values())
        return values[0] if len(values) == 1 else values

    def iterate_once(self, scope: Scope, inputs: Mapping[str, Any]) -> Outcome:
        case = self._cases.get(_selector(inputs)) if self._cases else None
        registers = scope.memory.get("registers", self._first_registers)
        outcome = execute(self.plans[case], scope, inputs, registers)
        if registers and not outcome.errors:
            wired = {target.port for target in outcome.plan.body.wires if target.node == NEXT}
            scope.memory["registers"] = registers | {
                name: value
                for name, value in outcome.taken_by(NEXT).items()
                if name in wired and (value is not None or name in self._holds_nil)
            }
        return outcome

    def iterations(
        self, run: Run, inputs: Mapping[str, Any], watcher: Callable[[], Watcher | None], loops: bool
    ) -> Iterator[Outcome]:
        """From a fresh start until a generator ends, or fails to run; once if nothing `loops`."""
        memory = Memory()
        while True:
            try:
                outcome = self.iterate_once(Scope(run, memory, watcher()), inputs)
            except LoopEnded:
                return
            yield outcome
            if not loops or not outcome.plan.loop_nodes.isdisjoint(outcome.not_run):
                return

    def task_outputs(self, outcomes: Iterator[Outcome]) -> dict[str, Any]:
        outputs = {port.name: port.default for port in self._outputs}
        caught = None
        try:
            for outcome in outcomes:
                outputs = outputs_of(outcome)
        except NodeError as error:
            if not self.graph.catches_errors:
                raise
            outputs, caught = dict.fromkeys(outputs), str(error)
        return outputs | {ERROR_OUTPUT: caught} if self.graph.catches_errors else outputs


def outputs_of(outcome: Outcome) -> dict[str, Any]:
    """Raises the first error, if there was one."""
    if outcome.errors:
        raise next(iter(outcome.errors.values()))
    outputs = outcome.taken_by(OUTPUTS)
    if len(outputs) < len(outcome.plan.slots[OUTPUTS]):
        raise Withheld
    return outputs


def _counted(outcomes: Iterator[Outcome], watcher: Watcher, node: str) -> Iterator[Outcome]:
    for outcome in outcomes:
        watcher.count_run(node)
        yield outcome


def _selector(inputs: Mapping[str, Any]) -> Any:
    """The first input. One that is chosen on Nil alone, such as a region, may not be hashable."""
    value = next(iter(inputs.values()))
    return value if value is None or isinstance(value, int | str | Enum) else object()
