"""Finds the type of each part of an expression, and has the writer write it."""

import difflib
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, TypeVar

from glyphwire.engine.formula.errors import Span
from glyphwire.engine.formula.functions import FUNCTIONS, SYNONYMS
from glyphwire.engine.formula.operators import OPERATORS, fields
from glyphwire.engine.formula.signatures import NOTHING, Signature, array_depth, shared_type
from glyphwire.engine.formula.syntax import Kind, Tree
from glyphwire.engine.formula.writer import Line, Value, Writer
from glyphwire_filters.core.types import (
    BOOL,
    REAL,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    definite,
    element_type,
    is_enum,
)

T = TypeVar("T")

_NIL = Conditional(NOTHING)
_CALLABLE = {**FUNCTIONS, **{synonym: FUNCTIONS[name] for synonym, name in SYNONYMS.items()}}


class Compiler:
    """`names` holds the inputs, and the outputs so far."""

    def __init__(self, writer: Writer, names: Mapping[str, Value]) -> None:
        self._writer = writer
        self._names = names

    def value(self, tree: Tree) -> Value:
        return {
            Kind.LITERAL: self._literal,
            Kind.NAME: self._name,
            Kind.ARRAY: self._array,
            Kind.OPERATOR: self._operator,
            Kind.COMPARISON: self._comparison,
            Kind.DEFAULT: self._default,
            Kind.CHOICE: self._choice,
            Kind.CALL: self._call,
            Kind.FIELD: self._field,
        }[tree.kind](tree)

    def _deferred(self, tree: Tree) -> tuple[Value, list[Line]]:
        """A value with the lines that work it out, which may never have to run."""
        with self._writer.aside([]) as lines:
            return self.value(tree), lines

    def _literal(self, tree: Tree) -> Value:
        return Value(self._writer.constant(tree.value), _NIL if tree.value is None else Scalar(type(tree.value)))

    def _name(self, tree: Tree) -> Value:
        if tree.value in self._names:
            return self._names[tree.value]
        if tree.value == "pi":
            return Value(self._writer.constant(math.pi), REAL)
        raise tree.span.error(
            f"there is no input or earlier output called {tree.value}{_hint(tree.value, self._names)}"
        )

    def _array(self, tree: Tree) -> Value:
        elements = [self.value(operand) for operand in tree.operands]
        return self._writer.array(elements, _one_type(elements, "an array's elements", tree.span), tree.span)

    def _applied(self, name: str, signatures: Sequence[Signature], arguments: Sequence[Value], span: Span) -> Value:
        if any(argument.type == _NIL for argument in arguments):
            raise span.error(f"{name} of Nil is always Nil")
        result = self._writer.apply(signatures, arguments, span)
        if result is None:
            raise span.error(_mismatch(name, [argument.type for argument in arguments]))
        return result

    def _operate(self, symbol: str, arguments: Sequence[Value], span: Span) -> Value:
        return self._applied(symbol, OPERATORS[symbol], arguments, span)

    def _operator(self, tree: Tree) -> Value:
        if tree.value in ("and", "or"):
            return self._logic(tree)
        return self._operate(tree.value, [self.value(operand) for operand in tree.operands], tree.span)

    def _logic(self, tree: Tree) -> Value:
        left, (right, lines) = self.value(tree.operands[0]), self._deferred(tree.operands[1])
        if definite(left.type) != BOOL or definite(right.type) != BOOL:
            self._writer.lines += lines
            return self._operate(tree.value, [left, right], tree.span)
        decided: tuple[Value, list[Line]] = (Value(left.name, BOOL), [])
        branches = [(right, lines), decided] if tree.value == "and" else [decided, (right, lines)]
        return self._writer.unless_nil([left], lambda _: self._branch(left.name, branches, tree.span), tree.span)

    def _choice(self, tree: Tree) -> Value:
        condition = self.value(tree.operands[0])
        if element_type(condition.type) != BOOL:
            raise tree.operands[0].span.error(f"a condition must be a Bool, not {_spelt(condition.type)}")
        branches = [self._deferred(operand) for operand in tree.operands[1:]]
        if not array_depth(condition.type):
            return self._writer.unless_nil(
                [condition], lambda _: self._branch(condition.name, branches, tree.span), tree.span
            )
        self._writer.lines += [line for _, lines in branches for line in lines]
        return self._choice_for_each([condition, *(value for value, _ in branches)], tree.span)

    def _choice_for_each(self, values: list[Value], span: Span) -> Value:
        in_step = [array_depth(value.type) > 0 and array_depth(values[0].type) > 0 for value in values]

        def choose(_: object) -> Value:
            if in_step[0]:
                return self._writer.for_each(values, in_step, lambda each: self._choice_for_each(each, span), span)
            return self._branch(values[0].name, [(value, []) for value in values[1:]], span)

        needed = [values[0], *(value for value, steps in zip(values[1:], in_step[1:], strict=True) if steps)]
        return self._writer.unless_nil(needed, choose, span)

    def _default(self, tree: Tree) -> Value:
        value, fallback = self.value(tree.operands[0]), self._deferred(tree.operands[1])
        if array_depth(value.type) <= array_depth(fallback[0].type):
            return self._or_default(value, fallback, tree.span)
        self._writer.lines += fallback[1]
        return self._or_default(value, (fallback[0], []), tree.span)

    def _or_default(self, value: Value, fallback: tuple[Value, list[Line]], span: Span) -> Value:
        if array_depth(value.type) <= array_depth(fallback[0].type) or fallback[0].type in (_NIL, ArrayOf(NOTHING)):
            present = Value(value.name, definite(value.type))
            return self._branch(f"{value.name} is not None", [(present, []), fallback], span)
        return self._writer.unless_nil(
            [value],
            lambda array: self._writer.for_each(
                array, [True], lambda each: self._or_default(each[0], fallback, span), span
            ),
            span,
        )

    def _branch(self, test: str, branches: Sequence[tuple[Value, list[Line]]], span: Span) -> Value:
        result = Value(self._writer.variable(), _one_type([value for value, _ in branches], "both choices", span))
        for header, (value, lines) in zip((f"if {test}:", "else:"), branches, strict=True):
            with self._writer.aside(list(lines)) as body:
                self._writer.write(f"{result.name} = {self._writer.converted(value, result.type, span)}", span)
            self._writer.block(header, body, span)
        return result

    def _comparison(self, tree: Tree) -> Value:
        values = [self.value(operand) for operand in tree.operands]
        answers = [
            self._compare(symbol, left, right, tree.span)
            for symbol, (left, right) in zip(tree.value, pairwise(values), strict=True)
        ]
        return reduce(lambda left, right: self._operate("and", [left, right], tree.span), answers)

    def _compare(self, symbol: str, left: Value, right: Value, span: Span) -> Value:
        if symbol == "not in":
            return self._operate("not", [self._compare("in", left, right, span)], span)
        if symbol in ("==", "!="):
            if _NIL in (left.type, right.type):
                return self._nil_test(right if left.type == _NIL else left, "is" if symbol == "==" else "is not", span)
            self._check_choice(left, right, span)
            self._check_choice(right, left, span)
        return self._operate(symbol, [left, right], span)

    def _nil_test(self, value: Value, test: str, span: Span) -> Value:
        """Where only an array's elements can be Nil, it is they that are meant."""
        if isinstance(value.type, ArrayOf):
            return self._writer.for_each([value], [True], lambda each: self._nil_test(each[0], test, span), span)
        return self._writer.assigned(f"{value.name} {test} None", BOOL, span)

    def _check_choice(self, choice: Value, other: Value, span: Span) -> None:
        """A misspelt choice would otherwise just never be equal."""
        kind: Any = element_type(choice.type)
        text = self._writer.constants.get(other.name)
        if is_enum(kind) and isinstance(text, str) and text not in list(kind.cls):
            raise span.error(f'"{text}" is not a {kind}: it is one of {", ".join(kind.cls)}')

    def _call(self, tree: Tree) -> Value:
        name = tree.value.value
        function = _loosely(name, _CALLABLE)
        if function is None:
            raise tree.value.span.error(f"there is no function called {name}{_hint(name, _CALLABLE)}")
        arguments = [self.value(operand) for operand in tree.operands]
        if function.name == "format" and arguments:
            return self._format(arguments[0], arguments[1:], tree.span)
        return self._applied(function.usage, function.signatures, arguments, tree.span)

    def _format(self, template: Value, values: Sequence[Value], span: Span) -> Value:
        """The one function whose arguments may be of any count and any types."""
        texts = [self._applied("format", FUNCTIONS["str"].signatures, [value], span) for value in values]
        array = self._writer.unless_nil(texts, lambda present: self._writer.array(present, STRING, span), span)
        return self._applied("format", FUNCTIONS["format"].signatures, [template, array], span)

    def _field(self, tree: Tree) -> Value:
        owner, name = self.value(tree.operands[0]), tree.value.value
        known = fields(element_type(owner.type))
        signature = _loosely(name, known)
        if signature is None:
            advice = f"it has {', '.join(known)}" if known else "it has none"
            if _loosely(name, _CALLABLE):
                advice += f"; for the function, write {name}(...)"
            raise tree.value.span.error(f"{_spelt(element_type(owner.type))} has no field called {name}: {advice}")
        return self._applied(name, [signature], [owner], tree.span)


