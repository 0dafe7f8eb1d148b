"""Checks a whole project without running it: its graphs' ports, then each body, callees first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check_body import BodyChecker
from glyphwire.engine.checked import CheckedProject
from glyphwire.engine.feeds import constant_value
from glyphwire.engine.generics import type_of_json
from glyphwire.engine.macrofilter import ERROR_OUTPUT, Macrofilter
from glyphwire.engine.wiring import fit
from glyphwire.project.edits import connect
from glyphwire.project.errors import Problem, ProjectError
from glyphwire.project.model import (
    GLOBALS,
    INPUTS,
    MAIN,
    NEXT,
    OUTPUTS,
    PREVIOUS,
    Address,
    Graph,
    GraphKind,
    Place,
    Project,
    Terminal,
)
from glyphwire.project.order import callees_by_graph, run_order
from glyphwire_filters.core.spec import REQUIRED, Hint, NodeSpec, Port
from glyphwire_filters.core.types import (
    BOOL,
    INTEGER,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Variable,
    conditional,
    definite,
    is_enum,
)

NIL_CASE = "Nil"
DEEPEST_NESTING = 50


def check_project(project: Project, catalog: Catalog) -> CheckedProject:
    """Never raises: what is wrong is in the result's `problems`, and the rest of the project can still run."""
    checked = CheckedProject(project, catalog)
    checked.globals = _boundary(GLOBALS, outputs=_ports(checked, project.globals, None, GLOBALS, needs_value=True))
    for name in project.globals.keys() & project.graphs[MAIN].inputs.keys():
        checked.graph_problems.append(Problem(f"an input of {MAIN} has the same name", None, GLOBALS, name))
    callees, depths = callees_by_graph(project), dict[str, int]()
    for name in run_order(callees):
        depths[name] = 1 + max((depths[callee] for callee in callees[name]), default=0)
        if depths[name] == DEEPEST_NESTING + 1:
            checked.graph_problems.append(Problem(f"macrofilters nest at most {DEEPEST_NESTING} deep", Place(name)))
        checked.graphs[name] = _GraphChecker(checked, name).spec()
    # A graph that calls itself, or calls one that does, is described only after all its callers have been refused.
    checked.graphs.update({name: _GraphChecker(checked, name).spec() for name in callees if name not in depths})
    return checked


def wire_refusal(checked: CheckedProject, place: Place, source: Address, target: Address) -> str | None:
    """Why this wire cannot be made; None if it can."""
    try:
        wired = connect(checked.project, place, source, target)
    except ProjectError as error:
        return str(error)
    before, after = checked.bodies[place], check_project(wired, checked.catalog).bodies[place]
    if target.node not in after.nodes:
        return f"{target.node} has no inputs"
    # On a generic filter the new wire may settle a type that a wire made earlier does not fit.
    lost = {old.port for old in before.fits if old.node == target.node and old in after.wires and old not in after.fits}
    suspects = lost if target in after.fits else lost | {target.port}
    problems = (problem for problem in after.nodes[target.node].problems if problem.port in suspects)
    return next((f"{problem.port}: {problem.cause}" for problem in problems), None)


def _boundary(name: str, inputs: Sequence[Port] = (), outputs: Sequence[Port] = ()) -> NodeSpec:
    return NodeSpec(name, tuple(inputs), tuple(outputs), call=tuple, help=_BOUNDARY_HELP[name])


_BOUNDARY_HELP = {
    INPUTS: "The inputs of this graph.",
    OUTPUTS: "The results of this graph.",
    GLOBALS: "The project's global parameters.",
    PREVIOUS: "Each register as the last iteration left it.",
    NEXT: "Each register's value for the next iteration.",
}


def _ports(
    checked: CheckedProject, terminals: Mapping[str, Terminal], place: Place | None, node: str, needs_value: bool
) -> list[Port]:
    ports = []
    for name, terminal in terminals.items():
        port = Port(name, type_of_json(terminal.value) or Variable(name), name, help=terminal.help, hints=Hint.MAIN)
        try:
            if not name.isidentifier():
                raise ValueError("a name has letters, digits and _, and starts with a letter")
            if terminal.type:
                port = replace(port, type=checked.catalog.parse_type(terminal.type))
            elif node != OUTPUTS and isinstance(port.type, Variable):
                raise ValueError("it needs a type")
            if terminal.value is not None:
                port = replace(port, default=constant_value(terminal.value, port.type, checked.folder))
            elif isinstance(port.type, Conditional):
                port = replace(port, default=None)
            elif needs_value:
                raise ValueError("it needs a value")
        except ValueError as error:
            checked.graph_problems.append(Problem(str(error), place, node, name))
        ports.append(port)
    return ports


