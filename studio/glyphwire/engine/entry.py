"""The graph that a run starts in: what can be given to it, and where a picture goes."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from glyphwire.engine.checked import CheckedBody, CheckedProject
from glyphwire.engine.executor import Outcome
from glyphwire.engine.feeds import absolute
from glyphwire.engine.macrofilter import Macrofilter
from glyphwire.engine.scope import Run, Scope, Watcher
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import GLOBALS, INPUTS, MAIN, Place
from glyphwire_filters.core import FilterError, Mask, Memory, Region
from glyphwire_filters.core.spec import REQUIRED, Port
from glyphwire_filters.core.types import (
    FILE,
    IMAGE,
    INTEGER,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    definite,
    element_type,
)
from glyphwire_filters.core.values import can_be_written, from_json, to_json

PICTURE_INPUT = "image"


class Entry:
    def __init__(self, checked: CheckedProject, name: str) -> None:
        if name not in checked.graphs:
            raise ProjectError(f"there is no graph called {name!r}; the project has {', '.join(checked.graphs)}")
        self.name, self.spec = name, checked.graphs[name]
        assert isinstance(self.spec.call, Macrofilter)
        self.macrofilter = self.spec.call
        self._globals = checked.global_values
        self._last_given: dict[str, Any] = {}
        self._defaults = {port.name: port.default for port in self.spec.inputs}

        bodies = [checked.bodies[place] for place in checked.bodies if place.graph == name]
        used = {source.port for body in bodies for source in body.wires.values() if source.node == INPUTS}
        used.update(port.name for port in self.spec.inputs[: len(bodies) > 1])  # A Variant chooses by its first.
        self.required = [port.name for port in self.spec.inputs if port.default is REQUIRED and port.name in used]
        pictures = [port.name for port in self.spec.inputs if definite(port.type) == IMAGE]
        pictures.sort(key=lambda port: (port not in used, port != PICTURE_INPUT))
        nodes = checked.bodies[Place(name)].nodes
        sources = _picture_sources(checked.bodies[Place(name)]) if name == MAIN else []

        self.source_node = sources[0] if len(sources) == 1 and used.isdisjoint(pictures) else None
        """The one LoadImage, or the like, that a picture given to the run stands in for."""
        self.picture_input = next(iter(pictures), PICTURE_INPUT if self.source_node else None)
        self.takes_pictures = bool(self.source_node) or self.picture_input in used
        self._source_types = list(nodes[self.source_node].output_types.values()) if self.source_node else []

        self.settable: dict[str, Port] = (
            {port.name: port for port in checked.globals.outputs} if checked.globals else {}
        )
        self.settable.update((port.name, port) for port in self.spec.inputs)
        if self.picture_input:
            self.settable.setdefault(self.picture_input, Port(self.picture_input, IMAGE, self.picture_input))

    def start(self, given: Mapping[str, Any], origin: str = "", page: int | None = None) -> tuple[Run, dict[str, Any]]:
        """A run, and the graph's inputs. `origin` and `page` tell where the picture came from."""
        run, inputs = Run(self._globals), self._defaults.copy()
        for name, value in given.items():
            value = self.accepted(name, value)
            if self.source_node and name == self.picture_input:
                path = Path(origin).absolute()
                known: dict[PortType, Any] = {FILE: path, STRING: path.stem, INTEGER: (page or 1) - 1}
                others = [known.get(definite(other)) for other in self._source_types[1:]]
                run.stand_ins = {(self.name, self.source_node): [value, *others]}
            elif name in inputs:
                inputs[name] = value
            else:
                run.globals = {**run.globals, name: self._own_copy(name, value)}
        return run, inputs

    def _own_copy(self, name: str, value: Any) -> Any:
        """What was worked out from a global is kept while it is the same object, so the caller must not hold it."""
        known = self._last_given.get(name)
        if not _is_same(known, value):
            known = self._last_given[name] = _copied(value)
        return known

    def accepted(self, name: str, value: Any) -> Any:
        """A caller's value as its input or global parameter takes it. Raises ProjectError if it does not."""
        port = self.port(name)
        try:
            return port.check(value) if port.type == IMAGE and port.check else _as_type(value, port.type)
        except FilterError as error:
            raise ProjectError(f"{name}: {error.cause}") from None

    def port(self, name: str) -> Port:
        if name not in self.settable:
            known = ", ".join(self.settable) or "none"
            raise ProjectError(f"{self.name} has no input or global parameter {name!r}; it has: {known}")
        return self.settable[name]

    def loops(self, is_given_a_picture: bool) -> bool:
        """Whether a generator drives the graph. One that a picture stands in for does not."""
        return bool(self.macrofilter.loop_nodes - ({self.source_node} if is_given_a_picture else set()))

    def outcomes(
        self, run: Run, inputs: Mapping[str, Any], memory: Memory, watcher: Callable[[], Watcher | None]
    ) -> Iterator[Outcome]:
        """One for each iteration if a generator drives the graph; else one, which carries `memory` on."""
        if self.loops(bool(run.stand_ins)):
            yield from self.macrofilter.iterations(run, inputs, watcher, loops=True)
        else:
            yield self.macrofilter.iterate_once(Scope(run, memory, watcher()), inputs)


def _picture_sources(body: CheckedBody) -> list[str]:
    """The nodes that bring one picture that no other node chooses. Beside a camera, a LoadImage is a reference."""
    steered = {target.node for target, source in body.wires.items() if source.node not in (INPUTS, GLOBALS)}
    sources = {
        node_id: node.spec
        for node_id, node in body.nodes.items()
        if node.spec and node.spec.picture_source and node_id not in steered and IMAGE in node.output_types.values()
    }
    return [node_id for node_id, spec in sources.items() if spec.loops] or list(sources)


def _is_same(first: Any, second: Any) -> bool:
    if type(first) is not type(second):
        return False
    if isinstance(first, list):
        return len(first) == len(second) and all(map(_is_same, first, second))
    if isinstance(first, np.ndarray):
        return first.dtype == second.dtype and np.array_equal(first, second)
    return first is second or (isinstance(first, int | float | str | Path) and first == second)


def _copied(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_copied, value))
    return value.copy() if isinstance(value, np.ndarray) else value


def _as_type(value: Any, port_type: PortType) -> Any:
    if isinstance(port_type, Conditional):
        return None if value is None else _as_type(value, port_type.inner)
    if isinstance(port_type, ArrayOf) and isinstance(value, list | tuple):
        return [_as_type(item, port_type.inner) for item in value]
    if port_type == FILE and isinstance(value, Path) and value.is_absolute():
        return value
    if isinstance(port_type, Scalar) and port_type != FILE:
        if type(value) is port_type.cls or (port_type.cls is Mask and isinstance(value, Region)):
            return value
        if not can_be_written(port_type) and isinstance(value, port_type.cls):
            return value
    if not can_be_written(port_type):
        if isinstance(port_type, ArrayOf) and hasattr(value, "__len__") and not isinstance(value, str | np.ndarray):
            return _as_type(list(value), port_type)
        raise FilterError(f"expected {port_type}, got {type(value).__name__}")
    value = from_json(to_json(value), port_type)
    return absolute(value, Path.cwd()) if element_type(port_type) == FILE else value
