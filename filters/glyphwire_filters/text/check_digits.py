"""Check digits, which catch most misread characters in card, article, passport, container and bank numbers."""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum
from itertools import cycle
from operator import mul
from typing import Annotated, NamedTuple

from glyphwire_filters.core import filter


class CheckDigitScheme(StrEnum):
    LUHN = "luhn"
    GS1 = "gs1"
    ICAO_9303 = "icao_9303"
    ISO_6346 = "iso_6346"
    ABA_ROUTING = "aba_routing"


def _weighted(values: Iterable[int], weights: Iterable[int]) -> int:
    return sum(map(mul, values, cycle(weights)))


def _luhn(body: str) -> int:
    doubled_in_turn = map(mul, map(int, reversed(body)), cycle((2, 1)))
    return -sum(value // 10 + value % 10 for value in doubled_in_turn) % 10


def _gs1(body: str) -> int:
    return -_weighted(map(int, reversed(body)), (3, 1)) % 10


def _icao_9303(body: str) -> int:
    return _weighted((int(character, 36) for character in body.replace("<", "0")), (7, 3, 1)) % 10


def _iso_6346(body: str) -> int:
    # Letters count from A = 10, but skip the multiples of 11.
    values = (value + max(value - 1, 0) // 10 for value in (int(character, 36) for character in body))
    return _weighted(values, (2**place for place in range(10))) % 11 % 10


def _aba_routing(body: str) -> int:
    return -_weighted(map(int, body), (3, 7, 1)) % 10


class _Rule(NamedTuple):
    body: str  # What the code looks like without its check digit.
    digit: Callable[[str], int]
    separators: str = "[ -]"


_RULES = {
    CheckDigitScheme.LUHN: _Rule("[0-9]+", _luhn),
    # GTIN-8, -12, -13 and -14, GSIN and SSCC.
    CheckDigitScheme.GS1: _Rule("[0-9]{7}|[0-9]{11,13}|[0-9]{16,17}", _gs1),
    CheckDigitScheme.ICAO_9303: _Rule("[0-9A-Z<]+", _icao_9303, " "),
    CheckDigitScheme.ISO_6346: _Rule("[A-Z]{3}[UJZ][0-9]{6}", _iso_6346),
    CheckDigitScheme.ABA_ROUTING: _Rule("[0-9]{8}", _aba_routing),
}

_Scheme = Annotated[
    CheckDigitScheme,
    "Luhn: payment cards, IMEI. GS1: EAN, UPC, SSCC. ICAO 9303: passports. ISO 6346: containers. ABA: US cheques.",
]


@filter("ComputeCheckDigit", keywords=("checksum", "luhn", "gs1", "ean", "icao", "container", "aba"), output="digit")
def compute_check_digit(string: Annotated[str, "The code without its check digit."], scheme: _Scheme) -> int | None:
    """Work out the digit that should follow a code; Nil if the code has the wrong length or characters."""
    rule = _RULES[scheme]
    body = re.sub(rule.separators, "", string)
    return rule.digit(body) if re.fullmatch(rule.body, body) else None


@filter(
    "VerifyCheckDigit",
    keywords=("checksum", "valid", "luhn", "card", "gs1", "ean", "icao", "passport", "mrz", "container", "routing"),
    output="is_valid",
)
def verify_check_digit(string: Annotated[str, "The code, with its check digit last."], scheme: _Scheme) -> bool:
    """Tell whether a code is well formed and ends in the right check digit.

    Spaces are ignored, and so are hyphens outside passports. An unused passport field, all `<`, may end in `<`.
    """
    code = string.strip()
    digit = compute_check_digit(code[:-1], scheme)
    return digit is not None and (code[-1] == str(digit) or set(code) == {"<"})
