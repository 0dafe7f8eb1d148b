import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwire_filters import character_error_rate, word_error_rate

TEXTS = st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=6).map(" ".join)


def test_each_kind_of_error_is_counted():
    assert character_error_rate("sitting", "kitten") == (0.5, 3, 2, 0, 1, 6)
    assert character_error_rate(None, "abc") == (1.0, 3, 0, 3, 0, 3)
    assert character_error_rate("ab", "") == (2.0, 2, 0, 0, 2, 0)
    assert word_error_rate("best  before\n2021", "best before JUN 2021") == (0.25, 1, 0, 1, 0, 4)
    assert character_error_rate("caf\u00e9", "cafe\u0301").errors == 0


@given(TEXTS, TEXTS)
def test_rates_agree_with_jiwer(text, truth):
    assert character_error_rate(text, truth).rate == pytest.approx(jiwer.cer(truth, text))
    assert word_error_rate(text, truth).rate == pytest.approx(jiwer.wer(truth, text))
