"""Lays a checked body out as steps over one list of values, so that running it takes no look-ups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import is_, itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from glyphwire.engine.array_mode import Call, ending_loop_on_nil, lifted
from glyphwire.engine.checked import CheckedBody, CheckedNode
from glyphwire.engine.errors import NodeError, Withheld
from glyphwire.engine.feeds import Argument, Computed, Constant, Feed, Source
from glyphwire.engine.scope import Scope, are_current
from glyphwire.engine.wiring import Layers, unchanged
from glyphwire.project.errors import Problem
from glyphwire.project.model import GLOBALS, INPUTS, NEXT, OUTPUTS, PREVIOUS
from glyphwire.project.order import reachable
from glyphwire_filters.core.spec import NodeSpec

Action: TypeAlias = Callable[[list[Any]], None]
SCOPE_SLOT = 0


@dataclass(slots=True)
class Step:
    """A node, or one port of `outputs` or `next`. `run` reads and writes the list of values."""

    node_id: str
    node: CheckedNode
    run: Action
    compute: Action  # Like `run`, but never answers from memory.
    reads: tuple[int, ...]
    writes: dict[str, int]  # Port → slot.
    frees: tuple[int, ...] = ()  # Slots that no later step reads.


class Plan:
    def __init__(self, body: CheckedBody) -> None:
        self.body = body
        self.template: list[Any] = [None]  # The values before a run: the constants, and None elsewhere.
        self.slots: dict[str, dict[str, int]] = {}  # Node → port → slot.
        self.steps: list[Step] = []
        self._scratch: list[int] = []
        self._steady = {GLOBALS}  # Nodes whose results do not change from one picture to the next.
        self._sources: dict[str, list[Source]] = {node_id: [] for node_id in body.nodes}
        for target, source in body.wires.items():
            if target.node in body.nodes:
                self._sources[target.node].append(Source(source.node, source.port))
        for node_id, node in body.nodes.items():
            ports = node.input_types if node_id in (OUTPUTS, NEXT) else node.output_types
            self.slots[node_id] = {port: self._new_slot() for port in ports}
        self._last_reader: dict[int, Step] = {}
        for node_id in self._order():
            self._add_node(node_id, body.nodes[node_id])
        for slot, step in self._last_reader.items():
            step.frees += (slot,)
        self.loop_nodes = {node_id for node_id, node in body.nodes.items() if node.spec and node.spec.loops}

    def _order(self) -> list[str]:
        """Generators come as early as they can, so that the iteration in which one ends does nothing else."""
        nodes = {
            node_id: node for node_id, node in self.body.nodes.items() if node_id not in (INPUTS, GLOBALS, PREVIOUS)
        }
        feeders = {node_id: [source.node for source in sources] for node_id, sources in self._sources.items()}
        early = reachable((node_id for node_id, node in nodes.items() if node.spec and node.spec.loops), feeders)
        return sorted(nodes, key=lambda node_id: node_id not in early)

    def _new_slot(self, value: Any = None) -> int:
        self.template.append(value)
        return len(self.template) - 1

    def _add_node(self, node_id: str, node: CheckedNode) -> None:
        if node.node is None:
            for port, slot in self.slots[node_id].items():
                if port in node.arguments:
                    action = self._action(unchanged, [Argument(node.arguments[port].feed)], [slot])
                    self._add_step(node_id, node, action, _sources_of(node.arguments[port].feed), {port: slot})
                else:
                    self._add_step(node_id, node, _refusal(node, port), [], {port: slot})
        elif node.call and node.spec:
            sources = [source for argument in node.arguments.values() for source in _sources_of(argument.feed)]
            action = self._node_action(node_id, node, node.spec, node.call)
            is_steady = all(source.node in self._steady for source in sources) and is_repeatable(node.spec)
            step = self._add_step(node_id, node, action, sources, self.slots[node_id])
            if is_steady and not node.spec.has_effects:
                self._steady.add(node_id)
                step.run = _remembering(step)
        else:
            self._add_step(node_id, node, _refusal(node, None), [], self.slots[node_id])

    def _add_step(
        self, node_id: str, node: CheckedNode, action: Action, sources: Sequence[Source], writes: dict[str, int]
    ) -> Step:
        reads = tuple(self.slots[source.node][source.port] for source in sources)
        step = Step(node_id, node, action, action, reads, writes)
        self.steps.append(step)
        unread = writes.values() if node.node else ()
        self._last_reader.update(dict.fromkeys((*reads, *self._scratch, *unread), step))
        self._scratch.clear()
        return step

    def _node_action(self, node_id: str, node: CheckedNode, spec: NodeSpec, call: Call) -> Action:
        arguments, writes = list(node.arguments.values()), list(self.slots[node_id].values())
        layers: list[Layers] = [argument.layers for argument in arguments]
        scoped = _with_scope(call, node_id, node, spec, f"{self.body.place.case}.{node_id}")
        if scoped:
            layers.insert(0, ())
        if spec.loops:
            call = ending_loop_on_nil(scoped or call, layers)
        else:
            call = lifted(scoped or call, layers, len(writes), None if scoped else spec.whole_array, spec.side_by_side)
        action = self._action(call, arguments, writes, takes_scope=bool(scoped))
        if spec.picture_source:
            return _unless_stood_in(action, (self.body.place.graph, node_id), writes)
        return action

    def _action(
        self, call: Call, arguments: Sequence[Argument], writes: list[int], takes_scope: bool = False
    ) -> Action:
        before: list[Action] = []
        slots = [SCOPE_SLOT] * takes_scope + [self._slot_of(argument.feed, before) for argument in arguments]
        action = _calling(call, slots, writes)
        if not before:
            return action
        actions = [*before, action]

        def in_turn(values: list[Any]) -> None:
            for each in actions:
                each(values)

        return in_turn

    def _slot_of(self, feed: Feed, before: list[Action]) -> int:
        if isinstance(feed, Constant):
            return self._new_slot(feed.value)
        if isinstance(feed, Source):
            return self.slots[feed.node][feed.port]
        slot = self._new_slot()
        self._scratch.append(slot)
        call = lifted(feed.call, [argument.layers for argument in feed.arguments], 1)
        before.append(self._action(call, feed.arguments, [slot]))
        return slot


def is_repeatable(spec: NodeSpec) -> bool:
    """Whether the same inputs and files give the same outputs, so that they may be kept."""
    return not (spec.volatile or spec.keeps_state or spec.loops)


def _sources_of(feed: Feed) -> list[Source]:
    if isinstance(feed, Computed):
        return [source for argument in feed.arguments for source in _sources_of(argument.feed)]
    return [feed] if isinstance(feed, Source) else []


def _calling(call: Call, slots: list[int], writes: list[int]) -> Action:
    # itemgetter gives a tuple only for two slots or more; a slice gives a list for fewer.
    gather = itemgetter(*slots) if len(slots) > 1 else itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))
    if len(writes) == 1:
        slot = writes[0]

        def write_one(values: list[Any]) -> None:
            values[slot] = call(*gather(values))

        return write_one

    def write_each(values: list[Any]) -> None:
        results = call(*gather(values))
        for slot, result in zip(writes, results if writes else (), strict=True):
            values[slot] = result

    return write_each


def _refusal(node: CheckedNode, port: str | None) -> Action:
    """The step of a node that cannot run. One whose only fault is a faulty source has no error of its own."""
    problem: Problem | None = next((found for found in node.problems if port in (None, found.port)), None)

    def refuse(values: list[Any]) -> None:
        raise NodeError(problem) if problem else Withheld

    return refuse


def _with_scope(call: Call, node_id: str, node: CheckedNode, spec: NodeSpec, memory_key: str) -> Call | None:
    """For a node that needs more than its inputs, a call that takes the Scope before them."""
    if node.is_macrofilter:
        return lambda scope, *arguments: call(scope, node_id, scope.memory_of(memory_key), arguments)
    if not (spec.keeps_state or spec.reads_files or spec.has_effects):
        return None

    def scoped(scope: Scope, *arguments: Any) -> Any:
        if spec.has_effects and scope.run.withholds_effects:
            raise Withheld
        if spec.reads_files:
            scope.run.note_files(_paths_in(arguments))
        return call(*arguments, memory=scope.memory_of(memory_key)) if spec.keeps_state else call(*arguments)

    return scoped


def _paths_in(values: Sequence[Any]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, Path):
            yield value
        elif isinstance(value, list):
            yield from _paths_in(value)


def _unless_stood_in(action: Action, key: tuple[str, str], writes: list[int]) -> Action:
    def run(values: list[Any]) -> None:
        stand_ins = values[SCOPE_SLOT].run.stand_ins
        if stand_ins and key in stand_ins:
            for slot, value in zip(writes, stand_ins[key], strict=True):
                values[slot] = value
        else:
            action(values)

    return run


def _remembering(step: Step) -> Action:
    """Loads a model or builds a template once, and again only when its inputs or its files change."""
    writes = list(step.writes.values())
    is_source = bool(step.node.spec and step.node.spec.picture_source)
    last: Any = None

    def run(values: list[Any]) -> None:
        nonlocal last
        this_run, known = values[SCOPE_SLOT].run, last  # Another thread may replace `last`.
        inputs = [values[slot] for slot in step.reads]
        if step.node.is_macrofilter:
            inputs += this_run.globals.values()
        if is_source or step.node.is_macrofilter:
            inputs.append(this_run.stand_ins)
        if known and all(map(is_, inputs, known[0])) and are_current(known[1]):
            this_run.note_files(known[1])
            for slot, value in zip(writes, known[2], strict=True):
                values[slot] = value
            return
        with this_run.noting_files() as stamps:
            step.compute(values)
        last = inputs, stamps, [values[slot] for slot in writes]

    return run
