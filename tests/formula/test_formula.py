import math
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphwire.engine.formula import FUNCTIONS, FormulaError, formula_spec
from glyphwire_filters.core import Box, FilterError, Hint, Point, RecordArray, Region, ShapeKind, shipped
from glyphwire_filters.core.registry import find_class
from glyphwire_filters.core.types import INTEGER, REAL, Conditional, parse_type
from glyphwire_filters.text.date_time import DateTime
from tests.fuzzing import ROUNDS, spliced
from tests.port_types import check_type

INPUTS = {
    "n": ("Integer", 7),
    "x": ("Real", 2.5),
    "s": ("String", "LOT 0421"),
    "missing": ("Integer?", None),
    "present": ("Integer?", 3),
    "areas": ("IntegerArray", [30, 10, 20]),
    "gaps": ("Integer?Array", [1, None, 3]),
    "none": ("RealArray", []),
    "box": ("Box", Box(1, 2, 30, 40)),
    "boxes": ("BoxArray", RecordArray(Box, np.array([[0, 0, 5, 6], [9, 9, 7, 8]]))),
    "image": ("Image", np.zeros((4, 6), np.uint8)),
    "region": ("Region", Region.from_mask(np.eye(3))),
    "now": ("DateTime", DateTime(2024, 2, 29, 12)),
    "kind": ("ShapeKind", ShapeKind.ELLIPSE),
}
TYPES = {name: parse_type(type_name, find_class) for name, (type_name, _) in INPUTS.items()}


def evaluate(*expressions):
    """The type and value of the last expression. Earlier ones are called o0, o1 and so on."""
    spec = formula_spec(TYPES, {f"o{number}": text for number, text in enumerate(expressions)})
    result = spec.call(*(value for _, value in INPUTS.values()))
    return str(spec.outputs[-1].type), result if len(expressions) == 1 else result[-1]


@pytest.mark.parametrize(
    ("text", "type_name", "value"),
    [
        ("1 + 2 * n", "Integer", 15),
        ("n / 2", "Real", 3.5),
        ("-2 ** 2 ** 3", "Integer", -256),
        ("x ** -1", "Real", 0.4),
        ("(-1) ** 10 ** 100", "Integer", 1),
        ("n > 5 ? 1 : x", "Real", 1.0),
        ("'a' if n < 0 else 'b' if n < 9 else 'c'", "String", "b"),
        ("1 < n <= 7 != 8", "Bool", True),
        ("not n == 7 or true && !false", "Bool", True),
        ("true xor n <> 7", "Bool", True),
        ("n == 7 or 1 // 0 == 0", "Bool", True),
        ("n != 7 ? 1 // 0 : 0", "Integer", 0),
        ("missing + 1", "Integer?", None),
        ("present + 1", "Integer?", 4),
        ("missing != 5", "Bool?", None),
        ("missing > 1 ? 1 : 2", "Integer?", None),
        ("missing > 1 or true", "Bool?", None),
        ("false and missing > 1", "Bool?", False),
        ("missing == Nil and present is not None", "Bool", True),
        ("missing ?? present ?? 0", "Integer", 3),
        ("missing ?? 0 > 1", "Bool", False),
        ("present ?? x", "Real", 3.0),
        ("n if false else Nil", "Integer?", None),
        ("gaps == Nil", "BoolArray", [False, True, False]),
        ("gaps ?? 0", "IntegerArray", [1, 0, 3]),
        ("gaps * x", "Real?Array", [2.5, None, 7.5]),
        ("(n > 9 ? areas : Nil) ?? []", "IntegerArray", []),
        ("sum(remove_nils(gaps))", "Integer", 4),
        ("areas + areas", "IntegerArray", [60, 20, 40]),
        ("areas == [30, 10, 20]", "Bool", True),
        ("areas > 15 ? areas : Nil", "Integer?Array", [30, None, 20]),
        ("count(10 < areas < 30 or areas == 10)", "Integer", 2),
        ("['a', 'b'] in ['b', 'ab']", "BoolArray", [False, True]),
        ("n not in [1, 2.5]", "Bool", True),
        ("[[1], [2.5, Nil], []]", "Real?ArrayArray", [[1.0], [2.5, None], []]),
        ("areas[-1] + areas[1:][0] + len(areas[:2])", "Integer", 32),
        ("areas[[1, 0]]", "IntegerArray", [10, 30]),
        ("max(none)", "Real?", None),
        ("max(n, x, 1)", "Real", 7.0),
        ("all(none > 0)", "Bool", False),
        ("select(boxes, boxes.width > 5).height", "IntegerArray", [8]),
        ("sort(['a', 'b', 'c'], areas)", "StringArray", ["b", "c", "a"]),
        ("box.width * box.Height", "Integer", 1200),
        ("image.width + region.area", "Integer", 9),
        ("region.box.width", "Integer?", 3),
        ("point(n, x)", "Point", Point(7.0, 2.5)),
        ("round(x) + round(-0.5)", "Integer", 2),
        ("round(2.675, 2)", "Real", 2.68),
        ("round(sin(30), 9)", "Real", 0.5),
        ("cos(0) * pi", "Real", math.pi),
        ("s[4:] + s.toLower()[0]", "String", "0421l"),
        ("s.startswith('LOT') and '04' in s", "Bool", True),
        (r'int(extract(s, "LOT (\d+)"))', "Integer?", 421),
        (r'"a\n\"" + r"\n"', "String", 'a\n"\\n'),
        ("format('{} of {}: {0}', n, box.width > 1)", "String", "7 of true: 7"),
        ("format('{}', missing)", "String?", None),
        ("pad(str(n), 3)", "String", "007"),
        ("verify_check_digit('79927398713', 'luhn')", "Bool", True),
        ("parse_date('JUN 2021') < now", "Bool?", True),
        ("str(add_to_date(now, 0, 12))", "String", "2025-02-28 12:00:00"),
        ("now.year", "Integer", 2024),
        ("kind == 'ellipse'", "Bool", True),
    ],
)
def test_an_expression_has_its_type_and_value(text, type_name, value):
    assert repr(evaluate(text)) == repr((type_name, value))


