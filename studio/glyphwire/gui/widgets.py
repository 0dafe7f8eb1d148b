"""Small widgets and questions that many panels use. Text given to them is always shown as plain text."""

import html
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QCursor, QFontMetricsF, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from glyphwire.gui.theme import icon
from glyphwire.project.errors import ProjectError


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


def icon_button(name: str, hint: str, slot: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton(icon=icon(name, "muted"), iconSize=QSize(14, 14))
    button.setToolTip(tip(hint))
    button.setAccessibleName(hint)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if slot:
        button.clicked.connect(lambda: slot())
    return button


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
    """Take in what is typed but not yet entered, as before saving. Fields do so when they lose the focus."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()


def ask(
    parent: QWidget, question: str, detail: str, answers: Sequence[str], refusal: str = "Cancel", is_risky: bool = False
) -> str | None:
    """The answer that the user chose, or None for the refusal. Enter gives the first answer, unless that `is_risky`."""
    box = QMessageBox(parent, text=f"<b>{html.escape(question)}</b>{tip(detail)}", textFormat=Qt.TextFormat.RichText)
    box.setWindowTitle("Glyphwire")
    box.setIconPixmap(icon("help" if answers else "warning", "accent" if answers else "warning").pixmap(36))
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    way_out = box.addButton(refusal, QMessageBox.ButtonRole.RejectRole)
    box.setEscapeButton(way_out)
    box.setDefaultButton(buttons[0] if buttons and not is_risky else way_out)
    box.exec()
    box.deleteLater()
    return next(
        (answer for answer, button in zip(answers, buttons, strict=True) if button is box.clickedButton()), None
    )


def tell(parent: QWidget, fault: str, detail: str) -> None:
    ask(parent, fault, detail, (), "Close")


def ask_for_text(parent: QWidget, title: str, prompt: str, text: str, take: Callable[[str], object]) -> None:
    """The question stays open, with the reason, for as long as `take` refuses the answer with a ProjectError."""
    dialog = QDialog(parent.window(), windowTitle=title, minimumWidth=380)
    field, reason = QLineEdit(text), label(role="error", wrap=True)
    field.selectAll()
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    column(dialog, label(prompt, wrap=True), field, reason, buttons, margin=14, spacing=6)

    def accept() -> None:
        try:
            take(field.text().strip())
        except ProjectError as error:
            reason.setText(str(error))
        else:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    dialog.exec()
    dialog.deleteLater()


def write_wrapped(painter: QPainter, area: QRectF, text: str, centred: bool = False) -> None:
    """On as many lines as fit, the last of which may end in …"""
    metrics, lines = QFontMetricsF(painter.font()), [""]
    for word in text.split():
        is_full = lines[-1] and metrics.horizontalAdvance(f"{lines[-1]} {word}") > area.width()
        if is_full and (len(lines) + 1) * metrics.height() <= area.height():
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width()) for line in lines]
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignTop, "\n".join(lines))
