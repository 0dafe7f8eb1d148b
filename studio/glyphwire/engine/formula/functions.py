"""The functions of the language. Most are filters of the library under a shorter name."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from glyphwire.engine.formula.operators import NUMBER, OPERATORS, ORDERED
from glyphwire.engine.formula.signatures import Signature
from glyphwire_filters.core import Box, Point
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import BOOL, INTEGER, REAL, STRING, ArrayOf, Conditional, PortType, Scalar, is_enum
from glyphwire_filters.data import arithmetic, arrays, comparison, selection
from glyphwire_filters.text import check_digits, date_formats, date_time, numbers, patterns, strings

_POINT = Scalar(Point)


class Function(NamedTuple):
    name: str
    usage: str  # Such as "round(x, decimals)".
    help: str
    signatures: list[Signature]


def _of_filter(function: Any) -> list[Signature]:
    """One signature for each count of optional inputs. A choice is given as a string, which the filter checks."""
    ports, result = function.spec.inputs, function.spec.outputs[0].type
    parameters = tuple(STRING if is_enum(port.type) else port.type for port in ports)
    required = sum(port.default is REQUIRED for port in ports)
    call = function if len(function.spec.outputs) == 1 else lambda *given: (function(*given) or [None])[0]
    return [Signature(parameters[:count], result, call) for count in range(required, len(ports) + 1)]


def _function(usage: str, help: str, *sources: Any) -> Function:
    """Each source is a Signature or a filter. An empty `help` takes the first filter's."""
    signatures = [
        signature for each in sources for signature in ([each] if isinstance(each, Signature) else _of_filter(each))
    ]
    return Function(usage.partition("(")[0], usage, help or sources[0].spec.summary, signatures)


def _real(call: Callable[..., Any], count: int = 1, result: PortType = REAL) -> Signature:
    return Signature((REAL,) * count, result, call)


def _extremes(call: Callable[..., Any]) -> list[Signature]:
    return [Signature((ORDERED,) * count, ORDERED, call) for count in range(2, 9)]


def _clamp(value: float, low: float, high: float) -> float:
    comparison.check_limits(low, high)
    return min(max(value, low), high)


def _extract(string: str, pattern: str) -> str | None:
    found = patterns.regex_search(string, pattern)
    return None if found is None else (*found.groups, found.match)[0]


_NUMBERS = [
    _function("abs(x)", "The size of a number, without its sign.", Signature((NUMBER,), NUMBER, abs)),
    _function("min(a, b, ...)", "The least of values, or of an array.", arithmetic.minimum_value, *_extremes(min)),
    _function("max(a, b, ...)", "The greatest of values, or of an array.", arithmetic.maximum_value, *_extremes(max)),
    _function("clamp(x, low, high)", "Hold a number between two limits.", Signature((NUMBER,) * 3, NUMBER, _clamp)),
    _function(
        "round(x, decimals)",
        "Round, halves away from zero. Without decimals it gives an Integer.",
        arithmetic.round_to_integer,
        arithmetic.round_real,
    ),
    _function("floor(x)", "Round down.", _real(math.floor, result=INTEGER)),
    _function("ceil(x)", "Round up.", _real(math.ceil, result=INTEGER)),
    _function(
        "int(x)",
        "Cut off the decimals; of a Bool, 0 or 1; of a string, parse_integer.",
        *(Signature((source,), INTEGER, int) for source in (INTEGER, REAL, BOOL)),
        numbers.parse_integer,
    ),
    _function("real(x)", "A number as a Real; of a string, parse_real.", _real(float), numbers.parse_real),
    _function("sqrt(x)", "The square root.", _real(math.sqrt)),
    _function("pow(x, y)", "The same as x ** y.", *OPERATORS["**"]),
    _function("exp(x)", "The power of e.", _real(math.exp)),
    _function("ln(x)", "The natural logarithm.", _real(math.log)),
    _function("log10(x)", "The logarithm to base 10.", _real(math.log10)),
    _function("sin(degrees)", "The sine.", _real(lambda angle: math.sin(math.radians(angle)))),
    _function("cos(degrees)", "The cosine.", _real(lambda angle: math.cos(math.radians(angle)))),
    _function("tan(degrees)", "The tangent.", _real(lambda angle: math.tan(math.radians(angle)))),
    _function("asin(x)", "The angle with this sine, in degrees.", _real(lambda x: math.degrees(math.asin(x)))),
    _function("acos(x)", "The angle with this cosine, in degrees.", _real(lambda x: math.degrees(math.acos(x)))),
    _function("atan2(y, x)", "The direction, in degrees.", _real(lambda y, x: math.degrees(math.atan2(y, x)), 2)),
    _function("hypot(x, y)", "The length of a vector.", _real(math.hypot, 2)),
    _function("distance(a, b)", "The distance between two points.", Signature((_POINT, _POINT), REAL, math.dist)),
    _function("point(x, y)", "Make a Point.", _real(Point, 2, _POINT)),
    _function("box(x, y, width, height)", "Make a Box.", Signature((INTEGER,) * 4, Scalar(Box), Box)),
]

