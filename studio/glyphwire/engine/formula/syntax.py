"""Parses an expression into a tree, by the precedence of its operators."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from glyphwire.engine.formula.errors import Span
from glyphwire.engine.formula.tokens import END, LITERAL, NAME, Token, tokens

MAX_DEPTH = 40  # Each level may indent the generated Python twice, and Python allows 100.
_TOO_DEEP = f"this has more than {MAX_DEPTH} levels of operators and brackets: give a part of it an output of its own"

_CHOICE, _OR, _XOR, _AND, _NOT, _COMPARISON, _DEFAULT, _SUM, _PRODUCT, _SIGN, _POWER, _SUFFIX = range(1, 13)
_PRECEDENCE = {
    **dict.fromkeys(("?", "if"), _CHOICE),
    "or": _OR,
    "xor": _XOR,
    "and": _AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in", "not", "is"), _COMPARISON),
    "??": _DEFAULT,
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
    "**": _POWER,
    **dict.fromkeys(".[", _SUFFIX),
}


class Kind(Enum):
    LITERAL = auto()  # `value` is the literal.
    NAME = auto()
    ARRAY = auto()
    OPERATOR = auto()  # `value` is its key in OPERATORS.
    COMPARISON = auto()  # `value` lists the operators between the operands.
    DEFAULT = auto()
    CHOICE = auto()  # The operands are the condition, its value if true, and its value if false.
    CALL = auto()  # `value` is the token of the function's name.
    FIELD = auto()  # `value` is the token of the field's name.


@dataclass
class Tree:
    kind: Kind
    value: Any
    span: Span
    operands: tuple["Tree", ...] = ()

    def __post_init__(self) -> None:
        self.depth: int = 1 + max((operand.depth for operand in self.operands), default=0)
        if self.depth > MAX_DEPTH:
            raise self.span.error(_TOO_DEEP)


def parse(text: str, output: str) -> Tree:
    all_tokens = list(tokens(text, output))
    if all_tokens[0].kind == END:
        raise all_tokens[0].span.error("type an expression")
    parser = _Parser(all_tokens)
    tree = parser.expression()
    parser.expect(END, "an operator")
    return tree


class _Parser:
    def __init__(self, all_tokens: list[Token]) -> None:
        self._ahead = all_tokens[::-1]
        self._last = self._ahead[-1]
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._ahead[-1]

    def _take(self) -> Token:
        self._last = self._ahead.pop()
        return self._last

    def _accept(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self._take())

    def expect(self, kind: str, wanted: str = "") -> Token:
        if self._next.kind != kind:
            place = "at the end" if self._next.kind == END else "here"
            raise self._next.span.error(f"expected {wanted or kind} {place}")
        return self._take()

    def _tree(self, kind: Kind, value: Any, start: Span, *operands: Tree) -> Tree:
        return Tree(kind, value, start.through(self._last.span), operands)

    def expression(self, above: int = 0) -> Tree:
        """Reads on while the operators bind more tightly than `above`."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._next.span.error(_TOO_DEEP)
        start = self._next.span
        tree = self._operand()
        while (precedence := _PRECEDENCE.get(self._next.kind, 0)) > above:
            tree = self._continued(tree, precedence, start)
        self._depth -= 1
        return tree

    def _operand(self) -> Tree:
        token = self._next
        if self._accept(LITERAL):
            return Tree(Kind.LITERAL, token.value, token.span)
        if self._accept("("):
            tree = self.expression()
            self.expect(")")
            return tree
        if self._accept("["):
            return self._tree(Kind.ARRAY, None, token.span, *self._list(until="]"))
        if self._accept("not"):
            return self._tree(Kind.OPERATOR, "not", token.span, self.expression(_NOT))
        if self._accept("-") or self._accept("+"):
            return self._tree(Kind.OPERATOR, token.kind, token.span, self.expression(_SIGN))
        self.expect(NAME, "a value")
        if self._accept("("):
            return self._tree(Kind.CALL, token, token.span, *self._list(until=")"))
        return Tree(Kind.NAME, token.value, token.span)

    def _list(self, until: str) -> list[Tree]:
        items = []
        while not self._accept(until):
            items.append(self.expression())
            if self._next.kind != until:
                self.expect(",", f"a comma or {until}")
        return items

    def _continued(self, left: Tree, precedence: int, start: Span) -> Tree:
        if precedence == _COMPARISON:
            return self._comparisons(left, start)
        symbol = self._take().kind
        if precedence == _CHOICE:
            middle = self.expression()
            self.expect(":" if symbol == "?" else "else")
            condition, if_true = (left, middle) if symbol == "?" else (middle, left)
            return self._tree(Kind.CHOICE, None, start, condition, if_true, self.expression())
        if symbol == ".":
            name = self.expect(NAME, "the name of a field")
            if self._accept("("):
                return self._tree(Kind.CALL, name, start, left, *self._list(until=")"))
            return self._tree(Kind.FIELD, name, start, left)
        if symbol == "[":
            return self._subscript(left, start)
        right = self.expression(precedence - 1 if symbol in ("**", "??") else precedence)  # These two go right to left.
        return self._tree(Kind.DEFAULT if symbol == "??" else Kind.OPERATOR, symbol, start, left, right)

    def _comparisons(self, first: Tree, start: Span) -> Tree:
        operators, operands = [], [first]
        while _PRECEDENCE.get(self._next.kind) == _COMPARISON:
            symbol = self._take().kind
            if symbol == "not":
                symbol += " " + self.expect("in").kind
            elif symbol == "is":
                symbol = "!=" if self._accept("not") else "=="
            operators.append(symbol)
            operands.append(self.expression(_COMPARISON))
        return self._tree(Kind.COMPARISON, operators, start, *operands)

    def _subscript(self, left: Tree, start: Span) -> Tree:
        bounds = [Tree(Kind.LITERAL, 0, start) if self._next.kind == ":" else self.expression()]
        symbol = "[:]" if self._accept(":") else "[]"
        if symbol == "[:]" and self._next.kind != "]":
            bounds.append(self.expression())
        self.expect("]")
        return self._tree(Kind.OPERATOR, symbol, start, left, *bounds)
