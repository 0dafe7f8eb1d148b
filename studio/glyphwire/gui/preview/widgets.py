"""Small parts that the previews and the workbench share."""

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QTableView, QToolButton, QWidget

from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import ShortenedLabel, column, label, row, set_role, tip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()


def tool_button(
    icon_name: str, hint: str, slot: Callable[..., object] | None = None, checkable: bool = False, text: str = ""
) -> QToolButton:
    """The slot of a checkable button is given its new state."""
    button = QToolButton()
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(17, 17))
    button.setText(text)
    button.setToolButtonStyle(
        Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    button.setToolTip(hint)
    button.setAccessibleName(text or hint)
    button.setCheckable(checkable)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if slot:
        button.clicked.connect(lambda: slot(button.isChecked()) if checkable else slot())
    return button


def menu_button(icon_name: str, hint: str, menu: QMenu, text: str = "") -> QToolButton:
    button = tool_button(icon_name, hint, text=text)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def bar(*parts: QWidget | None, stretch: QWidget | None = None, spacing: int = 2) -> QWidget:
    """A row with the margins of a toolbar."""
    widget = row(*parts, stretch=stretch, spacing=spacing)
    widget.setContentsMargins(6, 2, 6, 2)
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return widget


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


def draw_fitted(painter: QPainter, image: QImage, area: QRect) -> None:
    """An image in the middle of an area, as large as fits."""
    target = QRect(area.topLeft(), image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)


class StatusLine(ShortenedLabel):
    """What is cut short can still be read as its tooltip."""

    def say(self, text: str, role: str = "muted") -> None:
        self.setText(" ".join(text.splitlines()))
        self.setToolTip(tip(text))
        set_role(self, role)


class Placeholder(QFrame):
    """Fills a place that has nothing to show, and says why."""

    def __init__(self, title: str = "", text: str = "", *extras: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.title, self.text = label(title, "title", wrap=True), label(text, "muted", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = column(self, self.title, self.text, row(None, *extras, None, spacing=6), margin=8)
        self.title.setVisible(bool(title))
        layout.insertStretch(0)
        layout.addStretch()

    def say(self, title: str, text: str, role: str = "muted", title_role: str = "title") -> None:
        self.title.setText(title)
        self.title.show()
        self.text.setText(text)
        set_role(self.title, title_role)
        set_role(self.text, role)
