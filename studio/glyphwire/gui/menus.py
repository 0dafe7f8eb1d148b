"""Every command, with its place in the menus and the toolbar, its shortcut, and when it can be used."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from glyphwire.gui import editing
from glyphwire.gui.categories import GRAPH_ICONS
from glyphwire.gui.macro_commands import ask_for_graph, ask_to_extract
from glyphwire.gui.port_menu import fill_port_menu
from glyphwire.gui.relink import ask_to_relink
from glyphwire.gui.runner import Pace
from glyphwire.gui.settings import recent_projects, settings
from glyphwire.gui.theme import apply_theme, icon, theme
from glyphwire.gui.toolbox.help import GESTURES, HelpWindow
from glyphwire.gui.trail import Trail
from glyphwire.gui.widgets import add_item, ask_for_text, commit_typing, menu_text, popup_menu
from glyphwire.project.edits import rename_node
from glyphwire.project.model import Address, GraphKind

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_Key = QKeySequence.StandardKey
_TOOLBAR = "New|Open|Save||Undo|Redo||Run|One Iteration|Step|Stop"
_CANVAS_TOOLS = "Add Filter|Add Comment|Arrange|Fit to View|Canvas Alone"
_NODE_MENU = (
    "Enter Macrofilter|Make Output|Pin Preview|Bypass|Rename||"
    "Cut|Copy|Duplicate|Delete||Extract Macrofilter|Add Comment||Filter Help"
)
_CANVAS_MENU = "Add Filter|Add Comment|Paste|Delete||Select All|Arrange|Fit to View|Leave Macrofilter"


class Menus(QObject):
    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._session, self._canvas = window, window.session, window.canvas
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._menus = {
            name: window.menuBar().addMenu(f"&{name}")
            for name in ("File", "Edit", "View", "Node", "Run", "Tools", "Help")
        }
        self.help = HelpWindow(window)
        self.panels = QMenu("Panels", window)
        for add_menu in (
            self._add_file,
            self._add_edit,
            self._add_view,
            self._add_node,
            self._add_run,
            self._add_tools,
            self._add_help,
        ):
            add_menu()
        self._add_toolbars()
        session = self._session
        for signal in (
            session.project_changed,
            session.selection_changed,
            session.place_changed,
            session.runner.state_changed,
        ):
            signal.connect(self.update)
        self._canvas.menu_requested.connect(self._open_canvas_menu)
        self.update()

    def add(
        self,
        menu: str,
        text: str,
        slot: Callable[[], object],
        keys: str | QKeySequence.StandardKey | None = None,
        icon_name: str | None = None,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        """`keys` may list several, parted by `; `. Without `when`, the command needs an open project."""
        action = self.actions[text.rstrip("…")] = self._menus[menu].addAction(text)
        action.triggered.connect(lambda: slot())
        if keys:
            action.setShortcuts(
                QKeySequence.listFromString(keys) if isinstance(keys, str) else QKeySequence.keyBindings(keys)
            )
            action.setToolTip(
                f"{text.rstrip('…')} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        if icon_name:
            action.setIcon(icon(icon_name))
        self._conditions[action] = when or (lambda: self._window.has_project)
        return action

    def _for_canvas(self, *actions: QAction) -> None:
        """Their keys work while the canvas has the focus, and are left to any other panel that has it."""
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._canvas.view.addAction(action)

    def update(self) -> None:
        for action, is_possible in self._conditions.items():
            action.setEnabled(bool(is_possible()))
        history = self._session.history
        for name, step in (("Undo", history.to_undo), ("Redo", history.to_redo)):
            self.actions[name].setText(f"{name} {menu_text(step.label)}" if step else name)

    def _filters(self) -> list[str]:
        return editing.selected_filters(self._session)

    def _add_file(self) -> None:
        window, files, menu, add = self._window, self._window.files, self._menus["File"], partial(self.add, "File")
        add("New", files.new, _Key.New, "new", _always)
        add("Open…", files.ask_to_open, _Key.Open, "open", _always)
        recent = menu.addMenu("Open Recent")
        menu.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addSeparator()
        add("Save", files.save, _Key.Save, "save")
        add("Save As…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        add(
            "Add Pictures…",
            lambda: files.take(files.ask_for_pictures(), not window.has_project),
            "Ctrl+I",
            "image",
            _always,
        )
        add("Relink Missing Files…", partial(ask_to_relink, window, self._session), None, "link")
        menu.addSeparator()
        add("Close Project", window.close_project, "Ctrl+W", "home")
        add("Quit", window.close, "Ctrl+Q", None, _always)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_projects():
            add_item(menu, str(path), partial(self._window.files.open, path))
        menu.setEnabled(not menu.isEmpty())

    def _add_edit(self) -> None:
        session, canvas, add = self._session, self._canvas, partial(self.add, "Edit")
        add("Undo", session.undo, _Key.Undo, "undo", lambda: session.history.to_undo)
        add("Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", lambda: session.history.to_redo)
        self._menus["Edit"].addSeparator()
        self._for_canvas(
            add("Cut", self._cut, _Key.Cut, "cut", self._filters),
            add("Copy", self._copy, _Key.Copy, "copy", self._filters),
            add("Paste", lambda: canvas.paste(QApplication.clipboard().text()), _Key.Paste, "paste"),
            add("Duplicate", lambda: canvas.paste(editing.copied(session)), "Ctrl+D", None, self._filters),
            add("Delete", canvas.delete_selection, "Del", "delete"),
            add("Select All", canvas.select_all, _Key.SelectAll),
        )
        self._menus["Edit"].addSeparator()
        add("Search the Toolbox", self._search_toolbox, _Key.Find, "search")

    def _copy(self) -> None:
        QApplication.clipboard().setText(editing.copied(self._session))

    def _cut(self) -> None:
        self._copy()
        editing.remove(self._session, self._filters())

    def _search_toolbox(self) -> None:
        self._window.raise_dock("toolbox")
        self._window.toolbox.query.setFocus()
        self._window.toolbox.query.selectAll()

    def _add_view(self) -> None:
        view, menu, add = self._canvas.view, self._menus["View"], partial(self.add, "View")
        self._for_canvas(
            add("Fit to View", self._canvas.fit, "F; Home", "fit"),
            add("Zoom In", partial(view.zoom_by, 1.25), "+; =", "zoom_in"),
            add("Zoom Out", partial(view.zoom_by, 0.8), "-", "zoom_out"),
        )
        menu.addSeparator()
        add("Canvas Alone", self._window.workspace.toggle_canvas_alone, "Ctrl+Space", "maximise")
        menu.addMenu(self.panels)
        self._conditions[self.panels.menuAction()] = lambda: self._window.has_project
        add("Reset Panels", self._window.workspace.reset, None, "reset")
        add("Switch Dark and Light", _switch_theme, None, "theme", _always)

    def _add_node(self) -> None:
        window, session, canvas, add = self._window, self._session, self._canvas, partial(self.add, "Node")
        self._for_canvas(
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
        self._for_canvas(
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

    def _add_run(self) -> None:
        runner, add = self._session.runner, partial(self.add, "Run")
        add("Run", partial(self._run, Pace.TO_THE_END), "F5").setIcon(icon("run", "good"))
        add("One Iteration", partial(self._run, Pace.ITERATION), "F6", "iterate")
        add("Step", partial(self._run, Pace.NODE), "F10", "step")
        add("Stop", runner.stop, "Shift+F5", None, lambda: runner.busy).setIcon(icon("stop", "error"))

    def _run(self, pace: Pace) -> None:
        commit_typing()
        self._session.runner.run(pace)

    def _add_tools(self) -> None:
        code = self._window.user_code
        self.add("Tools", "New User Filter…", code.ask_for_filter, None, "code")
        self.add("Tools", "Add a File of User Filters…", code.add_existing)
        self._menus["Tools"].addSeparator()

    def _add_help(self) -> None:
        add, about = (
            partial(self.add, "Help"),
            "## Glyphwire {}\n\nMachine vision and OCR, by wiring filters. Free under the MIT licence.",
        )
        add("Filter Help", self._show_filter_help, "F1", "help", _always)
        add("Mouse and Keys", self._show_keys, None, None, _always)
        add("About", lambda: self.help.show_page("Glyphwire", about.format(version("glyphwire"))), None, None, _always)

    def _show_filter_help(self) -> None:
        session, toolbox = self._session, self._window.toolbox
        selected = session.spec(session.node) if session.node else None
        spec = toolbox.current if toolbox.isAncestorOf(QApplication.focusWidget() or self._window) else selected
        if spec is None:
            self._show_keys()
        else:
            self.help.show_filter(spec)

    def _show_keys(self) -> None:
        keys = [(name, action.shortcut().toString()) for name, action in self.actions.items() if action.shortcuts()]
        self.help.show_table("Mouse and Keys", ("What", "How"), [*GESTURES.items(), *keys])

    def _add_toolbars(self) -> None:
        toolbar = QToolBar("Toolbar", objectName="main", movable=False, iconSize=QSize(18, 18))
        toolbar.toggleViewAction().setVisible(False)
        self._window.workspace.addToolBar(toolbar)
        self._fill(toolbar, _TOOLBAR)
        for name in ("Run", "One Iteration", "Step", "Stop"):
            if isinstance(button := toolbar.widgetForAction(self.actions[name]), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.addWidget(self._window.status)
        tools = QToolBar(iconSize=QSize(16, 16))
        self._fill(tools, _CANVAS_TOOLS)
        self._canvas.breadcrumbs.tools.addWidget(tools)

    def _fill(self, holder: QMenu | QToolBar, names: str) -> None:
        """A toolbar keeps every command; a pop-up menu lists those that can be used now."""
        for name in names.split("|"):
            if not name:
                holder.addSeparator()
            elif isinstance(holder, QToolBar) or self.actions[name].isEnabled():
                holder.addAction(self.actions[name])

    def _open_canvas_menu(self, port: Address | None, at: QPoint) -> None:
        with popup_menu(self._window, at) as menu:
            if port:
                fill_port_menu(menu, self._session, port)
            else:
                self._fill(menu, _NODE_MENU if self._session.selection else _CANVAS_MENU)


def _always() -> bool:
    return True


def _switch_theme() -> None:
    apply_theme("light" if theme.name == "dark" else "dark")
    settings().setValue("theme", theme.name)
