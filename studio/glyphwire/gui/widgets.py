"""Small widgets that many panels use. Text given to them is always shown as plain text."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QCursor, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from glyphwire.gui.theme import icon


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks a style of resources/studio.qss."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:  # Or one long word, such as a path, would widen its panel.
        widget.setMinimumWidth(1)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(*paragraphs: str) -> str:
    """A tooltip that wraps, and in which nothing is taken for markup."""
    return "".join(f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" for text in paragraphs if text)


def menu_text(text: str) -> str:
    """Menus and buttons would take an & for the mark of a shortcut."""
    return text.replace("&", "&&")


class ShortenedLabel(QLabel):
    """One line that gives way to its neighbours, and ends in … where it is cut."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)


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


def push_button(text: str, slot: Callable[[], object], icon_name: str | None = None, role: str = "") -> QPushButton:
    """Enter belongs to the field that it is typed in, so no button is a window's default."""
    button = QPushButton(f" {text}" if icon_name else text, autoDefault=False)
    button.setProperty("role", role)
    button.clicked.connect(lambda: slot())
    if icon_name:
        button.setIcon(icon(icon_name, "accent"))
    return button


def tool_button(
    icon_name: str, hint: str, slot: Callable[..., object] | None = None, checkable: bool = False, text: str = ""
) -> QToolButton:
    """A button of a toolbar. The slot of a checkable one is given its new state."""
    button = _flat_button(hint, icon=icon(icon_name), iconSize=QSize(17, 17), checkable=checkable)
    button.pressed.connect(commit_typing)
    if text:
        button.setText(text)
        button.setAccessibleName(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if slot:
        button.clicked.connect(lambda: slot(button.isChecked()) if checkable else slot())
    return button


def menu_button(icon_name: str, hint: str, menu: QMenu, text: str = "") -> QToolButton:
    button = tool_button(icon_name, hint, text=text)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def icon_button(name: str, hint: str, slot: Callable[[], object]) -> QToolButton:
    """A small, quiet button in a row of a form."""
    button = _flat_button(hint, icon=icon(name, "muted"), iconSize=QSize(14, 14))
    button.clicked.connect(lambda: slot())
    return button


def _flat_button(hint: str, **properties: Any) -> QToolButton:
    return QToolButton(toolTip=tip(hint), accessibleName=hint, focusPolicy=Qt.FocusPolicy.TabFocus, **properties)


@contextmanager
def popup_menu(parent: QWidget, at: QPoint | None = None) -> Iterator[QMenu]:
    """A menu to fill, which then opens at a place on the screen, or at the pointer."""
    menu = QMenu(parent.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    yield menu
    menu.popup(at or QCursor.pos())


def on_choice(listing: QListWidget, choose: Callable[[QListWidgetItem], object]) -> None:
    """One click chooses an item, and so does Enter."""
    listing.itemClicked.connect(choose)
    enter = QShortcut(QKeySequence("Return"), listing)
    enter.setContext(Qt.ShortcutContext.WidgetShortcut)
    enter.activated.connect(lambda: listing.currentItem() and choose(listing.currentItem()))


def add_item(menu: QMenu, text: str, slot: Callable[[], object], icon_name: str | None = None) -> None:
    action = menu.addAction(menu_text(text))
    action.triggered.connect(lambda: slot())
    if icon_name:
        action.setIcon(icon(icon_name))


def row(*parts: QWidget | None, stretch: QWidget | None = None, spacing: int = 4) -> QWidget:
    """Widgets side by side. None is a spring."""
    widget = QWidget()
    layout = QHBoxLayout(widget, spacing=spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part, int(part is stretch))
    return widget


def bar(*parts: QWidget | None, stretch: QWidget | None = None, spacing: int = 2) -> QWidget:
    """A row with the margins of a toolbar."""
    widget = row(*parts, stretch=stretch, spacing=spacing)
    widget.setContentsMargins(6, 2, 6, 2)
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return widget


def column(owner: QWidget, *parts: QWidget, margin: int = 0, spacing: int = 4) -> QVBoxLayout:
    layout = QVBoxLayout(owner, spacing=spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        layout.addWidget(part)
    return layout


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def commit_typing() -> None:
    """Take in what is typed but not yet entered, before a command that leaves the focus where it is."""
    field = QApplication.focusWidget()
    field = field.lineEdit() if isinstance(field, QComboBox) else field
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
    if isinstance(field, QAbstractSpinBox | QLineEdit):
        field.editingFinished.emit()