_ARRAYS = [
    _function(
        "len(x)", "The count of an array's elements or a string's characters.", arrays.array_size, strings.string_length
    ),
    _function("sum(array)", "", arithmetic.sum_values),
    _function("mean(array)", "", arithmetic.average_value),
    _function("median(array)", "", arithmetic.median_value),
    _function("deviation(array)", "", arithmetic.standard_deviation),
    _function(
        "all(conditions, if_empty)", "Whether all hold; by default false for an empty array.", comparison.all_true
    ),
    _function("any(conditions)", "", comparison.any_true),
    _function("count(conditions)", "", comparison.count_true),
    _function("get(array, index)", "", arrays.get_array_element_or_nil),
    _function(
        "find(x, part)",
        "The first position in an array or string; Nil if none.",
        arrays.find_in_array,
        strings.find_substring,
    ),
    _function("contains(x, part)", "The same as part in x.", arrays.array_contains, strings.string_contains),
    _function("select(array, conditions)", "The elements whose condition holds.", selection.classify_by_predicate),
    _function(
        "sort(array, keys)",
        "Sort values, or any elements by a number for each.",
        selection.sort_values,
        selection.sort_array,
    ),
    _function(
        "reverse(x)", "An array or string, backwards.", arrays.reverse_array, Signature((STRING,), STRING, "{0}[::-1]")
    ),
    _function("unique(array)", "", selection.remove_duplicates),
    _function("concat(a, b)", "", arrays.join_arrays),
    _function("flatten(arrays)", "", arrays.flatten_array),
    _function("remove_nils(array)", "", selection.remove_nils),
    _function("repeat(value, count)", "", arrays.create_uniform_array),
    _function(
        "range(start, end)",
        "The whole numbers from start, or 0, up to but without end.",
        *(Signature((INTEGER,) * count, ArrayOf(INTEGER), range) for count in (1, 2)),
    ),
]

_TEXT = [
    _function("str(value)", "", strings.to_string),
    _function("fixed(x, decimals)", "", strings.format_real),
    _function("format(template, a, ...)", 'Put values into a template such as "Lot {} of {}".', strings.format_string),
    _function("parse_integer(string)", "", numbers.parse_integer),
    _function("parse_real(string, style)", "", numbers.parse_real),
    _function("upper(string)", "", strings.string_to_upper_case),
    _function("lower(string)", "", strings.string_to_lower_case),
    _function("trim(string, characters)", "", strings.trim_string),
    _function("pad(string, length, fill, side)", "", strings.pad_string),
    _function("substring(string, start, length)", "", strings.substring),
    _function("split(string, separator)", "", strings.split_string),
    _function("join(strings, separator)", "", strings.join_strings),
    _function("replace(string, old, new)", "", strings.replace_in_string),
    _function("starts_with(string, part)", "", strings.string_starts_with),
    _function("ends_with(string, part)", "", strings.string_ends_with),
    _function("matches(string, pattern)", "", patterns.string_matches),
    _function(
        "extract(string, pattern)",
        "The first match of a regular expression, or its first group if it has any; Nil if none.",
        Signature((STRING, STRING), Conditional(STRING), _extract),
    ),
    _function("find_all(string, pattern)", "", patterns.regex_find_all),
    _function("regex_replace(string, pattern, new)", "", patterns.regex_replace),
    _function("verify_check_digit(string, scheme)", "", check_digits.verify_check_digit),
    _function("check_digit(string, scheme)", "", check_digits.compute_check_digit),
    _function("date(year, month, day)", "", date_time.make_date),
    _function("parse_date(string, format)", "", date_formats.parse_date),
    _function("format_date(date, format)", "", date_formats.format_date),
    _function("add_to_date(date, days, months)", "", date_time.add_to_date),
    _function("days_between(start, end)", "", date_time.days_between),
]

FUNCTIONS: Mapping[str, Function] = {function.name: function for function in (*_NUMBERS, *_ARRAYS, *_TEXT)}

SYNONYMS = {
    **{"float": "real", "integer": "int", "to_string": "str", "avg": "mean", "average": "mean", "sorted": "sort"},
    **{"length": "len", "size": "len", "strip": "trim", "to_upper": "upper", "to_lower": "lower"},
}
"""What Python and Aurora Vision call the same functions."""
