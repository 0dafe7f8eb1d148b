"""Reading cells, and saving what was read."""

import csv

import lxml.html
import numpy as np
import openpyxl
import pytest

import glyphwire_filters as gw
from glyphwire_filters.core import Box, Candidate, FilterError
from glyphwire_filters.tables.table import Table, TableCell
from resources.scripts.documents.sheet import Sheet, font_of
from resources.scripts.documents.tables import Content, Layout
from tests.pages.oracle import reading_of

READERS = {
    "deep": lambda image, line: gw.read_text_deep(image, line),
    "tesseract": lambda image, line: gw.read_text_tesseract(image, line, page_mode="line"),
    "classic": lambda image, line: gw.read_text(gw.extract_text(image, line).characters),
}
ROWS = [["=1+1", "", "007"], ['<b>"数",\n&', "-3.5", "@SUM(A1)"]]


def table_of(rows, spans=None):
    spans = spans or {}
    return Table(
        [
            TableCell(row, column, *spans.get((row, column), (1, 1)), Box(10 * column, 10 * row, 10, 10), text)
            for row, texts in enumerate(rows)
            for column, text in enumerate(texts)
            if text or not spans
        ]
    )


TABLE = table_of(ROWS, {(0, 0): (1, 2)})


@pytest.mark.parametrize("reader", READERS)
def test_any_reader_reads_the_cells(reader):
    content = Content([["2048", "365"], ["", "1790"], ["52", "834"]])
    layout, sheet = Layout(content, font_of(None, 28)), Sheet(260, 200)
    layout.draw(sheet, (20, 20), shading="dark header and stripes", thickness=2)
    rules, _, cleared = gw.find_table_rules(gw.remove_cell_backgrounds(np.array(sheet.picture)))
    table = gw.find_table_cells(rules)
    lines = gw.find_cell_lines(cleared, table)
    filled = gw.fill_table(table, lines, [READERS[reader](cleared, line).reading for line in lines])
    assert gw.table_to_rows(filled).rows == content.rows


def filled_column(*readings, **settings):
    table = table_of([[""]] * len(readings))
    return gw.fill_table(table, [cell.box.to_rectangle() for cell in table.cells], readings, **settings)


def test_a_doubtful_letter_among_numbers_gives_way_but_is_not_accepted():
    doubtful = reading_of("S", score=0.85, candidates=[Candidate("S", 0.85), Candidate("5", 0.1)])
    numbers, words = (list(map(reading_of, texts)) for texts in (("Size", "12", "7"), ("Size", "M", "XL")))
    assert filled_column(*numbers, doubtful).cells[-1][5:] == ("5", 0.85, False)
    assert filled_column(*words, doubtful).cells[-1][5:] == ("S", 0.85, True)
    assert filled_column(*numbers, doubtful, prefer_digits=False).cells[-1].text == "S"
    sure = reading_of("S", score=0.99, candidates=[Candidate("S", 0.99), Candidate("5", 0.01)])
    assert filled_column(*numbers, sure).cells[-1].text == "S"


def test_print_that_could_not_be_read_is_no_accepted_empty_cell():
    assert gw.table_to_rows(filled_column(reading_of("a"), None)) == ([["a"], [""]], False)
    with pytest.raises(FilterError, match="1 readings for 0 lines"):
        gw.fill_table(TABLE, [], [reading_of("a")])


def test_csv_holds_no_formula(tmp_path):
    gw.save_tables([TABLE, table_of([["x"]])], file := tmp_path / "a.csv")
    with file.open(newline="", encoding="utf-8-sig") as stream:
        assert list(csv.reader(stream)) == [["'=1+1", "", "007"], [ROWS[1][0], "-3.5", "'@SUM(A1)"], [], ["x"]]


def test_xlsx_keeps_text_and_merged_cells(tmp_path):
    gw.save_tables([TABLE, table_of([["x\x07"]])], file := tmp_path / "a.xlsx")
    first, second = openpyxl.load_workbook(file)
    assert [[text or "" for text in row] for row in first.values] == ROWS
    assert {(cell.data_type, cell.number_format) for row in first for cell in row if cell.value} == {("s", "@")}
    assert str(first.merged_cells) == "A1:B1"
    assert list(second.values) == [("x",)]


def test_html_keeps_text_and_merged_cells(tmp_path):
    gw.save_table(TABLE, file := tmp_path / "a.html")
    rows = lxml.html.parse(file).findall(".//tr")
    assert [[cell.text_content() for cell in row] for row in rows] == [["=1+1", "007"], ROWS[1]]
    assert rows[0][0].attrib == {"colspan": "2"}


def test_an_unknown_format_and_an_impossible_cell_are_refused(tmp_path):
    with pytest.raises(FilterError, match="xlsx"):
        gw.save_table(TABLE, tmp_path / "a.doc")
    for cell in (TableCell(-1, 0, 1, 1, Box(0, 0, 1, 1)), TableCell(10**6, 9, 1, 1, Box(0, 0, 1, 1))):
        with pytest.raises(FilterError):
            gw.save_table(Table([cell]), tmp_path / "a.csv")


def test_a_table_without_any_text_is_not_accepted():
    assert gw.table_to_rows(table_of([["", "7"]])).accepted
    assert not gw.table_to_rows(table_of([["", ""]])).accepted
    assert not gw.table_to_rows(Table()).accepted