class _GraphChecker:
    def __init__(self, checked: CheckedProject, name: str) -> None:
        self._checked, self._place = checked, Place(name)
        self._graph: Graph = checked.project.graphs[name]
        self._inputs = _ports(checked, self._graph.inputs, self._place, INPUTS, needs_value=False)
        self._registers = _ports(checked, self._graph.registers, self._place, PREVIOUS, needs_value=True)
        self._cases = self._case_values()
        self._bodies = {case: self._check_body(case) for case in (None, *self._graph.cases)}

    def spec(self) -> NodeSpec:
        graph = self._graph
        declared = _ports(self._checked, graph.outputs, self._place, OUTPUTS, needs_value=False)
        outputs = [self._output(port) for port in declared]
        # An unwired register keeps its value, as it does when Nil reaches it.
        kept = [replace(port, default=None) for port in self._registers]
        for body in self._bodies.values():
            body.check_taker(OUTPUTS, _boundary(OUTPUTS, inputs=outputs))
            body.check_taker(NEXT, _boundary(NEXT, inputs=kept))
            self._checked.bodies[body.result.place] = body.result
        if graph.catches_errors and (graph.kind != GraphKind.TASK or ERROR_OUTPUT in graph.outputs):
            self._report(f"only a Task can catch errors, and it keeps the output name {ERROR_OUTPUT!r} for them")

        used = [node.spec for body in self._bodies.values() for node in body.result.nodes.values() if node.spec]
        is_task, loops = graph.kind == GraphKind.TASK, any(spec.loops for spec in used)
        if is_task:
            outputs = self._task_outputs(outputs, loops)
        bodies = {case: body.result for case, body in self._bodies.items()}
        return NodeSpec(
            name=self._place.graph,
            inputs=tuple(self._inputs),
            outputs=tuple(outputs),
            call=Macrofilter(graph, bodies, self._cases, self._registers, outputs),
            category="macrofilters",
            help=graph.help,
            reads_files=any(spec.reads_files for spec in used),
            has_effects=any(spec.has_effects for spec in used),
            volatile=any(spec.volatile for spec in used),
            # A Task starts afresh at each call, and its generators end nothing but itself.
            keeps_state=not is_task and (bool(self._registers) or any(spec.keeps_state for spec in used)),
            loops=loops and not is_task,
        )

    def _report(self, cause: str) -> None:
        self._checked.graph_problems.append(Problem(cause, self._place))

    def _check_body(self, case: str | None) -> BodyChecker:
        inputs = list(self._inputs)
        if self._cases and case != NIL_CASE and (case is not None or None in self._cases):
            inputs[0] = replace(inputs[0], type=definite(inputs[0].type))  # Nil takes another branch.
        givers = {
            INPUTS: _boundary(INPUTS, outputs=inputs),
            GLOBALS: self._checked.globals or _boundary(GLOBALS),
            PREVIOUS: _boundary(PREVIOUS, outputs=self._registers),
        }
        return BodyChecker(self._checked, self._place._replace(case=case), givers)

    def _case_values(self) -> dict[Any, str]:
        """Each value of a Variant's first input that has a case, and that case."""
        if self._graph.kind != GraphKind.VARIANT:
            if self._graph.cases:
                self._report("only a Variant has cases")
            return {}
        if not self._inputs:
            self._report("a Variant needs an input: its first chooses the case")
            return {}
        values: dict[Any, str] = {}
        for case in self._graph.cases:
            try:
                value = _case_value(case, self._inputs[0].type)
            except (KeyError, ValueError):
                self._report(f"the case {case!r} is no value that {self._inputs[0].type} can choose")
            else:
                if values.setdefault(value, case) != case:
                    self._report(f"the cases {values[value]!r} and {case!r} are the same")
        return values

    def _reachable_bodies(self) -> list[BodyChecker]:
        """All, unless the cases cover every value of a Bool or an enum."""
        selector = self._inputs[0].type if self._cases else STRING
        choices: Any = getattr(definite(selector), "cls", None)
        count = 2 if choices is bool else len(choices) if is_enum(definite(selector)) else None
        is_covered = count is not None and len(self._cases) == count + isinstance(selector, Conditional)
        return [body for case, body in self._bodies.items() if case is not None or not is_covered]

    def _output(self, port: Port) -> Port:
        """An output may be Nil if some branch's wire may carry Nil, or some branch gives it nothing."""
        wired = [body.wired_type(Address(OUTPUTS, port.name)) for body in self._reachable_bodies()]
        given = [port_type for port_type in wired if port_type]
        port_type = port.type
        if not self._graph.outputs[port.name].type and given:
            suits_all = (wide for wide in given if all(_fits_as_one(other, wide) for other in given))
            port_type = next(suits_all, given[0])
        fits = [fit(other, port_type) for other in given]
        lacks_value = port.default is REQUIRED and len(given) < len(wired)
        if (lacks_value and (given or self._cases)) or any(found and found.is_conditional for found in fits):
            port_type = conditional(port_type)
        # The body that no value reaches needs no wires.
        return replace(port, type=port_type, default=None if self._cases and port.default is REQUIRED else port.default)

    def _task_outputs(self, outputs: list[Port], loops: bool) -> list[Port]:
        """A Task that makes no iteration gives each output's own value; else an empty array; else Nil."""
        results = []
        for port in outputs:
            if port.default is REQUIRED:
                port = replace(port, default=[] if isinstance(port.type, ArrayOf) else None)
            may_be_nil = self._graph.catches_errors or (loops and port.default is None)
            results.append(replace(port, type=conditional(port.type)) if may_be_nil else port)
        if self._graph.catches_errors:
            results.append(Port(ERROR_OUTPUT, conditional(STRING), help="What went wrong, or Nil.", hints=Hint.MAIN))
        return results


def _fits_as_one(source: PortType, target: PortType) -> bool:
    found = fit(source, target)
    return found is not None and not found.is_array


def _case_value(case: str, selector: PortType) -> bool | int | str | Enum | None:
    if case == NIL_CASE and isinstance(selector, Conditional):
        return None
    plain: Any = definite(selector)
    if plain == BOOL:
        return {"true": True, "false": False}[case.lower()]
    if plain in (INTEGER, STRING) or is_enum(plain):
        return plain.cls(case)
    raise ValueError(case)
