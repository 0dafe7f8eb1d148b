"""The filmstrip's panel: its bar of commands, and the samples as a strip or as a table."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QMenu,
    QProgressBar,
    QSpinBox,
    QStackedWidget,
    QTableView,
    QWidget,
)

from glyphwire.engine.batch import Status
from glyphwire.gui.disk.files import ProjectFiles
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session
from glyphwire.gui.tables import Index, fit_columns, plain_table, selected_rows
from glyphwire.gui.widgets import Placeholder, StatusLine, add_item, bar, column, menu_button, push_button, tool_button
from glyphwire.gui.workbench.filmstrip import commands, expectations
from glyphwire.gui.workbench.filmstrip.sample_model import FILTERS, SampleModel
from glyphwire.gui.workbench.filmstrip.strip import Strip
from glyphwire.gui.workbench.filmstrip.trials import Change, Trials
from glyphwire.gui.workbench.stepping import is_shown, place_among, step_through
from glyphwire.project.model import Sample


class Filmstrip(QWidget):
    def __init__(self, session: Session, files: ProjectFiles) -> None:
        super().__init__()
        self._session, self._files = session, files
        self.trials = Trials(session)
        self.model = SampleModel(session, self.trials)
        self.strip, self.table, self._pages = Strip(session, self.model), QTableView(), QStackedWidget()
        self.table.setModel(self.model)
        plain_table(self.table)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.selection = self.strip.selectionModel()
        self.table.setSelectionModel(self.selection)
        self._measured: object = None
        add_pictures = push_button("Add Pictures…", files.ask_for_pictures)
        add_folder = push_button("Add a Folder…", files.ask_for_folder)
        self._empty = Placeholder(
            "", "No samples yet: they are the pictures to try the project on.", add_pictures, add_folder
        )
        self._none_match = Placeholder("", "No sample matches the filter.")
        for page in (self.strip, self.table, self._empty, self._none_match):
            self._pages.addWidget(page)
        for view in (self.strip, self.table):
            view.installEventFilter(self)
            view.doubleClicked.connect(self.edit_expected)
        column(self, self._bar(), self._pages, spacing=0)
        self.selection.currentChanged.connect(self._show_sample)
        self.model.modelReset.connect(self._follow_sample)
        self.trials.changed.connect(self._refresh)
        session.sample_changed.connect(self._follow_sample)
        session.opened.connect(self._start_afresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(600, 130)

    def _bar(self) -> QWidget:
        adding, recording = QMenu(self), QMenu(self)
        add_item(adding, "Add Pictures…", self._files.ask_for_pictures, "image")
        add_item(adding, "Add a Folder…", self._files.ask_for_folder, "folder")
        recording.aboutToShow.connect(partial(self._fill_menu, recording))
        self.run = tool_button("run_all", "Run the project on every sample", self.trials.run_all, text="Run All")
        self.stop = tool_button("stop", "Stop running the samples", self.trials.stop, text="Stop")
        self.record = menu_button("record", "The outputs that samples must give", recording, text="Expected")
        self.progress = QProgressBar(maximumWidth=130, maximumHeight=18, format="%v / %m")
        self.page = QSpinBox(prefix="Page ", minimum=1, keyboardTracking=False, visible=False)
        self.page.valueChanged.connect(lambda page: self._session.show_sample(self._session.sample, page))
        self.summary = StatusLine()
        self.summary.setContentsMargins(6, 0, 6, 0)
        self.filter, self.search = QComboBox(), QLineEdit(placeholderText="Search", maximumWidth=120, minimumWidth=50)
        self.filter.addItems(list(FILTERS))
        self.filter.setToolTip("Which samples are shown")
        for signal in (self.filter.currentTextChanged, self.search.textChanged):
            signal.connect(self._narrow)
        self.as_table = tool_button("table", "Show the results as a table", lambda _: self._refresh(), True)
        export = partial(commands.export, self, self._session, self.model)
        self.export = tool_button("export", "Export the results that are shown…", export)
        self._need_samples = (
            tool_button("left", "Previous sample (Page Up)", partial(self.step, -1)),
            tool_button("right", "Next sample (Page Down)", partial(self.step, 1)),
            *(self.page, self.run, self.stop, self.record, self.progress, self.summary),
            *(self.filter, self.search, self.as_table, self.export),
        )
        return bar(
            menu_button("add", "Add sample pictures", adding),
            *self._need_samples,
            stretch=self.summary,
        )

    def _fill_menu(self, menu: QMenu) -> None:
        menu.clear()
        chosen, everything = self.chosen, self._session.project.samples
        if chosen:
            these = "This Sample" if len(chosen) == 1 else f"These {len(chosen):,} Samples"
            add_item(menu, f"Record the Outputs of {these}", partial(self.record_outputs, chosen), "record")
            add_item(menu, "Type the Expected Outputs…", self.edit_expected, "edit")
        if unrecorded := [sample for sample in everything if not sample.expected]:
            add_item(menu, f"Record All That Have None ({len(unrecorded):,})", partial(self.record_outputs, unrecorded))
        if any(sample.expected for sample in chosen):
            nothing = dict.fromkeys(sample.file for sample in chosen)
            forget = partial(expectations.set_expected, self._session, nothing, "Forget Expected Outputs")
            add_item(menu, "Forget the Expected Outputs", forget)
        menu.addSeparator()
        follows = menu.addAction("Check Again After Each Edit")
        follows.setCheckable(True)
        follows.setChecked(self.trials.follows_edits)
        follows.toggled.connect(self.trials.set_follows_edits)
        if chosen:
            menu.addSeparator()
            add_item(menu, "Remove from the Project", partial(commands.remove, self._session, chosen), "delete")

    @property
    def chosen(self) -> list[Sample]:
        return [self.model.shown[row] for row in selected_rows(self.selection)]

    def step(self, by: int) -> None:
        """Through the samples as they are filtered and sorted."""
        step_through(self.model.shown, self._session, by)

    def record_outputs(self, samples: list[Sample]) -> None:
        self.trials.bring_up_to_date(samples, lambda: expectations.record(self._session, samples, self.trials.by_file))

    def edit_expected(self) -> None:
        if chosen := self.chosen:
            dialog = expectations.ExpectedDialog(self, self._session, chosen[0], self.model.trial(chosen[0]))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.open()

    def look_at_files_again(self) -> None:
        self.trials.notice_changed_samples()
        self.strip.thumbnails.forget_changed()
        self.strip.viewport().update()

    def close_work(self) -> None:
        self.trials.close()
        self.strip.thumbnails.forget()
        self.strip.thumbnails.worker.close()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.model.shown:
            self.record.menu().popup(event.globalPos())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Delete removes the selected samples, and not the nodes that are selected on the canvas."""
        if not isinstance(event, QKeyEvent) or event.key() != Qt.Key.Key_Delete:
            return False
        if event.type() == QEvent.Type.KeyPress:
            commands.remove(self._session, self.chosen)
        event.accept()
        return True

    def _narrow(self) -> None:
        self.model.narrow(self.filter.currentText(), self.search.text())
        self._refresh()

    def _start_afresh(self) -> None:
        self.strip.thumbnails.forget()
        self.filter.setCurrentIndex(0)
        self.search.clear()

    def _show_sample(self, index: Index) -> None:
        """At the page that its verdict is about."""
        if index.isValid() and not is_shown(sample := self.model.shown[index.row()], self._session):
            trial = self.model.trial(sample)
            self._session.show_sample(self._session.folder / sample.file, (trial and trial.row.page) or 1)

    def _follow_sample(self) -> None:
        session, row = self._session, place_among(self.model.shown, self._session)
        with QSignalBlocker(self.page):
            self.page.setMaximum(session.page_count)
            self.page.setValue(session.page)
        self.page.setSuffix(f" of {session.page_count:,}")
        self.page.setVisible(session.page_count > 1)
        if row is not None and row != self.selection.currentIndex().row():
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
            self.selection.setCurrentIndex(self.model.index(row, 0), flags)
        self.strip.viewport().update()

    def _refresh(self) -> None:
        self.model.refresh()
        samples, batch = self._session.project.samples, self.trials.batch
        view: QAbstractItemView = self.table if self.as_table.isChecked() else self.strip
        self._pages.setCurrentWidget(view if self.model.shown else self._none_match if samples else self._empty)
        view.viewport().update()
        if view is self.table and self._measured != (columns := (self.model.outputs, bool(self.trials.by_file))):
            self._measured = columns
            fit_columns(self.table)
            self.table.setColumnWidth(1, self.fontMetrics().horizontalAdvance("failed, broken") + 40)
        for widget in self._need_samples:
            widget.setEnabled(bool(samples))
        self.run.setVisible(batch is None)
        self.stop.setVisible(batch is not None)
        self.progress.setVisible(batch is not None)
        if batch:
            self.progress.setRange(0, batch.total)
            self.progress.setValue(batch.done)
        self.summary.say(*self._summary())

    def _summary(self) -> tuple[str, str]:
        if self.trials.obstacle:
            return f"Cannot run: {self.trials.obstacle}", "warning"
        total = len(self._session.project.samples)
        trials = [trial for trial in self.trials.by_file.values() if self.trials.is_current(trial)]
        if not trials:
            return counted(total, "sample") + ", out of date" * bool(self.trials.by_file), "muted"
        counts: Counter[str] = Counter(trial.row.status for trial in trials)
        counts.update(trial.change for trial in trials)
        counts["not run"] = total - len(trials)
        text = " · ".join(f"{counts[kind]:,} {kind}" for kind in (*Status, "not run") if counts[kind])
        if changes := [f"{counts[kind]:,} {kind}" for kind in (Change.BROKEN, Change.FIXED) if counts[kind]]:
            text = f"{', '.join(changes)}: {text}"
        return text, "good" if counts[Status.OK] == len(trials) else "error"
