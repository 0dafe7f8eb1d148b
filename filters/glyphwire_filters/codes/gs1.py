"""The fields of a GS1 code: each is an application identifier (01 product, 10 lot, 17 expiry, 21 serial) and a value.

As text they read (01)09506000134352(10)AB12. A bracket that belongs to a value is written with a backslash before it.
"""

import calendar
import re
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from glyphwire_filters.core import FilterError, Hint, filter
from glyphwire_filters.text.check_digits import CheckDigitScheme, verify_check_digit
from glyphwire_filters.text.date_formats import MONTHS

_SEPARATOR = "\x1d"
# An identifier's first two digits say how long it is, and whether its value has a fixed length and so no separator.
_IDENTIFIER = re.compile(r"(?:3[1-69]|43|7[02]|8[0-2])\d\d|(?:2[3-5]|4[0-2]|71)\d|[01]\d|2[0-2]|3[07]|9\d", re.ASCII)
_FIXED_LENGTHS = (
    {"00": 18, "01": 14, "02": 14, "03": 14, "04": 16, "20": 2, "41": 13}
    | {str(prefix): 6 for prefix in range(11, 20)}
    | {str(prefix): 6 for prefix in range(31, 37)}
)
_BRACKETED = re.compile(r"\((\d{2,4})\)((?:\\\(|[^(])+)", re.ASCII)
_DATE_PARTS = re.compile("YYYY|YY|MMM|MM|DD")


class Gs1Field(NamedTuple):
    identifier: str
    value: str


class Gs1Outputs(NamedTuple):
    fields: Sequence[Gs1Field]
    gtin: Annotated[str | None, "(01) The product's number. Nil also if its check digit is wrong."]
    lot: Annotated[str | None, Hint.MAIN, "(10)"]
    expiry: Annotated[str | None, Hint.MAIN, "(17) As YYMMDD; FormatGS1Date writes it as it is printed."]
    serial: Annotated[str | None, "(21)"]


@filter("ParseGS1", keywords=("lot", "batch", "expiry", "serial", "gtin", "udi", "application identifier"))
def parse_gs1(text: Annotated[str, "From a code reader: in brackets, or as a scanner sends it."]) -> Gs1Outputs | None:
    """Split a GS1 code's text into its fields, to check the print beside it. Nil if the text is not GS1."""
    if not (fields := _bracketed_fields(text) if text.startswith("(") else _raw_fields(text)):
        return None
    values = dict(fields)
    if len(values) != len(set(fields)):  # One identifier with two values.
        return None
    gtin = values.get("01")
    is_sound = gtin and verify_check_digit(gtin, CheckDigitScheme.GS1)
    return Gs1Outputs(fields, gtin if is_sound else None, values.get("10"), values.get("17"), values.get("21"))


@filter("GetGS1Field", output="value", keywords=("application identifier", "weight", "best before"))
def get_gs1_field(text: str, identifier: Annotated[str, "Such as 15 for best before."] = "10") -> str | None:
    """One field of a GS1 code's text. Nil if it has no such field."""
    if not _IDENTIFIER.fullmatch(identifier):
        raise FilterError(f"{identifier!r} is no GS1 application identifier: write it as 01, 17 or 3103", "identifier")
    parsed = parse_gs1(text)
    return dict(parsed.fields).get(identifier) if parsed else None


@filter("FormatGS1Date", output="text", keywords=("expiry", "best before", "compare"))
def format_gs1_date(
    date: Annotated[str, "YYMMDD, from 2000 to 2099. Day 00 is the month's last."],
    layout: Annotated[str, "YYYY, YY, MM, MMM (JAN) and DD are replaced."] = "YYYY-MM-DD",
) -> str | None:
    """Write a GS1 date the way the label prints it. Nil if it is no date."""
    if not re.fullmatch("[0-9]{2}(0[1-9]|1[0-2])[0-9]{2}", date):
        return None
    year, month, day = 2000 + int(date[:2]), int(date[2:4]), int(date[4:])
    last = calendar.monthrange(year, month)[1]
    parts = {
        "YYYY": str(year),
        "YY": date[:2],
        "MMM": MONTHS[month - 1][:3],
        "MM": date[2:4],
        "DD": f"{day or last:02}",
    }
    return _DATE_PARTS.sub(lambda part: parts[part[0]], layout) if day <= last else None


def bracketed(raw: str) -> str:
    """A code's data as people write it; empty if it is not GS1."""
    return "".join(f"({identifier})" + value.replace("(", "\\(") for identifier, value in _raw_fields(raw))


def _raw_fields(text: str) -> list[Gs1Field]:
    fields = []
    for rest in re.sub(r"^\][A-Za-z]\d", "", text).split(_SEPARATOR):
        at = 0
        while at < len(rest):
            if not (identifier := _IDENTIFIER.match(rest, at)):
                return []
            at = identifier.end() + _FIXED_LENGTHS.get(identifier[0][:2], len(rest))
            fields.append(Gs1Field(identifier[0], rest[identifier.end() : at]))
    return fields if all(map(_is_valid, fields)) else []


def _bracketed_fields(text: str) -> list[Gs1Field]:
    fields = [Gs1Field(identifier, value.replace("\\(", "(")) for identifier, value in _BRACKETED.findall(text)]
    return fields if not _BRACKETED.sub("", text) and all(map(_is_valid, fields)) else []


def _is_valid(field: Gs1Field) -> bool:
    length = _FIXED_LENGTHS.get(field.identifier[:2])
    return bool(
        _IDENTIFIER.fullmatch(field.identifier) and re.fullmatch(f"[0-9]{{{length}}}" if length else ".+", field.value)
    )
