"""Shows the page that suits the selection, and under it what is wrong with the selected node."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from glyphwire.gui.properties.form import Page
from glyphwire.gui.properties.formula_page import FormulaPage
from glyphwire.gui.properties.graph_page import GraphPage
from glyphwire.gui.properties.node_page import Extension, NodePage
from glyphwire.gui.reports import node_problems, problem_text
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import column, empty, label
from glyphwire.project.model import FORMULA, GLOBALS, INPUTS, NEXT, OUTPUTS, PREVIOUS
from glyphwire.project.terminals import Side

_SIDES = {
    INPUTS: Side.INPUTS,
    OUTPUTS: Side.OUTPUTS,
    GLOBALS: Side.GLOBALS,
    PREVIOUS: Side.REGISTERS,
    NEXT: Side.REGISTERS,
}
_LONGEST_PROBLEMS = 400


class _SeveralPage(Page):
    def build(self) -> None:
        self.add(label(f"{len(self.session.selection)} nodes", "title"))
        self.add(label("The Node menu can extract them into a macrofilter, frame or bypass them.", "muted", wrap=True))


class PropertyPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.extensions: list[Extension] = []
        self.page = Page(session)
        self._subject: object = None
        self._shape: object = None
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(holder := QWidget())
        self._holder = column(holder, self.page)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Below the page, so that a problem that comes and goes does not move a slider from under the mouse.
        self.problems = label(role="error", wrap=True)
        self.problems.setMargin(8)
        self.problems.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column(self, self._scroll, self.problems, spacing=0)
        self.setMinimumWidth(290)
        for signal in (session.project_changed, session.place_changed, session.selection_changed):
            signal.connect(self._update)
        session.opened.connect(self._forget)
        session.results_changed.connect(self._show_results)
        session.lateness.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _forget(self) -> None:
        self._subject = None

    def _show_results(self) -> None:
        if not self._session.stale:
            self._update()

    def _update(self) -> None:
        session = self._session
        subject = (session.place, session.selection) if self.isVisible() else ()
        if subject != self._subject or self.page.shape() != self._shape:
            if subject != self._subject:
                self._scroll.verticalScrollBar().setValue(0)
            self._subject = subject
            self._replace_page()
        self.page.refresh()
        problems = "\n".join(map(problem_text, node_problems(session, session.node))) if session.node else ""
        self.problems.setText(problems[:_LONGEST_PROBLEMS])
        self.problems.setVisible(bool(problems))

    def _replace_page(self) -> None:
        """The old page goes quietly and later: one of its widgets may be in the middle of making this very edit."""
        for widget in self.page.findChildren(QWidget):
            widget.blockSignals(True)
        empty(self._holder)
        self.page = self._new_page()
        self._shape = self.page.shape()
        self.page.build()
        self._holder.addWidget(self.page)
        self.page.show()

    def _new_page(self) -> Page:
        session, node = self._session, self._session.node
        if not self.isVisible():
            return Page(session)
        if len(session.selection) > 1:
            return _SeveralPage(session)
        if node is None or node in _SIDES:
            return GraphPage(session, _SIDES.get(node or ""))
        return (FormulaPage if session.body.nodes[node].filter == FORMULA else NodePage)(session, node, self.extensions)