def _loosely(name: str, table: Mapping[str, T]) -> T | None:
    """Aurora Vision writes `startsWith` and `box.Width`, and Python `startswith`."""
    wanted = name.replace("_", "").lower() if name[0].isalpha() else name
    return table.get(name) or next((entry for key, entry in table.items() if key.replace("_", "") == wanted), None)


def _hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), 1)
    return f": did you mean {close[0]}?" if close else ""


def _spelt(port_type: PortType) -> str:
    return "Nil" if definite(port_type) == NOTHING else str(port_type).replace(str(NOTHING), "")


def _one_type(values: Sequence[Value], what: str, span: Span) -> PortType:
    types = [value.type for value in values]
    shared = shared_type(types)
    if shared is None:
        raise span.error(f"{what} must have one type, not {' and '.join(dict.fromkeys(map(_spelt, types)))}")
    return shared


def _mismatch(name: str, types: Sequence[PortType]) -> str:
    cause = f"{name} cannot take {' and '.join(map(_spelt, types)) or 'nothing'}"
    if any(isinstance(inner := definite(each), ArrayOf) and isinstance(inner.inner, Conditional) for each in types):
        return f"{cause}: use remove_nils, or ?? to replace each Nil"
    elements = set(map(element_type, types))
    if name in OPERATORS and STRING in elements and len(elements) > 1:
        return f"{cause}: convert one with str or parse_integer"
    return cause
