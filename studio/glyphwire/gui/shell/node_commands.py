"""The commands of the Edit and Node menus, and the menu that opens on the canvas."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from glyphwire.gui import editing
from glyphwire.gui.categories import GRAPH_ICONS
from glyphwire.gui.dialogs import ask_for_text
from glyphwire.gui.macro_commands import ask_for_graph, ask_to_extract
from glyphwire.gui.port_menu import fill_port_menu
from glyphwire.gui.state.trail import Trail
from glyphwire.gui.widgets import popup_menu
from glyphwire.project.edits import rename_node
from glyphwire.project.model import Address, GraphKind

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_Key = QKeySequence.StandardKey
_NODE_MENU = (
    "Enter Macrofilter|Make Output|Pin Preview|Bypass|Rename||"
    "Cut|Copy|Duplicate|Delete||Extract Macrofilter|Add Comment||Filter Help"
)
_CANVAS_MENU = "Add Filter|Add Comment||Cut|Copy|Paste|Delete||Select All|Arrange|Fit to View|Leave Macrofilter"


class NodeCommands:
    def __init__(self, window: "StudioWindow") -> None:
        self._window, self._menus, self._session, self._canvas = window, window.menus, window.session, window.canvas
        self._add_edit()
        self._add_node()
        self._canvas.menu_requested.connect(self._open_canvas_menu)
        self._canvas.view.released.connect(self._menus.update)  # The session does not know of selected comments.

    def _filters(self) -> list[str]:
        return editing.selected_filters(self._session)

    def _can_copy(self) -> bool:
        return bool(self._filters() or self._canvas.selected_comments())

    def _add_edit(self) -> None:
        session, canvas, add = self._session, self._canvas, partial(self._menus.add, "Edit")
        add("Undo", session.undo, _Key.Undo, "undo", lambda: session.history.to_undo)
        add("Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", lambda: session.history.to_redo)
        self._menus["Edit"].addSeparator()
        self._menus.for_canvas(
            add("Cut", self._cut, _Key.Cut, "cut", self._can_copy),
            add("Copy", self._copy, _Key.Copy, "copy", self._can_copy),
            add("Paste", lambda: canvas.paste(QApplication.clipboard().text()), _Key.Paste, "paste"),
            add("Duplicate", lambda: canvas.paste(canvas.copied()), "Ctrl+D", None, self._can_copy),
            add("Delete", canvas.delete_selection, "Del", "delete"),
            add("Select All", canvas.select_all, _Key.SelectAll),
        )
        self._menus["Edit"].addSeparator()
        add("Search the Toolbox", self._search_toolbox, _Key.Find, "search")

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._canvas.copied())

    def _cut(self) -> None:
        self._copy()
        self._canvas.delete_selection()

    def _search_toolbox(self) -> None:
        self._window.raise_dock("toolbox")
        self._window.toolbox.query.setFocus()
        self._window.toolbox.query.selectAll()

    def _add_node(self) -> None:
        window, session, canvas, add = self._window, self._session, self._canvas, partial(self._menus.add, "Node")
        self._menus.for_canvas(
            add("Add Filter…", canvas.search_filters, "Tab; Space", "add"),
            add("Add Comment…", canvas.add_comment, "C", "comment"),
            add(
                "Make Output",
                lambda: self._with_port(partial(editing.toggle_output, session)),
                "O",
                "output",
                self._output,
            ),
            add("Pin Preview", lambda: self._with_port(session.pin_requested.emit), "P", "pin", self._output),
            add("Bypass", partial(editing.toggle_bypass, session), "B", "bypass", self._filters),
            add("Rename…", self._rename, "F2", "edit", lambda: session.node in session.body.nodes),
        )
        add("Arrange", canvas.arrange, "Ctrl+L", "arrange")
        self._menus["Node"].addSeparator()
        add("Extract Macrofilter…", partial(ask_to_extract, window, session), "Ctrl+G", "macro", self._filters)
        self._menus.for_canvas(
            add("Enter Macrofilter", lambda: canvas.enter(session.node), "Return", "right", self._is_on_call),
            add("Leave Macrofilter", self._leave, "Backspace", "left", lambda: session.trail != Trail()),
        )
        for kind in GraphKind:
            add(f"New {kind.title()}…", partial(ask_for_graph, window, session, kind), None, GRAPH_ICONS[kind])

    def _output(self) -> Address | None:
        """The output that the user pointed at, or else the selected node's first."""
        session = self._session
        if session.port and session.checked_body.source_type(session.port):
            return session.port
        spec = session.spec(session.node) if session.node else None
        return Address(session.node, spec.outputs[0].name) if session.node and spec and spec.outputs else None

    def _with_port(self, use: Callable[[Address], object]) -> None:
        if port := self._output():
            use(port)

    def _is_on_call(self) -> bool:
        node = self._session.body.nodes.get(self._session.node or "")
        return node is not None and node.filter in self._session.project.graphs

    def _leave(self) -> None:
        if calls := self._session.trail.calls:
            self._canvas.breadcrumbs.back_to(len(calls) - 1)
        else:
            self._session.go(Trail())

    def _rename(self) -> None:
        session, old = self._session, self._session.node or ""

        def rename(new: str) -> None:
            session.apply(rename_node(session.project, session.place, old, new), "Rename", select=[new])

        ask_for_text(self._window, "Rename Node", "Its new name:", old, rename)

    def _open_canvas_menu(self, port: Address | None, at: QPoint) -> None:
        self._menus.update()
        with popup_menu(self._window, at) as menu:
            if port:
                fill_port_menu(menu, self._session, port)
            else:
                self._menus.fill(menu, _NODE_MENU if self._session.selection else _CANVAS_MENU)
