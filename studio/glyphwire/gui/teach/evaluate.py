"""Evaluate: the open project against a file of labels."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from glyphwire.engine.program import Program
from glyphwire.gui.dialogs import ToolWindow, choose_file, choose_folder, file_kind
from glyphwire.gui.session import Session
from glyphwire.gui.teach.job import JobBar, Work
from glyphwire.gui.teach.results import Findings, ResultsView
from glyphwire.gui.widgets import column, label, push_button, row
from glyphwire.teach.evaluation import evaluate
from glyphwire.teach.labels import read_labels

LABEL_TABLES = file_kind("Labels", ".csv", ".tsv", ".txt", ".xlsx")


class EvaluateDialog(ToolWindow):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Evaluate", QSize(1040, 620))
        self._session = session
        self.labels = QLineEdit(placeholderText="A table with the columns file and text, or a folder of .gt.txt files")
        self.output = QLineEdit("text", maximumWidth=120)
        self.ignore_case, self.ignore_spaces = QCheckBox("Ignore case"), QCheckBox("Ignore spaces")
        self.job, self.results = JobBar("Evaluate", self._work, lambda: session.user_files), ResultsView()
        self.report = push_button("Save Report…", self.results.save_report)
        self.report.setEnabled(False)
        choosers = push_button("Table…", self._choose_table), push_button("Folder…", self._choose_folder)
        layout = column(
            self,
            row(label("Labels"), self.labels, *choosers, stretch=self.labels, spacing=8),
            row(label("Output"), self.output, self.ignore_case, self.ignore_spaces, None, spacing=8),
            self.job,
            self.results,
            row(label("Double-click a mistake to see its picture in the studio.", "muted"), None, self.report),
            margin=14,
            spacing=8,
        )
        layout.setStretchFactor(self.results, 1)
        self.labels.returnPressed.connect(self.job.start_button.click)
        self.job.finished.connect(self._show)
        self.results.chosen.connect(lambda chosen: session.show_sample(chosen.file.absolute()))
        self.finished.connect(self.job.close_worker)

    def _choose_table(self) -> None:
        if chosen := choose_file(self, "Choose the Labels", self._session.usual_folder, LABEL_TABLES):
            self.labels.setText(str(chosen))

    def _choose_folder(self) -> None:
        if chosen := choose_folder(self, "Choose the Labelled Pictures", self._session.usual_folder):
            self.labels.setText(str(chosen))

    def _work(self) -> Work | None:
        if not self.labels.text().strip():
            self.job.show_fault("Choose the labels first.")
            return None
        checked, path, output = self._session.checked, Path(self.labels.text().strip()), self.output.text().strip()
        ignore_case, ignore_spaces = self.ignore_case.isChecked(), self.ignore_spaces.isChecked()

        def work(progress: Callable[[str, float], None]) -> Findings:
            evaluation = evaluate(
                Program(checked),
                read_labels(path),
                lambda done, total: progress(f"Reading picture {done:,} of {total:,}", done / total),
                text_output=output,
                ignore_case=ignore_case,
                ignore_spaces=ignore_spaces,
            )
            return Findings.of_evaluation(evaluation)

        return work

    def _show(self, findings: Findings) -> None:
        self.results.show_findings(findings)
        self.report.setEnabled(True)
