"""The step in which each picture gets its text, from the keyboard alone."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.teach.draft import Draft, line_of
from glyphwire.gui.widgets import column, label, set_role
from glyphwire_filters.core import FilterError
from glyphwire_filters.readers.read_deep import read_text_deep

_KEYS = "Enter keeps the text and goes on. ↑ and ↓ move. An empty text leaves the picture out."
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class TextsPage(QSplitter):
    """A proposed text becomes a label only on Enter: an unchecked guess would teach the reader its own mistakes."""

    changed = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__(childrenCollapsible=False)
        self._draft, self._shown = draft, 0
        self.list = QTreeWidget(rootIsDecorated=False, uniformRowHeights=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.list.setHeaderLabels(["Picture", "Text"])
        self.list.addTopLevelItems([QTreeWidgetItem([file.name, draft.text_of(file) or ""]) for file in draft.pictures])
        self.list.setColumnWidth(0, 150)
        self.view, self.text = PictureView(), QLineEdit(styleSheet="font-size: 20pt", accessibleName="Text")
        self.origin, self.saved = label(wrap=True), label(role="muted", wrap=True)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        typing = QWidget()
        layout = column(typing, self.view, self.origin, self.text, label(_KEYS, "muted", wrap=True), self.saved)
        layout.setStretchFactor(self.view, 1)
        layout.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self.list)
        self.addWidget(typing)
        self.setSizes([320, 700])
        self.setFocusProxy(self.text)
        self.list.pressed.connect(lambda index: self._go(index.row()))
        self.text.returnPressed.connect(self._enter)
        self._go(self._next_without_text(0) or 0)

    def go_to(self, picture: Path) -> None:
        self._go(self._draft.pictures.index(picture))

    def keep_typing(self) -> None:
        """What was typed is not lost by leaving without Enter."""
        if self.text.isModified():
            self._keep()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._go(min(max(self._shown + step, 0), len(self._draft.pictures) - 1))
        else:
            super().keyPressEvent(event)

    def _next_without_text(self, start: int) -> int | None:
        pictures = self._draft.pictures
        return next((at for at in range(start, len(pictures)) if self._draft.text_of(pictures[at]) is None), None)

    def _enter(self) -> None:
        self._keep()
        self._go(min(self._shown + 1, len(self._draft.pictures) - 1))

    def _keep(self) -> None:
        try:
            self._draft.set_text(self._draft.pictures[self._shown], self.text.text())
            self.saved.setText(f"{len(self._draft.labels):,} of {len(self._draft.pictures):,} labelled")
            self.saved.setText(self.saved.text() + f", and saved in {self._draft.file}" * self._draft.file.exists())
            set_role(self.saved, "muted")
        except OSError as error:
            self.saved.setText(f"The texts cannot be saved in {self._draft.file}: {error.strerror}")
            set_role(self.saved, "error")
        self.text.setModified(False)
        if item := self.list.topLevelItem(self._shown):
            item.setText(1, self.text.text().strip())
        self.changed.emit()

    def _go(self, index: int) -> None:
        self.keep_typing()
        self._shown, picture = index, self._draft.pictures[index]
        self.list.setCurrentIndex(self.list.model().index(index, 0))
        text, origin, role = self._draft.text_of(picture), "Its label:", "good"
        self.view.show_picture(None)
        try:
            self.view.show_picture(line := line_of(picture, self._draft.box))
            if text is None:
                text, origin, role = read_text_deep(line).text, "Proposed. Check it, then press Enter:", "warning"
        except FilterError as error:
            origin, role = error.cause, "error"
        self.origin.setText(origin)
        set_role(self.origin, role)
        self.text.setText(text or "")
        self.text.selectAll()
