"""Evaluate: the open project against a file of labels."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QLineEdit, QWidget

from glyphwire.engine.program import Program
from glyphwire.gui.session import Session
from glyphwire.gui.teach.job import JobBar, Work, button
from glyphwire.gui.teach.results import Findings, ResultsView
from glyphwire.gui.widgets import column, label, row
from glyphwire.teach.evaluation import evaluate
from glyphwire.teach.labels import read_labels

LABEL_TABLES = "Labels (*.csv *.tsv *.txt *.xlsx)"


class EvaluateDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, windowTitle="Evaluate")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self.labels = QLineEdit(placeholderText="A table with the columns file and text, or a folder of .gt.txt files")
        self.output = QLineEdit("text", maximumWidth=120)
        self.ignore_case, self.ignore_spaces = QCheckBox("Ignore case"), QCheckBox("Ignore spaces")
        self.job, self.results = JobBar("Evaluate", self._work), ResultsView()
        self.report = button("Save Report…", self.results.save_report)
        self.report.setEnabled(False)
        choosers = button("Table…", self._choose_table), button("Folder…", self._choose_folder)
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
        self.resize(QSize(1040, 620).boundedTo(self.screen().availableSize() * 0.92))
        self.labels.returnPressed.connect(self.job.start_button.click)
        self.job.finished.connect(self._show)
        self.results.chosen.connect(lambda chosen: session.show_sample(chosen.file.absolute()))
        self.finished.connect(self.job.close_worker)

    def _choose_table(self) -> None:
        chosen, _ = QFileDialog.getOpenFileName(self, "Choose the labels", str(self._session.folder), LABEL_TABLES)
        self.labels.setText(chosen or self.labels.text())

    def _choose_folder(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, "Choose the labelled pictures", str(self._session.folder))
        self.labels.setText(chosen or self.labels.text())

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
