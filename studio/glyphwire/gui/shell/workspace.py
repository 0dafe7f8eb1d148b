"""The canvas with the docks around it, and where each dock starts out."""

from collections import defaultdict
from typing import Literal, TypeAlias

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from glyphwire.gui.settings import settings

Where: TypeAlias = Literal["left", "preview", "bottom", "right"]

_Area = Qt.DockWidgetArea
_Feature = QDockWidget.DockWidgetFeature
_AREAS: dict[Where, _Area] = {
    "left": _Area.TopDockWidgetArea,  # Beside the preview and not the canvas, since graphs are wide.
    "preview": _Area.TopDockWidgetArea,
    "bottom": _Area.BottomDockWidgetArea,
    "right": _Area.RightDockWidgetArea,
}
_WIDTHS: dict[Where, float] = {"left": 0.195, "preview": 0.58, "right": 0.225}  # Shares of the window.
_HEIGHTS: dict[Where, float] = {"preview": 0.405, "bottom": 0.14}


class Workspace(QMainWindow):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setCentralWidget(canvas)
        self.setDockNestingEnabled(True)
        self.setAnimated(False)
        for corner in (Qt.Corner.TopRightCorner, Qt.Corner.BottomRightCorner):
            self.setCorner(corner, _Area.RightDockWidgetArea)
        self.docks: dict[str, QDockWidget] = {}
        self._groups: dict[Where, list[QDockWidget]] = defaultdict(list)
        self._first_state: QByteArray | None = None
        self._state_with_docks: QByteArray | None = None  # While the canvas has the whole window.

    def add_dock(self, name: str, title: str, widget: QWidget, where: Where) -> QDockWidget:
        """Docks in one place become tabs."""
        dock = self.docks[name] = QDockWidget(title, self, objectName=name)
        dock.setWidget(widget)
        if where in ("preview", "bottom"):  # Height is scarcer than width.
            dock.setFeatures(dock.features() | _Feature.DockWidgetVerticalTitleBar)
        if where == "bottom":  # Its title bar has room for one button.
            dock.setFeatures(dock.features() & ~_Feature.DockWidgetFloatable)
        group = self._groups[where]
        self.addDockWidget(_AREAS[where], dock)
        if group:
            self.tabifyDockWidget(group[-1], dock)
            group[0].raise_()
        group.append(dock)
        return dock

    def lay_out(self) -> None:
        """The first time it is shown, when its size is known: as the user left it, or else as it starts out."""
        if self._first_state is None:
            self._share_out_room()
            self._first_state = self.saveState()
            if isinstance(state := settings().value("docks"), QByteArray):
                self.restoreState(state)

    def toggle_canvas_alone(self) -> None:
        if self._state_with_docks is None:
            self._state_with_docks = self.saveState()
            for dock in self.docks.values():
                dock.hide()
        else:
            self.restoreState(self._state_with_docks)
            self._state_with_docks = None

    def reset(self) -> None:
        if self._first_state is not None:
            self._state_with_docks = None
            self.restoreState(self._first_state)
            self._share_out_room()

    def remember(self) -> None:
        if self._first_state is not None:
            settings().setValue("docks", self._state_with_docks or self.saveState())

    def _share_out_room(self) -> None:
        for shares, whole, direction in (
            (_WIDTHS, self.width(), Qt.Orientation.Horizontal),
            (_HEIGHTS, self.height(), Qt.Orientation.Vertical),
        ):
            sizes = [round(whole * share) for share in shares.values()]
            self.resizeDocks([self._groups[where][0] for where in shares], sizes, direction)
