"""Checks the nodes and wires of one body, each node after its sources."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from glyphwire.engine import feeds
from glyphwire.engine.catalog import EMPTY_FORMULA
from glyphwire.engine.checked import CheckedBody, CheckedNode, CheckedProject
from glyphwire.engine.feeds import Argument, Constant, Source, Typed
from glyphwire.engine.generics import settle, substituted, type_of_json, variables_of
from glyphwire.engine.wiring import Layer, fit, layers_of, wrapped
from glyphwire.project.errors import Problem
from glyphwire.project.model import BOUNDARY_NODES, FORMULA, NEXT, OUTPUTS, Address, Formula, Node, Place
from glyphwire.project.order import run_order, sources_by_node
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import REQUIRED, NodeSpec, Port
from glyphwire_filters.core.types import FILE, MOST_LAYERS, Conditional, PortType, Variable, conditional, element_type


class BodyChecker:
    """`givers` are the boundary nodes that only give values. The two that take values are checked last, on request."""

    def __init__(self, checked: CheckedProject, place: Place, givers: Mapping[str, NodeSpec]) -> None:
        self._checked = checked
        self._body = checked.project.body(place)
        self.result = CheckedBody(place, wires={target: source for source, target in self._body.links()})
        self._wires_into: dict[str, dict[Address, Address]] = defaultdict(dict)
        self._readers: dict[Address, Address] = {}
        for target, source in self.result.wires.items():
            self._wires_into[target.node][target] = source
            self._readers.setdefault(source, target)
        for node_id, spec in givers.items():
            output_types = {port.name: port.type for port in spec.outputs}
            self.result.nodes[node_id] = CheckedNode(None, spec, output_types=output_types)
        self._check_nodes()

    def wired_type(self, target: Address) -> PortType | None:
        source = self.result.wires.get(target)
        return source and self.result.source_type(source)

    def check_taker(self, node_id: str, spec: NodeSpec) -> None:
        """An output or a register takes one value, so no array mode leads into it."""
        node = self.result.nodes[node_id] = CheckedNode(None, spec)
        node.input_types = {port.name: port.type for port in spec.inputs}
        self._feed_inputs(node_id, node, spec, self._sources(node_id, node), {})
        for name, argument in list(node.arguments.items()):
            if Layer.ARRAY in argument.layers:
                del node.arguments[name]
                target = Address(node_id, name)
                self.result.fits.pop(target, None)
                cause = f"it takes {node.input_types[name]}, but the wire carries {self.wired_type(target)}"
                self._report(node_id, node, cause, name)

    def _check_nodes(self) -> None:
        order = run_order(sources_by_node(self._body))
        ordered = set(order)
        for node_id in [*order, *(node_id for node_id in self._body.nodes if node_id not in ordered)]:
            if node_id in self._body.nodes and node_id not in BOUNDARY_NODES:
                node = self.result.nodes[node_id] = CheckedNode(self._body.nodes[node_id], None)
                if node_id not in ordered:
                    self._report(node_id, node, "it is on a cycle of wires, or fed by one")
                self._check_node(node_id, node, self._body.nodes[node_id])
        for node_id in self._body.nodes:
            if node_id in BOUNDARY_NODES or not node_id.isidentifier():
                self.result.stray_problems.append(Problem(f"a node cannot be called {node_id!r}", self.result.place))
        for target in self.result.wires:
            if target.node not in self._body.nodes and target.node not in (OUTPUTS, NEXT):
                cause = f"a wire leads to {target}, but there is no such input"
                self.result.stray_problems.append(Problem(cause, self.result.place))

    def _check_node(self, node_id: str, checked: CheckedNode, node: Node) -> None:
        sources = self._sources(node_id, checked)
        wired = {target.port: source.type for target, source in sources.items() if source and not target.fields}
        spec = checked.spec = self._spec(node_id, checked, node, wired)
        if spec is None:
            return
        is_broken_formula = spec.call is EMPTY_FORMULA.call and bool(spec.outputs)
        if not is_broken_formula:
            self._settle(node_id, checked, spec, node, wired)
        checked.input_types = {port.name: substituted(port.type, checked.settled) for port in spec.inputs}
        self._feed_inputs(node_id, checked, spec, sources, node.parameters)
        if is_broken_formula:  # It keeps its ports and its wires, but gives no types to its readers.
            return
        layers = [argument.layers for argument in checked.arguments.values()]
        for port in spec.outputs:
            checked.output_types[port.name] = wrapped(substituted(port.type, checked.settled), layers)
        if any(len(layers_of(port_type)) > MOST_LAYERS for port_type in checked.output_types.values()):
            self._report(node_id, checked, f"arrays and conditions nest at most {MOST_LAYERS} deep")
            checked.output_types.clear()
            return
        if spec.loops and any(Layer.ARRAY in argument for argument in layers):
            self._report(node_id, checked, "a generator cannot run in array mode: put it in a Task, and call that")
        if node.bypassed:
            _bypass(checked, spec, sources)
        elif not checked.problems and len(checked.arguments) == len(spec.inputs):
            checked.call = spec.call
            if spec.takes_result_type:
                result_type = substituted(spec.outputs[0].type, checked.settled)
                is_open = isinstance(element_type(result_type), Variable)
                checked.call = partial(spec.call, result_type=None if is_open else result_type)

    def _report(self, node_id: str, node: CheckedNode, cause: str, port: str | None = None) -> None:
        node.problems.append(Problem(cause, self.result.place, node_id, port))

    @contextmanager
    def _reporting(self, node_id: str, node: CheckedNode, port: str | None) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self._report(node_id, node, error.cause if isinstance(error, FilterError) else str(error), port)

    def _sources(self, node_id: str, node: CheckedNode) -> dict[Address, Typed | None]:
        """What each wire into a node carries. None where its source has a problem, which is reported there."""
        sources: dict[Address, Typed | None] = dict.fromkeys(self._wires_into[node_id])
        for target, source in self._wires_into[node_id].items():
            giver = self.result.nodes.get(source.node)
            with self._reporting(node_id, node, target.port):
                if giver and source.port in giver.output_types:
                    whole = Typed(Source(source.node, source.port), giver.output_types[source.port])
                    sources[target] = feeds.field_of(whole, source.fields)
                elif giver and giver.spec and not giver.spec.output(source.port):
                    names = [port.name for port in giver.spec.outputs]
                    raise FilterError(f"{source.node} has no output {source.port!r}{_suggestion(source.port, names)}")
                elif not giver and source.node not in self._body.nodes:
                    raise FilterError(f"its wire comes from {source}, but there is no such output")
        return sources

    def _spec(self, node_id: str, checked: CheckedNode, node: Node, wired: Mapping[str, PortType]) -> NodeSpec | None:
        if node.filter == FORMULA:
            return self._formula_spec(node_id, checked, node, wired)
        checked.is_macrofilter = node.filter in self._checked.project.graphs
        if checked.is_macrofilter:
            if node.filter not in self._checked.graphs:
                self._report(node_id, checked, f"{node.filter} cannot be called here: macrofilters cannot be recursive")
            return self._checked.graphs.get(node.filter)
        catalog = self._checked.catalog
        if (spec := catalog.find(node.filter)) is None:
            cause = f"there is no filter called {node.filter!r}{_suggestion(node.filter, catalog.names())}"
            self._report(node_id, checked, "; ".join([cause, *map(str, catalog.plugin_problems)]))
        return spec

    def _formula_spec(self, node_id: str, checked: CheckedNode, node: Node, wired: Mapping[str, PortType]) -> NodeSpec:
        from glyphwire.engine.formula import FormulaError

        formula, types = node.formula or Formula(), dict[str, PortType]()
        for name, terminal in formula.inputs.items():
            types[name] = wired.get(name) or type_of_json(node.parameters.get(name)) or Variable(name)
            with self._reporting(node_id, checked, name):
                if terminal.type:
                    types[name] = self._checked.catalog.parse_type(terminal.type)
        if not any(isinstance(element_type(port_type), Variable) for port_type in types.values()):
            try:
                return _compiled_formula(tuple(types.items()), tuple(formula.outputs.items()))
            except FormulaError as error:
                self._report(node_id, checked, f"{error.cause} (at character {error.position + 1})", error.output)
        inputs = tuple(Port(name, port_type, name) for name, port_type in types.items())
        outputs = tuple(Port(name, Variable(name), name) for name in formula.outputs)
        return replace(EMPTY_FORMULA, inputs=inputs, outputs=outputs)

    def _settle(
        self, node_id: str, checked: CheckedNode, spec: NodeSpec, node: Node, wired: Mapping[str, PortType]
    ) -> None:
        for variable in variables_of(spec):
            with self._reporting(node_id, checked, None):
                if variable.name in node.types:
                    found: PortType | None = self._checked.catalog.parse_type(node.types[variable.name])
                    if variable.choices and found not in variable.choices:
                        raise FilterError(f"its type must be one of: {', '.join(map(str, variable.choices))}")
                else:
                    found = settle(variable, spec, wired, node.parameters) or self._wanted(node_id, spec, variable)
                if found:
                    checked.settled[variable.name] = found

    def _wanted(self, node_id: str, spec: NodeSpec, variable: Variable) -> PortType | None:
        """The type of the input that an open output is wired to: LoadObject loads what its reader takes."""
        for port in spec.outputs:
            target = self._readers.get(Address(node_id, port.name))
            if port.type == variable and target and (reader := self._body.nodes.get(target.node)):
                taker = self._checked.graphs.get(reader.filter) or self._checked.catalog.find(reader.filter)
                wanted = taker and taker.input(target.port)
                if wanted and not isinstance(element_type(wanted.type), Variable):
                    return feeds.field_type(wanted.type, target.fields)
        return None

    def _feed_inputs(
        self,
        node_id: str,
        node: CheckedNode,
        spec: NodeSpec,
        sources: Mapping[Address, Typed | None],
        parameters: Mapping[str, Any],
    ) -> None:
        by_port: dict[str, dict[Address, Typed | None]] = defaultdict(dict)
        for target, source in sources.items():
            by_port[target.port][target] = source
        for name in [*parameters, *by_port]:
            if name not in node.input_types:
                self._report(node_id, node, f"there is no such input{_suggestion(name, list(node.input_types))}", name)
        for port in spec.inputs:
            wires = {target: source for target, source in by_port.get(port.name, {}).items() if source}
            if len(wires) == len(by_port.get(port.name, ())):
                with self._reporting(node_id, node, port.name):
                    node.arguments[port.name] = self._argument(port, node.input_types[port.name], wires, parameters)

    def _argument(
        self, port: Port, port_type: PortType, wires: Mapping[Address, Typed], parameters: Mapping[str, Any]
    ) -> Argument:
        folder, parts = self._checked.folder, {}
        for target, source in wires.items():
            target_type = feeds.field_type(port_type, target.fields)
            self.result.fits[target] = feeds.fit_or_refuse(source.type, target_type)
            parts[target.fields] = feeds.adapted(source, target_type, folder)
        if () in parts:
            if len(parts) > 1:
                raise FilterError("it is wired both as a whole and by its fields")
            return feeds.passed_through(parts[()], port.check)
        value = self._constant(port, port_type, parameters)
        if parts:
            return feeds.adapted(feeds.composed(value, port_type, parts), port_type, folder)
        if value is REQUIRED:
            raise FilterError("it needs a wire or a value")
        return Argument(Constant(port.check(value) if port.check else value))

    def _constant(self, port: Port, port_type: PortType, parameters: Mapping[str, Any]) -> Any:
        is_file = element_type(port_type) == FILE
        if port.name not in parameters:
            is_path = is_file and port.default is not REQUIRED
            return feeds.absolute(port.default, self._checked.folder) if is_path else port.default
        data = parameters[port.name]
        if data is None or (is_file and data == ""):
            return None if port.allows_auto or isinstance(port_type, Conditional) else REQUIRED
        return feeds.constant_value(data, port_type, self._checked.folder)


def _bypass(node: CheckedNode, spec: NodeSpec, sources: Mapping[Address, Typed | None]) -> None:
    """Each output passes on the first wire that carries its type. An output that finds none is Nil."""
    wires = [source for port in spec.inputs for target, source in sources.items() if target.port == port.name]
    node.problems, node.arguments, node.is_macrofilter = [], {}, False
    for port in spec.outputs:
        wanted = substituted(port.type, node.settled)
        alike = (wire for wire in wires if wire and element_type(wire.type) == element_type(wanted))
        nil = Typed(Constant(None), conditional(node.output_types[port.name]))
        passed = next((wire for wire in alike if fit(wire.type, wanted)), nil)
        node.arguments[port.name], node.output_types[port.name] = Argument(passed.feed), passed.type
    if all(wires):
        node.call = (lambda value: value) if len(spec.outputs) == 1 else lambda *values: values
    node.spec = NodeSpec(spec.name, spec.inputs, spec.outputs, spec.call, spec.category, spec.help)


@lru_cache(maxsize=1024)  # The studio checks the project again after every edit.
def _compiled_formula(inputs: tuple[tuple[str, PortType], ...], outputs: tuple[tuple[str, str], ...]) -> NodeSpec:
    from glyphwire.engine.formula import formula_spec

    return formula_spec(dict(inputs), dict(outputs))


def _suggestion(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f" (did you mean {close[0]}?)" if close else ""
