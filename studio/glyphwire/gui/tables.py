"""What the studio's tables and lists have in common."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QApplication, QTableView

from glyphwire.gui.preview.summary import value_text
from glyphwire_filters.io.spreadsheet import inert_text

Index: TypeAlias = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()


def plain_table(table: QTableView) -> None:
    """Tight rows that are selected whole, and sorted by a click on the header."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.verticalHeader().setHighlightSections(False)
    table.setStyleSheet("QHeaderView::section:vertical, QTableView::corner { border: none; }")
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    header.setResizeContentsPrecision(40)
    header.setMaximumSectionSize(320)
    header.setSortIndicatorClearable(True)
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    table.setSortingEnabled(True)


def fit_columns(table: QTableView) -> None:
    """Narrower than Qt would have them, since it keeps wide room for the mark of sorting."""
    for place in range(table.model().columnCount()):
        title = table.fontMetrics().horizontalAdvance(table.model().headerData(place, Qt.Orientation.Horizontal))
        table.setColumnWidth(place, max(table.sizeHintForColumn(place) + 14, title + 18))


def selected_rows(model: QItemSelectionModel) -> list[int]:
    """From the selection's ranges, since Qt's own list has an object for each cell."""
    selection = model.selection()
    spans = map(selection.at, range(selection.count()))
    return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})


def copy_rows(rows: Iterable[Iterable[Any]]) -> None:
    """To the clipboard, for a spreadsheet. A text stays in its one cell, and cannot become a formula."""

    def spelt(cell: Any) -> str:
        return inert_text(" ".join(cell.split())) if isinstance(cell, str) else value_text(cell)

    QApplication.clipboard().setText("\n".join("\t".join(map(spelt, row)) for row in rows))
