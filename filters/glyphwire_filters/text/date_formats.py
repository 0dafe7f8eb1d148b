"""Dates to and from text, by formats such as `DD/MM/YYYY`."""

import calendar
import datetime
import re
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import Annotated

from glyphwire_filters.core import FilterError, Hint, Range, filter
from glyphwire_filters.text.date_time import DateTime

# Not the calendar module's names, which follow the computer's language.
MONTHS = (
    *("JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE"),
    *("JULY", "AUGUST", "SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER"),
)
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, 9)} | {"SEPT": 9}

_CODES = {  # Code → what it gives, and how it is printed.
    "YYYY": ("year", r"[12]\d{3}"),
    "YY": ("year", r"\d\d"),
    "MMM": ("month", "|".join(_MONTH_NUMBERS)),
    "MM": ("month", r"\d\d"),
    "M": ("month", r"\d\d?"),
    "DDD": ("day_of_year", r"\d{3}"),
    "DD": ("day", r"\d\d"),
    "D": ("day", r"\d\d?"),
    "WW": ("week", r"\d\d"),
    "hh": ("hour", r"\d\d"),
    "mm": ("minute", r"\d\d"),
    "ss": ("second", r"\d\d"),
}
_FORMAT_PIECE = re.compile(r"'[^']*'|([A-Za-z])\1*|.", re.DOTALL)
_FORMAT_HELP = (
    "Made of YYYY, YY, MM, M, MMM (JUN), DD, D, DDD (day of the year), WW (ISO week), hh, mm and ss. "
    "Other letters go in single quotes: `'EXP' MM/YY`."
)
_DATE_PARTS = [set(), {"month"}, {"month", "day"}, {"day_of_year"}, {"week"}]
_TIME_PARTS = [set(), {"hour"}, {"hour", "minute"}, {"hour", "minute", "second"}]

# Tried when no format is given, on the text's words and numbers with one space between them.
_USUAL_FORMATS = [
    layout.replace("Y", year)
    for layout in ("D M Y", "M D Y", "Y M D", "D MMM Y", "MMM D Y", "Y MMM D", "MM Y", "Y MM", "MMM Y", "Y MMM")
    for year in ("YY", "YYYY")
] + ["YYYYMMDD", "DDMMYYYY", "MMDDYYYY", "YYYY MM DD hh:mm", "YYYY MM DD hh:mm:ss"]
_USUAL_GAP = re.compile(r"(?<=\w)(?:[-/.,] ?| +)(?=\w)|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)")


class MissingDay(StrEnum):
    FIRST = "first"
    LAST = "last"


def _pieces(format: str) -> list[str]:
    if len(format) > 200:
        raise FilterError("a format has at most 200 characters", "format")
    pieces = [match[0] for match in _FORMAT_PIECE.finditer(format)]
    for piece in pieces:
        if piece.isascii() and piece.isalpha() and piece not in _CODES:
            raise FilterError(f"{piece} means nothing in a format. {_FORMAT_HELP}", "format")
    return pieces


@lru_cache(maxsize=128)
def _pattern(format: str) -> re.Pattern[str]:
    pieces = _pieces(format.strip())
    parts = [_CODES[piece][0] for piece in pieces if piece in _CODES]
    if sorted(parts) not in (sorted({"year"} | date | time) for date in _DATE_PARTS for time in _TIME_PARTS):
        raise FilterError(f"a format needs the year, and each part once with none skipped. {_FORMAT_HELP}", "format")
    if {"D", "M"} in map(set, pairwise(pieces)):
        raise FilterError("with nothing between D and M, 111 has two meanings: write DD and MM", "format")
    source = "".join(
        "(?P<{}>{})".format(*_CODES[piece]) if piece in _CODES else re.escape(piece.strip("'") or piece)
        for piece in pieces
    )
    return re.compile(source, re.ASCII | re.IGNORECASE)


