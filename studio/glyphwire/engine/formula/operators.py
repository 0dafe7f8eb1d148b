"""The operators, and the fields that values have."""

import math
from collections.abc import Mapping

from glyphwire.engine.formula.limits import integer_power
from glyphwire.engine.formula.signatures import Signature
from glyphwire_filters.core import Box, Region
from glyphwire_filters.core.types import (
    BOOL,
    IMAGE,
    INTEGER,
    REAL,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    Variable,
    fields_of,
    type_of,
)
from glyphwire_filters.data.arithmetic import Number
from glyphwire_filters.data.arrays import array_contains, get_array_element
from glyphwire_filters.data.comparison import Ordered, same
from glyphwire_filters.text.strings import concatenate_strings

ANY, NUMBER, ORDERED = Variable("T"), type_of(Number), type_of(Ordered)
ARRAY = ArrayOf(ANY)


def _arithmetic(symbol: str) -> Signature:
    return Signature((NUMBER, NUMBER), NUMBER, f"{{0}} {symbol} {{1}}")


def _ordering(symbol: str) -> Signature:
    return Signature((ORDERED, ORDERED), BOOL, f"{{0}} {symbol} {{1}}")


OPERATORS: Mapping[str, list[Signature]] = {
    "+": [
        _arithmetic("+"),
        Signature((STRING, STRING), STRING, concatenate_strings),
        Signature((NUMBER,), NUMBER, "{0}"),
    ],
    "-": [_arithmetic("-"), Signature((NUMBER,), NUMBER, "-{0}")],
    **{symbol: [_arithmetic(symbol)] for symbol in ("*", "//", "%")},
    "/": [Signature((REAL, REAL), REAL, "{0} / {1}")],
    "**": [Signature((INTEGER, INTEGER), INTEGER, integer_power), Signature((REAL, REAL), REAL, math.pow)],
    **{symbol: [_ordering(symbol)] for symbol in ("<", "<=", ">", ">=")},
    "==": [_ordering("=="), Signature((ANY, ANY), BOOL, same)],
    "!=": [_ordering("!="), Signature((ANY, ANY), BOOL, lambda a, b: not same(a, b))],
    "in": [
        Signature((ORDERED, ArrayOf(ORDERED)), BOOL, "{0} in {1}"),
        Signature((ANY, ARRAY), BOOL, lambda value, array: array_contains(array, value)),
        Signature((STRING, STRING), BOOL, "{0} in {1}"),
    ],
    "not": [Signature((BOOL,), BOOL, "not {0}")],
    "and": [Signature((BOOL, BOOL), BOOL, "{0} and {1}")],
    "or": [Signature((BOOL, BOOL), BOOL, "{0} or {1}")],
    "xor": [Signature((BOOL, BOOL), BOOL, "{0} != {1}")],
    "[]": [
        Signature((ARRAY, INTEGER), ANY, get_array_element),
        Signature((STRING, INTEGER), STRING, get_array_element),
    ],
    "[:]": [
        Signature((whole, *[INTEGER] * bounds), whole, code)
        for whole in (ARRAY, STRING)
        for bounds, code in ((1, "{0}[{1}:]"), (2, "{0}[{1}:{2}]"))
    ],
}

_MEASURES: Mapping[PortType, Mapping[str, tuple[PortType, str]]] = {
    IMAGE: {"width": (INTEGER, "{0}.shape[1]"), "height": (INTEGER, "{0}.shape[0]")},
    Scalar(Region): {"area": (INTEGER, "{0}.area"), "box": (Conditional(Scalar(Box)), "{0}.box")},
}


def fields(owner: Scalar | Variable) -> Mapping[str, Signature]:
    """Only declared fields can be named, which is what keeps Python's own attributes out of reach."""
    declared = fields_of(owner.cls) if isinstance(owner, Scalar) else {}
    known = _MEASURES.get(owner) or {name: (result, f"{{0}}.{name}") for name, result in declared.items()}
    return {name: Signature((owner,), result, code) for name, (result, code) in known.items()}
