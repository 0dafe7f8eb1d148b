"""Saves tables as CSV, xlsx or HTML. Whatever a cell says, it stays text."""

import csv
import html
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from glyphwire_filters.core import File, FilterError, Hint, filter
from glyphwire_filters.io.access import write_file
from glyphwire_filters.io.spreadsheet import inert_text
from glyphwire_filters.tables.table import Table, TableCell

_TableFile = Annotated[File, Hint.NEW_FILE, "A .csv, .xlsx or .html file. An existing one is replaced."]
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+([.,][0-9]+)*%?)?")  # No formula, though it starts like one.
_STYLE = (
    "table { border-collapse: collapse; margin-bottom: 2em } "
    "td { border: 1px solid #888; padding: 0.2em 0.5em; white-space: pre-line; mso-number-format: '\\@' }"
)


@filter("SaveTable", keywords=("export", "csv", "excel", "xlsx", "html", "spreadsheet"), has_effects=True)
def save_table(table: Table, file: _TableFile) -> None:
    """Write a table to a file. Its suffix chooses the format; xlsx and HTML keep merged cells."""
    save_tables([table], file)


@filter("SaveTables", keywords=("export", "csv", "excel", "xlsx", "html", "sheets"), has_effects=True)
def save_tables(tables: Sequence[Table], file: _TableFile) -> None:
    """Write several tables to one file: in xlsx a sheet each, in CSV with an empty line between them."""
    writer = {".csv": _csv, ".xlsx": _xlsx, ".html": _html, ".htm": _html}.get(Path(file).suffix.lower())
    if writer is None:
        raise FilterError(f"{file}: a table is saved as .csv, .xlsx or .html", "file")
    write_file(file, writer(tables))


def _csv(tables: Sequence[Table]) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    for at, table in enumerate(tables):
        writer.writerows([[]] * bool(at) + [list(map(_csv_text, row)) for row in table.rows])
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel takes it for a local code page.


def _csv_text(text: str) -> str:
    return text if _SIGNED_NUMBER.fullmatch(text) else inert_text(text)


def _xlsx(tables: Sequence[Table]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment

    book, wrapped = Workbook(), Alignment(vertical="top", wrap_text=True)
    for number, table in enumerate(tables, 1):
        sheet = book.active if number == 1 else book.create_sheet()
        sheet.title = f"Table {number}"
        for column, texts in enumerate(zip(*table.rows, strict=True), 1):
            longest = max(len(line) for text in texts for line in text.split("\n"))
            sheet.column_dimensions[sheet.cell(1, column).column_letter].width = min(longest, 60) + 3
        for cell in table.cells:
            place = sheet.cell(cell.row + 1, cell.column + 1, ILLEGAL_CHARACTERS_RE.sub("", cell.text) or None)
            place.data_type, place.number_format, place.alignment = "s", "@", wrapped
        for row, column, row_span, column_span, *_ in table.cells:
            if row_span * column_span > 1:
                sheet.merge_cells(None, row + 1, column + 1, row + row_span, column + column_span)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _html(tables: Sequence[Table]) -> bytes:
    lines = ["<!DOCTYPE html>", '<meta charset="utf-8">', "<title>Tables</title>", f"<style>{_STYLE}</style>"]
    for table in tables:
        rows = [""] * table.shape[0]
        for cell in sorted(table.cells):
            rows[cell.row] += _html_cell(cell)
        lines += ["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"]
    return "\n".join([*lines, ""]).encode()


def _html_cell(cell: TableCell) -> str:
    spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
    attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
    return f"<td{attributes}>{html.escape(cell.text)}</td>"
