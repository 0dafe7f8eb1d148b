"""The studio's window: the start page, or the workspace of the open project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from glyphwire.gui import theme
from glyphwire.gui.canvas.canvas import Canvas
from glyphwire.gui.dialogs import ToolWindow
from glyphwire.gui.disk.files import ProjectFiles
from glyphwire.gui.disk.recovery import Recovery
from glyphwire.gui.disk.user_code import UserCode
from glyphwire.gui.panels import install_panels
from glyphwire.gui.properties.panel import PropertyPanel
from glyphwire.gui.session import Session
from glyphwire.gui.settings import settings
from glyphwire.gui.shell.explorer import Explorer
from glyphwire.gui.shell.menus import Menus
from glyphwire.gui.shell.node_commands import NodeCommands
from glyphwire.gui.shell.problems import ProblemList
from glyphwire.gui.shell.run_status import RunStatus
from glyphwire.gui.shell.start_page import StartPage
from glyphwire.gui.shell.times import TimeList
from glyphwire.gui.shell.window_commands import WindowCommands
from glyphwire.gui.shell.workspace import Where, Workspace
from glyphwire.gui.toolbox.toolbox import Toolbox

_LARGEST_FIRST_SIZE = QSize(1680, 1000)


class StudioWindow(QMainWindow):
    came_back = Signal()  # From another program, in which the user may have changed or moved a file.
    closing = Signal()  # For panels that have threads to stop.

    def __init__(self) -> None:
        super().__init__(acceptDrops=True, windowIcon=theme.icon("glyphwire"))
        session = self.session = Session()
        session.setParent(self)
        self.files = ProjectFiles(self, session)
        self.recovery = Recovery(session)
        self.user_code = UserCode(self, session, self.files)
        self.canvas = Canvas(session)
        self.toolbox = Toolbox(session)
        self.properties = PropertyPanel(session)
        self.explorer = Explorer(session, self.user_code)
        self.problems = ProblemList(session, self.user_code)
        self.times = TimeList(session)
        self.status = RunStatus(session)
        self.start_page = StartPage()
        self.workspace = Workspace(self.canvas)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)
        self.menus = Menus(self)
        self.node_commands = NodeCommands(self)
        self.commands = WindowCommands(self)
        self._add_own_panels()
        self._connect()
        install_panels(self)
        self.menus.update()
        self._restore_size()
        self._show_title()

    @property
    def has_project(self) -> bool:
        return self._pages.currentWidget() is self.workspace

    def add_dock(self, name: str, title: str, widget: QWidget, where: Where) -> QDockWidget:
        dock = self.workspace.add_dock(name, title, widget, where)
        self.menus.panels.addAction(dock.toggleViewAction())
        return dock

    def raise_dock(self, name: str) -> None:
        self.workspace.docks[name].show()
        self.workspace.docks[name].raise_()

    def close_project(self) -> None:
        if self.files.new():
            self._pages.setCurrentWidget(self.start_page)
            self.menus.update()
            self._show_title()

    def _add_own_panels(self) -> None:
        self.add_dock("toolbox", "Toolbox", self.toolbox, "left")
        self.add_dock("project", "Project", self.explorer, "left")
        self.add_dock("problems", "Problems", self.problems, "left")
        self.add_dock("times", "Times", self.times, "left")
        self.add_dock("properties", "Properties", self.properties, "right")
        files = self.files
        self.start_page.add_task("New project", "new", files.new)
        self.start_page.add_task("New from pictures…", "image", partial(files.ask_for_pictures, starts_project=True))
        self.start_page.add_task("Open a project…", "open", files.ask_to_open)

    def _connect(self) -> None:
        self.session.opened.connect(self._show_workspace)
        self.session.project_changed.connect(self._show_title)
        self.session.file_changed.connect(self._show_title)
        self.start_page.project_chosen.connect(self.files.open)
        self.start_page.example_chosen.connect(self.files.open_example)
        self.toolbox.chosen.connect(self.canvas.add_filter)
        self.came_back.connect(self.problems.look_for_files_again)
        self.problems.counted.connect(self.status.show_problem_count)
        self.problems.led_to_node.connect(self.canvas.reveal_selection)
        self.times.led_to_node.connect(self.canvas.reveal_selection)
        self.status.problems.clicked.connect(lambda: self.raise_dock("problems"))

    def _restore_size(self) -> None:
        geometry = settings().value("window")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_LARGEST_FIRST_SIZE))
            if self.size() == room:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_workspace(self) -> None:
        self._pages.setCurrentWidget(self.workspace)
        self.workspace.lay_out()
        self.canvas.setFocus()

    def _show_title(self) -> None:
        name = f"{self.session.title}{' •' * self.session.modified} – " * self.has_project
        self.setWindowTitle(f"{name}Glyphwire")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.has_project:
            self.came_back.emit()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # A file manager would delete what was moved.
        event.accept()
        # After the drop has ended, or a question would hold up the program that it came from.
        QTimer.singleShot(0, self, lambda: self.files.take(paths, starts_project=not self.has_project))

    def closeEvent(self, event: QCloseEvent) -> None:
        tools = (tool for tool in self.findChildren(ToolWindow) if tool.isVisible())  # Each may ask, too.
        event.setAccepted(all(tool.close() for tool in tools) and self.files.may_discard())
        if event.isAccepted():
            settings().setValue("window", self.saveGeometry())
            self.workspace.remember()
            self.closing.emit()
            self.recovery.close()
            self.session.runner.close()