def test_ports_keep_their_names_and_later_outputs_use_earlier_ones():
    spec = formula_spec({"größe": Conditional(INTEGER), "v0": REAL}, {"twice": "2 * größe", "def": "twice + v0"})
    assert [(port.name, str(port.type)) for port in spec.outputs] == [("twice", "Integer?"), ("def", "Real?")]
    assert [port.hints for port in spec.inputs] == [Hint.ACCEPTS_NIL, Hint.NONE]
    assert [spec.call(4, 0.5), spec.call(None, 0.5)] == [(8, 8.5), (None, None)]


@pytest.mark.parametrize(
    ("text", "marked", "cause"),
    [
        ("", "", "type an expression"),
        ("n +", "", "expected a value at the end"),
        ("(n + 1", "", r"expected \) at the end"),
        ("n 5", "5", "expected an operator"),
        ("n = 5", "=", "write =="),
        ("s + 'abc", "'", "no closing quote"),
        ("1 + area", "area", "did you mean areas"),
        ("o0 + 1", "o0", "no input or earlier output"),
        ("1 + sqr(n)", "sqr", "did you mean sqrt"),
        ("true and (s) + 1 > 2", "(s) + 1", "cannot take String and Integer: convert"),
        ("box.widht", "widht", "it has x, y, width, height"),
        ("n ? 1 : 2", "n", "must be a Bool"),
        ("true ? 1 : 'a'", "true ? 1 : 'a'", "one type"),
        ("sum(gaps)", "sum(gaps)", "remove_nils"),
        ("sqrt(1, 2)", "sqrt(1, 2)", r"sqrt\(x\) cannot take"),
        ("kind == 'elipse'", "kind == 'elipse'", "one of rectangle, ellipse"),
        ("Nil", "Nil", "has no type"),
        ("1e999", "1e999", "too large"),
        ("__import__('os')", "__import__", "no function"),
        ("open('a.txt')", "open", "no function"),
        ("s.__class__", "__class__", "no field"),
        ("image.tofile('a')", "tofile", "no function"),
        ("region.runs", "runs", "no field"),
    ],
)
def test_a_mistake_is_marked(text, marked, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        evaluate(text)
    error = caught.value
    assert (error.output, text[error.position : error.position + error.length]) == ("o0", marked)


@pytest.mark.parametrize("name", ["a b", "", "not", "x):\n pass", "out"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(FormulaError, match="name"):
        formula_spec({name: INTEGER}, {"out": "1"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 + n / (n - 7)", r"o0, in `n / \(n - 7\)`: division by zero"),
        ("areas[3]", "no element 3 among 3"),
        ("areas + [1, 2]", "differ in size: 3 and 2"),
        ("sqrt(-x)", "has no value"),
        ("2 ** -n", "write 2.0"),
        ("1e308 + 1e308", "too large"),
        ("1e308 // 1e-300", "too large"),
        ("median([1.7e308, 1.7e308])", "too large"),
        ("verify_check_digit(s, 'lun')", "not one of: luhn"),
        ("format('{0.__class__}', s)", "a place is written"),
    ],
)
def test_a_fault_while_running_names_its_part(text, message):
    with pytest.raises(FilterError, match=message):
        evaluate(text)


@pytest.mark.parametrize(
    "expressions",
    [
        ["(" * 1000 + "1" + ")" * 1000],
        ["-" * 1000 + "1"],
        ["1+" * 1000 + "1"],
        ["1" * 5000],
        ["[" * 20 + "1" + "]" * 20],
        ["9 ** 9 ** 9"],
        ["1e300 * 1e300"],
        ["n", *(f"o{number} * o{number}" for number in range(60))],
        ["s", *(f"o{number} + o{number}" for number in range(60))],
        ["areas", *(f"concat(o{number}, o{number})" for number in range(60))],
        ["range(10 ** 12)"],
        ["range(10 ** 30)"],
        ["repeat(repeat(repeat(s, 9999), 9999), 9999)"],
        ["pad(s, 99999)", "replace(o0, '0', o0)"],
        ["pad(s, 99999)", "join(split(o0, ''), o0)"],
        ["pad(s, 99999)", "regex_replace(o0, '', o0)"],
        ["pad(s, 99999)", "split(o0, '') + o0"],
        ["range(100000) + 200000", "o0 in sort(range(100000))"],
        ["matches(s, '((a{999}){999}){999}')"],
        ["matches(pad('!', 60, 'a'), '(a|aa)+$')"],
    ],
    ids=lambda expressions: expressions[-1][:30],
)
def test_no_formula_exhausts_time_or_memory(expressions, monkeypatch):
    monkeypatch.setattr("glyphwire.engine.formula.limits.MAX_SECONDS", 0.3)
    monkeypatch.setattr("glyphwire_filters.text.patterns._MAX_SECONDS", 0.1)
    with pytest.raises((FormulaError, FilterError), match=r"at most|more than|too large|a formula may|over|must be"):
        evaluate(*expressions)


@pytest.mark.parametrize("step", ["missing > 0 ? 1 : ", "present ?? ", "1 + "])
def test_the_deepest_allowed_expression_compiles(step):
    assert evaluate(step * 38 + "1")[0].startswith("Integer")


def joined(parts, symbols):
    return st.tuples(parts, st.sampled_from(symbols), parts).map(" ".join)


NUMBERS = st.recursive(
    st.sampled_from(["n", "x", "0", "2", "-3", "1.5"]),
    lambda parts: joined(parts, ["+", "-", "*", "/", "//", "%"]) | parts.map("({})".format) | parts.map("-{}".format),
    max_leaves=6,
)
CONDITIONS = st.recursive(
    joined(NUMBERS, ["<", "<=", "==", "!=", ">"]),
    lambda parts: joined(parts, ["and", "or"]) | parts.map("not {}".format),
    max_leaves=3,
)


@settings(max_examples=150)
@given(NUMBERS | CONDITIONS | st.builds("{} if {} else {}".format, NUMBERS, CONDITIONS, NUMBERS))
def test_arithmetic_and_logic_agree_with_python(text):
    try:
        expected = eval(text, {"n": 7, "x": 2.5})
    except ZeroDivisionError:
        with pytest.raises(FilterError, match="division by zero"):
            evaluate(text)
    else:
        assert evaluate(text)[1] == expected


FORMS = [
    *(
        f"({{}} {symbol} {{}})"
        for symbol in ["+", "-", "*", "/", "//", "%", "**", "<", "==", "!=", "in", "and", "or", "xor", "??", "??", "??"]
    ),
    *["({} ? {} : {})"] * 4,
    *("(-{})", "(not {})", "[{}, {}]", "[{}]", "{}[{}]", "{}[{}:{}]", "{}.width", "{}.box"),
]
CALLS = [f"{name}({', '.join(['{}'] * count)})" for name in FUNCTIONS for count in (1, 2, 3)]


def test_a_random_expression_is_refused_or_gives_its_declared_type():
    chance, tries = random.Random(1), 120 * ROUNDS
    parts = [*INPUTS, "Nil", "[]", "0", "-1", "true", "''", "'{}'", "(missing > 1)", "(areas > 15)", "(gaps > 1)"]
    first_parts = len(parts)
    for _ in range(tries):
        form = chance.choice(chance.choice((FORMS, CALLS)))
        text = form.format(*(chance.choice(parts[: chance.choice((first_parts, None))]) for _ in range(3)))
        try:
            spec = formula_spec(TYPES, {"out": text})
            value = spec.call(*(value for _, value in INPUTS.values()))
        except (FormulaError, FilterError):
            continue
        check_type(value, spec.outputs[0].type)
        parts += [text] * (len(text) < 60)
    assert len(parts) > tries / 10


def test_a_damaged_expression_is_refused_or_gives_its_declared_type():
    chance, results = random.Random(0), 0
    pieces = [
        *"()[]?:.,+-*/%<>=!'\"\\ 019e\n\0²٣",
        "",
        " not ",
        " if ",
        " in ",
        " is ",
        "??",
        "**",
        "Nil",
        "r'",
        "\ud800",
    ]
    for _ in range(40 * ROUNDS):
        text = spliced("(gaps[1:] ?? 2.5)[0] * box.width if 1 < n <= 9 else len(s.upper() + 'x')", pieces, chance)
        with suppress(FormulaError, FilterError):
            type_name, value = evaluate(text)
            check_type(value, parse_type(type_name, find_class))
            results += 1
    assert results


def test_the_manual_lists_every_function():
    manual = shipped("docs/formulas.md").read_text(encoding="utf-8")
    assert [name for name, function in FUNCTIONS.items() if f"`{function.usage}`" not in manual] == []
