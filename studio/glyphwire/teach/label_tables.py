"""The cells of a labels table, from CSV, TSV or xlsx, exactly as they were typed."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from glyphwire.project.errors import ProjectError
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES

MAX_BYTES = 200_000_000  # Also of a workbook, unpacked.
MAX_TEXT_LENGTH = 100_000  # Also of a line of a table.
MAX_ROWS = 2**20  # As many as a spreadsheet has.
_HEADER_WITHIN_ROWS = 30
_MAX_COLUMNS = 200

_COLUMN_NAMES = {
    "file": ("file", "filename", "image", "picture", "path"),
    "text": ("text", "label", "truth"),
    "group": ("group",),
}
_NO_HEADER = "no row names the columns file and text"
_HOW_TO_QUOTE = 'write a text that holds quotes inside quotes, with its own doubled: "say ""yes"""'
_NEEDLESS_QUOTES = re.compile(r'(^|\t)"[^",;\t]+"(\t|$)')
_SWALLOWED_ROW = re.compile(rf"\n.*({'|'.join(map(re.escape, PICTURE_SUFFIXES))}) *[,;|\t]", re.IGNORECASE)


class LabelsError(ProjectError):
    """Labels that cannot be used. Each line of the message names a place and a cause."""


class Unclear(NamedTuple):
    """Stands for a cell whose text cannot be known."""

    cause: str


class TableRow(NamedTuple):
    number: int  # As a spreadsheet or an editor shows it.
    file: str | Unclear = ""
    text: str | Unclear = ""
    group: str | Unclear = ""


class _Header(NamedTuple):
    columns: dict[str, int]
    width: int  # Up to its last title.
    delimiter: str


def read_text(path: Path) -> str:
    _check_size(path, path.stat().st_size)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise LabelsError(f"{path}: it is not UTF-8 text: save it as UTF-8 (in Excel, CSV UTF-8) or as xlsx")
    return text


def table_rows(path: Path) -> list[TableRow]:
    """The rows under the header that hold anything."""
    rows = _workbook_rows(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _delimited_rows(path)
    return [row for row in rows if any(isinstance(cell, Unclear) or cell.strip() for cell in row[1:])]


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise LabelsError(f"{path}: it holds more than {MAX_BYTES // 1_000_000} MB, too much for labels")


def _columns(cells: Sequence[object]) -> dict[str, int] | None:
    """Where each column is, if this row is the header."""
    titles = [re.sub(r"[\W_]", "", str(cell)).lower() for cell in cells[:_MAX_COLUMNS]]
    columns = {
        column: titles.index(name) for column, names in _COLUMN_NAMES.items() for name in names[::-1] if name in titles
    }
    return columns if {"file", "text"} <= columns.keys() else None


def _delimited_rows(path: Path) -> list[TableRow]:
    text = read_text(path)
    if text.count("\n") > MAX_ROWS:
        raise LabelsError(f"{path}: it has more than {MAX_ROWS:,} lines, too many for labels")
    lines = re.findall(r".*\n|.+", text)  # splitlines would also part at signs that a text may hold.
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_TEXT_LENGTH:
            raise LabelsError(f"{path}: row {number}: it has more than {MAX_TEXT_LENGTH:,} characters")
    for above, line in enumerate(lines[:_HEADER_WITHIN_ROWS]):
        for delimiter in ",\t;|":
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if columns := _columns(header):
                width = max(at for at, title in enumerate(header, 1) if title.strip())
                return _rows_under(path, lines[above:], above + 1, _Header(columns, width, delimiter))
    raise LabelsError(f"{path}: {_NO_HEADER}")


def _rows_under(path: Path, lines: list[str], first: int, header: _Header) -> list[TableRow]:
    """Programs quote a TSV cell only where it needs it, or all of them. Any other quotes there were typed as text."""
    may_be_typed = header.delimiter == "\t" and '"' not in lines[0]
    if not (may_be_typed and any(map(_NEEDLESS_QUOTES.search, lines))):
        rows, number = [], first
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(map(_SWALLOWED_ROW.search, filter(None, cells))):
                    raise csv.Error
                rows.append(_row(number, cells, header))
                number = first + reader.line_num
            return rows
        except csv.Error:
            if not may_be_typed:
                cause = f"a quote is not closed at the end of its cell: {_HOW_TO_QUOTE}"
                raise LabelsError(f"{path}: row {number}: {cause}") from None
    return [_row(number, line.rstrip("\n").split("\t"), header) for number, line in enumerate(lines, first)]


def _row(number: int, cells: list[str], header: _Header) -> TableRow:
    if _columns(cells):  # The header itself, or again where two tables were joined.
        return TableRow(number)
    row = TableRow(number, **{name: _typed(cells[at]) for name, at in header.columns.items() if at < len(cells)})
    if "".join(cells[header.width :]).strip():
        advice = f"put a text with {header.delimiter!r} in quotes"
        return row._replace(text=Unclear(f"it has more cells than the header: {advice}"))
    return row


def _typed(cell: str) -> str | Unclear:
    if re.fullmatch(r"\d[.,]\d+E\+\d\d", cell.strip()):
        return Unclear(f'a spreadsheet has rounded a long number to {cell}; if it is printed so, write ="{cell}"')
    kept_as_text = re.fullmatch(r'="(.*)"', cell.strip(), re.DOTALL)
    return kept_as_text[1].replace('""', '"') if kept_as_text else cell


def _workbook_rows(path: Path) -> list[TableRow]:
    import openpyxl

    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # They are about styles.
            _check_size(path, sum(member.file_size for member in zipfile.ZipFile(stream).infolist()))
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            tables = {sheet.title: rows for sheet in book.worksheets if (rows := list(_sheet_rows(sheet)))}
    except (OSError, LabelsError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise LabelsError(f"{path}: it is damaged, locked with a password, or no xlsx workbook ({error})") from None
    if len(tables) != 1:
        several = f"the sheets {', '.join(tables)} all hold labels: keep one"
        raise LabelsError(f"{path}: {several if tables else f'{_NO_HEADER}, or nothing is under it'}")
    return tables.popitem()[1]


def _sheet_rows(sheet: Any) -> Iterator[TableRow]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    rows = enumerate(islice(sheet.iter_rows(), MAX_ROWS), 1)
    headers = (
        _columns([cell.value for cell in cells[:_MAX_COLUMNS]]) for _, cells in islice(rows, _HEADER_WITHIN_ROWS)
    )
    if columns := next(filter(None, headers), None):
        for number, cells in rows:
            shown = {name: _shown(cells[index]) for name, index in columns.items() if index < len(cells)}
            if isinstance(shown.get("group"), Unclear):  # Any value can tell groups apart, a date too.
                shown["group"] = str(cells[columns["group"]].value)
            yield TableRow(number, **shown)


def _shown(cell: Any) -> str | Unclear:
    """A number counts only where its format says how it is spelt: 7 as 000 is "007"."""
    value = cell.value
    if value is None or (isinstance(value, str) and cell.data_type != "e"):
        return value or ""
    if type(value) in (int, float) and abs(value) < 1e15:  # A spreadsheet keeps 15 digits.
        if cell.number_format in ("General", "@") and value == int(value):
            return str(int(value))
        if places := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            return f"{value:0{len(places[0]) + (value < 0)}.{len(places[2] or '')}f}"
    return Unclear(
        f"the spreadsheet holds the value {value}, not its spelling: format the column as Text and retype it"
    )
