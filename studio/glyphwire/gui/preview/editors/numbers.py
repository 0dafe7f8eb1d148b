"""The exact numbers of the shape that is selected, and the name of its field."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from glyphwire.gui.preview.editors.handles import numbers, with_number
from glyphwire.gui.preview.editors.shape_editor import ShapeEditor
from glyphwire.gui.preview.editors.sketch import field_names
from glyphwire.gui.properties.fields import NumberBox
from glyphwire.gui.widgets import label, set_role, tool_button
from glyphwire_filters.core.mask import MaskShape
from glyphwire_filters.core.spec import Range

_FARTHEST = 1_000_000
_MOST_NUMBERS = 5
_MEANINGS = {"W": "Width", "H": "Height", "R": "Radius", "Angle": "Angle, in degrees clockwise"}


class NumberField(NumberBox):
    """As narrow as a toolbar needs."""

    def __init__(self, low: float = -_FARTHEST, high: float = _FARTHEST) -> None:
        super().__init__(False, Range(low, high))
        self.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0000.0") + 6)

    @property
    def is_being_typed_in(self) -> bool:
        return self._typed


class ShapeNumbers(QWidget):
    def __init__(self, editor: ShapeEditor) -> None:
        super().__init__()
        self._editor = editor
        self.name = QLineEdit(placeholderText="Field name", maximumWidth=110, minimumWidth=84)
        self.name.setToolTip("The name of this field")
        self.subtracts = tool_button("subtract", "This shape is subtracted from the mask", self._set_subtracts, True)
        self._labels = [label(role="muted") for _ in range(_MOST_NUMBERS)]
        self.fields = [NumberField() for _ in range(_MOST_NUMBERS)]
        layout = QHBoxLayout(self, spacing=3)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.name)
        for place, (caption, field) in enumerate(zip(self._labels, self.fields, strict=True)):
            layout.addWidget(caption)
            layout.addWidget(field)
            field.edited.connect(partial(self._type_number, place))
            field.editingFinished.connect(editor.finished)
        layout.addWidget(self.subtracts)
        layout.addStretch(1)
        self.name.setVisible(editor.kind.has_fields)
        self.name.editingFinished.connect(self._rename)
        self.name.textEdited.connect(lambda: set_role(self.name, "" if self._is_name_free() else "error"))

    def refresh(self) -> None:
        shape = self._editor.shape
        shown = list(numbers(shape, self._editor.corner or 0).items())
        for place, (caption, field) in enumerate(zip(self._labels, self.fields, strict=True)):
            caption.setVisible(place < len(shown))
            field.setVisible(place < len(shown))
            if place < len(shown):
                name, number = shown[place]
                caption.setText("∠" if name == "Angle" else name)
                field.setToolTip(_MEANINGS.get(name, name))
                field.setAccessibleName(field.toolTip())
                if not field.is_being_typed_in:  # Results may arrive meanwhile.
                    field.setMinimum({"W": 1, "H": 1, "R": 0.5}.get(name, -_FARTHEST))
                    field.show_number(round(number, 2))
        self.subtracts.setVisible(isinstance(shape, MaskShape))
        self.subtracts.setChecked(isinstance(shape, MaskShape) and shape.subtract)
        if not self.name.hasFocus():
            self.name.setText(self._editor.field or "")

    def _type_number(self, place: int, number: float) -> None:
        if (shape := self._editor.shape) is not None:
            corner = self._editor.corner or 0
            self._editor.reshape(with_number(shape, list(numbers(shape, corner))[place], number, corner))

    def _set_subtracts(self, subtracts: bool) -> None:
        self._editor.reshape(replace(self._editor.shape, subtract=subtracts))
        self._editor.finished.emit()

    def _is_name_free(self) -> bool:
        name = self.name.text().strip()
        return bool(name) and (name == self._editor.field or name not in field_names(self._editor.items))

    def _rename(self) -> None:
        if self.name.isModified() and self._is_name_free():
            self._editor.rename_field(self.name.text().strip())
        self.name.setText(self._editor.field or "")
        set_role(self.name, "")
