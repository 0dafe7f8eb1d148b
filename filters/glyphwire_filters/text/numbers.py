"""Numbers from text. Anything but a whole, well-formed number is Nil: a partial read would pass for a good one."""

import math
import re
from enum import StrEnum
from typing import Annotated

from glyphwire_filters.core import filter

_INTEGER = re.compile(r"[+-]?[0-9]{1,300}")  # Any more digits would not fit a Real.
_REAL = re.compile(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?[eE][+-]?[0-9]+")


class NumberStyle(StrEnum):
    POINT = "1234.5"
    COMMA = "1234,5"
    GROUPED_POINT = "1,234.5"
    GROUPED_COMMA = "1.234,5"
    SCIENTIFIC = "1.2345e3"


_SWAP_MARKS = str.maketrans(",.", ".,")


@filter("ParseInteger", keywords=("number", "convert", "string", "int"), output="value")
def parse_integer(string: str) -> int | None:
    """Read a whole number from text; Nil if the text is anything else.

    A sign, leading zeros and spaces around the number are allowed. "12A", "1 2" and "1.0" give Nil.
    """
    string = string.strip()
    return int(string) if _INTEGER.fullmatch(string) else None


@filter("ParseReal", keywords=("number", "convert", "string", "float", "decimal", "price"), output="value")
def parse_real(
    string: str,
    style: Annotated[NumberStyle, "How the number may be written. Groups and the exponent are optional."] = (
        NumberStyle.POINT
    ),
) -> float | None:
    """Read a decimal number from text; Nil if the text is anything else.

    "1,234" and "1E3" give Nil unless the style allows them: the first has two meanings, the second is often a misread.
    """
    string = string.strip()
    if style in (NumberStyle.COMMA, NumberStyle.GROUPED_COMMA):
        string = string.translate(_SWAP_MARKS)
    if style in (NumberStyle.GROUPED_POINT, NumberStyle.GROUPED_COMMA) and _GROUPED.fullmatch(string):
        string = string.replace(",", "")
    if not (_REAL.fullmatch(string) or (style is NumberStyle.SCIENTIFIC and _SCIENTIFIC.fullmatch(string))):
        return None
    value = float(string)
    return value if math.isfinite(value) else None
