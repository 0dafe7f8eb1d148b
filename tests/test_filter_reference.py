from glyphwire_filters import is_in_range, string_matches, verify_check_digit
from glyphwire_filters.core.reference import describe_filter
from resources.scripts.filter_reference import FOLDER, pages


def test_the_reference_is_not_stale():
    written, current = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}, pages()
    stale = sorted(name for name in written | current if written.get(name) != current.get(name))
    assert not stale, "run: python resources/scripts/filter_reference.py"


def test_a_description_has_defaults_choices_and_unchanged_code():
    assert "| inMinimum | `Real` | Auto | Included. Auto: no limit. |" in describe_filter(is_in_range.spec)
    assert "One of `luhn`, `gs1`," in describe_filter(verify_check_digit.spec)
    assert r"`LOT (\d{6})`" in describe_filter(string_matches.spec)
