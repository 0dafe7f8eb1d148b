"""The commands of the File, View, Run, Tools and Help menus, and the toolbars."""

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from glyphwire.gui.disk.relink import ask_to_relink
from glyphwire.gui.settings import recent_projects, settings
from glyphwire.gui.shell.menus import always
from glyphwire.gui.state.runner import Pace
from glyphwire.gui.theme import apply_theme, icon, theme
from glyphwire.gui.toolbox.help import GESTURES, HelpWindow
from glyphwire.gui.widgets import add_item

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_Key = QKeySequence.StandardKey
_TOOLBAR = "|New|Open|Save||Undo|Redo||Run|One Iteration|Step|Stop"
_CANVAS_TOOLS = "Add Filter|Add Comment|Arrange|Fit to View|Canvas Alone"


class WindowCommands:
    def __init__(self, window: "StudioWindow") -> None:
        self._window, self._menus, self._session, self._canvas = window, window.menus, window.session, window.canvas
        self.help = HelpWindow(window)
        self._add_file()
        self._add_view()
        self._add_run()
        self._add_tools()
        self._add_help()
        self._add_toolbars()

    def _add_file(self) -> None:
        window, files = self._window, self._window.files
        menu, add = self._menus["File"], partial(self._menus.add, "File")
        add("New", files.new, _Key.New, "new", always)
        add("Open…", files.ask_to_open, _Key.Open, "open", always)
        recent = menu.addMenu("Open Recent")
        menu.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addSeparator()
        add("Save", files.save, _Key.Save, "save")
        add("Save As…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        add("Add Pictures…", lambda: files.ask_for_pictures(not window.has_project), "Ctrl+I", "image", always)
        add("Relink Missing Files…", partial(ask_to_relink, window, self._session), None, "link")
        menu.addSeparator()
        add("Close Project", window.close_project, "Ctrl+W", "home")
        add("Quit", window.close, "Ctrl+Q", None, always)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_projects():
            add_item(menu, str(path), partial(self._window.files.open, path))
        menu.setEnabled(not menu.isEmpty())

    def _add_view(self) -> None:
        view, menu, add = self._canvas.view, self._menus["View"], partial(self._menus.add, "View")
        self._menus.for_canvas(
            add("Fit to View", self._canvas.fit, "F; Home", "fit"),
            add("Zoom In", partial(view.zoom_by, 1.25), "+; =", "zoom_in"),
            add("Zoom Out", partial(view.zoom_by, 0.8), "-", "zoom_out"),
        )
        menu.addSeparator()
        add("Canvas Alone", self._window.workspace.toggle_canvas_alone, "Ctrl+Space", "maximise")
        menu.addMenu(self._menus.panels)
        add("Reset Panels", self._window.workspace.reset, None, "reset")
        add("Switch Dark and Light", _switch_theme, None, "theme", always)

    def _add_run(self) -> None:
        runner, add = self._session.runner, partial(self._menus.add, "Run")
        add("Run", partial(runner.run, Pace.TO_THE_END), "F5").setIcon(icon("run", "good"))
        add("One Iteration", partial(runner.run, Pace.ITERATION), "F6", "iterate")
        add("Step", partial(runner.run, Pace.NODE), "F10", "step")
        add("Stop", runner.stop, "Shift+F5", None, lambda: runner.busy).setIcon(icon("stop", "error"))

    def _add_tools(self) -> None:
        code = self._window.user_code
        self._menus.add("Tools", "New User Filter…", code.ask_for_filter, None, "code")
        self._menus.add("Tools", "Add a File of User Filters…", code.add_existing)
        self._menus["Tools"].addSeparator()

    def _add_help(self) -> None:
        add = partial(self._menus.add, "Help")
        about = "## Glyphwire {}\n\nMachine vision and OCR, by wiring filters. Free under the MIT licence."
        add("Filter Help", self._show_filter_help, "F1", "help", always)
        add("Mouse and Keys", self._show_keys, None, None, always)
        add("About", lambda: self.help.show_page("Glyphwire", about.format(version("glyphwire"))), None, None, always)

    def _show_filter_help(self) -> None:
        session, toolbox = self._session, self._window.toolbox
        selected = session.spec(session.node) if session.node else None
        spec = toolbox.current if toolbox.isAncestorOf(QApplication.focusWidget() or self._window) else selected
        if spec is None:
            self._show_keys()
        else:
            self.help.show_filter(spec)

    def _show_keys(self) -> None:
        keys = [
            (name, action.shortcut().toString()) for name, action in self._menus.actions.items() if action.shortcuts()
        ]
        self.help.show_table("Mouse and Keys", ("What", "How"), [*GESTURES.items(), *keys])

    def _add_toolbars(self) -> None:
        toolbar = self._menus.toolbar
        self._menus.fill(toolbar, _TOOLBAR)
        for name in ("Run", "One Iteration", "Step", "Stop"):
            if isinstance(button := toolbar.widgetForAction(self._menus.actions[name]), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.addWidget(self._window.status)
        tools = QToolBar(iconSize=QSize(16, 16))
        self._menus.fill(tools, _CANVAS_TOOLS)
        self._canvas.breadcrumbs.tools.addWidget(tools)


def _switch_theme() -> None:
    apply_theme("light" if theme.name == "dark" else "dark")
    settings().setValue("theme", theme.name)
