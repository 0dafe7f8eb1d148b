"""The samples and their results as one model, which both the strip and the table show."""

import json
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from glyphwire.engine.batch import VERDICT_OUTPUT, Row, Status
from glyphwire.gui.preview.figures import is_array
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.preview.table import cell_text, sort_key
from glyphwire.gui.session import Session
from glyphwire.gui.tables import NO_INDEX, Index
from glyphwire.gui.theme import colours, icon
from glyphwire.gui.widgets import tip
from glyphwire.gui.workbench.filmstrip.trials import Change, Trial, Trials
from glyphwire.project.model import MAIN, OUTPUTS, Address, Place, Sample
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.types import PortType
from glyphwire_filters.core.values import from_json

Role = Qt.ItemDataRole
_LONGEST_CELL = 200
_MOST_ELEMENTS = _LONGEST_CELL // 3  # No more fit in a cell.
_LOOKS = {Status.OK: ("check", "good"), Status.FAILED: ("close", "error"), Status.ERROR: ("warning", "warning")}

FILTERS: dict[str, Callable[[Sample, Trial | None], bool]] = {
    "All": lambda sample, trial: True,
    "Ok": lambda sample, trial: trial is not None and trial.row.status == Status.OK,
    "Not ok": lambda sample, trial: trial is not None and trial.row.status != Status.OK,
    "Broken": lambda sample, trial: trial is not None and trial.change == Change.BROKEN,
    "Fixed": lambda sample, trial: trial is not None and trial.change == Change.FIXED,
    "Not recorded": lambda sample, trial: not sample.expected,
}


def look_of(trial: Trial) -> tuple[str, str]:
    """The names of a result's icon and colour."""
    return _LOOKS[trial.row.status]


def output_type(session: Session, name: str) -> PortType | None:
    return session.checked.bodies[Place()].target_type(Address(OUTPUTS, name))


def readable(data: Any, port_type: PortType | None) -> Any:
    """A structure, such as a date, in the words that the previews use. Other values stay as they are, to be sorted."""
    if not isinstance(data, dict | list):
        return data
    listed = data[:_MOST_ELEMENTS] if isinstance(data, list) else data
    try:
        value = from_json(listed, port_type) if port_type else None
    except FilterError:  # The JSON of a picture or a region is only a summary.
        value = None
    if value is None:
        return json.dumps(listed, ensure_ascii=False)
    return _listed(value) if isinstance(data, list) else value_text(value)


def _listed(value: Any) -> str:
    return f"[{', '.join(map(_listed, value))}]" if is_array(value) else value_text(value)


def output_text(session: Session, name: str, data: Any) -> str:
    return cell_text(readable(data, output_type(session, name)))[:_LONGEST_CELL]


def name_of(sample: Sample) -> str:
    return sample.file.rpartition("/")[2]


def _remark(session: Session, sample: Sample, row: Row) -> str:
    """What decided the status."""
    if row.error or sample.expected:
        return row.error or "As recorded"
    if VERDICT_OUTPUT in row.outputs:
        return f"{VERDICT_OUTPUT} is {output_text(session, VERDICT_OUTPUT, row.outputs[VERDICT_OUTPUT])}"
    return f"Not checked: nothing is recorded, and no output is named {VERDICT_OUTPUT}"


class SampleModel(QAbstractTableModel):
    def __init__(self, session: Session, trials: Trials) -> None:
        super().__init__(trials)
        self._session, self.trials = session, trials
        self.shown: list[Sample] = []
        self.outputs: list[str] = []
        self._filter, self._search = "All", ""
        self._sorting = -1, Qt.SortOrder.AscendingOrder

    @property
    def titles(self) -> list[str]:
        return ["Picture", "Status", *self.outputs, "ms", "Remark"]

    def trial(self, sample: Sample) -> Trial | None:
        return self.trials.by_file.get(sample.file)

    def narrow(self, filter_name: str, search: str) -> None:
        self._filter, self._search = filter_name, search.strip().casefold()
        self.refresh()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.refresh()

    def refresh(self) -> None:
        """The views keep their place unless other samples or columns are to be shown."""
        project, (column, order) = self._session.project, self._sorting
        outputs, earlier_outputs = list(project.graphs[MAIN].outputs), self.outputs
        self.outputs, shown = outputs, list(project.samples)
        if self._filter != "All":
            shown = [sample for sample in shown if FILTERS[self._filter](sample, self.trial(sample))]
        if self._search:
            shown = [sample for sample in shown if self._search in self._searched_text(sample)]
        if 0 <= column < len(self.titles):
            shown.sort(key=lambda sample: sort_key(self._cell(sample, column)), reverse=bool(order.value))
        if outputs != earlier_outputs or [one.file for one in shown] != [one.file for one in self.shown]:
            self.beginResetModel()
            self.shown = shown
            self.endResetModel()
        self.shown = shown

    def _searched_text(self, sample: Sample) -> str:
        trial = self.trial(sample)
        results = [*self._output_texts(trial).values(), trial.row.error or ""] if trial else []
        return "\n".join((name_of(sample), *results)).casefold()

    def _output_texts(self, trial: Trial) -> dict[str, str]:
        return {name: output_text(self._session, name, data) for name, data in trial.row.outputs.items()}

    def _cell(self, sample: Sample, column: int) -> Any:
        trial, place = self.trial(sample), column - 2
        if column == 0:
            return name_of(sample)
        if trial is None:
            return "not run" if column == 1 else ""
        row = trial.row
        if column == 1:
            return f"{row.status}, {trial.change}" if trial.change else str(row.status)
        if place < len(self.outputs):
            name = self.outputs[place]
            return readable(row.outputs.get(name, ""), output_type(self._session, name))
        if place == len(self.outputs):
            return round(row.ms, 1)
        page = f"Page {row.page} of {len(trial.rows)}. " if len(trial.rows) > 1 else ""
        return page + _remark(self._session, sample, row)

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.outputs) + 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return self.titles[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED_ROLES:
            return None
        sample, column = self.shown[index.row()], index.column()
        if role == Role.DisplayRole:
            return cell_text(self._cell(sample, column))[:_LONGEST_CELL]
        trial = self.trial(sample)
        if role == Role.ToolTipRole:
            results = [f"{name}: {text}" for name, text in self._output_texts(trial).items()] if trial else []
            return tip(sample.file, "\n".join(results), self._cell(sample, len(self.titles) - 1))
        if role == Role.DecorationRole:
            return icon(*look_of(trial)) if trial and column == 1 else None
        if column and not (trial and self.trials.is_current(trial)):
            return colours().faint
        return getattr(colours(), look_of(trial)[1]) if trial and column == 1 else None


_ANSWERED_ROLES = {int(role) for role in (Role.DisplayRole, Role.ToolTipRole, Role.DecorationRole, Role.ForegroundRole)}
