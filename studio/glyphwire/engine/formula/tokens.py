"""Cuts an expression into numbers, strings, names and symbols."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from glyphwire.engine.formula.errors import Span

MAX_LENGTH = 4000

LITERAL, NAME, END = "literal", "name", "end"

_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "Nil": None, "nil": None, "None": None}
_WORDS = ("and", "or", "xor", "not", "if", "else", "in", "is")
RESERVED = frozenset((*_CONSTANTS, *_WORDS))

_SYNONYMS = {"&&": "and", "||": "or", "!": "not", "<>": "!="}
_ADVICE = {
    "=": "write == to compare",
    "^": "write ** for a power, or xor",
    "&": "write and",
    "|": "write or",
    "{": "write an array in [ ]",
    **dict.fromkeys("\"'", "this string has no closing quote"),
    **dict.fromkeys("“”‘’„", 'write a string in straight quotes: "text"'),
}
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<string>r?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'))
    |(?P<name>[^\W\d]\w*)
    |(?P<symbol>\*\*|//|\?\?|[=!<>]=|<>|&&|\|\||[-+*/%<>!?:()\[\],.])
    |(?P<unknown>\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}


class Token(NamedTuple):
    kind: str  # LITERAL, NAME, END, or the symbol or word itself.
    value: Any
    span: Span


def tokens(text: str, output: str) -> Iterator[Token]:
    if len(text) > MAX_LENGTH:
        raise Span(output, MAX_LENGTH, len(text)).error(f"an expression has at most {MAX_LENGTH:,} characters")
    for match in _TOKEN.finditer(text):
        word, span = match[0], Span(output, *match.span())
        if match.lastgroup == "unknown":
            raise span.error(_ADVICE.get(word, f"{word} means nothing in a formula"))
        if match.lastgroup == "number":
            yield Token(LITERAL, _number(word, span), span)
        elif match.lastgroup == "string":
            yield Token(LITERAL, _string(word), span)
        elif word in _CONSTANTS:
            yield Token(LITERAL, _CONSTANTS[word], span)
        else:
            is_name = match.lastgroup == "name" and word not in _WORDS
            yield Token(NAME if is_name else _SYNONYMS.get(word, word), word, span)
    yield Token(END, None, Span(output, len(text), len(text)))


def _number(word: str, span: Span) -> int | float:
    if math.isinf(float(word)):
        raise span.error("this number is too large")
    return int(word) if word.isdigit() else float(word)


def _string(word: str) -> str:
    """An unknown escape stays as it is written, so that "\\d{4}" is the regular expression that it looks like."""
    if word.startswith("r"):
        return word[2:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), word[1:-1])
