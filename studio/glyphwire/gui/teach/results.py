"""The figures of an evaluation, and its mistakes with their pictures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QScrollArea,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from glyphwire.gui.dialogs import choose_new_file, tell
from glyphwire.gui.preview.summary import thumbnail
from glyphwire.gui.teach.draft import line_of
from glyphwire.gui.theme import colours
from glyphwire.gui.widgets import label, tip
from glyphwire.teach.evaluation import Evaluation
from glyphwire.teach.labels import Label
from glyphwire.teach.outcome import Taught
from glyphwire.teach.report import write_report
from glyphwire.teach.suspects import Suspect
from glyphwire_filters.core import FilterError, Rectangle

_MOST_SHOWN = 300
_PICTURE_SIZE = QSize(200, 44)
_WRONG_ACCEPT = "wrongly accepted"


class Mistake(NamedTuple):
    label: Label
    reading: str
    verdict: str
    picture: QImage | None


@dataclass(frozen=True)
class Findings:
    """Making them loads pictures, so that belongs to the work that is done away from the window's thread."""

    evaluation: Evaluation
    figures: Sequence[tuple[str, str]]
    mistakes: Sequence[Mistake]
    project: Path | None = None  # If one was written.

    @staticmethod
    def of_evaluation(evaluation: Evaluation) -> "Findings":
        return Findings(evaluation, evaluation.summary(), _mistakes(evaluation, (), None))

    @staticmethod
    def of_teaching(taught: Taught, box: Rectangle | None) -> "Findings":
        figures = [*taught.summary(), *(("Note", note) for note in taught.notes)]
        return Findings(taught.evaluation, figures, _mistakes(taught.evaluation, taught.suspects, box), taught.project)


def _mistakes(evaluation: Evaluation, suspects: Sequence[Suspect], box: Rectangle | None) -> list[Mistake]:
    found = {
        result.label: (result.text, result.error or (_WRONG_ACCEPT if result.accepted else "refused"))
        for result in evaluation.mistakes
    }
    for suspect in suspects:
        found.setdefault(suspect.label, (suspect.reading, "label mistyped?"))
    return [Mistake(each, *found[each], _picture(each.file, box)) for each in list(found)[:_MOST_SHOWN]]


def _picture(file: Path, box: Rectangle | None) -> QImage | None:
    with suppress(FilterError):  # Its row says why.
        return thumbnail(line_of(file, box), None, _PICTURE_SIZE.width(), _PICTURE_SIZE.height())
    return None


class ResultsView(QSplitter):
    chosen = Signal(Label)  # Of a mistake that was double-clicked, or had Enter pressed on it.

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False)
        self.evaluation: Evaluation | None = None
        self._mistakes: Sequence[Mistake] = ()
        figures = QScrollArea(widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        figures.setWidget(QWidget())
        self._figures = QFormLayout(figures.widget(), verticalSpacing=7)
        self.table = QTreeWidget(rootIsDecorated=False, iconSize=_PICTURE_SIZE)
        self.table.setHeaderLabels(["Picture", "Label", "Read as", "Outcome"])
        self.table.activated.connect(lambda index: self.chosen.emit(self._mistakes[index.row()].label))
        self.addWidget(figures)
        self.addWidget(self.table)
        self.setSizes([440, 560])

    def show_findings(self, findings: Findings) -> None:
        self.evaluation, mistakes = findings.evaluation, findings.mistakes
        self._mistakes = mistakes
        while self._figures.rowCount():
            self._figures.removeRow(0)
        for title, figure in findings.figures:
            text = label(figure, wrap=True)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._figures.addRow(label(title, "muted"), text)
        self.table.clear()
        self.table.addTopLevelItems(list(map(_row, mistakes)))
        self.table.headerItem().setText(0, f"Mistakes ({len(mistakes)}{'+' * (len(mistakes) == _MOST_SHOWN)})")
        for column in range(self.table.columnCount()):
            self.table.resizeColumnToContents(column)

    def save_report(self) -> None:
        chosen = choose_new_file(self, "Save the Report", Path.cwd() / "report.html", {"Web page": ".html"})
        if chosen and self.evaluation:
            try:
                write_report(self.evaluation, chosen)
            except FilterError as error:
                tell(self, "The report could not be saved", error.cause)


def _row(mistake: Mistake) -> QTreeWidgetItem:
    item = QTreeWidgetItem(["" if mistake.picture else mistake.label.file.name, mistake.label.text, *mistake[1:3]])
    if mistake.picture:
        item.setData(0, Qt.ItemDataRole.DecorationRole, QPixmap.fromImage(mistake.picture))
    item.setToolTip(0, tip(str(mistake.label.file)))
    item.setSizeHint(0, _PICTURE_SIZE + QSize(8, 6))
    item.setForeground(3, colours().error if mistake.verdict == _WRONG_ACCEPT else colours().muted)
    return item
