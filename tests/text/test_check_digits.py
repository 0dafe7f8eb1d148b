import random
import string

import pytest
from stdnum import ean, iso6346, luhn
from stdnum.us import rtn

from glyphwire_filters import compute_check_digit, verify_check_digit
from glyphwire_filters.core import REFUSED

KNOWN = [
    ("luhn", "7992 7398 713"),
    ("gs1", "4006381333931"),
    ("gs1", "0-36000-29145-2"),
    ("icao_9303", "L898902C36"),  # The specimen passport of ICAO Doc 9303: its number, birth date and personal number.
    ("icao_9303", "7408122"),
    ("icao_9303", "ZE184226B<<<<<1"),
    ("iso_6346", "CSQU 305438 3"),
    ("aba_routing", "021000021"),
]


@pytest.mark.parametrize(("scheme", "code"), KNOWN)
def test_only_the_published_digit_is_valid(scheme, code):
    assert [digit for digit in "0123456789<" if verify_check_digit(code[:-1] + digit, scheme)] == [code[-1]]
    assert not verify_check_digit(REFUSED + code[1:], scheme)
    assert not verify_check_digit(code + REFUSED, scheme)
    assert not any(verify_check_digit(short, scheme) for short in ("", "0", "<"))


def test_a_code_that_lost_a_zero_is_invalid():
    assert not verify_check_digit("21000021", "aba_routing")
    assert not verify_check_digit("36000291452", "gs1")


def test_an_unused_passport_field_may_end_in_a_filler():
    assert verify_check_digit("<" * 15, "icao_9303")
    assert verify_check_digit("<" * 14 + "0", "icao_9303")


@pytest.mark.parametrize(
    ("scheme", "reference", "lengths"),
    [
        ("luhn", luhn, range(1, 20)),
        ("gs1", ean, [7, 11, 12, 13, 17]),
        ("iso_6346", iso6346, [6]),
        ("aba_routing", rtn, [8]),
    ],
)
def test_digits_agree_with_stdnum(scheme, reference, lengths):
    chance = random.Random(0)
    for _ in range(300):
        owner = "".join(chance.choices(string.ascii_uppercase, k=3)) + "U" if scheme == "iso_6346" else ""
        body = owner + "".join(chance.choices(string.digits, k=chance.choice(lengths)))
        assert str(compute_check_digit(body, scheme)) == reference.calc_check_digit(body)
