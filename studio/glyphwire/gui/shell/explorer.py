"""The project explorer: graphs and their cases, global parameters, and the project's own filters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTreeWidgetItem

from glyphwire.gui.canvas.breadcrumbs import case_text
from glyphwire.gui.categories import GRAPH_ICONS
from glyphwire.gui.disk.user_code import UserCode
from glyphwire.gui.macro_commands import KIND_HELP, ask_for_case, ask_for_graph, ask_to_rename
from glyphwire.gui.session import Session
from glyphwire.gui.theme import icon
from glyphwire.gui.toolbox.listing import FilterTree
from glyphwire.gui.widgets import add_item, popup_menu, tip
from glyphwire.project import macrofilters
from glyphwire.project.model import GLOBALS, MAIN, GraphKind, Place

_SUBJECT = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class _Subject:
    open: Callable[[], object]
    place: Place | None = None
    file: str | None = None


class Explorer(FilterTree):
    """A click opens a graph; a macrofilter can be dragged onto the canvas to call it."""

    def __init__(self, session: Session, user_code: UserCode) -> None:
        super().__init__(headerHidden=True, indentation=14, rootIsDecorated=False, itemsExpandable=False)
        self._session, self._user_code = session, user_code
        self._shown: object = None
        self._items: dict[Place, QTreeWidgetItem] = {}
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: item.data(0, _SUBJECT).open())
        session.project_changed.connect(self._update)
        session.place_changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        session, project = self._session, self._session.project
        graphs = [(name, graph.kind, list(graph.cases)) for name, graph in project.graphs.items()]
        shown = graphs, len(project.globals), project.user_filters
        if shown != self._shown:
            self._shown = shown
            self._fill()
        self.setCurrentItem(self._items[session.place])

    def _fill(self) -> None:
        session, project = self._session, self._session.project
        self.clear()
        self._items.clear()
        for name in sorted(project.graphs, key=lambda name: (name != MAIN, name.casefold())):
            self._add_graph(name)
        self._add(f"Global parameters ({len(project.globals)})", "globe", _Subject(self._show_globals))
        for file in project.user_filters:
            self._add(file, "code", _Subject(lambda: None, file=file)).setToolTip(0, tip(str(session.folder / file)))
        self._add("New macrofilter or filter…", "add", _Subject(lambda: self._open_menu(QPoint(-1, -1))), "muted")
        self.expandAll()

    def _add(self, text: str, icon_name: str, subject: _Subject, colour: str = "accent") -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [text])
        item.setIcon(0, icon(icon_name, colour))
        item.setData(0, _SUBJECT, subject)
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
        return item

    def _add_graph(self, name: str) -> None:
        session, graph = self._session, self._session.project.graphs[name]
        first = Place(name, next(iter(graph.cases), None))
        item = self._items[Place(name)] = self._add(
            name, GRAPH_ICONS[graph.kind], _Subject(partial(session.go_to, first), Place(name))
        )
        item.setToolTip(0, tip(KIND_HELP[graph.kind]))
        if name != MAIN:
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsDragEnabled)
        for place in (Place(name, case) for case in (*graph.cases, None) if graph.cases):
            branch = self._items[place] = QTreeWidgetItem(item, [case_text(place.case)])
            branch.setData(0, _SUBJECT, _Subject(partial(session.go_to, place), place))
            branch.setFlags(branch.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)

    def _show_globals(self) -> None:
        self._session.select([GLOBALS])

    def _open_menu(self, position: QPoint) -> None:
        with popup_menu(self) as menu:
            if item := self.itemAt(position):
                subject = item.data(0, _SUBJECT)
                if subject.place and subject.place.graph != MAIN:
                    self._add_graph_items(menu, subject.place)
                if subject.file:
                    self._add_file_items(menu, subject.file)
                menu.addSeparator()
            for kind in GraphKind:
                add_item(
                    menu, f"New {kind.title()}…", partial(ask_for_graph, self, self._session, kind), GRAPH_ICONS[kind]
                )
            add_item(menu, "New User Filter…", self._user_code.ask_for_filter, "code")

    def _add_graph_items(self, menu: QMenu, place: Place) -> None:
        session, name = self._session, place.graph
        if session.project.graphs[name].kind == GraphKind.VARIANT:
            add_item(menu, "Add Case…", partial(ask_for_case, self, session, name), "add")
        if place.case is not None:
            edit = partial(macrofilters.remove_case, graph=name, case=place.case)
            add_item(menu, "Remove Case", partial(session.attempt, "Remove Case", edit), "delete")
        else:
            add_item(menu, "Rename…", partial(ask_to_rename, self, session, name), "edit")
            add_item(
                menu,
                "Remove",
                partial(session.attempt, f"Remove {name}", partial(macrofilters.remove_graph, name=name)),
                "delete",
            )

    def _add_file_items(self, menu: QMenu, file: str) -> None:
        session = self._session
        others = tuple(other for other in session.project.user_filters if other != file)
        add_item(menu, "Show in Folder", partial(self._user_code.reveal, session.folder / file), "folder")
        if not session.code_allowed:
            add_item(menu, "Allow to Run…", self._user_code.ask_to_allow, "check")
        without = replace(session.project, user_filters=others)
        add_item(menu, "Remove from Project", partial(session.apply, without, "Remove User Filters"), "remove")
