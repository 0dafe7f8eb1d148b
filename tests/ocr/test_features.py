import cv2
import numpy as np
import pytest

from glyphwire_filters import normalize_character
from glyphwire_filters.core import Region, RegionArray
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphEncoding, GlyphSize
from glyphwire_filters.ocr.glyphs import Glyphs
from tests.ocr.specimens import glyphs_of, ink_of, printed


def measured(regions, feature):
    only = CharacterFeatures(**{name: name == feature for name in vars(CharacterFeatures())})
    return GlyphEncoding(only).rows(Glyphs.of(RegionArray.of(regions)))


def test_normalising_is_area_averaging():
    mask = np.random.default_rng(0).random((61, 47)) < 0.5
    expected = np.pad(cv2.resize(mask.astype(np.float32), (18, 26), interpolation=cv2.INTER_AREA), 1)
    assert normalize_character(Region.from_mask(np.pad(mask, 3))) == pytest.approx(255 * expected, abs=1)


def test_a_bar_stays_a_bar_and_a_character_size_keeps_a_dot_small():
    assert (normalize_character(Region.from_mask(np.ones((30, 3)))) > 127).sum(axis=1).max() == 4
    dot = Region.from_mask(np.ones((4, 4)))
    assert normalize_character(dot, GlyphSize(12, 12), GlyphSize(20, 20)).sum() == 4 * 255


def test_a_glyph_cut_from_a_piece_is_the_same_as_one_by_itself():
    ink = ink_of(printed("47"))
    four = glyphs_of("47")[0]
    part = Glyphs.cut_from(ink.runs, [(0, len(ink.runs), 0, four.box.x + four.box.width)])
    assert part.regions(ink.width, ink.height)[0] == four
    assert GlyphEncoding().rows(part) == pytest.approx(GlyphEncoding().rows(Glyphs.of(RegionArray.of([four]))))


def test_gradient_directions_add_up_to_opencvs_sobel():
    mask = np.zeros((26, 18), bool)
    mask[0, 0] = mask[-1, -1] = True  # They span the box, and have as much edge to the left as to the right.
    mask[6:20, 5:13] = True
    pooled = (measured([Region.from_mask(mask)], "gradient_directions") ** 2 * 32).reshape(7, 5, 8)
    across, down = (cv2.Sobel(np.pad(mask, 1).astype(np.float32), -1, dx, 1 - dx)[4:-4, 4:-4] for dx in (1, 0))
    pooled[0, 0] = pooled[-1, -1] = 0
    assert pooled[..., 1].sum() == pytest.approx(np.maximum(across - np.abs(down), 0).sum(), rel=0.02)
    assert pooled[..., 3].sum() == pytest.approx(np.maximum(down - np.abs(across), 0).sum(), rel=0.02)


def test_holes_are_counted():
    assert (2 * measured(glyphs_of("C08B1"), "holes")).ravel().tolist() == [0, 1, 2, 2, 0]


def test_hu_moments_ignore_turn_and_size_but_not_shape():
    mask = printed("R", size=120) < 128
    forms = [mask, np.rot90(mask), mask.repeat(2, axis=0).repeat(2, axis=1), printed("P", size=120) < 128]
    upright, turned, doubled, other = measured([Region.from_mask(form) for form in forms], "hu_moments")
    assert turned == pytest.approx(upright, abs=1e-4)
    assert doubled == pytest.approx(upright, abs=0.01)
    assert np.abs(other - upright).max() > 0.3
