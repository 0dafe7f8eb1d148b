"""The properties of one filter or macrofilter call: a row for each port."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from glyphwire.engine.entry import Entry
from glyphwire.engine.generics import variables_of
from glyphwire.gui import editing
from glyphwire.gui.port_menu import can_be_hidden, fill_port_menu, is_shown
from glyphwire.gui.preview.editors.sketch import can_draw
from glyphwire.gui.preview.figures import is_picture
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.properties.editors import make_editor
from glyphwire.gui.properties.form import Page, name_field
from glyphwire.gui.properties.simple_editors import Context, Editor
from glyphwire.gui.properties.type_box import TypeBox
from glyphwire.gui.reports import node_problems
from glyphwire.gui.session import Session
from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import ShortenedLabel, StatusLine, icon_button, label, popup_menu, row, set_role, tip
from glyphwire.project import edits
from glyphwire.project.model import Address
from glyphwire_filters.core.image import full_scale
from glyphwire_filters.core.spec import REQUIRED, NodeSpec, Port
from glyphwire_filters.core.values import can_be_written

Extension: TypeAlias = Callable[[Session, str], QWidget | None]
"""Gives a widget to show above a node's ports, if it has one for that node."""


_OVERRIDDEN_BY = {"inFont": ("inModelFile", "inOcrModel")}


