"""What a preview found in one run of one body."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from glyphwire.engine.array_mode import lifted
from glyphwire.engine.checked import CheckedBody
from glyphwire.engine.errors import NodeError
from glyphwire.engine.feeds import Constant, Feed, Source, Typed, field_of
from glyphwire.project.model import Address, Place
from glyphwire_filters.core import FilterError, Transform
from glyphwire_filters.core.types import BOOL, IMAGE, INTEGER, REAL, STRING, Scalar, conditional, element_type

_PLAIN = (BOOL, INTEGER, REAL, STRING)
_TRANSFORM = Scalar(Transform)


@dataclass
class Results:
    body: CheckedBody
    outputs: dict[tuple[str, str], Any] = field(default_factory=dict)  # (Node, port) → value. Nil is None.
    errors: dict[str, NodeError] = field(default_factory=dict)
    not_run: set[str] = field(default_factory=set)  # Failed, has effects, or depends on such a node.
    seconds: dict[str, float] = field(default_factory=dict)  # When the node last really ran.
    recomputed: set[str] = field(default_factory=set)  # The nodes that did not come from the cache.
    call_count: int = 0  # How often the macrofilter call being looked into ran a body: elements × iterations.
    inner: "Results | None" = None  # The chosen one of those runs, if there was one.
    outer: "Results | None" = field(default=None, repr=False)
    caller: str = ""  # The node in `outer` that made this run.

    @property
    def place(self) -> Place:
        return self.body.place

    def has(self, address: Address) -> bool:
        try:
            self.value(address)
        except KeyError:
            return False
        return True

    def value(self, address: Address) -> Any:
        """The value at an output, an input, or a field of either. Raises KeyError if it has none."""
        node = self.body.nodes[address.node]
        if (address.node, address.port) in self.outputs and address.port in node.output_types:
            whole = Typed(Source(address.node, address.port), node.output_types[address.port])
        elif source := self.body.wires.get(address):
            return self.value(source)
        elif source := self.body.wires.get(address._replace(fields=())):
            return self.value(source._replace(fields=source.fields + address.fields))
        else:
            whole = Typed(node.arguments[address.port].feed, node.input_types[address.port])
        try:
            return self._evaluate(field_of(whole, address.fields).feed)
        except (FilterError, AttributeError) as error:
            raise KeyError(address) from error

    def picture_address(self, address: Address) -> Address | None:
        """The output whose picture a value belongs on: the nearest one up the wires, main inputs first.

        What a node gives beside a new picture and its Transform lies on that picture. What a node makes with a
        Transform lies on the picture that the Transform leads back to.
        """
        start = self.body.wires.get(address._replace(fields=()), address)
        waiting, seen = deque([start]), {start.node}
        while waiting:
            source = waiting.popleft()
            source_type = self.body.source_type(source)
            if source_type and element_type(source_type) == IMAGE and self.has(source):
                return source
            if source.port and (new_picture := self._picture_with_transform(source.node)):
                return new_picture
            ports = self.body.nodes[source.node].input_types if source.node in self.body.nodes else {}
            for port in ports:
                if element_type(ports[port]) == _TRANSFORM and (
                    giver := self.body.wires.get(Address(source.node, port))
                ):
                    return self.picture_address(Address(giver.node, ""))
            feeders = list(filter(None, (self.body.wires.get(Address(source.node, port)) for port in ports)))
            # A number may have been measured on any picture, so it leads the way only where nothing else does.
            placed = [feeder for feeder in feeders if element_type(self.body.source_type(feeder) or REAL) not in _PLAIN]
            for feeder in placed or feeders:
                if feeder.node not in seen or element_type(self.body.source_type(feeder) or IMAGE) == IMAGE:
                    seen.add(feeder.node)
                    waiting.append(feeder)
        return None

    def picture(self, address: Address) -> Any:
        """The picture, or array of pictures, to draw a value on. Failing one up its wires, the body's first."""
        first = (key for key in self.outputs if self.body.nodes[key[0]].output_types.get(key[1]) == IMAGE)
        found = self.picture_address(address) or next((Address(*key) for key in first), None)
        if found:
            return self.value(found)
        return self.outer.picture(Address(self.caller, "")) if self.outer else None

    def way_back(self, address: Address) -> list[Transform] | None:
        """The transforms that carry a value from its own picture to the body's first, in the order to apply them.

        None if there is no single way, as from an array of crops.
        """
        transforms: list[Transform] = []
        while picture := self.picture_address(address):
            node = self.body.nodes[picture.node]
            if self.body.source_type(picture) not in (IMAGE, conditional(IMAGE)):
                return None
            given = (self.outputs.get((picture.node, port)) for port in node.output_types)
            transforms += [value for value in given if isinstance(value, Transform)][:1]
            address = Address(picture.node, "")  # No port, so that the search goes on above the node.
        return transforms

    def _picture_with_transform(self, node: str) -> Address | None:
        types = self.body.nodes[node].output_types if node in self.body.nodes else {}
        firsts = {element_type(port_type): Address(node, port) for port, port_type in reversed(types.items())}
        return firsts[IMAGE] if _TRANSFORM in firsts and IMAGE in firsts and self.has(firsts[IMAGE]) else None

    def _evaluate(self, feed: Feed) -> Any:
        if isinstance(feed, Constant):
            return feed.value
        if isinstance(feed, Source):
            return self.outputs[feed.node, feed.port]
        call = lifted(feed.call, [argument.layers for argument in feed.arguments], 1)
        return call(*(self._evaluate(argument.feed) for argument in feed.arguments))
