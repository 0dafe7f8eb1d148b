"""Tables are drawn from known rows, and must come back as those rows."""

import numpy as np
import pytest

import glyphwire_filters as gw
from glyphwire_filters.core import Box, FilterError, Point, Segment
from resources.scripts.documents import pages
from resources.scripts.documents.sheet import Sheet, font_of, sentence, wrapped
from resources.scripts.documents.tables import RULES, SHADING, Content, Layout, invented
from tests.pages.oracle import tables_of, unwrapped

PLAIN = Content([["Part", "Count", "Price"], ["Valve", "12", "3.50"], ["Seal", "7", "0.25"], ["Shaft", "30", "18.00"]])


def drawn(content, size=18, **style):
    layout = Layout(content, font_of(None, size))
    sheet = Sheet(*(layout.size + 4 * size))
    layout.draw(sheet, (2 * size, 2 * size), **style)
    return sheet, layout


def found_in(sheet, **scan):
    image, places = sheet.scanned(np.random.default_rng(0), **scan)
    return tables_of(image, sheet.words, places)


@pytest.mark.parametrize("shading", SHADING)
@pytest.mark.parametrize("rules", RULES)
def test_every_style_gives_the_rows_also_with_wrapped_and_empty_cells(rules, shading):
    random = np.random.default_rng([RULES.index(rules), SHADING.index(shading)])
    content = invented(random, long_texts=True)
    sheet, _ = drawn(content, rules=rules, shading=shading, align=random.integers(3) / 2)
    assert list(map(unwrapped, found_in(sheet, tilt=random.uniform(-3, 3), noise=3))) == [content.rows]


@pytest.mark.parametrize("rules", ["grid", "double", "rows", "three"])
def test_merged_cells_have_their_spans(rules):
    content = invented(np.random.default_rng(3), merged=True)
    (table,) = found_in(drawn(content, rules=rules)[0])
    assert unwrapped(table) == content.rows
    assert {cell[:2]: cell[2:4] for cell in table.cells if cell[2:4] != (1, 1)} == content.spans


@pytest.mark.parametrize(("size", "thickness"), [(9, 1), (18, 6), (70, 3)])
def test_size_and_thickness_do_not_matter(size, thickness):
    assert [table.rows for table in found_in(drawn(PLAIN, size, thickness=thickness)[0])] == [PLAIN.rows]


def test_rules_and_crossings_lie_where_they_were_drawn():
    sheet, layout = drawn(PLAIN, rules="double")
    rules, crossings, cleared = gw.find_table_rules(np.array(sheet.picture))
    expected = [(x + 36, y + 36) for y in layout.ys for x in layout.xs]
    assert len(rules) == len(layout.xs) + len(layout.ys)
    assert np.allclose(crossings, expected, atol=3)
    assert cleared[round(layout.ys[1]) + 34 : round(layout.ys[1]) + 39].min() == 255


def test_dotted_rules_part_rows_and_are_not_read():
    sheet, layout = drawn(PLAIN, rules="none")
    for y in layout.ys + 36:
        for x in np.arange(36, 36 + layout.xs[-1], 5):
            sheet.draw.line((x, y, x + 1, y), 0)
    assert [table.rows for table in found_in(sheet)] == [PLAIN.rows]


def test_light_print_on_dark_becomes_dark_on_white():
    plain, reversed_ = (np.array(drawn(PLAIN, rules="none", shading=each)[0].picture) for each in SHADING[:2])
    cleaned = gw.remove_cell_backgrounds(reversed_, draw_edges=False)
    assert np.mean((cleaned < 128) != (plain < 128)) < 0.1 * np.mean(plain < 128)


@pytest.mark.parametrize("tilt", [-11, -0.7, 0, 2.3])
@pytest.mark.parametrize("rules", ["grid", "none"])
def test_the_tilt_is_measured(rules, tilt):
    image = drawn(invented(np.random.default_rng(1)), rules=rules)[0].scanned(np.random.default_rng(0), tilt, 3)[0]
    assert gw.detect_table_skew(image) == pytest.approx(tilt, abs=0.15)


@pytest.mark.parametrize("rules", ["grid", "three", "none"])
def test_tables_are_told_from_each_other_and_from_prose(rules):
    random, font = np.random.default_rng(2), font_of(None, 16)
    contents, sheet, top = [invented(random), invented(random)], Sheet(760, 1000), 30
    for content in contents:
        for line in [*wrapped(sentence(random, 40), font, 700), "", "Table of parts"]:
            sheet.write(line, 30, top := top + 20, font)
        layout = Layout(content, font)
        layout.draw(sheet, (30, top + 12), rules)
        top += layout.size[1] + 30
    assert list(map(unwrapped, found_in(sheet))) == [content.rows for content in contents]


def test_grids_side_by_side_are_two_tables():
    layout, sheet = Layout(PLAIN, font_of(None, 16)), Sheet(560, 180)
    layout.draw(sheet, (20, 20))
    layout.draw(sheet, (300, 24))
    assert [table.rows for table in found_in(sheet)] == [PLAIN.rows] * 2


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_prose_and_photographs_are_no_tables(columns):
    assert found_in(pages.article(np.random.default_rng(0), size=16, columns=columns, figure="photo")) == []


def test_cells_follow_from_rules_alone():
    ends = [(0, 0, 90, 0), (30, 20, 90, 20), (0, 40, 90, 40), (0, 0, 0, 40), (30, 0, 30, 40), (60, 20, 60, 40)]
    table = gw.find_table_cells([Segment(Point(*each[:2]), Point(*each[2:])) for each in ends])
    assert [cell[:5] for cell in table.cells] == [
        (0, 0, 2, 1, Box(0, 0, 30, 40)),
        (0, 1, 1, 2, Box(30, 0, 60, 20)),
        (1, 1, 1, 1, Box(30, 20, 30, 20)),
        (1, 2, 1, 1, Box(60, 20, 30, 20)),
    ]


def test_a_texture_of_countless_strokes_is_refused():
    cross = np.full((24, 24), 255, np.uint8)
    cross[10, :20] = cross[:20, 10] = 0
    with pytest.raises(FilterError, match="too many strokes"):
        gw.find_table_rules(np.tile(cross, (70, 70)), print_height=3)


def test_a_grid_of_too_many_positions_is_refused():
    level = [Segment(Point(0, y), Point(12_000, y)) for y in range(0, 12_000, 10)]
    upright = [Segment(Point(x, 0), Point(x, 12_000)) for x in range(0, 12_000, 10)]
    with pytest.raises(FilterError, match="1,000,000 positions"):
        gw.find_table_cells(level + upright)