class NodePage(Page):
    def __init__(self, session: Session, node: str, extensions: Sequence[Extension]) -> None:
        super().__init__(session)
        self.node, self._extensions = node, extensions
        self.editors: dict[str, Editor] = {}
        self.buttons: dict[tuple[str, str], QToolButton] = {}  # By port and purpose.

    def shape(self) -> object:
        checked, wires = self.session.checked_body.nodes[self.node], self.session.checked_body.wires
        assert checked.node
        wired = {target: source for target, source in wires.items() if target.node == self.node}
        outputs = [port.name for port in checked.spec.outputs] if checked.spec else None
        return checked.node.filter, checked.node.types, checked.input_types, outputs, wired, self.session.catalog

    def build(self) -> None:
        spec = self.session.spec(self.node)
        self.add_header(spec)
        if spec is None:
            return
        for extension in self._extensions:
            if widget := extension(self.session, self.node):
                self.add(widget)
        self._add_type_choices(spec)
        for title, ports, add in (("Inputs", spec.inputs, self.add_input), ("Outputs", spec.outputs, self._add_output)):
            if ports:
                self.add_heading(title)
            for port in ports:
                add(port)

    def add_header(self, spec: NodeSpec | None) -> None:
        session = self.session
        self.add(ShortenedLabel(session.body.nodes[self.node].filter, "title"))
        if spec and spec.summary:
            self.add(label(spec.summary.replace("`", ""), "muted", wrap=True))
        self.add_value("Name", name_field(self.node, partial(editing.rename, session, self.node)))
        if spec and spec.picture_source:
            note = label("The current sample stands in for this node's picture.", "warning", wrap=True)
            self.add(note)
            self.refreshers.append(lambda: note.setVisible(self._is_replaced_by_sample()))

    def _is_replaced_by_sample(self) -> bool:
        session = self.session
        is_entry = session.sample is not None and not session.trail.calls
        return is_entry and Entry(session.checked, session.trail.entry).source_node == self.node

    def _add_type_choices(self, spec: NodeSpec) -> None:
        session = self.session
        for variable in variables_of(spec):
            chosen = session.body.nodes[self.node].types.get(variable.name)
            box = TypeBox(
                session, chosen, partial(self._choose_type, variable.name), True, list(map(str, variable.choices))
            )
            self.add_value("Type" if len(variables_of(spec)) == 1 else f"Type {variable.name}", box)

    def _choose_type(self, variable: str, name: str | None) -> None:
        session = self.session
        types = edits.without(session.body.nodes[self.node].types, {variable}) | ({variable: name} if name else {})
        session.apply(edits.change_node(session.project, session.place, self.node, types=types), "Choose Type")

    def add_input(self, port: Port, caption: str = "") -> None:
        session, address = self.session, Address(self.node, port.name)
        port = replace(port, type=session.checked_body.target_type(address) or port.type)
        head, body, buttons = self._input_widgets(port, address)
        if port.name in _OVERRIDDEN_BY:
            head = self._unless_overridden(head, _OVERRIDDEN_BY[port.name])
        head = row(head, *buttons, self._port_button(address, is_output=False), stretch=head, spacing=1)
        title = self._add_port_row(port, head, body)
        title.setText(caption or port.name)
        self.refreshers.append(lambda: set_role(title, "error" * self._is_faulty(port.name)))

    def _unless_overridden(self, editor: QWidget, others: Sequence[str]) -> QWidget:
        """An input that the filter ignores while another is given says so, in place of its value."""
        note = StatusLine()

        def refresh() -> None:
            wires, checked = self.session.checked_body.wires, self.session.checked_body.nodes[self.node]
            given = [
                port for port in others if Address(self.node, port) in wires or editing.stored_value(checked, port)
            ]
            note.say(f"see {given[0]}" if given else "")
            note.setVisible(bool(given))
            editor.setVisible(not given)

        self.refreshers.append(refresh)
        return row(editor, note)

    def _is_faulty(self, port: str) -> bool:
        return any(problem.port == port for problem in node_problems(self.session, self.node))

    def _input_widgets(self, port: Port, address: Address) -> tuple[QWidget, QWidget | None, list[QToolButton]]:
        session = self.session
        if source := session.checked_body.wires.get(address):
            origin = ShortenedLabel(f"← {source}", "muted")
            origin.setToolTip(tip(str(source)))
            return origin, None, []
        if not can_be_written(port.type):
            return ShortenedLabel("needs a wire" if port.default is REQUIRED else "not wired", "muted"), None, []
        context = Context(session, partial(self._write, address), partial(self._white, address))
        editor = self.editors[port.name] = make_editor(port, context)
        self.refreshers.append(
            lambda: editor.show(editing.stored_value(session.checked_body.nodes[self.node], port.name))
        )
        if not can_draw(port.type):
            return editor.head, editor.body, []
        draw = self.buttons[port.name, "draw"] = icon_button(
            "edit", "Draw it on the picture", partial(session.edit_requested.emit, address)
        )
        draw.setIcon(icon("edit", "accent"))
        return editor.head, editor.body, [draw]

    def _write(self, address: Address, data: Any) -> None:
        self.session.set_parameter(address, data, merge_key=(self.session.place, address))

    def _white(self, address: Address) -> float:
        results = self.session.results
        picture = results.picture(address) if results and self.node in results.body.nodes else None
        return full_scale(picture) if picture is not None and is_picture(picture) else 255.0

    def _add_output(self, port: Port) -> None:
        session, address = self.session, Address(self.node, port.name)
        value = ShortenedLabel(role="muted")
        output = icon_button(
            "output", f"Make it an output of {session.place.graph}", partial(editing.toggle_output, session, address)
        )
        output.setCheckable(True)
        self.buttons[port.name, "output"] = output
        look = icon_button("eye", "Preview it", lambda: session.select([self.node], address))
        self._add_port_row(
            port, row(value, look, output, self._port_button(address, True), stretch=value, spacing=1), None
        )

        def refresh() -> None:
            has_value = session.results and session.results.has(address)
            value.setText(value_text(session.value(address)) if has_value else str(session.port_type(address) or ""))
            value.setToolTip(tip(value.text()))
            value.setEnabled(not session.lateness.is_late)
            output.setChecked(bool(editing.outputs_fed_by(session, address)))

        self.refreshers.append(refresh)

    def _port_button(self, address: Address, is_output: bool) -> QToolButton:
        session = self.session
        button = self.buttons[address.port, "show"] = icon_button(
            "port", "Show this port on the canvas", lambda: editing.show_port(session, address, button.isChecked())
        )
        button.setCheckable(True)

        def refresh() -> None:
            button.setEnabled(can_be_hidden(session, address, is_output))
            button.setChecked(button.isEnabled() and is_shown(session, address, is_output))

        self.refreshers.append(refresh)
        return button

    def _add_port_row(self, port: Port, head: QWidget, body: QWidget | None) -> ShortenedLabel:
        hint = tip(
            f"{port.name}: {port.type}",
            port.help,
            f"It must be {port.range}." if port.range else "",
            "Right-click for more.",
        )
        title = self.add_value(port.name, head, body, hint)
        if line := title.parentWidget():
            line.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            line.customContextMenuRequested.connect(lambda: self._open_menu(Address(self.node, port.name)))
        return title

    def _open_menu(self, address: Address) -> None:
        with popup_menu(self) as menu:
            fill_port_menu(menu, self.session, address)
