import itertools
import re

import pytest

from glyphwire_filters.core import FilterError
from glyphwire_filters.ocr.decoding import text_format

PATTERNS = [
    r"\d{2}/\d",
    r"(A|1B)*/?",
    r"[^A]{1,3}",
    r"^A+?1$",
    r"(?i)a[b-c]?\w",
    r"(A*)*1",
    r"A(?i:b)|\D\D",
    r"(|A){2}.",
    "(){3}1",
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_allows_what_the_re_module_matches(pattern):
    allows = text_format(pattern=pattern).allows
    texts = ["".join(text) for length in range(5) for text in itertools.product("AB1/a", repeat=length)]
    assert [text for text in texts if allows(text)] == [text for text in texts if re.fullmatch(pattern, text)] != []


def test_alphabet_pattern_and_words_must_all_hold():
    allows = text_format("AB1", r".{2}", ["AB", "AB1", "AC", " B1 ", ""]).allows
    assert [text for text in ("AB", "AB1", "AC", "B1", "BA", "A", "") if allows(text)] == ["AB", "B1"]


def test_digits_are_the_ten_plain_ones():
    assert not text_format(pattern=r"\d").allows("１")


def test_nothing_asked_is_no_format():
    assert text_format() is None


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("[A-", "not a regular expression"),
        ("A{99999999999999}", "not a regular expression"),
        (r"(A)\1", "back-references"),
        ("(?=A).", "look-arounds"),
        ("((A{900}){900}){900}", "parts when written out"),
        ("((){90000}){90000}", "parts when written out"),
        ("(" * 5000 + ")" * 5000, "nested too deeply"),
        ("(?:)" * 10**5, "over 20,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_pattern_that_cannot_be_used_says_why(pattern, cause):
    with pytest.raises(FilterError, match=cause) as raised:
        text_format(pattern=pattern)
    assert raised.value.parameter == "pattern"


@pytest.mark.parametrize("words", ["ABC", ["", " "]])
def test_a_word_list_that_would_allow_the_wrong_things_is_an_error(words):
    with pytest.raises(FilterError, match="word list"):
        text_format(words=words)
