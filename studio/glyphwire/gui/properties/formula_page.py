"""The properties of a formula: its own inputs, and an expression for each output, checked while it is typed."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit, QWidget

from glyphwire.engine.formula import FormulaError, formula_spec
from glyphwire.gui import editing
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.properties.fields import guarded
from glyphwire.gui.properties.form import NAME_WIDTH, name_field
from glyphwire.gui.properties.node_page import NodePage
from glyphwire.gui.properties.type_box import TypeBox
from glyphwire.gui.theme import colours, translucent
from glyphwire.gui.widgets import icon_button, label, row, set_role
from glyphwire.project import edits
from glyphwire.project.model import Address, Formula, Project, Terminal
from glyphwire.project.names import check_new_name, unused_name
from glyphwire_filters.core.spec import Port
from glyphwire_filters.core.types import Variable, element_type


class ExpressionEdit(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText="year > 2012 and box.width < 80")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        guarded(self)

    def sizeHint(self) -> QSize:
        return QSize(100, 3 * self.fontMetrics().lineSpacing() + 16)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # An expression is one line, which wraps.
            super().keyPressEvent(event)

    def underline(self, error: FormulaError | None) -> None:
        marks = []
        if error and (text := self.toPlainText()):
            start = min(error.position, len(text) - 1)
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, n=start)
            cursor.movePosition(
                QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor, max(1, error.length)
            )
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(colours().error)
            style.setBackground(translucent(colours().error, 70))
            marks.append(QTextEdit.ExtraSelection())
            marks[0].cursor, marks[0].format = cursor, style
        self.setExtraSelections(marks)


class FormulaPage(NodePage):
    @property
    def formula(self) -> Formula:
        return self.session.body.nodes[self.node].formula or Formula()

    def shape(self) -> object:
        return super().shape(), self.formula.inputs

    def build(self) -> None:
        session = self.session
        self.expressions: dict[str, ExpressionEdit] = {}
        self.add_header(None)
        self.add(label("Drop a wire on the node to give it an input. F1 lists the functions.", "muted", wrap=True))
        self.add_heading("Inputs", self._add_input, "Add an input")
        for name, terminal in self.formula.inputs.items():
            self._add_port(name, TypeBox(session, terminal.type, partial(self._set_type, name), may_follow=True))
            self.add_input(Port(name, Variable(name), name), caption="   value")
        self.add_heading("Outputs", self._add_expression, "Add an output")
        for name in self.formula.outputs:
            self._add_expression_rows(name)

    def _add_port(self, name: str, beside: QWidget) -> None:
        field = name_field(name, partial(self._rename, name))
        field.setFixedWidth(NAME_WIDTH)
        self.add(
            row(field, beside, icon_button("remove", f"Remove {name}", partial(self._remove, name)), stretch=beside)
        )

    def _add_expression_rows(self, name: str) -> None:
        session, address = self.session, Address(self.node, name)
        output = icon_button(
            "output", f"Make it an output of {session.place.graph}", partial(editing.toggle_output, session, address)
        )
        output.setCheckable(True)
        self._add_port(name, row(label("=", "muted"), None, output))
        text = self.expressions[name] = ExpressionEdit()
        text.setPlainText(self.formula.outputs[name])
        text.textChanged.connect(lambda: self._write_expression(name, text.toPlainText()))
        verdict = label(wrap=True)
        self.add(text)
        self.add(verdict)

        def refresh() -> None:
            if text.toPlainText() != self.formula.outputs[name]:
                text.setPlainText(self.formula.outputs[name])
            error = self._mistake()
            error = error if error and error.output == name else None
            text.underline(error)
            has_value = not error and session.results and session.results.has(address)
            result = f"{session.port_type(address)}: {value_text(session.value(address))}" if has_value else ""
            verdict.setText(f"At character {error.position + 1}: {error.cause}" if error else result)
            set_role(verdict, "error" if error else "muted")
            verdict.setEnabled(bool(error) or not session.lateness.is_late)
            output.setChecked(bool(editing.outputs_fed_by(session, address)))

        self.refreshers.append(refresh)

    def _mistake(self) -> FormulaError | None:
        checked = self.session.checked_body.nodes[self.node]
        if checked.problems and not any(
            isinstance(element_type(each), Variable) for each in checked.input_types.values()
        ):
            try:
                formula_spec(checked.input_types, self.formula.outputs)
            except FormulaError as error:
                return error
        return None

    def _change(self, label: str, merge_key: Address | None = None, **changes: Any) -> None:
        session = self.session
        project = edits.set_formula(session.project, session.place, self.node, replace(self.formula, **changes))
        session.apply(project, label, merge_key)

    def _unused(self, name: str) -> str:
        return unused_name(name, {*self.formula.inputs, *self.formula.outputs})

    def _add_input(self) -> None:
        self._change("Add Input", inputs={**self.formula.inputs, self._unused("x"): Terminal()})

    def _add_expression(self) -> None:
        self._change("Add Output", outputs={**self.formula.outputs, self._unused("result"): ""})

    def _set_type(self, name: str, type_name: str | None) -> None:
        self._change(
            "Choose Type", inputs={**self.formula.inputs, name: replace(self.formula.inputs[name], type=type_name)}
        )

    def _write_expression(self, name: str, text: str) -> None:
        self._change("Change Formula", Address(self.node, name), outputs={**self.formula.outputs, name: text})

    def _remove(self, name: str) -> None:
        inputs, outputs = edits.without(self.formula.inputs, {name}), edits.without(self.formula.outputs, {name})
        self._change(f"Remove {name}", inputs=inputs, outputs=outputs)

    def _rename(self, old: str, new: str) -> None:
        self.session.attempt("Rename", lambda project: self._with_port_renamed(project, old, new))

    def _with_port_renamed(self, project: Project, old: str, new: str) -> Project:
        """Its wires, its value and the expressions that use it follow."""
        place, formula = self.session.place, self.formula
        check_new_name(new, {*formula.inputs, *formula.outputs})
        body = edits.rewired(
            project.body(place), lambda end, _: end._replace(port=new) if end[:2] == (self.node, old) else end
        )
        outputs = {name: _with_name_changed(text, old, new) for name, text in formula.outputs.items()}
        formula = Formula(edits.renamed(formula.inputs, old, new), edits.renamed(outputs, old, new))
        parameters = edits.renamed(body.nodes[self.node].parameters, old, new)
        return edits.change_node(
            edits.with_body(project, place, body), place, self.node, formula=formula, parameters=parameters
        )


def _with_name_changed(expression: str, old: str, new: str) -> str:
    """Not inside quotes, nor where the word is a field or a function."""
    quoted = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    return re.sub(rf"{quoted}|(?<![\w.]){re.escape(old)}\b(?!\s*\()", lambda found: found[1] or new, expression)
