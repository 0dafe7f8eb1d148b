import cv2
import numpy as np
import pytest

from glyphwire_filters.core.geometry import Box
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.region.pages import threshold_to_region_page
from glyphwire_filters.region.stroke_edges import StrokeEdges
from resources.scripts.samples.binarise_page import PAGES, Damage, spoiled_page
from tests.region.pictures import DEPTHS, at_depth


def f_measure(region, truth):
    found = np.asarray(region)
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


@pytest.mark.parametrize("scale", [0.6, 1, 3])
@pytest.mark.parametrize("damage", [*PAGES.values(), Damage(ink=0.15), Damage()])
def test_one_setting_finds_the_ink_at_any_resolution(damage, scale):
    page, ink = spoiled_page(damage, seed=7)
    page, ink = (cv2.resize(picture, None, fx=scale, fy=scale) for picture in (page, np.float32(ink)))
    assert f_measure(threshold_to_region_page(page), ink > 0.5) > 0.88


@pytest.mark.parametrize("depth", DEPTHS)
def test_every_depth_and_a_mask(depth):
    page, ink = spoiled_page(PAGES["stained"])
    ink[:130] = False
    assert f_measure(threshold_to_region_page(at_depth(page, depth), Mask.of(Box(0, 130, 900, 900))), ink) > 0.88


@pytest.mark.parametrize("seed", range(4))
def test_a_blank_page_in_uneven_light_has_no_ink_but_one_faint_mark_is_found(seed):
    blank = spoiled_page(Damage(ink=0), seed)[0]
    for shade in (1, 0.5, 0.3):
        page = np.uint8(blank * np.linspace(shade, 1, blank.shape[1])[:, None])
        assert threshold_to_region_page(page).area == 0
        page[200:220, 600:604] -= 40
        assert np.asarray(threshold_to_region_page(page))[202:218, 601:603].mean() > 0.9


def test_a_tiny_decimal_point_is_kept():
    line = np.full((20, 50), 255, np.uint8)
    line[4:16, [8, 20, 26, 32, 38]] = line[15, 14] = 0
    assert np.asarray(threshold_to_region_page(line))[line == 0].all()


def test_faint_print_beside_a_black_rule_is_kept():
    page, ink = spoiled_page(Damage(ink=0.3))
    page[:, 10:12] = page[:, -12:-10] = page[125:127] = page[-6:-4] = 0
    assert np.asarray(threshold_to_region_page(page))[ink].mean() > 0.9


def test_punched_holes_and_a_black_surround_do_not_hide_faint_print():
    page, ink = spoiled_page(Damage(ink=0.25))
    for y in (120, 300):
        cv2.circle(page, (720, y), 25, (5, 5, 5), -1)
    found = np.asarray(threshold_to_region_page(np.pad(page, ((40, 40), (40, 40), (0, 0)), constant_values=8)))
    assert f_measure(found[:, :725], np.pad(ink, 40)[:, :725]) > 0.88


def test_edges_are_those_of_opencvs_canny():
    page = cv2.GaussianBlur(spoiled_page(PAGES["stained"])[0][..., 1], (0, 0), 1)
    edges = StrokeEdges(page)
    canny = cv2.Canny(page, 0.6 * 4 * edges.strong_slope, 4 * edges.strong_slope, L2gradient=True)
    assert f_measure(edges.strong, canny > 0) > 0.995
