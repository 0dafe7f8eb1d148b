"""Pages are printed in reading order, and must come back in that order."""

import numpy as np
import pytest

import glyphwire_filters as gw
from glyphwire_filters.core import Box, FilterError
from resources.scripts.documents.pages import FIGURES, article
from resources.scripts.documents.sheet import Sheet, font_of
from resources.scripts.documents.tables import Layout, invented
from tests.pages.oracle import words_of_page


def order_of(*boxes):
    lines = [Box(*box).to_rectangle() for box in boxes]
    ordered = gw.order_text_lines(lines[::-1])
    return [lines.index(line) for line in ordered.lines], ordered


def column(left, top, count, width=200):
    return [(left, top + 24 * at, width, 20) for at in range(count)]


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_words_come_in_reading_order_and_none_from_a_picture(columns, figure):
    random = np.random.default_rng([columns, FIGURES.index(figure)])
    sheet = article(random, size=18, columns=columns, figure=figure, gutter=1.1, lines=10)
    image, places = sheet.scanned(random, tilt=random.uniform(-2, 2), noise=3)
    assert words_of_page(image, sheet.words, places) == sheet.words


@pytest.mark.parametrize(("size", "leading"), [(11, 1.3), (18, 0.98), (44, 2)])
def test_size_and_spacing_do_not_matter(size, leading):
    sheet = article(random := np.random.default_rng(1), size=size, leading=leading, sections=1)
    image, places = sheet.scanned(random)
    assert words_of_page(image, sheet.words, places) == sheet.words


@pytest.mark.parametrize("seed", [2, 8, 11])
def test_short_justified_columns_are_not_read_across(seed):
    sheet = article(random := np.random.default_rng(seed), size=18, gutter=1.3, lines=6, sections=1)
    image, places = sheet.scanned(random)
    assert words_of_page(image, sheet.words, places) == sheet.words


@pytest.mark.parametrize("rules", ["grid", "none"])
def test_a_table_is_read_row_by_row(rules):
    layout = Layout(invented(random := np.random.default_rng(0)), font_of(None, 18))
    layout.draw(sheet := Sheet(*(layout.size + 60)), (30, 30), rules)
    image, places = sheet.scanned(random)
    assert words_of_page(image, sheet.words, places) == sheet.words


def test_a_photograph_is_found_where_it_is():
    image = np.array(article(np.random.default_rng(0), figure="photo", sections=1).picture)
    assert np.allclose(gw.find_page_pictures(image).boxes, [(470, 158, 380, 147)], atol=8)


def test_columns_and_blocks_are_numbered():
    heading, left, right = (0, 0, 430, 40), column(0, 60, 3) + column(0, 160, 2), column(230, 60, 6)
    order, ordered = order_of(heading, *left, *right)
    assert order == list(range(12))
    assert ordered.column_numbers == [0] + [1] * 5 + [2] * 6
    assert ordered.block_numbers == [0, 1, 1, 1, 2, 2] + [3] * 6
    assert ordered.columns[2] == Box(230, 60, 200, 140)


def test_a_page_number_under_the_first_column_comes_last():
    assert order_of(*column(0, 0, 5), *column(230, 0, 5), (0, 200, 30, 20))[0] == list(range(11))


def test_an_index_in_two_columns_is_not_joined_across():
    entries = [
        box for left in (0, 300) for top in (0, 24, 48) for box in ((left, top, 110, 20), (left + 240, top, 25, 20))
    ]
    assert order_of(*entries)[0] == list(range(12))


def test_a_drop_capital_comes_first():
    assert order_of((0, 0, 50, 68), *column(55, 0, 3, 245), *column(0, 72, 3, 300))[0] == list(range(7))


@pytest.mark.parametrize("turns", range(4))
def test_the_way_up_is_found(turns):
    sheet = article(random := np.random.default_rng(turns), size=16, lines=4, sections=1)
    found = gw.detect_page_orientation(np.rot90(sheet.scanned(random, tilt=3, noise=3)[0], -turns))
    assert found == (pytest.approx(90 * turns + 3, abs=0.2), turns)


def test_a_page_without_text_stays_as_it_is():
    noise = np.random.default_rng(0).normal(200, 6, (300, 200)).astype(np.uint8)
    assert gw.detect_page_orientation(noise) == (0, 0)
    assert gw.find_text_lines(noise) == []


def test_a_very_long_line_is_cut_to_what_a_reader_takes():
    (sheet := Sheet(3400, 60)).write("seal of the pump " * 27, 10, 35, font_of(None, 16))
    image, places = sheet.scanned(np.random.default_rng(0))
    assert max(line.width / line.height for line in gw.find_text_lines(image)) < 120
    assert words_of_page(image, sheet.words, places) == sheet.words


def test_a_page_with_too_long_a_side_is_refused():
    with pytest.raises(FilterError, match="image: a document has at most"):
        gw.find_text_lines(np.zeros((2, 40_000), np.uint8))
