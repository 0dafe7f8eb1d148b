import numpy as np
import pytest

from glyphwire_filters import align_character_samples
from glyphwire_filters.core import FilterError, Region
from glyphwire_filters.ocr.cuts import all_cuts, pieces_of_lines
from glyphwire_filters.ocr.layout import inked_glyphs
from tests.readers.printing import printed

TEXTS = ["4%7", "74%2", "%27", "2247", "7%%4", "4272"]


def test_a_character_of_several_pieces_becomes_one_sample():
    found = align_character_samples([printed(" ".join(text), 40) for text in TEXTS], TEXTS)
    samples = [sample for sample in found.character_samples if sample.character]
    assert found.agreement == 1
    assert "".join(sample.character for sample in samples) == "".join(TEXTS)
    widths = [sample.region.box.width for sample in samples if sample.character == "%"]
    assert min(widths) > max(sample.region.box.width for sample in samples if sample.character != "%")


def test_lines_that_do_not_say_their_texts_are_left_out():
    pictures = [*map(printed, TEXTS), printed("777"), np.full((40, 90), 200, np.uint8)]
    found = align_character_samples(pictures, [*TEXTS, "244", "27"])
    assert "".join(sample.character for sample in found.character_samples) == "".join(TEXTS)
    assert found.agreement == pytest.approx(22 / 27)


def test_a_count_mismatch_gives_both_counts():
    with pytest.raises(FilterError, match="1 pictures but 2 texts"):
        align_character_samples([printed("A")], ["A", "B"])


def test_no_way_of_cutting_pieces_that_overhang_each_other_gives_an_empty_glyph():
    y, x = np.mgrid[:32, :160]
    leaning = [Region.from_mask(abs(x + 2 * y - 70 - shift) < 5) for shift in (0, 40, 80)]
    (pieces,) = pieces_of_lines(inked_glyphs(leaning))
    assert len(pieces) == 3
    assert all_cuts(pieces, range(3)).glyphs.areas.all()
