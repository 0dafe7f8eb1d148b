import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwire_filters import DateTime, add_to_date, current_date_time, days_between, format_date, make_date, parse_date
from glyphwire_filters.core import REFUSED, FilterError


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        ("JUN 2021", "2021-06-01"),
        ("Sept.2021", "2021-09-01"),
        ("JUN21", "2021-06-01"),
        ("02/21", "2021-02-01"),
        ("2021-02", "2021-02-01"),
        ("2021-01-02", "2021-01-02"),
        ("2021-01-02T03:04:05", "2021-01-02 03:04:05"),
        ("31.12.2021", "2021-12-31"),
        ("12/31/98", "1998-12-31"),
        ("5/5/2021", "2021-05-05"),
        ("15JUN2021", "2021-06-15"),
        ("June 5, 2021", "2021-06-05"),
        ("20211231", "2021-12-31"),
        *((string, "None") for string in ("", "2021", "30.02.2021", "13/21", "EXP 02/21", f"{REFUSED}2/21", "JUNK 21")),
    ],
)
def test_usual_spellings_need_no_format(string, expected):
    assert str(parse_date(string)) == expected


@pytest.mark.parametrize(
    "string", ["01/02/2021", "02/11", "21 JUN 22", "25.12.21", "1. 2. 2031", "21JUN22", "10111012"]
)
def test_a_date_with_two_meanings_is_not_guessed(string):
    with pytest.raises(FilterError, match="give its format") as refusal:
        parse_date(string)
    choices = [choice.split(" for ") for choice in str(refusal.value).split("format: ")[-1].split(" or ")]
    assert len(choices) > 1
    assert [str(parse_date(string, format)) for format, _ in choices] == [date for _, date in choices]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("01/02/2021", "DD/MM/YYYY"), "2021-02-01"),
        (("1/02/2021", "DD/MM/YYYY"), "None"),
        (("EXP 02/24", "'EXP' MM/YY", "last"), "2024-02-29"),
        (("740812", "YYMMDD", "first", 1930), "1974-08-12"),
        (("24366", "YYDDD"), "2024-12-31"),
        (("23366", "YYDDD"), "None"),
        (("2101", "YYWW"), "2021-01-04"),
        (("2021年6月5日", "YYYY年M月D日"), "2021-06-05"),
    ],
)
def test_a_format_is_followed_exactly(arguments, expected):
    assert str(parse_date(*arguments)) == expected


@pytest.mark.parametrize("format", ["%d/%m/%Y", "DD/MM", "DD/mm/YYYY", "YY YY", "DMYY", "EXP MM/YY"])
def test_a_wrong_format_is_an_error(format):
    with pytest.raises(FilterError, match="format"):
        parse_date("x", format)


@given(st.datetimes(datetime.datetime(1970, 1, 1), datetime.datetime(2068, 12, 1)))
def test_formats_agree_with_strftime_and_read_back(moment):
    date = DateTime.of(moment)
    for ours, theirs in {"DD MMM YY hh:mm:ss": "%d %b %y %H:%M:%S", "YYYYDDD": "%Y%j", "YYYY'W'WW": "%GW%V"}.items():
        text = format_date(date, ours)
        assert text == moment.strftime(theirs).upper()
        assert format_date(parse_date(text, ours), ours) == text


def test_reckoning():
    assert add_to_date(DateTime(2024, 1, 31), days=1, months=1) == DateTime(2024, 3, 1)
    assert days_between(DateTime(2024, 2, 28, 23), DateTime(2024, 3, 1)) == 2
    assert make_date(2023, 2, 29) is None
    with pytest.raises(FilterError, match="years 1 to 9999"):
        add_to_date(DateTime(9999), months=12)


def test_the_clock_is_never_cached():
    assert current_date_time.spec.volatile
    assert abs(current_date_time().to_python() - datetime.datetime.now()) < datetime.timedelta(minutes=1)


def test_a_year_beyond_all_numbers_is_no_date():
    with pytest.raises(ValueError, match="no such date"):
        DateTime(10**12)
