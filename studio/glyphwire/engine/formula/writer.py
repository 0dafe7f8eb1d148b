"""Writes the Python of a formula, one operation a line, with Nil, array mode and the limits around each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from glyphwire.engine.formula.errors import Span
from glyphwire.engine.formula.limits import MAX_ARRAY_DEPTH, MAX_NUMBER, measurer
from glyphwire.engine.formula.signatures import (
    Fit,
    Signature,
    array_depth,
    converter,
    element_of,
    fit,
    fits_in_array_mode,
    surplus_arrays,
)
from glyphwire_filters.core import FilterError
from glyphwire_filters.core.types import REAL, ArrayOf, Conditional, PortType, conditional, definite


class Value(NamedTuple):
    """A Python variable that holds a value by the time the next line runs."""

    name: str
    type: PortType


class Line(NamedTuple):
    code: str
    span: Span  # What to blame if it raises.


class Writer:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.constants: dict[str, Any] = {}
        self.spends_budget = False
        self._numbers = count()
        self._calls = 0

    def variable(self) -> str:
        return f"v{next(self._numbers)}"

    def constant(self, value: Any) -> str:
        name = self.variable()
        self.constants[name] = value
        return name

    def write(self, code: str, span: Span) -> None:
        self.lines.append(Line(code, span))

    @contextmanager
    def aside(self, lines: list[Line]) -> Iterator[list[Line]]:
        """Collects what is written meanwhile in `lines`, to be placed later."""
        outer, self.lines = self.lines, lines
        yield lines
        self.lines = outer

    def block(self, header: str, lines: Sequence[Line], span: Span) -> None:
        self.write(header, span)
        self.lines.extend(Line(" " + line.code, line.span) for line in lines)

    def assigned(self, code: str, result: PortType, span: Span) -> Value:
        value = Value(self.variable(), result)
        self.write(f"{value.name} = {code}", span)
        return value

    def converted(self, value: Value, target: PortType, span: Span) -> str:
        convert = converter(value.type, target)
        if convert is None:
            return value.name
        wider = self.assigned(f"{self.constant(convert)}({value.name})", target, span)
        self._charge(wider, span)
        return wider.name

    def apply(self, signatures: Sequence[Signature], arguments: Sequence[Value], span: Span) -> Value | None:
        """Writes a call of the signature that fits best. None if none fits."""
        types = [definite(argument.type) for argument in arguments]
        signature = next((each for each in signatures if fit(each, types)), None) or next(
            (each for each in signatures if fits_in_array_mode(each, types)), None
        )
        return signature and self._lifted(signature, arguments, span)

    def _lifted(self, signature: Signature, arguments: Sequence[Value], span: Span) -> Value:
        if any(isinstance(argument.type, Conditional) for argument in arguments):
            return self.unless_nil(arguments, lambda present: self._lifted(signature, present, span), span)
        if fitted := fit(signature, [argument.type for argument in arguments]):
            return self._call(signature, fitted, arguments, span)
        surplus = surplus_arrays(signature, [argument.type for argument in arguments])
        return self.for_each(arguments, surplus, lambda elements: self._lifted(signature, elements, span), span)

    def unless_nil(self, values: Sequence[Value], then: Callable[[list[Value]], Value], span: Span) -> Value:
        """The result of `then`, or Nil if any of the values is."""
        tests = [f"{value.name} is not None" for value in values if isinstance(value.type, Conditional)]
        if not tests:
            return then(list(values))
        with self.aside([]) as body:
            inner = then([Value(value.name, definite(value.type)) for value in values])
            result = self.assigned(inner.name, conditional(inner.type), span)
        self.write(f"{result.name} = None", span)
        self.block(f"if {' and '.join(tests)}:", body, span)
        return result

    def for_each(
        self, values: Sequence[Value], in_step: Sequence[bool], then: Callable[[list[Value]], Value], span: Span
    ) -> Value:
        """The array of the results of `then`, for the elements of those values that go in step."""
        pairs = list(zip(values, in_step, strict=True))
        elements = [Value(self.variable(), element_of(value.type)) if steps else value for value, steps in pairs]
        arrays = [value.name for value, steps in pairs if steps]
        names = ", ".join(element.name for element, steps in zip(elements, in_step, strict=True) if steps)
        results, calls_before = self.variable(), self._calls
        with self.aside([]) as body:
            inner = then(elements)
            self.write(f"{results}.append({inner.name})", span)
            if self._calls > calls_before:  # Plain operators are too quick to be worth a look at the clock.
                self._spend("0", span)
        self._spend(f"{self.constant(len)}({arrays[0]})", span)
        self.write(f"{results} = []", span)
        source = arrays[0] if len(arrays) == 1 else f"{self.constant(_in_step)}({', '.join(arrays)})"
        self.block(f"for {names} in {source}:", body, span)
        return Value(results, ArrayOf(inner.type))

    def _call(self, signature: Signature, fitted: Fit, arguments: Sequence[Value], span: Span) -> Value:
        names = [self.converted(*pair, span) for pair in zip(arguments, fitted.parameters, strict=True)]
        if isinstance(signature.code, str):
            result = self.assigned(signature.code.format(*names), fitted.result, span)
        else:
            self._calls += 1
            result = self.assigned(f"{self.constant(signature.code)}({', '.join(names)})", fitted.result, span)
        # A Real would become infinite, and then NaN, which is unequal to everything. Integers would grow without end.
        if definite(result.type) == REAL or signature.code == "{0} * {1}":
            is_vast = f"({result.name} > {MAX_NUMBER} or {result.name} < -{MAX_NUMBER})"
            self.write(f"if {result.name} and {is_vast}: raise OverflowError", span)
        if not self._charge(result, span) and any(map(measurer, fitted.parameters)):
            self._spend("0", span)  # It made nothing large, but may have searched for long.
        return result

    def array(self, elements: Sequence[Value], element_type: PortType, span: Span) -> Value:
        names = [self.converted(element, element_type, span) for element in elements]
        result = self.assigned(f"[{', '.join(names)}]", ArrayOf(element_type), span)
        self._charge(result, span)
        return result

    def _charge(self, value: Value, span: Span) -> bool:
        if array_depth(value.type) > MAX_ARRAY_DEPTH:
            raise span.error(f"arrays nest at most {MAX_ARRAY_DEPTH} deep")
        if measure := measurer(value.type):
            self._spend(f"{self.constant(measure)}({value.name})", span)
        return measure is not None

    def _spend(self, size: str, span: Span) -> None:
        self.spends_budget = True
        self.write(f"spend({size})", span)


def _in_step(*arrays: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    if len(set(map(len, arrays))) > 1:
        raise FilterError(f"the arrays differ in size: {' and '.join(str(len(array)) for array in arrays)}")
    return zip(*arrays, strict=True)
