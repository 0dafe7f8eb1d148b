"""The Table value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glyphwire_filters.core import Box, FilterError

_MOST_POSITIONS = 1_000_000


class TableCell(NamedTuple):
    """Rows and columns count from 0. `score` is that of the weakest character; an empty cell is accepted."""

    row: int
    column: int
    row_span: int
    column_span: int
    box: Box
    text: str = ""
    score: float = 1.0
    accepted: bool = True


@dataclass(frozen=True)
class Table:
    """Its cells go row by row. A merged cell is listed once, at its first position."""

    cells: Sequence[TableCell] = ()

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        if any(min(cell.row, cell.column, cell.row_span - 1, cell.column_span - 1) < 0 for cell in self.cells):
            raise FilterError("a cell's row and column count from 0, and its spans from 1", "table")
        rows = max((cell.row + cell.row_span for cell in self.cells), default=0)
        columns = max((cell.column + cell.column_span for cell in self.cells), default=0)
        check_table_size(rows, columns, "table")
        return rows, columns

    @property
    def rows(self) -> list[list[str]]:
        row_count, column_count = self.shape
        rows = [[""] * column_count for _ in range(row_count)]
        for cell in self.cells:
            rows[cell.row][cell.column] = cell.text
        return rows


def check_table_size(rows: int, columns: int, parameter: str) -> None:
    if rows * columns > _MOST_POSITIONS:
        raise FilterError(f"{rows:,} rows of {columns:,} columns are over {_MOST_POSITIONS:,} positions", parameter)
