"""The drawing tools of one input, with a hint of what to do next or the selected shape's numbers."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QStackedWidget, QWidget

from glyphwire.gui.preview.editors.numbers import NumberField, ShapeNumbers
from glyphwire.gui.preview.editors.shape_editor import LARGEST_BRUSH, ShapeEditor
from glyphwire.gui.preview.editors.tools import Gesture, Tool
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.widgets import StatusLine, label, row, tool_button

_ROOM_FOR_NUMBERS = 380
_ROOM_FOR_NAME = 80
_HOW_TO_START = "← Pick a shape, then drag on the picture."


class DrawingToolbar(QWidget):
    def __init__(self, editor: ShapeEditor, view: PictureView, title: QWidget) -> None:
        super().__init__()
        self._editor, self._view = editor, view
        select = tool_button(
            "pointer", "Select, move and resize (V). Arrow keys nudge.", partial(self._take, None), True
        )
        self.buttons = {"Select": select}
        for tool in editor.tools:
            hint = f"{tool.name} ({tool.key}). {tool.hint}"
            self.buttons[tool.name] = tool_button(tool.icon, hint, partial(self._take, tool), True)
        self.subtracts = tool_button("subtract", "Subtract the next shapes from the mask", editor.set_subtracts, True)
        self.subtracts.setVisible(editor.kind.is_mask)
        self.delete = tool_button("delete", "Delete the selected shape (Del)", editor.delete)
        self.clear = tool_button("reset", "Remove all the shapes", editor.clear)
        self.clear.setVisible(editor.kind.holds_many)
        self.hint, self.numbers, self.brush = StatusLine(), ShapeNumbers(editor), NumberField(0.5, LARGEST_BRUSH)
        self.brush.edited.connect(lambda: editor.set_brush_radius(self.brush.value()))
        self._brush_row = row(label("Radius", "muted"), self.brush)
        self._tools = row(title, *self.buttons.values(), self.subtracts, self.delete, self.clear, None, spacing=1)
        self._pages = QStackedWidget()
        self._pages.addWidget(row(self._brush_row, self.hint, stretch=self.hint, spacing=8))
        self._pages.addWidget(self.numbers)
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._layout.setContentsMargins(8, 0, 6, 3)
        self._layout.setSpacing(2)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._layout.addWidget(self._tools)
        self._layout.addWidget(self._pages, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        editor.changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._tools.minimumSizeHint().width() + 14, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow preview has the numbers under the tools."""
        is_wide = (
            self.width()
            >= self._tools.sizeHint().width() + _ROOM_FOR_NUMBERS + _ROOM_FOR_NAME * self._editor.kind.has_fields
        )
        self._layout.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._pages.setContentsMargins(8 * is_wide, 0, 0, 0)

    def _take(self, tool: Tool | None, _is_checked: bool) -> None:
        self._editor.take(tool)
        self._view.setFocus()

    def _refresh(self) -> None:
        editor, tool = self._editor, self._editor.tool
        for name, button in self.buttons.items():
            button.setChecked(name == (tool.name if tool else "Select"))
        self.subtracts.setChecked(editor.subtracts)
        self.delete.setEnabled(editor.shape is not None)
        self.clear.setEnabled(bool(editor.items))
        self._brush_row.setVisible(bool(tool and tool.gesture == Gesture.STROKE))
        if not self.brush.is_being_typed_in:
            self.brush.show_number(editor.brush_radius)
        self._pages.setCurrentIndex(int(not tool and editor.shape is not None))
        if editor.shape is not None:
            self.numbers.refresh()
        if tool:
            joins = " With Shift it joins the selected field." * bool(editor.field and tool.gesture != Gesture.STROKE)
            self.hint.say("Subtracting. " * editor.subtracts + tool.hint + joins * editor.kind.has_fields, "")
        else:
            self.hint.say("Click a shape to change it, or add another." if editor.items else _HOW_TO_START)
