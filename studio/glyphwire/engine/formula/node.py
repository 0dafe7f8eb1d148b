"""A formula as a node, which the engine runs like any filter."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from glyphwire.engine.formula.compiler import Compiler
from glyphwire.engine.formula.errors import Span
from glyphwire.engine.formula.limits import MAX_ARRAY_DEPTH, MAX_PORTS, Budget
from glyphwire.engine.formula.signatures import NOTHING, array_depth
from glyphwire.engine.formula.syntax import parse
from glyphwire.engine.formula.tokens import RESERVED
from glyphwire.engine.formula.writer import Value, Writer
from glyphwire.project.model import FORMULA
from glyphwire_filters.core import FilterError, Hint
from glyphwire_filters.core.spec import NodeSpec, Port
from glyphwire_filters.core.types import Conditional, PortType, element_type

_HELP = "Work out values from expressions that you write."
_LINES_BEFORE_BODY = 3


def formula_spec(inputs: Mapping[str, PortType], outputs: Mapping[str, str]) -> NodeSpec:
    """The node that works out these expressions, in order. Raises FormulaError at the first mistake."""
    _check_ports(inputs, outputs)
    writer = Writer()
    names = {name: Value(writer.variable(), port_type) for name, port_type in inputs.items()}
    compiler = Compiler(writer, names)
    for name, text in outputs.items():
        tree = parse(text, name)
        names[name] = compiler.value(tree)
        if element_type(names[name].type) == NOTHING:
            raise tree.span.error("Nil or [] alone has no type: use it beside a value, as in `x if ok else Nil`")
    return NodeSpec(
        name=FORMULA,
        inputs=tuple(
            Port(name, port_type, name, hints=Hint.ACCEPTS_NIL if isinstance(port_type, Conditional) else Hint.NONE)
            for name, port_type in inputs.items()
        ),
        outputs=tuple(Port(name, names[name].type, name, help=text, hints=Hint.MAIN) for name, text in outputs.items()),
        call=_function(writer, [names[name] for name in inputs], [names[name] for name in outputs], dict(outputs)),
        category="data",
        help=_HELP,
    )


def _check_ports(inputs: Mapping[str, PortType], outputs: Mapping[str, str]) -> None:
    if len(inputs) + len(outputs) > MAX_PORTS:
        raise Span("", 0, 0).error(f"a formula has at most {MAX_PORTS} inputs and outputs")
    for name in (*inputs, *outputs):
        span = Span(name if name in outputs else "", 0, 0)
        if not name.isidentifier():
            raise span.error(f"{name!r} cannot be a name: use letters, digits and _, and start with a letter")
        if name in RESERVED:
            raise span.error(f"{name} is a word of the language: choose another name")
        if name in inputs and name in outputs:
            raise span.error(f"{name} is the name of both an input and an output")
        if name in inputs and array_depth(inputs[name]) > MAX_ARRAY_DEPTH:
            raise span.error(f"{name}: arrays nest at most {MAX_ARRAY_DEPTH} deep")


def _function(
    writer: Writer, inputs: Sequence[Value], outputs: Sequence[Value], texts: Mapping[str, str]
) -> Callable[..., Any]:
    spans = [line.span for line in writer.lines]

    def explained(error: Exception) -> FilterError:
        assert error.__traceback__ is not None
        output, start, end = spans[error.__traceback__.tb_lineno - _LINES_BEFORE_BODY - 1]
        return FilterError(f"{output}, in `{texts[output][start:end]}`: {_cause(error)}")

    source = [
        f"def formula({', '.join(value.name for value in inputs)}):",
        " spend = Budget().spend" if writer.spends_budget else "",
        " try:",
        *(f"  {line.code}" for line in writer.lines),
        f"  return {', '.join(value.name for value in outputs)}",
        " except faults as error:",
        "  raise explained(error) from None",
    ]
    scope: dict[str, Any] = {
        "__builtins__": {"OverflowError": OverflowError},
        "Budget": Budget,
        "faults": (ArithmeticError, ValueError),
        "explained": explained,
        **writer.constants,
    }
    exec(compile("\n".join(source), "<formula>", "exec"), scope)
    return scope["formula"]


def _cause(error: Exception) -> str:
    if isinstance(error, FilterError):
        return error.cause
    if isinstance(error, ZeroDivisionError):
        return "division by zero"
    return "the number is too large" if isinstance(error, OverflowError) else "this has no value for such a number"
