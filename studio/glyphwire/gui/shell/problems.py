"""The list of what is wrong. A click on a problem leads to its node, or to what mends it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from glyphwire.engine.files import missing_files
from glyphwire.gui.disk.relink import ask_to_relink
from glyphwire.gui.disk.user_code import UserCode
from glyphwire.gui.session import Session
from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import on_choice, tip
from glyphwire.project.errors import Problem

_ROW = Qt.ItemDataRole.UserRole
_MOST_LISTED = 200
_DELAY_MS = 120


@dataclass(frozen=True)
class _Row:
    text: str
    follow: Callable[[], object]
    icon: str = "error"


class ProblemList(QListWidget):
    counted = Signal(int)
    led_to_node = Signal()

    def __init__(self, session: Session, user_code: UserCode) -> None:
        super().__init__(wordWrap=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff, spacing=2)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._session, self._user_code = session, user_code
        self._texts: list[str] | None = None
        self._samples_seen: object = None
        self._lost_samples: list[Path] = []
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS, timeout=self.update_now)
        for signal in (session.project_changed, session.results_changed):
            signal.connect(self._timer.start)
        on_choice(self, self._follow)

    def look_for_files_again(self) -> None:
        self._samples_seen = None
        self._timer.start()

    def update_now(self) -> None:
        rows = [*self._file_rows(), *self._problem_rows()]
        if [row.text for row in rows] == self._texts:
            return
        self._texts = [row.text for row in rows]
        self.clear()
        for row in rows[:_MOST_LISTED]:
            item = QListWidgetItem(icon(row.icon, row.icon), row.text, self)
            item.setData(_ROW, row)
            item.setToolTip(tip(row.text))
        if not rows:
            QListWidgetItem(icon("check", "good"), "No problems", self).setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.counted.emit(len(rows))

    def _follow(self, item: QListWidgetItem) -> None:
        if row := item.data(_ROW):
            row.follow()

    def _problem_rows(self) -> Iterator[_Row]:
        session = self._session
        found = list(session.checked.problems)
        if not session.code_allowed:
            found = [problem for problem in found if problem not in session.catalog.problems]
            yield _Row(
                "The project's own Python code is not allowed to run. Click to decide.",
                self._user_code.ask_to_allow,
                "warning",
            )
        for results in filter(None, (session.entry_results, session.results)):
            found += (error.problem for error in results.errors.values())
        for problem in dict.fromkeys(found):
            yield _Row(str(problem), partial(self._go_to, problem))
        for problem in session.catalog.plugin_problems:
            yield _Row(str(problem), partial(self._go_to, problem), "warning")

    def _file_rows(self) -> Iterator[_Row]:
        session, checked = self._session, self._session.checked
        if (samples := (session.project.samples, session.folder)) != self._samples_seen:  # There may be thousands.
            self._samples_seen = samples
            self._lost_samples = [path for _, path in missing_files(replace(checked, bodies={}))]
        lost = [
            (f"{path.name} is missing", path)
            for _, path in missing_files(replace(checked, project=replace(session.project, samples=())))
        ]
        if samples_lost := self._lost_samples:
            others = f", and {len(samples_lost) - 1:,} more" * (len(samples_lost) > 1)
            lost.append((f"The sample {samples_lost[0].name} is missing{others}", samples_lost[0]))
        for text, path in dict.fromkeys(lost):
            yield _Row(f"{text}. Click to relink.", partial(ask_to_relink, self, session, path), "warning")

    def _go_to(self, problem: Problem) -> None:
        session = self._session
        if (place := problem.place or session.place) in session.checked.bodies:
            session.go_to(place, problem.node)
            self.led_to_node.emit()
