"""Small parts that the previews and the workbench share."""

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QTableView, QToolButton, QVBoxLayout, QWidget

from glyphwire.gui.theme import colours, icon

Index: TypeAlias = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()


def tool_button(
    icon_name: str, tip: str, slot: Callable[..., object] | None = None, checkable: bool = False, text: str = ""
) -> QToolButton:
    """The slot of a checkable button is given its new state."""
    button = QToolButton()
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(17, 17))
    button.setText(text)
    button.setToolButtonStyle(
        Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    button.setToolTip(tip)
    button.setAccessibleName(text or tip)
    button.setCheckable(checkable)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if slot:
        button.clicked.connect(lambda: slot(button.isChecked()) if checkable else slot())
    return button


def row_of(*parts: QWidget | None, spacing: int = 2, margin: int = 3) -> QWidget:
    """Widgets side by side. None is a gap that stretches."""
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(2 * margin, margin, 2 * margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part) if part else layout.addStretch(1)
    return row


def stack_in(parent: QWidget, *parts: QWidget, stretching: QWidget | None = None, spacing: int = 0) -> QWidget:
    """Fills a widget with others, one above another."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part, int(part is stretching))
    return parent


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
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    header.setResizeContentsPrecision(40)
    header.setMaximumSectionSize(320)
    header.setSortIndicatorClearable(True)
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    table.setSortingEnabled(True)


def draw_fitted(painter: QPainter, image: QImage, area: QRect) -> None:
    """An image in the middle of an area, as large as fits."""
    target = QRect(area.topLeft(), image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)


class ElidedLabel(QLabel):
    """One line of plain text that gives way when room is short. Its colour is a field of the theme's Colours."""

    def __init__(self, text: str = "", colour: str = "muted") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.show_text(text, colour)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def show_text(self, text: str, colour: str = "muted") -> None:
        self.colour = colour
        self.setText(" ".join(text.splitlines()))
        self.setToolTip(Qt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal) if text else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.contentsRect().width())
        with QPainter(self) as painter:
            painter.setPen(getattr(colours(), self.colour))
            painter.drawText(self.contentsRect(), self.alignment(), text)


class Notice(QFrame):
    """Fills a place that has nothing to show, and says why."""

    def __init__(self, title: str = "", text: str = "", *extras: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.title, self.text = QLabel(), QLabel()
        layout = QVBoxLayout(self)
        layout.addStretch(1)
        for label in (self.title, self.text):
            label.setTextFormat(Qt.TextFormat.PlainText)
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setWordWrap(True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(label)
        if extras:
            layout.addWidget(row_of(None, *extras, None, spacing=6))
        layout.addStretch(1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.title.setProperty("role", "title")
        self.say(title, text)

    def say(self, title: str, text: str, role: str = "muted") -> None:
        self.title.setText(title)
        self.text.setText(text)
        if self.text.property("role") != role:
            self.text.setProperty("role", role)
            self.text.style().polish(self.text)
