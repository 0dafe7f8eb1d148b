"""The properties of the open graph: its ports, registers and cases, and the project's global parameters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QToolButton

from glyphwire.engine.batch import VERDICT_OUTPUT
from glyphwire.gui.macro_commands import KIND_HELP, ask_for_case, rename_graph
from glyphwire.gui.properties.editors import OptionalEditor, first_value, make_editor
from glyphwire.gui.properties.fields import ChoiceBox, guarded, show_text
from glyphwire.gui.properties.form import NAME_WIDTH, Form, Page, name_field
from glyphwire.gui.properties.simple_editors import Context
from glyphwire.gui.properties.type_box import TypeBox
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import ShortenedLabel, icon_button, label, row
from glyphwire.project import macrofilters
from glyphwire.project.edits import with_graph
from glyphwire.project.model import MAIN, Graph, GraphKind, Place, Terminal
from glyphwire.project.names import unused_name
from glyphwire.project.terminals import (
    Side,
    move_terminal_up,
    remove_terminal,
    rename_terminal,
    set_terminal,
    terminals,
)
from glyphwire_filters.core.spec import Port
from glyphwire_filters.core.types import Conditional, conditional
from glyphwire_filters.core.values import can_be_written

_VERDICT_HELP = f"To have pictures judged, name a Bool output “{VERDICT_OUTPUT}”: false or Nil fails the picture."
_SECTIONS = {  # Title, what one is called, and what to say when there are none.
    Side.INPUTS: ("Inputs", "input", "Wire “new input” on the canvas to a port."),
    Side.OUTPUTS: ("Outputs", "output", "Wire a port to “new output” on the canvas."),
    Side.REGISTERS: ("Registers", "register", "A register carries a value to the next iteration or picture."),
    Side.GLOBALS: ("Global parameters", "parameter", "Any graph can read one, and the command line can set it."),
}


class GraphPage(Page):
    """With `only`, it is the page of one boundary node."""

    def __init__(self, session: Session, only: Side | None = None) -> None:
        super().__init__(session)
        self._name = session.place.graph
        self._sides: Sequence[Side] = [only] if only else list(Side)

    @property
    def _graph(self) -> Graph:
        return self.session.project.graphs[self._name]

    def _terminals(self, side: Side) -> dict[str, Terminal]:
        return dict(terminals(self.session.project, self._name, side))

    def shape(self) -> object:
        ports = [[(name, each.type) for name, each in self._terminals(side).items()] for side in self._sides]
        return self._graph.kind, list(self._graph.cases), ports

    def build(self) -> None:
        self.add(ShortenedLabel(self._name, "title"))
        if len(self._sides) > 1:
            self._add_graph_rows()
        for side in self._sides:
            title, noun, when_empty = _SECTIONS[side]
            self.add_heading(title, partial(self._add_terminal, side, noun), f"Add {noun}")
            for name, terminal in self._terminals(side).items():
                self._add_terminal_rows(side, name, terminal)
            if not self._terminals(side):
                self.add(label(when_empty, "muted", wrap=True))
            if (self._name, side) == (MAIN, Side.OUTPUTS) and VERDICT_OUTPUT not in self._terminals(side):
                self.add(label(_VERDICT_HELP, "muted", wrap=True))

    def _add_graph_rows(self) -> None:
        if self._name == MAIN:
            self.add(label("Select a node to see its properties. These are the graph's own.", "muted", wrap=True))
        else:
            self.add(label(KIND_HELP[self._graph.kind], "muted", wrap=True))
            self.add_value("Name", name_field(self._name, partial(rename_graph, self.session, self._name)))
            self._add_kind()
        description = guarded(QLineEdit(placeholderText="What it is for"))
        description.textEdited.connect(lambda text: self._change("Describe", merge_key=self._name, help=text))
        self.refreshers.append(lambda: show_text(description, self._graph.help))
        self.add_value("Description", description)
        if self._graph.kind == GraphKind.TASK:
            catches = QCheckBox(toolTip="After an error the output `error` tells of it, and the other outputs are Nil.")
            catches.clicked.connect(lambda: self._change("Catch Errors", catches_errors=catches.isChecked()))
            self.refreshers.append(lambda: catches.setChecked(self._graph.catches_errors))
            self.add_value("Catch errors", catches)
        if self._graph.kind == GraphKind.VARIANT:
            self._add_cases()

    def _add_kind(self) -> None:
        kind = ChoiceBox()
        kind.addItems([each.title() for each in GraphKind])
        kind.setCurrentText(self._graph.kind.title())
        kind.setEnabled(not self._graph.cases)
        kind.setToolTip("Remove its cases to change its kind." if self._graph.cases else "")
        kind.textActivated.connect(
            lambda text: self._change("Change Kind", kind=GraphKind(text.lower()), catches_errors=False)
        )
        self.add_value("Kind", kind)

    def _add_cases(self) -> None:
        session = self.session
        self.add_heading("Cases", partial(ask_for_case, self, session, self._name), "Add case")
        for case in self._graph.cases:
            remove = partial(
                session.attempt, "Remove Case", partial(macrofilters.remove_case, graph=self._name, case=case)
            )
            name = ShortenedLabel(case)
            look = icon_button("right", "Open this case", partial(session.go_to, Place(self._name, case)))
            self.add(row(name, look, icon_button("remove", f"Remove case {case}", remove), stretch=name))
        self.add(label("The branch “otherwise” runs when no case matches.", "muted", wrap=True))

    def _change(self, label: str, merge_key: str | None = None, **changes: Any) -> None:
        self.session.apply(
            with_graph(self.session.project, self._name, replace(self._graph, **changes)), label, merge_key
        )

    def _add_terminal_rows(self, side: Side, name: str, terminal: Terminal) -> None:
        session, graph = self.session, self._name
        field = name_field(
            name,
            lambda new: session.attempt("Rename", lambda project: rename_terminal(project, graph, side, name, new)),
        )
        field.setFixedWidth(NAME_WIDTH)
        types = TypeBox(session, terminal.type, partial(self._set_type, side, name), may_follow=side == Side.OUTPUTS)
        remove = partial(session.attempt, f"Remove {name}", lambda project: remove_terminal(project, graph, side, name))
        buttons = [*self._up_buttons(side, name), icon_button("remove", f"Remove {name}", remove)]
        self.add(row(field, types, *buttons, stretch=types, spacing=2))
        if (port := self._value_port(side, name, terminal.type)) is None:
            return
        editor = make_editor(port, Context(session, partial(self._set_value, side, name)))
        if isinstance(editor, OptionalEditor) and not (terminal.type or "").endswith("?"):
            editor.button.setText("None")
        self.refreshers.append(lambda: editor.show(self._terminals(side)[name].value))
        form = Form(indent=10)
        form.add_value(
            {Side.REGISTERS: "at first", Side.GLOBALS: "value"}.get(side, "default"), editor.head, editor.body
        )
        self.add(form)

    def _up_buttons(self, side: Side, name: str) -> list[QToolButton]:
        """One, where the order matters."""
        names = list(self._terminals(side))
        if side not in (Side.INPUTS, Side.OUTPUTS) or len(names) < 2:
            return []
        move = partial(move_terminal_up, graph=self._name, side=side, name=name)
        button = icon_button("up", f"Move {name} up", partial(self.session.attempt, f"Move {name}", move))
        button.setEnabled(name != names[0])
        return [button]

    def _value_port(self, side: Side, name: str, type_name: str | None) -> Port | None:
        """None where no value can be typed."""
        try:
            port_type = self.session.catalog.parse_type(type_name or "")
        except ValueError:
            return None
        is_optional = side in (Side.INPUTS, Side.OUTPUTS)
        return Port(name, conditional(port_type) if is_optional else port_type) if can_be_written(port_type) else None

    def _add_terminal(self, side: Side, noun: str) -> None:
        name = unused_name(noun, {*self._terminals(side), *self.session.project.globals})
        terminal = Terminal() if side == Side.OUTPUTS else Terminal("Integer", 0)
        self.session.attempt(
            f"Add {noun.title()}", lambda project: set_terminal(project, self._name, side, name, terminal)
        )

    def _set_type(self, side: Side, name: str, type_name: str | None) -> None:
        port = self._value_port(side, name, type_name)
        value = first_value(port) if port and not isinstance(port.type, Conditional) else None
        terminal = replace(self._terminals(side)[name], type=type_name, value=value)
        self.session.apply(set_terminal(self.session.project, self._name, side, name, terminal), "Choose Type")

    def _set_value(self, side: Side, name: str, value: Any) -> None:
        terminal = replace(self._terminals(side)[name], value=value)
        project = set_terminal(self.session.project, self._name, side, name, terminal)
        self.session.apply(project, f"Change {name}", merge_key=(self._name, side, name))
