"""Runs a plan once. The preview, the command line, the API and the tests all come through here."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from glyphwire.engine.errors import NodeError, Stopped, Withheld, node_error
from glyphwire.engine.plan import SCOPE_SLOT, Plan
from glyphwire.engine.scope import Scope
from glyphwire.project.model import GLOBALS, INPUTS, PREVIOUS
from glyphwire_filters.core.errors import LoopEnded
from glyphwire_filters.core.spec import REQUIRED


class Outcome(NamedTuple):
    plan: Plan
    values: list[Any]
    errors: dict[str, NodeError]  # By node, in the order they happened.
    missing: set[int]  # The slots that got no value.
    not_run: set[str]  # The nodes that failed, were withheld, or depend on one that was.

    def taken_by(self, node: str) -> dict[str, Any]:
        """What reached the ports of `outputs` or `next`."""
        values, missing = self.values, self.missing
        return {port: values[slot] for port, slot in self.plan.slots[node].items() if slot not in missing}


def execute(plan: Plan, scope: Scope, inputs: Mapping[str, Any], registers: Mapping[str, Any]) -> Outcome:
    """An error stops only the nodes that depend on it, as does an input whose value is REQUIRED."""
    run, watcher = scope.run, scope.watcher
    if run.stop and run.stop.is_set():
        raise Stopped
    values = plan.template.copy()
    values[SCOPE_SLOT] = scope
    errors: dict[str, NodeError] = {}
    missing: set[int] = set()
    not_run: set[str] = set()
    for node, given in ((INPUTS, inputs), (GLOBALS, run.globals), (PREVIOUS, registers)):
        for port, slot in plan.slots[node].items():
            values[slot] = given[port]
            if values[slot] is REQUIRED:
                missing.add(slot)
    if watcher:
        watcher.begin(plan, values)

    for step in plan.steps:
        try:
            if missing and not missing.isdisjoint(step.reads):
                raise Withheld
            if watcher:
                watcher.run_step(step, values)
            else:
                step.run(values)
        except LoopEnded:
            raise
        except (Exception, Withheld) as error:
            missing.update(step.writes.values())
            not_run.add(step.node_id)
            if isinstance(error, NodeError) and step.node.call is None:
                errors.setdefault(step.node_id, error)  # A problem that checking found.
            elif isinstance(error, Exception):
                errors.setdefault(step.node_id, node_error(error, plan.body.place, step.node_id, step.node.spec))
        for slot in step.frees:
            values[slot] = None

    outcome = Outcome(plan, values, errors, missing, not_run)
    if watcher:
        watcher.end(outcome)
    return outcome
