"""The Teach window, which leads through five steps."""

from collections.abc import Callable
from enum import IntEnum
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from glyphwire.gui.dialogs import ToolWindow, ask, choose_file, choose_folder
from glyphwire.gui.teach.box_page import BoxPage
from glyphwire.gui.teach.draft import Draft
from glyphwire.gui.teach.evaluate import LABEL_TABLES
from glyphwire.gui.teach.results import Findings, ResultsView
from glyphwire.gui.teach.teach_page import TeachPage
from glyphwire.gui.teach.texts_page import TextsPage
from glyphwire.gui.theme import colours
from glyphwire.gui.widgets import column, label, push_button, row
from glyphwire.project.errors import ProjectError
from glyphwire.teach.examples import LEAST_EXAMPLES
from glyphwire.teach.labels import Label


class Step(IntEnum):
    PICTURES = 0
    BOX = 1
    TEXTS = 2
    TEACH = 3
    REVIEW = 4


_ADVICE = {
    Step.PICTURES: "Choose pictures of your print, with one line to read in each. Ten give a start; 50 to 200 do best.",
    Step.BOX: "Drag a box that holds the line in every picture. If they show nothing but the line, just go on.",
    Step.TEXTS: f"Type what each picture says, exactly as the reader should give it. Label at least {LEAST_EXAMPLES}.",
    Step.TEACH: "Teach learns from three quarters of the examples, and judges the readers that it tries on the rest.",
    Step.REVIEW: "If a label is wrong, double-click its row, correct it and teach again.",
}


class TeachGuide(ToolWindow):
    def __init__(self, parent: QWidget, open_project: Callable[[Path], bool]) -> None:
        super().__init__(parent, "Teach a Reader", QSize(1080, 660))
        self._open_project = open_project
        self.draft: Draft | None = None
        self._project: Path | None = None
        self.teach_page: TeachPage | None = None
        self.steps = QTabBar(expanding=False, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.steps.setStyleSheet(f"QTabBar::tab:disabled {{ color: {colours().faint.name()} }}")
        for step in Step:
            self.steps.addTab(f"{step + 1}  {step.name.title()}")
        self._advice, self.fault = label(wrap=True), label(role="error", wrap=True)
        self.pages, self._first_page, self.results = QStackedWidget(), self._pictures_page(), ResultsView()
        self.pages.addWidget(self._first_page)
        self.back_button = push_button("Back", lambda: self.steps.setCurrentIndex(self.steps.currentIndex() - 1))
        self.next_button = push_button("Next", lambda: self.steps.setCurrentIndex(self.steps.currentIndex() + 1))
        self.report_button = push_button("Save Report…", self.results.save_report)
        self.open_button = push_button("Open the Project", self._open, role="primary")
        buttons = row(self.back_button, None, self.report_button, self.open_button, self.next_button, spacing=8)
        column(self, self.steps, self._advice, self.pages, buttons, margin=14, spacing=12).setStretchFactor(
            self.pages, 1
        )
        self.steps.currentChanged.connect(self._show_step)
        self.results.chosen.connect(self._correct)
        self._show_step()

    @property
    def page(self) -> QWidget:
        return self.pages.currentWidget()

    @property
    def _is_busy(self) -> bool:
        return bool(self.teach_page and self.teach_page.job.busy)

    def take(self, source: Path) -> None:
        """A folder of pictures, or a table of labels."""
        try:
            self.draft = Draft(source)
        except ProjectError as error:
            self.fault.setText(str(error))
            return
        self.fault.clear()
        self._project, self.teach_page = None, TeachPage(self.draft)
        self.teach_page.job.busy_changed.connect(self._enable_steps)
        self.teach_page.job.finished.connect(self._review)
        self._enable_steps()
        self.steps.setCurrentIndex(Step.BOX)

    def reject(self) -> None:
        if self._is_busy and not ask(self, "Stop teaching?", "No project will be written.", ("Stop",), "Go on"):
            return
        self._keep_typing()
        if self.teach_page:
            self.teach_page.job.close_worker()
        super().reject()

    def _pictures_page(self) -> QWidget:
        page = QWidget()
        self.folder_button = push_button("A Folder of Pictures…", self._choose_folder, role="primary")
        table_button = push_button("A Table of Labels…", self._choose_table)
        tables = (
            "A table is a CSV, TSV or xlsx file with the columns file and text, and perhaps group. It is never changed."
        )
        choices = row(self.folder_button, table_button, None, spacing=8)
        column(page, choices, label(tables, "muted", wrap=True), self.fault, spacing=12).addStretch(1)
        return page

    def _choose_folder(self) -> None:
        if chosen := choose_folder(self, "Choose a Folder of Pictures", Path.cwd()):
            self.take(chosen)

    def _choose_table(self) -> None:
        if chosen := choose_file(self, "Choose the Labels", Path.cwd(), LABEL_TABLES):
            self.take(chosen)

    def _keep_typing(self) -> None:
        if isinstance(self.page, TextsPage):
            self.page.keep_typing()

    def _show_step(self) -> None:
        self._keep_typing()
        step, old = Step(self.steps.currentIndex()), self.page
        page = self._page_for(step)
        self.pages.removeWidget(old)
        if isinstance(old, BoxPage | TextsPage):
            old.deleteLater()
        self.pages.addWidget(page)
        page.setFocus()
        self._advice.setText(_ADVICE[step])
        for only_at_the_end in (self.report_button, self.open_button):
            only_at_the_end.setVisible(step == Step.REVIEW)
        self.next_button.setVisible(step != Step.REVIEW)
        self._enable_steps()

    def _page_for(self, step: Step) -> QWidget:
        """The box and the texts are shown anew each time, since each depends on the steps before it."""
        if step == Step.PICTURES or not (self.draft and self.teach_page):
            return self._first_page
        if step == Step.BOX:
            return BoxPage(self.draft)
        if step == Step.TEXTS:
            page = TextsPage(self.draft)
            page.changed.connect(self._enable_steps)
            return page
        return self.teach_page if step == Step.TEACH else self.results

    def _enable_steps(self) -> None:
        has_texts = self.draft is not None and len(self.draft.labels) >= LEAST_EXAMPLES
        is_ready = (True, self.draft is not None, self.draft is not None, has_texts, self._project is not None)
        current = self.steps.currentIndex()
        for step in Step:
            self.steps.setTabEnabled(step, step == current or (is_ready[step] and not self._is_busy))
        self.back_button.setEnabled(self.steps.isTabEnabled(current - 1))
        self.next_button.setEnabled(self.steps.isTabEnabled(current + 1))

    def _review(self, findings: Findings) -> None:
        self._project = findings.project
        self.results.show_findings(findings)
        self.steps.setTabEnabled(Step.REVIEW, True)
        self.steps.setCurrentIndex(Step.REVIEW)

    def _correct(self, mistaken: Label) -> None:
        self.steps.setCurrentIndex(Step.TEXTS)
        if isinstance(self.page, TextsPage):
            self.page.go_to(mistaken.file)

    def _open(self) -> None:
        if self._project and self._open_project(self._project):
            self.accept()
