"""Time by node, over many runs."""

import time
from collections import Counter
from typing import Any

from glyphwire.engine.executor import Outcome
from glyphwire.engine.plan import Plan, Step


class Profiler:
    """A Watcher. A node inside a macrofilter is listed as `call › node`, and its time counts for the call too."""

    def __init__(self, seconds: Counter[str], prefix: str = "") -> None:
        self._seconds: Any = seconds  # A Counter is typed as holding integers.
        self._prefix = prefix

    def run_step(self, step: Step, values: list[Any]) -> None:
        start = time.perf_counter()
        try:
            step.run(values)
        finally:
            if step.node.node:
                self._seconds[self._prefix + step.node_id] += time.perf_counter() - start

    def enter(self, node: str) -> "Profiler":
        return Profiler(self._seconds, f"{self._prefix}{node} › ")

    def begin(self, plan: Plan, values: list[Any]) -> None:
        pass

    def end(self, outcome: Outcome) -> None:
        pass

    def count_run(self, node: str) -> None:
        pass
