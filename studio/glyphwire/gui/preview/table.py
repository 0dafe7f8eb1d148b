"""Any value as a table: an array has a row for each element, a structure a row for each field."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from glyphwire.gui.preview.figures import is_array
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.tables import NO_INDEX, Index, copy_rows, fit_columns, plain_table, selected_rows
from glyphwire.gui.theme import colours
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import Scalar, fields_of

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
Column = tuple[str, Callable[[Any], Any]]
_ROWS_LOOKED_AT = 40  # To learn the columns and their widths.


def _leaves(cls: type, prefix: str = "") -> Iterator[str]:
    for name, field_type in fields_of(cls).items():
        if isinstance(field_type, Scalar) and fields_of(field_type.cls):
            yield from _leaves(field_type.cls, f"{prefix}{name}.")
        else:
            yield prefix + name


def columns_of(element: Any) -> list[Column]:
    if isinstance(element, Region):
        sides = [
            (name, lambda region, name=name: getattr(region.box, name, None)) for name in ("x", "y", "width", "height")
        ]
        return [("area", attrgetter("area")), *sides]
    return [(path, attrgetter(path)) for path in _leaves(element.__class__)] or [("value", lambda element: element)]


def sort_key(value: Any) -> tuple[int, float, str]:
    """Numbers in their order, then texts, then Nil."""
    if isinstance(value, int | float):
        return 0, value, ""
    return (2, 0, "") if value is None else (1, 0, value if isinstance(value, str) else value_text(value))


def cell_text(value: Any) -> str:
    return " ⏎ ".join(value.splitlines()) if isinstance(value, str) else value_text(value)


class _ValueModel(QAbstractTableModel):
    """Cells are worked out when they are shown, so that a long array costs nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.elements: Sequence[Any] = ()
        self.order: Sequence[int] = ()
        self._columns: list[Column] = []
        self._row_names: list[str] | None = None
        self._alignment = Align.AlignLeft

    def show(self, value: Any, names: Sequence[str]) -> None:
        self.beginResetModel()
        if is_array(value):
            first = next((element for element in value[:_ROWS_LOOKED_AT] if element is not None), None)
            self.elements, self._columns, self._row_names = (
                value,
                columns_of(first),
                list(names) if len(names) == len(value) else None,
            )
        else:
            named = value if isinstance(value, Mapping) else {name: read(value) for name, read in columns_of(value)}
            self.elements, self._columns, self._row_names = list(named.values()), columns_of(None), list(named)
        self.order = range(len(self.elements))
        # Numbers line up on the right, unless that would put them far from their row's name or against a text.
        cells = [self.cell(0, column) for column in range(len(self._columns))] if self.order else []
        are_numbers = len(cells) > 1 and all(type(cell) in (int, float) for cell in cells)
        self._alignment = Align.AlignVCenter | (Align.AlignRight if are_numbers else Align.AlignLeft)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return len(self._columns)

    def cell(self, element: int, column: int) -> Any:
        value = self.elements[element]
        return None if value is None else self._columns[column][1](value)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.TextAlignmentRole, Role.ForegroundRole):
            return None
        value = self.cell(element := self.order[index.row()], index.column())
        if role == Role.DisplayRole:
            return cell_text(value)
        if role == Role.ForegroundRole:
            is_refused = getattr(self.elements[element], "accepted", True) is False
            return colours().faint if value is None else colours().error if is_refused else None
        return self._alignment

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole and is_column:
            return self._alignment
        if role != Role.DisplayRole:
            return None
        if is_column:
            return self._columns[section][0]
        return self._row_names[self.order[section]] if self._row_names else str(self.order[section])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.order = range(len(self.elements))
        if 0 <= column < len(self._columns):
            is_descending = order == Qt.SortOrder.DescendingOrder
            self.order = sorted(self.order, key=lambda row: sort_key(self.cell(row, column)), reverse=is_descending)
        self.endResetModel()


class ValueTable(QTableView):
    picked = Signal(frozenset)  # The positions in the array that the user selected.

    def __init__(self) -> None:
        super().__init__()
        self._model = _ValueModel()
        self._is_selecting = False
        self.setModel(self._model)
        plain_table(self)
        self.selectionModel().selectionChanged.connect(self._report_selection)

    def show_value(self, value: Any, row_names: Sequence[str] = ()) -> None:
        header = self.horizontalHeader()
        names = self._column_names()
        self._model.show(value, row_names)
        header.setVisible(is_array(value))
        if names == self._column_names():
            self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
            return
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setStretchLastSection(len(self._column_names()) == 1)
        if header.stretchLastSection():
            self.setColumnWidth(0, 1)
        else:
            fit_columns(self)

    def _column_names(self) -> list[str]:
        return [
            self._model.headerData(column, Qt.Orientation.Horizontal) for column in range(self._model.columnCount())
        ]

    @property
    def selected(self) -> frozenset[int]:
        return frozenset(self._model.order[row] for row in selected_rows(self.selectionModel()))

    def select(self, elements: frozenset[int]) -> None:
        if elements == self.selected:
            return
        rows = [row for row, element in enumerate(self._model.order) if element in elements]
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            span = [row for _, row in run]
            selection.select(self._model.index(span[0], 0), self._model.index(span[-1], self._model.columnCount() - 1))
        self._is_selecting = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if rows:
            first = self._model.index(rows[0], 0)
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(first)
        self._is_selecting = False

    def _report_selection(self) -> None:
        if not self._is_selecting:
            self.picked.emit(self.selected)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            return super().keyPressEvent(event)
        chosen, columns = self.selected, range(self._model.columnCount())
        rows = [[self._model.cell(row, at) for at in columns] for row in self._model.order if row in chosen]
        return copy_rows((self._column_names(), *rows))
