"""A font's samples in a grid, by character or by confusion, to be relabelled and deleted."""

from collections import Counter
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QListView, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from glyphwire.gui.preview.summary import counted
from glyphwire.gui.theme import colours
from glyphwire.gui.widgets import Placeholder, StatusLine, bar, column, row, tool_button
from glyphwire.gui.workbench.font.draft import FontDraft
from glyphwire.gui.workbench.glyph_grid import GlyphGrid, Tile
from glyphwire_filters.core import REFUSED
from glyphwire_filters.ocr.model import NO_CHARACTER
from glyphwire_filters.ocr.samples import CharacterSample, printed_characters

_FEW_SAMPLES = 3


def sign_of(character: str) -> str:
    return {NO_CHARACTER: "∅", REFUSED: "?"}.get(character, character)


class SampleBrowser(QWidget):
    """A group is () for all samples, (character,), or (character, what it was misread as)."""

    current_changed = Signal()

    def __init__(self, draft: FontDraft) -> None:
        super().__init__()
        self._draft = draft
        self.group: tuple[str, ...] = ()
        self._groups: list[tuple[str, ...] | None] = []
        self.groups = QTreeWidget(columnCount=2, headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self.groups.setFixedWidth(176)
        self.groups.header().setStretchLastSection(False)
        self.groups.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.groups.setColumnWidth(1, 52)
        self.grid, self.hint, self._pages = GlyphGrid(self._tile), StatusLine(), QStackedWidget()
        self.grid.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.grid.installEventFilter(self)
        self._pages.addWidget(self.grid)
        self._pages.addWidget(
            Placeholder("No samples yet", "Type what the line above says, or take them from a font file.")
        )
        self.stain = tool_button(
            "bypass", "Teach the font to refuse these", self._mark_as_stains, text="Not a Character"
        )
        self.delete = tool_button("delete", "Delete the selected samples (Del)", self._delete, text="Delete")
        samples = QWidget()
        column(samples, bar(self.hint, self.stain, self.delete, stretch=self.hint), self._pages, spacing=0)
        column(self, row(self.groups, samples, stretch=samples, spacing=1))
        self.groups.currentItemChanged.connect(self._choose_group)
        self.grid.selectionModel().selectionChanged.connect(self._show_selection)
        draft.samples_changed.connect(self._refresh)
        self._refresh()

    @property
    def current(self) -> CharacterSample | None:
        """The sample to look at closely."""
        return self.grid.items[max(self.grid.currentIndex().row(), 0)] if self.grid.items else None

    def _tile(self, sample: CharacterSample) -> Tile:
        wrong = self._draft.misreading(sample)
        caption = sign_of(sample.character) + ("" if wrong is None else f" → {sign_of(wrong)}")
        return Tile(sample.region, caption, sample.line.line_height, wrong is not None)

    def _refresh(self) -> None:
        samples = self._draft.samples
        counts = Counter(sample.character for sample in samples)
        misread = ((sample.character, self._draft.misreading(sample)) for sample in samples)
        confusions = Counter((character, wrong) for character, wrong in misread if wrong is not None)
        self.groups.blockSignals(True)
        self.groups.clear()
        self._groups = []
        self._list((), "All samples", len(samples))
        if confusions:
            self._list(None, "Confusions")
        for (character, wrong), count in confusions.most_common():
            name = (
                f"{sign_of(character)} was refused"
                if wrong == REFUSED
                else f"{sign_of(character)} read as {sign_of(wrong)}"
            )
            self._list((character, wrong), name, count).setForeground(0, colours().error)
        if counts:
            self._list(None, "Characters")
        for character, count in sorted(counts.items()):
            item = self._list((character,), character or "∅ not a character", count)
            if count < _FEW_SAMPLES and character:
                item.setForeground(1, colours().warning)
                item.setToolTip(1, "More samples of this character would make the font surer")
        self.group = self.group if self.group in self._groups else ()
        self.groups.setCurrentIndex(self.groups.model().index(self._groups.index(self.group), 0))
        self.groups.blockSignals(False)
        self._show_group(self.grid.currentIndex().row() if self.grid.hasFocus() else -1)

    def _list(self, group: tuple[str, ...] | None, name: str, count: int = 0) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.groups, [f" {name}", "" if group is None else f"{count:,} "])
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if group is None:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        self._groups.append(group)
        return item

    def _choose_group(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.group = self._groups[self.groups.indexOfTopLevelItem(item)] or ()
            self._show_group(0 if len(self.group) == 2 else -1)

    def _show_group(self, current: int) -> None:
        samples: Any = self._draft.samples
        if self.group:
            samples = [sample for sample in samples if sample.character == self.group[0]]
        if len(self.group) == 2:
            samples = [sample for sample in samples if self._draft.misreading(sample) == self.group[1]]
        self.grid.show_items(sorted(samples, key=attrgetter("character")))
        self.grid.setCurrentIndex(self.grid.model().index(min(current, len(samples) - 1), 0))
        self._pages.setCurrentIndex(int(not samples))
        self._show_selection()

    def _show_selection(self) -> None:
        count = len(self.grid.chosen)
        for button in (self.stain, self.delete):
            button.setEnabled(bool(count))
        if count:
            self.hint.say(f"{counted(count, 'sample')} selected. Type a character to relabel.", "")
        else:
            self.hint.say("Select samples to relabel or delete them." * bool(self.grid.items))
        self.current_changed.emit()

    def _delete(self) -> None:
        self._draft.delete(self.grid.chosen)

    def _mark_as_stains(self) -> None:
        self._draft.relabel(self.grid.chosen, NO_CHARACTER)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        character = printed_characters(event.text())
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._delete()
        elif (
            len(character) == 1 and character.isprintable() and event.modifiers() != Qt.KeyboardModifier.ControlModifier
        ):
            self._draft.relabel(self.grid.chosen, character)
        else:
            return False
        return True
