"""`@filter`: one typed function declares a filter's ports, limits, defaults and help."""

import functools
import inspect
import re
import typing
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar, cast

from glyphwire_filters.core.errors import LoopEnded
from glyphwire_filters.core.spec import REQUIRED, Hint, Memory, NodeSpec, Port, Range, port_name
from glyphwire_filters.core.types import ArrayOf, Conditional, PortType, Variable, definite, element_type, type_of

Function = TypeVar("Function", bound=Callable[..., Any])


def filter(
    name: str,
    *,
    keywords: Sequence[str] = (),
    output: str | None = None,
    whole_array: Callable[..., Any] | None = None,
    side_by_side: bool = False,
    reads_files: bool = False,
    has_effects: bool = False,
    volatile: bool = False,
    loops: bool = False,
    picture_source: bool = False,
) -> Callable[[Function], Function]:
    """Declare a filter. The function stays callable, with its inputs checked, and gains a `spec` (see NodeSpec).

    Several outputs are a NamedTuple whose class name ends in `Outputs`. A single output is named after its type,
    unless `output` names it. A generator function drives a loop. `keywords` are other words that find the filter.
    """

    def declare(function: Function) -> Function:
        hints = typing.get_type_hints(function, include_extras=True)
        parameters = dict(inspect.signature(function).parameters)
        has_memory = hints.get("memory") is Memory and bool(parameters.pop("memory"))
        takes_result_type = bool(parameters.pop("result_type", None))
        if untyped := [key for key in (*parameters, "return") if key not in hints]:
            raise TypeError(f"{name}: {', '.join(untyped)} must have a type annotation")
        is_generator = inspect.isgeneratorfunction(function)
        result = typing.get_args(hints["return"])[0] if is_generator else hints["return"]
        outputs, may_give_nil = _outputs(result, output)
        call = _nil_for_each_output(function, len(outputs)) if may_give_nil else function
        spec = NodeSpec(
            name=name,
            inputs=tuple(_input(parameter, hints[key]) for key, parameter in parameters.items()),
            outputs=outputs,
            call=_one_item_a_call(function) if is_generator else call,
            category=_category(function.__module__),
            help=inspect.getdoc(function) or "",
            keywords=tuple(keywords),
            whole_array=whole_array,
            side_by_side=side_by_side,
            reads_files=reads_files,
            has_effects=has_effects,
            volatile=volatile,
            keeps_state=has_memory or is_generator,
            loops=loops or is_generator,
            picture_source=picture_source,
            takes_result_type=takes_result_type,
        )
        checked: Any = _with_checked_inputs(function, spec.inputs)
        checked.spec = spec
        return cast(Function, checked)

    return declare


def _category(module: str) -> str:
    package, *folders = module.split(".")
    return folders[0] if package == "glyphwire_filters" else "user"


def _port(prefix: str, python_name: str, annotation: Any, **settings: Any) -> Port:
    marks = typing.get_args(annotation)[1:] if typing.get_origin(annotation) is Annotated else ()
    hints = functools.reduce(Hint.__or__, (mark for mark in marks if isinstance(mark, Hint)), Hint.NONE)
    port_type = type_of(annotation)
    allows_auto = prefix == "in" and isinstance(port_type, Conditional) and Hint.ACCEPTS_NIL not in hints
    return Port(
        name=port_name(prefix, python_name),
        type=definite(port_type) if allows_auto else port_type,
        parameter=python_name,
        allows_auto=allows_auto,
        range=next((mark for mark in marks if isinstance(mark, Range)), None),
        help=next((mark for mark in marks if isinstance(mark, str)), ""),
        hints=hints,
        **settings,
    )


def _input(parameter: inspect.Parameter, annotation: Any) -> Port:
    if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
        raise TypeError(f"{parameter.name}: a filter's inputs are ordinary parameters")
    default = REQUIRED if parameter.default is parameter.empty else parameter.default
    return _port("in", parameter.name, annotation, default=default)


def _outputs(result: Any, single_name: str | None) -> tuple[tuple[Port, ...], bool]:
    """The output ports, and whether the function may give one None in place of all of them."""
    if result is type(None):
        return (), False
    port_type = type_of(result)
    record = getattr(definite(port_type), "cls", object)
    if not record.__name__.endswith("Outputs"):
        return (_port("out", single_name or _name_after(port_type), result),), False
    may_give_nil = isinstance(port_type, Conditional)
    ports = []
    for name, annotation in typing.get_type_hints(record, include_extras=True).items():
        if may_give_nil:
            inner, *marks = typing.get_args(annotation) if typing.get_origin(annotation) is Annotated else (annotation,)
            annotation = Annotated[inner | None, *marks, Hint.NONE]
        ports.append(_port("out", name, annotation))
    return tuple(ports), may_give_nil


def _name_after(port_type: PortType) -> str:
    element, is_array = element_type(port_type), isinstance(definite(port_type), ArrayOf)
    if isinstance(element, Variable):
        return "array" if is_array else "value"
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(element)).lower()
    return name + ("es" if name.endswith(("x", "s", "ch")) else "s") if is_array else name


def _nil_for_each_output(function: Callable[..., Any], count: int) -> Callable[..., Any]:
    nils = (None,) * count
    return lambda *arguments, **memory: function(*arguments, **memory) or nils


def _one_item_a_call(generator: Callable[..., Any]) -> Callable[..., Any]:
    def next_item(*arguments: Any, memory: Memory) -> Any:
        if not memory:
            memory["items"] = generator(*arguments)
        try:
            return next(memory["items"])
        except StopIteration:
            raise LoopEnded from None

    return next_item


def _with_checked_inputs(function: Callable[..., Any], inputs: Sequence[Port]) -> Callable[..., Any]:
    checks = [(position, port.parameter, port.check) for position, port in enumerate(inputs) if port.check]
    if not checks:
        return function

    @functools.wraps(function)
    def checked(*given: Any, **named: Any) -> Any:
        arguments = list(given)
        for position, name, check in checks:
            if position < len(given):
                arguments[position] = check(given[position])
            elif name in named:
                named[name] = check(named[name])
        return function(*arguments, **named)

    return checked
