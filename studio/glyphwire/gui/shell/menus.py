"""The menu bar: it holds every command by name, and keeps each enabled only while it can be used."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QMenuBar, QSizePolicy, QToolBar

from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import commit_typing, menu_text

if TYPE_CHECKING:
    from glyphwire.gui.window import StudioWindow

_TITLES = ("File", "Edit", "View", "Node", "Run", "Tools", "Help")


def always() -> bool:
    return True


class Menus(QObject):
    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        menu_bar = QMenuBar(sizePolicy=QSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed))
        self._menus = {title: menu_bar.addMenu(f"&{title}") for title in _TITLES}
        self.toolbar = QToolBar(iconSize=QSize(18, 18))
        line = QFrame(objectName="commands")  # One line for both, since height is scarce.
        layout = QHBoxLayout(line, spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(menu_bar, alignment=Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        layout.addWidget(self.toolbar, 1)
        window.setMenuWidget(line)
        self.panels = QMenu("Panels", window)
        self._conditions[self.panels.menuAction()] = lambda: window.has_project
        session = window.session
        for signal in (session.project_changed, session.selection_changed, session.place_changed):
            signal.connect(self.update)
        session.runner.state_changed.connect(self.update)

    def __getitem__(self, title: str) -> QMenu:
        return self._menus[title]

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
        name = text.rstrip("…")
        action = self.actions[name] = self._menus[menu].addAction(text)
        action.triggered.connect(commit_typing)
        action.triggered.connect(lambda: slot())
        if keys:
            action.setShortcuts(
                QKeySequence.listFromString(keys) if isinstance(keys, str) else QKeySequence.keyBindings(keys)
            )
            action.setToolTip(f"{name} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        if icon_name:
            action.setIcon(icon(icon_name))
        self._conditions[action] = when or (lambda: self._window.has_project)
        return action

    def for_canvas(self, *actions: QAction) -> None:
        """Their keys work while the canvas has the focus, and are left to any other panel that has it."""
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._window.canvas.view.addAction(action)

    def update(self) -> None:
        for action, is_possible in self._conditions.items():
            action.setEnabled(bool(is_possible()))
        self.toolbar.setVisible(self._window.has_project)
        history = self._window.session.history
        for name, step in (("Undo", history.to_undo), ("Redo", history.to_redo)):
            self.actions[name].setText(f"{name} {menu_text(step.label)}" if step else name)

    def fill(self, holder: QMenu | QToolBar, names: str) -> None:
        """`names` are parted by |, with none for a separator. A toolbar keeps every command;
        a pop-up menu lists those that can be used now."""
        for name in names.split("|"):
            if not name:
                holder.addSeparator()
            elif isinstance(holder, QToolBar) or self.actions[name].isEnabled():
                holder.addAction(self.actions[name])
