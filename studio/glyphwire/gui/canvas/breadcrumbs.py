"""The bar over the canvas: the way back out of a macrofilter, and which case, element or iteration is shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSpinBox, QWidget

from glyphwire.gui.categories import GRAPH_ICONS
from glyphwire.gui.session import Session
from glyphwire.gui.state.trail import Trail
from glyphwire.gui.widgets import ShortenedLabel, empty, label, menu_text, tool_button
from glyphwire.project.model import MAIN, GraphKind

_MOST_ITERATIONS = 1_000_000


def case_text(case: str | None) -> str:
    return "otherwise" if case is None else f"case {case}"


class Breadcrumbs(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._crumbs = QHBoxLayout(spacing=0)
        self.case = QComboBox(
            toolTip="The branch of this Variant", sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents
        )
        self.case.activated.connect(lambda: session.go(session.trail.in_case(self.case.currentData())))
        self.run = QSpinBox(minimum=1, keyboardTracking=False, toolTip="Which element or iteration the previews show")
        self.run.valueChanged.connect(lambda number: session.go(session.trail.at_run(number - 1)))
        self.note = ShortenedLabel(role="muted")
        self.tools = QHBoxLayout(spacing=1)
        layout = QHBoxLayout(self, spacing=6)
        layout.setContentsMargins(4, 2, 4, 2)
        layout.addLayout(self._crumbs)
        layout.addWidget(self.case)
        layout.addWidget(self.run)
        layout.addWidget(self.note, 1)
        layout.addLayout(self.tools)
        for signal in (session.place_changed, session.project_changed, session.results_changed):
            signal.connect(self._update)
        self._update()

    def _update(self) -> None:
        trail, graphs = self._session.trail, self._session.project.graphs
        shown = (
            trail.places,
            [graphs[place.graph].kind for place in trail.places],
            list(graphs[trail.place.graph].cases),
        )
        if shown != self._shown:
            self._shown = shown
            self._show_crumbs()
            self._show_cases()
        self._show_runs()
        self.note.setText(self._note())

    def _show_crumbs(self) -> None:
        session = self._session
        empty(self._crumbs)
        if session.trail.entry != MAIN:  # No call leads here, but there is a way back.
            self._add_crumb(MAIN, "home", partial(session.go, Trail()))
            self._crumbs.addWidget(label("|", "muted"))
        for depth, place in enumerate(session.trail.places):
            if depth:
                self._crumbs.addWidget(label("›", "muted"))
            self._add_crumb(
                place.graph, GRAPH_ICONS[session.project.graphs[place.graph].kind], partial(self.back_to, depth)
            )

    def _add_crumb(self, graph: str, icon_name: str, go: Callable[[], None]) -> None:
        self._crumbs.addWidget(tool_button(icon_name, f"Go to {graph}", go, text=menu_text(graph)))

    def back_to(self, depth: int) -> None:
        """The call that was entered is selected again."""
        trail = self._session.trail
        self._session.go(trail.back_to(depth))
        self._session.select([call.node for call in trail.calls[depth : depth + 1]])

    def _show_cases(self) -> None:
        place = self._session.place
        graph = self._session.project.graphs[place.graph]
        self.case.setVisible(graph.kind == GraphKind.VARIANT)
        self.case.clear()
        for case in (*graph.cases, None):
            self.case.addItem(case_text(case), case)
        self.case.setCurrentIndex([*graph.cases, None].index(place.case))

    def _run_count(self) -> int | None:
        """How often the open body runs. None if only running it to its end would tell."""
        session, trail = self._session, self._session.trail
        if trail.calls:
            caller = trail.follow(session.entry_results, len(trail.calls) - 1)
            return caller.call_count if caller else 0
        return None if session.checked.graphs[trail.entry].loops or self._is_task() else 1

    def _is_task(self) -> bool:
        return self._session.project.graphs[self._session.place.graph].kind == GraphKind.TASK

    def _show_runs(self) -> None:
        trail, count = self._session.trail, self._run_count()
        index = trail.calls[-1].number if trail.calls else trail.iteration
        self.run.blockSignals(True)
        self.run.setMaximum(max(index + 1, _MOST_ITERATIONS if count is None else count))
        self.run.setValue(index + 1)
        self.run.setPrefix("Iteration " if self._is_task() or not trail.calls else "Element ")
        self.run.setSuffix("" if count is None else f" of {count:,}")
        self.run.blockSignals(False)
        self.run.setVisible(count is None or count > 1 or index > 0)

    def _note(self) -> str:
        session = self._session
        ran = session.trail.follow(session.entry_results)
        if session.stale or session.results or session.runner.in_real_run:
            if not session.body.nodes and not session.body.wires:
                return "Drag a filter from the toolbox, or press Tab to search."
            return "Main does not call this graph, so it runs by itself." * (session.trail.entry != MAIN)
        if ran and ran.place.graph == session.place.graph:
            return f"No results here: this time “{case_text(ran.place.case)}” ran."
        return "No results here: the call did not run for this picture."
