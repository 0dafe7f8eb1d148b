"""A Table as a grid. A cell that is selected in it is selected on the picture too."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from glyphwire.gui.preview.summary import percent
from glyphwire.gui.tables import NO_INDEX, Index, copy_rows
from glyphwire.gui.theme import colours, translucent
from glyphwire_filters.tables.table import Table


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.show(Table())

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table, self._shape = table, table.shape
        self.number_at = {(cell.row, cell.column): number for number, cell in enumerate(table.cells)}
        self.endResetModel()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return self._shape[1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if (number := self.number_at.get((index.row(), index.column()))) is None:
            return None
        cell = self.table.cells[number]
        if role == Qt.ItemDataRole.DisplayRole:
            return cell.text
        if role == Qt.ItemDataRole.BackgroundRole and not cell.accepted:
            return translucent(colours().error, 45)
        if role == Qt.ItemDataRole.ToolTipRole and (cell.text or not cell.accepted):
            return f"{'Accepted' if cell.accepted else 'Refused'}, {percent(cell.score)}"
        return None


class TableGrid(QTableView):
    picked = Signal(frozenset)  # The positions in the table's cells that the user selected.

    def __init__(self) -> None:
        super().__init__(tabKeyNavigation=False)
        self._cells, self._is_selecting = _Cells(), False
        self.setModel(self._cells)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setMaximumSectionSize(320)
        self.selectionModel().selectionChanged.connect(self._report_selection)

    def show_table(self, table: Table) -> None:
        self._cells.show(table)
        self.clearSpans()
        for cell in table.cells:
            if cell.row_span * cell.column_span > 1:
                self.setSpan(cell.row, cell.column, cell.row_span, cell.column_span)
        self.resizeColumnsToContents()
        self.resizeRowsToContents()

    @property
    def selected(self) -> frozenset[int]:
        places = {(index.row(), index.column()) for index in self.selectionModel().selectedIndexes()}
        return frozenset(self._cells.number_at[place] for place in places & self._cells.number_at.keys())

    def select(self, numbers: frozenset[int]) -> None:
        if numbers == self.selected:
            return
        self._is_selecting = True
        self.clearSelection()
        for number in sorted(numbers, reverse=True):
            index = self._cells.index(*self._cells.table.cells[number][:2])
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.Select)
        self._is_selecting = False

    def _report_selection(self) -> None:
        if not self._is_selecting:
            self.picked.emit(self.selected)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            return super().keyPressEvent(event)
        chosen, texts = self.selectionModel().selectedIndexes(), self._cells.table.rows
        rows, columns = sorted({index.row() for index in chosen}), sorted({index.column() for index in chosen})
        return copy_rows([texts[row][column] for column in columns] for row in rows)
