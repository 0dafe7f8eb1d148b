"""Rows of names and values, one under another, and the page that the property panel shows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from glyphwire.gui.properties.fields import guarded
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import ShortenedLabel, column, icon_button, label, row

NAME_WIDTH = 112


class Form(QWidget):
    def __init__(self, indent: int = 0, name_width: int | None = None) -> None:
        super().__init__()
        self._name_width = name_width or NAME_WIDTH - indent
        self.rows = column(self, spacing=3)
        self.rows.setContentsMargins(indent, 0, 0, 0)
        self.rows.setAlignment(Qt.AlignmentFlag.AlignTop)

    def add(self, widget: QWidget) -> None:
        self.rows.addWidget(widget)

    def add_heading(self, text: str, add: Callable[[], object] | None = None, hint: str = "") -> None:
        buttons = [icon_button("add", hint, add)] if add else []
        self.rows.addSpacing(6)
        self.add(row(label(text, "heading"), None, *buttons))

    def add_value(self, name: str, head: QWidget, body: QWidget | None = None, hint: str = "") -> ShortenedLabel:
        """Gives the name's label. `hint` is a tooltip."""
        title = ShortenedLabel(name)
        title.setMinimumWidth(self._name_width)  # A longer name takes what room its value leaves.
        title.setToolTip(hint)
        head.setAccessibleName(name)
        self.add(row(title, head, stretch=head))
        if body:
            self.add(body)
        return title


class Page(Form):
    """It is built anew when its `shape` changes. Otherwise it only shows new values, so a drag or typing goes on."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.refreshers: list[Callable[[], None]] = []
        self.rows.setContentsMargins(8, 6, 8, 8)

    def shape(self) -> object:
        return None

    def build(self) -> None:
        """This one is blank."""

    def refresh(self) -> None:
        for refresher in self.refreshers:
            refresher()


def name_field(name: str, rename: Callable[[str], object]) -> QLineEdit:
    """A refused name goes back to the old one. An accepted one rebuilds the page."""
    field = guarded(QLineEdit(name))
    field.setCursorPosition(0)

    def commit() -> None:
        if (typed := field.text().strip()) != name:
            field.setText(name)
            rename(typed)

    field.editingFinished.connect(commit)
    return field