def _read(string: str, format: str, missing_day: MissingDay, earliest_year: int) -> DateTime | None:
    if not (match := _pattern(format).fullmatch(string)):
        return None
    parts = {name: _MONTH_NUMBERS.get(text.upper()) or int(text) for name, text in match.groupdict().items()}
    year = parts.pop("year")
    if len(match["year"]) == 2:
        year = earliest_year + (year - earliest_year) % 100
    try:
        day = _day(year, parts, missing_day is MissingDay.LAST)
        return DateTime(day.year, day.month, day.day, *(parts.get(name, 0) for name in ("hour", "minute", "second")))
    except ValueError:
        return None


def _day(year: int, parts: dict[str, int], last: bool) -> datetime.date:
    if "week" in parts:
        return datetime.date.fromisocalendar(year, parts["week"], 7 if last else 1)
    if "day_of_year" in parts:
        if not 1 <= parts["day_of_year"] <= 365 + calendar.isleap(year):
            raise ValueError("no such day")
        return datetime.date(year, 1, 1) + datetime.timedelta(parts["day_of_year"] - 1)
    month = parts.get("month", 12 if last else 1)
    return datetime.date(year, month, parts.get("day", calendar.monthrange(year, month)[1] if last else 1))


@filter("ParseDate", keywords=("expiry", "best before", "lot code", "month", "year", "convert"), output="date")
def parse_date(
    string: str,
    format: Annotated[str | None, Hint.MAIN, f"{_FORMAT_HELP} Auto: any usual spelling with one meaning."] = None,
    missing_day: Annotated[MissingDay, "Which day JUN 2021 stands for; an expiry date often means the last."] = (
        MissingDay.FIRST
    ),
    earliest_year: Annotated[int, Range(1000, 2900), "A two-digit year lies in the 100 years from this one."] = 1970,
) -> DateTime | None:
    """Read a date from text; Nil if the text is anything else, or there is no such day.

    Without a format, "JUN 2021", "02/21" and "2021-06-30" are read, but "01/02/2021" is an error: it has two meanings.
    """
    string = string.strip()
    if format:
        return _read(string, format, missing_day, earliest_year)
    spaced = _USUAL_GAP.sub(" ", re.sub(r"(?<=\d)T(?=\d\d:)", " ", string)) if len(string) < 40 else ""
    meanings = {date: usual for usual in _USUAL_FORMATS if (date := _read(spaced, usual, missing_day, earliest_year))}
    if len(meanings) > 1:
        choices = " or ".join(f"{_as_printed(meanings[date], string)} for {date}" for date in sorted(meanings))
        raise FilterError(f"{string} has several meanings, so give its format: {choices}", "format")
    return next(iter(meanings), None)


def _as_printed(usual_format: str, string: str) -> str:
    """With the string's own separators, and DD and MM where it has two digits."""
    printed = _USUAL_GAP.split(string)
    codes = [
        code * len(part) if len(code) == 1 else code for code, part in zip(usual_format.split(), printed, strict=True)
    ]
    return "".join(code + gap for code, gap in zip(codes, [*_USUAL_GAP.findall(string), ""], strict=True))


@filter("FormatDate", keywords=("time stamp", "text", "lot code", "convert"))
def format_date(date: DateTime, format: Annotated[str, _FORMAT_HELP] = "YYYY-MM-DD") -> str:
    """Write a date as text, for a file's name or to compare with what is printed."""
    moment, pieces = date.to_python(), _pieces(format)
    year = moment.isocalendar().year if "WW" in pieces else date.year  # 1 January may lie in last year's last week.
    numbers = vars(date) | {"year": year, "week": moment.isocalendar().week, "day_of_year": moment.timetuple().tm_yday}

    def written(piece: str) -> str:
        if piece not in _CODES:
            return piece.strip("'") or piece
        if piece == "MMM":
            return MONTHS[date.month - 1][:3]
        return str(year % 100 if piece == "YY" else numbers[_CODES[piece][0]]).zfill(len(piece))

    return "".join(map(written, pieces))
