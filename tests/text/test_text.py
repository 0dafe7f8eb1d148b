import pytest

import glyphwire_filters as library
from glyphwire_filters.core import REFUSED, Box, FilterError


@pytest.mark.parametrize(("string", "value"), [("007", 7), (" -12\n", -12), ("+0", 0), ("9" * 30, 10**30 - 1)])
def test_a_whole_number_is_read(string, value):
    assert library.parse_integer(string) == value
    assert library.parse_real(string) == float(value)


@pytest.mark.parametrize(
    "string",
    [
        "",
        "-",
        "12A",
        "1 2",
        "1_000",
        "1,234",
        "1E3",
        "12.",
        "1.2.3",
        "0x10",
        "²",
        "nan",
        "inf",
        f"1{REFUSED}",
        "9" * 5000,
    ],
    ids=lambda string: string[:8],
)
def test_anything_else_is_nil(string):
    assert library.parse_integer(string) is None
    assert library.parse_real(string) is None


@pytest.mark.parametrize(
    ("string", "style", "value"),
    [
        ("-.5", "1234.5", -0.5),
        ("12,50", "1234,5", 12.5),
        ("12.50", "1234,5", None),
        ("1,234.50", "1,234.5", 1234.5),
        ("12,34.50", "1,234.5", None),
        ("1.234", "1.234,5", 1234.0),
        ("1E3", "1.2345e3", 1000.0),
        ("1e999", "1.2345e3", None),
    ],
)
def test_a_real_is_read_in_its_style(string, style, value):
    assert library.parse_real(string, style) == value


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("substring", ("LOT4711", 3), "4711"),
        ("substring", ("LOT4711", -4, 2), "47"),
        ("substring", ("LOT47", 3, 4), None),
        ("substring", ("47", -4), None),
        ("split_string", (" a  b\n",), ["a", "b"]),
        ("split_string", ("a//b", "/"), ["a", "", "b"]),
        ("split_string", ("ab", ""), ["a", "b"]),
        ("join_strings", (["a", "b"], "-"), "a-b"),
        ("replace_in_string", ("1 2 3", " "), "123"),
        ("trim_string", ("<<A<B<", "<"), "A<B"),
        ("pad_string", ("7", 3, "_", "right"), "7__"),
        ("find_substring", ("abc", "a"), 0),
        ("find_substring", ("abc", "A"), None),
        ("to_string", (Box(1, 2, 3, 4),), '{"x": 1, "y": 2, "width": 3, "height": 4}'),
        ("format_real", (1.005,), "1.01"),
        ("format_real", (-0.001,), "0.00"),
        ("format_string", ("{{{1}}} {}{}", ["a", "{0}"]), "{{0}} a{0}"),
        ("string_matches", ("02/21", r"\d\d/\d\d"), True),
        ("string_matches", ("02/21\n", r"\d\d/\d\d"), False),
        ("regex_search", ("LOT 47 B", r"(\d+)(x)?"), ("47", ["47", ""], 4)),
        ("regex_search", ("LOT", r"\d"), None),
        ("regex_find_all", ("1 22 333", r"\d{2,}"), ["22", "333"]),
        ("regex_replace", ("02/21", r"(\d+)/(\d+)", r"20\2-\1"), "2021-02"),
    ],
)
def test_a_string_filter_gives_the_known_answer(name, arguments, expected):
    assert getattr(library, name)(*arguments) == expected


def test_a_pattern_cannot_hide_a_refused_character():
    reading = f"No 12{REFUSED}4 56"
    assert not library.string_matches(reading, ".*")
    assert library.regex_search(reading, r"\d+") is None
    assert library.regex_find_all(reading, r"\d+") == ["56"]
    assert library.parse_integer(library.regex_replace(reading, r"\D")) is None


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(", "not a regular expression"),
        ("(" * 5000 + ")" * 5000, "not a regular expression"),
        ("(a{999}[)]){999}", "written out"),
        ("(" * 30 + "a" + ")+" * 30, "written out"),
        ("a{99999999999}", "written out"),
        ("(a{999}){0000000000999}", "written out"),
        ("(a{999})(?i){e<=0}{999}", "written out"),
        ("(?x)(a{999}#)\n){999}", "not supported"),
        ("(a|aa)+$", "took over"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_or_costly_pattern_is_an_error(pattern, message, monkeypatch):
    monkeypatch.setattr("glyphwire_filters.text.patterns._MAX_SECONDS", 0.05)
    with pytest.raises(FilterError, match=message):
        library.string_matches("a" * 60 + "!", pattern)


@pytest.mark.parametrize("replacement", [r"\3", r"\U99999999", r"\U0011ffff"])
def test_a_bad_replacement_is_an_error(replacement):
    with pytest.raises(FilterError, match="replacement"):
        library.regex_replace("a", "a", replacement)
