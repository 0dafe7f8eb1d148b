"""An editor for a value of any type that a project can store."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from PySide6.QtWidgets import QToolButton, QWidget

from glyphwire.gui.dialogs import choose_files
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.properties.form import Form
from glyphwire.gui.properties.simple_editors import (
    BoolEditor,
    ChoiceEditor,
    Context,
    Editor,
    FileEditor,
    JsonEditor,
    MaskSummary,
    NumberEditor,
    TextEditor,
)
from glyphwire.gui.widgets import ShortenedLabel, column, empty, icon_button, row, tip
from glyphwire_filters.core import FilterError, Mask
from glyphwire_filters.core.spec import REQUIRED, Hint, Port, Range
from glyphwire_filters.core.types import (
    BOOL,
    FILE,
    INTEGER,
    REAL,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    definite,
    element_type,
    fields_of,
    is_enum,
)
from glyphwire_filters.core.values import from_json, to_json

_LONGEST_LISTED_ARRAY = 40


def make_editor(port: Port, context: Context) -> Editor:
    if port.allows_auto or isinstance(port.type, Conditional):
        return OptionalEditor(port, context)
    if element_type(port.type) == Scalar(Mask):
        return MaskSummary(port, context)
    if isinstance(port.type, ArrayOf):
        return ArrayEditor(port, context)
    if is_enum(port.type):
        return ChoiceEditor(port, context)
    if isinstance(port.type, Scalar) and fields_of(port.type.cls):
        return StructureEditor(port, context)
    simple: dict[PortType, type[Editor]] = {
        BOOL: BoolEditor,
        INTEGER: NumberEditor,
        REAL: NumberEditor,
        STRING: TextEditor,
        FILE: FileEditor,
    }
    return simple.get(port.type, JsonEditor)(port, context)


def _part(whole: Editor, port: Port, write: Callable[[Any], None]) -> Editor:
    return make_editor(port, replace(whole.context, write=write))


def first_value(port: Port) -> Any:
    """What a value starts as when the user asks for one."""
    if port.default is not REQUIRED and port.default is not None:
        return to_json(port.default)
    plain = definite(port.type)
    if not isinstance(plain, Scalar):
        return [] if isinstance(plain, ArrayOf) else None
    if plain in (INTEGER, REAL):
        limits = port.range or Range()
        return plain.cls(
            next(number for number in (1, limits.low, limits.high) if number is not None and number in limits)
        )
    if is_enum(plain):
        return to_json(next(iter(getattr(plain, "cls", ()))))
    if fields_of(plain.cls):
        return {field.name: None if field.default is None else first_value(field) for field in _field_ports(plain.cls)}
    return False if plain == BOOL else ""


def _field_ports(structure: Any) -> list[Port]:
    hints, ports = get_type_hints(structure, include_extras=True), []
    for name, port_type in fields_of(structure).items():
        marks = get_args(hints[name])[1:] if get_origin(hints[name]) is Annotated else ()
        defaults = getattr(structure, "_field_defaults", None)
        ports.append(
            Port(
                name,
                definite(port_type),
                default=getattr(structure, name, REQUIRED) if defaults is None else defaults.get(name, REQUIRED),
                allows_auto=isinstance(port_type, Conditional),
                range=next((mark for mark in marks if isinstance(mark, Range)), None),
                help=next((mark for mark in marks if isinstance(mark, str)), ""),
            )
        )
    return ports


class OptionalEditor(Editor):
    """A button for Auto, or Nil. Giving a value switches it off."""

    def build(self) -> None:
        self.inner = make_editor(replace(self.port, type=definite(self.port.type), allows_auto=False), self.context)
        self.button = QToolButton(text="Auto" if self.port.allows_auto else "Nil", checkable=True)
        self.button.setProperty("role", "switch")
        self.button.setToolTip("Leave it to the filter" if self.port.allows_auto else "No value")
        self.button.clicked.connect(lambda: self.write_once(None if self.button.isChecked() else self._last_value()))
        self.head = row(self.inner.head, self.button, stretch=self.inner.head, spacing=2)
        self.body = self.inner.body

    def show(self, data: Any) -> None:
        self.data = self.data if data is None else data
        self.button.setChecked(data is None)
        self.inner.show(data)

    def _last_value(self) -> Any:
        if self.data is None and Hint.GREY_LEVEL in self.port.hints:
            return (self.context.white() + 1) // 2 if self.context.white() > 1 else 0.5
        return first_value(self.port) if self.data is None else self.data


class StructureEditor(Editor):
    def build(self) -> None:
        fields = _field_ports(getattr(self.port.type, "cls", None))
        self.fields = {field.name: _part(self, field, partial(self._write_field, field.name)) for field in fields}
        is_pair = len(fields) <= 2 and all(field.type in (INTEGER, REAL) and not field.range for field in fields)
        if is_pair and self.port.default is not None:  # It fits on one line, unless the Auto button is there too.
            for name, editor in self.fields.items():
                editor.head.setToolTip(name)
            self.head = row(*(editor.head for editor in self.fields.values()), spacing=2)
            return
        self.head = ShortenedLabel()
        self.body = form = Form(indent=10)
        for field in fields:
            form.add_value(field.name, self.fields[field.name].head, self.fields[field.name].body, tip(field.help))

    def show(self, data: Any) -> None:
        with suppress(FilterError):  # A hand-written file may leave fields out, or give them as a list.
            data = data if data is None or _has_keys(data, self.fields) else to_json(from_json(data, self.port.type))
        self.data = data if isinstance(data, dict) else None
        for name, editor in self.fields.items():
            editor.show((self.data or {}).get(name))
        if self.body and self.body.parent():
            self.body.setVisible(self.data is not None or self.port.default is REQUIRED)

    def _write_field(self, name: str, data: Any) -> None:
        self.context.write({**(self.data or first_value(self.port)), name: data})


def _has_keys(data: Any, names: dict[str, Editor]) -> bool:
    return isinstance(data, dict) and data.keys() == names.keys()


class ArrayEditor(Editor):
    """A row for each element; a long array is edited as text."""

    def build(self) -> None:
        assert isinstance(self.port.type, ArrayOf)
        self._element = replace(self.port, type=self.port.type.inner, default=REQUIRED)
        self._count = ShortenedLabel(role="muted")
        self.add_button = icon_button("add", "Add files…" if self._takes_files else "Add an element", self._add)
        self.head = row(self._count, self.add_button, stretch=self._count)
        self.body = QWidget()
        self._rows = column(self.body)
        self.elements: list[Editor] = []
        self._as_text: JsonEditor | None = None

    @property
    def _takes_files(self) -> bool:
        return self._element.type == FILE and not self.port.hints & (Hint.FOLDER | Hint.NEW_FILE)

    def show(self, data: Any) -> None:
        self.data = data if isinstance(data, list) else []
        self._count.setText(counted(len(self.data), "element") if isinstance(data, list) else "")
        is_long = len(self.data) > _LONGEST_LISTED_ARRAY
        if is_long != bool(self._as_text) or (not is_long and len(self.data) != len(self.elements)):
            self._make_rows(is_long)
        for editor, element in (
            [(self._as_text, self.data)] if self._as_text else zip(self.elements, self.data, strict=True)
        ):
            editor.show(element)

    def _make_rows(self, is_long: bool) -> None:
        empty(self._rows)
        self._as_text = JsonEditor(self.port, self.context) if is_long else None
        count = 0 if is_long else len(self.data)
        self.elements = [_part(self, self._element, partial(self._write_element, index)) for index in range(count)]
        form = Form(indent=10, name_width=22)
        self._rows.addWidget(self._as_text.head if self._as_text else form)
        for index, editor in enumerate(self.elements):
            remove = icon_button("remove", "Remove this element", partial(self._remove, index))
            form.add_value(str(index), row(editor.head, remove, stretch=editor.head, spacing=1), editor.body)

    def _write_element(self, index: int, data: Any) -> None:
        self.context.write([*self.data[:index], data, *self.data[index + 1 :]])

    def _remove(self, index: int) -> None:
        self.write_once([*self.data[:index], *self.data[index + 1 :]])

    def _add(self) -> None:
        session, added = self.context.session, self.data[-1:] or [first_value(self._element)]
        if self._takes_files:
            added = list(map(session.stored_path, choose_files(self.head, "Add Files", session.usual_folder)))
        self.write_once([*self.data, *added])
