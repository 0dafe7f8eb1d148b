"""Cutting, joining, searching and formatting text. Positions count from 0."""

import json
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, TypeVar

from glyphwire_filters.core import FilterError, Hint, Range, filter
from glyphwire_filters.core.values import to_json
from glyphwire_filters.data.arithmetic import Decimals, rounded
from glyphwire_filters.data.limits import check_size
from glyphwire_filters.text.date_time import DateTime

T = TypeVar("T")

_Part = Annotated[str, Hint.MAIN, "The text to look for; upper and lower case differ."]
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([0-9]{0,6})\}|[{}]")


class PaddedSide(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@filter("StringLength", keywords=("size", "count", "characters"), output="length")
def string_length(string: str) -> int:
    """Count the characters of a string."""
    return len(string)


@filter("Substring", keywords=("slice", "part", "left", "right", "mid", "cut"))
def substring(
    string: str,
    start: Annotated[int, "The first character to keep; 0 is the first, -4 the fourth from the end."] = 0,
    length: Annotated[int | None, Range(0), "Auto: up to the end."] = None,
) -> str | None:
    """Take a part of a string; Nil if the string is too short to hold all of that part."""
    part = string[start:][:length]
    return part if abs(start) <= len(string) and length in (None, len(part)) else None


@filter("SplitString", keywords=("words", "lines", "tokens", "separate"))
def split_string(
    string: str, separator: Annotated[str | None, "Auto: any run of spaces. Empty: between characters."] = None
) -> Sequence[str]:
    """Cut a string into pieces at a separator."""
    return list(string) if separator == "" else string.split(separator)


@filter("JoinStrings", keywords=("concatenate", "merge", "characters", "lines"))
def join_strings(strings: Sequence[str], separator: Annotated[str, "Goes between the strings."] = "") -> str:
    """Join an array of strings into one."""
    check_size(sum(map(len, strings)) + len(separator) * (len(strings) - 1))
    return separator.join(strings)


@filter("ConcatenateStrings", keywords=("join", "append", "prefix", "suffix", "add"))
def concatenate_strings(first: str, second: str) -> str:
    """Put one string after another."""
    check_size(len(first) + len(second))
    return first + second


@filter("ReplaceInString", keywords=("substitute", "remove", "delete", "swap"))
def replace_in_string(string: str, old: _Part, new: Annotated[str, "Empty: remove it."] = "") -> str:
    """Replace every occurrence of a text in a string."""
    if not old:
        raise FilterError("the text to replace is empty", "old")
    check_size(len(string) + string.count(old) * (len(new) - len(old)))
    return string.replace(old, new)


@filter("TrimString", keywords=("strip", "spaces", "whitespace"))
def trim_string(
    string: str, characters: Annotated[str | None, "The characters to remove. Auto: white space."] = None
) -> str:
    """Remove spaces, or other characters, from both ends of a string."""
    return string.strip(None if characters is None else "".join(set(characters)))


@filter("PadString", keywords=("leading zeros", "fill", "align", "width"))
def pad_string(
    string: str,
    length: Annotated[int, Range(0, 100_000), "A longer string is left as it is."] = 8,
    fill: Annotated[str, "One character."] = "0",
    side: PaddedSide = PaddedSide.LEFT,
) -> str:
    """Fill a string up to a length."""
    if len(fill) != 1:
        raise FilterError(f"expected one character, got {len(fill)}", "fill")
    return string.rjust(length, fill) if side is PaddedSide.LEFT else string.ljust(length, fill)


@filter("StringToUpperCase", keywords=("capitals",))
def string_to_upper_case(string: str) -> str:
    """Write a string in capitals."""
    return string.upper()


@filter("StringToLowerCase", keywords=("small letters",))
def string_to_lower_case(string: str) -> str:
    """Write a string in small letters."""
    return string.lower()


@filter("FindSubstring", keywords=("search", "index of", "position"), output="position")
def find_substring(string: str, part: _Part) -> int | None:
    """Find where a text first occurs in a string; Nil if it does not."""
    return None if (position := string.find(part)) < 0 else position


@filter("TestStringContains", keywords=("search", "has", "includes"), output="contains")
def string_contains(string: str, part: _Part) -> bool:
    """Tell whether a text occurs in a string."""
    return part in string


@filter("TestStringStartsWith", keywords=("prefix", "begins"), output="starts_with")
def string_starts_with(string: str, part: _Part) -> bool:
    """Tell whether a string starts with a text."""
    return string.startswith(part)


@filter("TestStringEndsWith", keywords=("suffix",), output="ends_with")
def string_ends_with(string: str, part: _Part) -> bool:
    """Tell whether a string ends with a text."""
    return string.endswith(part)


@filter("ToString", keywords=("convert", "text", "integer", "real", "print"))
def to_string(value: T) -> str:
    """Write any value as text. Arrays and structures are written as JSON."""
    if isinstance(value, DateTime):
        return str(value)
    data = to_json(value)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


@filter("FormatReal", keywords=("decimals", "number", "convert", "text", "price"))
def format_real(value: float, decimals: Decimals = 2) -> str:
    """Write a number with a fixed count of decimals."""
    return f"{rounded(value, decimals):zf}"


@filter("FormatString", keywords=("template", "message", "file name", "compose"))
def format_string(
    template: Annotated[str, "Such as `Lot {0} expires {1}`. Each `{}` is the next value; `{{` is a brace."],
    values: Annotated[Sequence[str], "ToString and FormatReal turn other values into strings."],
) -> str:
    """Put strings into the places of a template."""
    in_turn = iter(range(len(template)))
    size = len(template)

    def fill(place: re.Match[str]) -> str:
        nonlocal size
        if len(place[0]) == 1:
            raise FilterError("a place is written {} or {0}, and a brace {{ or }}", "template")
        if place[1] is None:
            return place[0][0]
        index = int(place[1]) if place[1] else next(in_turn)
        if index >= len(values):
            raise FilterError(f"there is no value for {place[0]}: {len(values)} are given, counted from 0", "template")
        check_size(size := size + len(values[index]))
        return values[index]

    return _PLACEHOLDER.sub(fill, template)
