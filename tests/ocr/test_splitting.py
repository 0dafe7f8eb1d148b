import numpy as np
import pytest

from glyphwire_filters import split_region_into_exactly_n_characters as split_into_n
from glyphwire_filters import split_region_into_lines
from glyphwire_filters import split_region_into_multiple_characters as split
from glyphwire_filters.core import Region
from tests.ocr.specimens import ink_of, photographed, printed


def bars(*spans, height=30):
    mask = np.zeros((height + 10, spans[-1][1] + 5), bool)
    for start, end in spans:
        mask[5:-5, start:end] = True
    return mask


def extents(regions):
    return [(region.box.x, region.box.x + region.box.width) for region in regions]


@pytest.mark.parametrize("text", ["ij:;!?", "illicit", "Wim", "MW12", "1.1", "A-1", "7"])
def test_clean_print_gives_one_region_a_character_and_loses_no_pixel(text):
    ink = ink_of(printed(text))
    regions, projection = split(ink)
    assert len(regions) == len(text)
    assert np.array_equal(sum(np.asarray(region, int) for region in regions), np.asarray(ink))
    assert projection == np.asarray(ink).sum(axis=0).tolist()


def test_an_accent_stays_with_its_letter():
    mask = bars((5, 25), (32, 52), height=40)
    mask[10:15, :25] = mask[5:10, 5:10] = mask[5:10, 13:17] = mask[5:10, 20:25] = False
    assert extents(split(Region.from_mask(mask)).regions) == [(5, 25), (32, 52)]


def test_touching_characters_are_cut_at_their_neck():
    mask = bars((5, 23), (25, 47), (55, 75))
    mask[20, 23:25] = True
    assert extents(split(Region.from_mask(mask)).regions) in ([(5, cut), (cut, 47), (55, 75)] for cut in (23, 24, 25))


def test_close_fragments_are_joined():
    ink = Region.from_mask(bars((5, 13), (15, 25), (32, 52), (59, 79)))
    assert extents(split(ink).regions) == [(5, 25), (32, 52), (59, 79)]


def test_the_expected_width_decides():
    ink = Region.from_mask(bars((5, 65)))
    assert [len(split(ink, width).regions) for width in (15, 20, 30, 60)] == [4, 3, 2, 1]


def test_exactly_n_cuts_joins_or_gives_nil():
    touching = ink_of(printed("8068", tracking=-5))
    assert [region.box.width for region in split_into_n(touching, 4).regions] == pytest.approx([21] * 4, abs=3)
    broken = Region.from_mask(bars((5, 12), (17, 25), (35, 55)))
    assert extents(split_into_n(broken, 2).regions) == [(5, 25), (35, 55)]
    assert [split_into_n(ink_of(printed("123")), count) for count in (1, 9)] == [None, None]
    assert split_into_n(Region.empty(9, 9), 1) is None


@pytest.mark.parametrize(("method", "angle"), [("projection", 0), ("dilation", 0), ("dilation", 9)])
def test_lines_keep_their_dots(method, angle):
    rows = ["mini union", "LOT 4711: jig", "x"]
    ink = ink_of(photographed(printed("\n".join(rows)), angle=angle, noise=0))
    lines, projection = split_region_into_lines(ink, method)
    assert [len(split(line).regions) for line in lines] == [len(row.replace(" ", "")) for row in rows]
    assert sum(line.area for line in lines) == ink.area
    assert projection == np.asarray(ink).sum(axis=1).tolist()
