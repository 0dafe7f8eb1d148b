"""A tree of filters by category, which becomes a ranked list while the user types."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from glyphwire.gui.categories import STYLES, Style, category_title, style_of
from glyphwire.gui.session import Session
from glyphwire.gui.theme import icon
from glyphwire.gui.toolbox.search import search
from glyphwire.gui.widgets import column, label, tip
from glyphwire_filters.core.spec import NodeSpec

FILTER_MIME = "application/x-glyphwire-filter"
_SPEC = Qt.ItemDataRole.UserRole
_MOST_FOUND = 60


class FilterTree(QTreeWidget):
    """An item that is dragged out of it names a filter."""

    def mimeTypes(self) -> list[str]:
        return [FILTER_MIME]

    def mimeData(self, items: Iterable[QTreeWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setData(FILTER_MIME, next(iter(items)).text(0).encode())
        return data


class FilterList(QWidget):
    chosen = Signal(NodeSpec)

    def __init__(self, session: Session, by_category: bool) -> None:
        super().__init__()
        self._session, self._by_category = session, by_category
        self._specs: Sequence[NodeSpec] = ()
        self._open_categories: set[str] = set()
        self.query = QLineEdit(placeholderText="Search: blur, binarize…", clearButtonEnabled=True)
        self.query.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.query.textChanged.connect(self._fill)
        self.query.returnPressed.connect(self.choose_current)
        self.query.installEventFilter(self)
        self.tree = FilterTree(headerHidden=True, indentation=12, uniformRowHeights=True, expandsOnDoubleClick=False)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.currentItemChanged.connect(self._describe)
        self.tree.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.tree.itemExpanded.connect(lambda item: self._open_categories.add(item.text(0)))
        self.tree.itemCollapsed.connect(lambda item: self._open_categories.discard(item.text(0)))
        self.tree.itemActivated.connect(self.choose_current)
        self.summary = label(role="muted", wrap=True)
        column(self, self.query, self.tree, self.summary, margin=6)

    @property
    def current(self) -> NodeSpec | None:
        item = self.tree.currentItem()
        return item.data(0, _SPEC) if item else None

    def offer(self, specs: Sequence[NodeSpec]) -> None:
        self._specs = specs
        self._fill()

    def choose_current(self) -> None:
        if spec := self.current:
            self.query.selectAll()  # The next name replaces this one.
            self.chosen.emit(spec)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrow keys move through the list while the typing goes on."""
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if isinstance(event, QKeyEvent) and is_key and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.tree, event)
            return True
        return False

    def _fill(self) -> None:
        query = self.query.text().strip()
        self.tree.clear()
        self.tree.setRootIsDecorated(self._by_category and not query)
        if self.tree.rootIsDecorated():
            self._fill_categories()
        else:
            found = search(query, self._specs)[:_MOST_FOUND] if query else self._specs
            self.tree.addTopLevelItems([self._item(spec) for spec in found])
            if first := self.tree.topLevelItem(0):
                self.tree.setCurrentItem(first)
        self._describe()

    def _fill_categories(self) -> None:
        present = {spec.category for spec in self._specs}
        for category in [*(known for known in STYLES if known in present), *sorted(present - STYLES.keys())]:
            branch = QTreeWidgetItem(self.tree, [category_title(category)])
            branch.setFlags(Qt.ItemFlag.ItemIsEnabled)
            branch.setIcon(0, icon(STYLES.get(category, Style()).icon, "accent"))
            branch.addChildren([self._item(spec, has_icon=False) for spec in self._specs if spec.category == category])
            branch.setExpanded(branch.text(0) in self._open_categories)

    def _item(self, spec: NodeSpec, has_icon: bool = True) -> QTreeWidgetItem:
        item = QTreeWidgetItem([spec.name])
        item.setData(0, _SPEC, spec)
        item.setToolTip(0, tip(spec.name, spec.summary))
        if has_icon:
            item.setIcon(0, icon(style_of(spec, self._session.project).icon, "muted"))
        return item

    def _describe(self) -> None:
        nothing = "" if self.tree.topLevelItemCount() else "No filter matches. Try one word, or another."
        self.summary.setText(self.current.summary if self.current else nothing)
        self.summary.setVisible(bool(self.summary.text()))
