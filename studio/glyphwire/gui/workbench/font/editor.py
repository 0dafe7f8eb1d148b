"""The OCR model editor: collect samples, tidy them, train, see the confusions, and give the font to the reader."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QProgressBar, QSplitter, QWidget

from glyphwire.gui.dialogs import ask, tell
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, bar, column, push_button, row, set_role
from glyphwire.gui.workbench.font.backup import SampleBackup
from glyphwire.gui.workbench.font.browser import SampleBrowser
from glyphwire.gui.workbench.font.collector import Collector
from glyphwire.gui.workbench.font.draft import FontDraft
from glyphwire.gui.workbench.font.recipe import RecipePanel
from glyphwire.gui.workbench.font.storing import own_model, use_model
from glyphwire.gui.workbench.node_dialog import NodeDialog
from glyphwire.project.model import Address
from glyphwire_filters.core import FilterError


class FontEditor(NodeDialog):
    """It holds work that is in no project yet, so the window behind it waits until it is closed."""

    def __init__(self, parent: QWidget, session: Session, node: str, ensure_saved: Callable[[], bool]) -> None:
        super().__init__(parent, session, node, "Font Editor", QSize(1180, 690))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self._ensure_saved = ensure_saved
        self._saves_when_trained = False
        try:
            model, fault = own_model(session, node), ""
        except FilterError as error:
            model, fault = None, f"The reader's font cannot be opened, so this is a new one: {error.cause}"
        self.draft = FontDraft(self, model)
        characters = Address(node, next(iter(session.checked_body.nodes[node].input_types)))
        self.collector, self.browser = Collector(session, characters, self.draft), SampleBrowser(self.draft)
        self.recipe = RecipePanel(session, self.draft)
        samples = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        samples.addWidget(self.collector)
        samples.addWidget(self.browser)
        samples.setSizes([2600, 3700])
        column(self, row(samples, self.recipe, stretch=samples, spacing=0), self._footer(), spacing=0)
        self.browser.current_changed.connect(self._show_glyph)
        self.draft.changed.connect(self._refresh)
        self.draft.progressed.connect(self._show_progress)
        self.draft.failed.connect(self._show_fault)
        self.dim_while_late(self.collector.view)
        self._refresh()
        self.backup = SampleBackup(self.draft, f"{session.path} {session.place} {node}")
        if self.backup.restore():
            self.status.say("The samples that were not saved last time are back. Ctrl+Z drops them.", "warning")
        elif fault:
            self.status.say(fault, "warning")
        self.collector.text.setFocus()

    def _footer(self) -> QWidget:
        self.train, self.save = push_button("Train", self._train_or_stop), push_button("Save and Use", self.accept)
        cancel = push_button("Cancel", self.reject)
        self.save.setToolTip("Save the font in the project's folder, and set it on the reader")
        self.progress, self.status = QProgressBar(maximumWidth=220), StatusLine()
        footer = bar(self.train, self.progress, self.status, self.save, cancel, stretch=self.status, spacing=8)
        footer.setContentsMargins(8, 6, 8, 8)
        return footer

    def undo(self) -> None:
        self.draft.undo()

    def redo(self) -> None:
        self.draft.redo()

    def _train_or_stop(self) -> None:
        self._saves_when_trained = False
        self.progress.setValue(0)
        self.draft.stop() if self.draft.is_training else self.draft.train()

    def _show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    def _show_fault(self, cause: str) -> None:
        self._saves_when_trained = False
        self.status.say(f"Training failed: {cause}", "error")

    def _show_glyph(self) -> None:
        self.recipe.preview.show_sample(self.browser.current, self.draft.recipe)

    def _refresh(self) -> None:
        draft = self.draft
        characters = {sample.character for sample in draft.samples}
        self.train.setText("Stop" if draft.is_training else "Train")
        self.train.setEnabled(len(characters) > 1 or draft.is_training)
        self.save.setEnabled(len(characters) > 1 and not draft.is_training)
        set_role(self.train, "primary" * (not draft.is_trained))
        set_role(self.save, "primary" * draft.is_trained)
        self.progress.setVisible(draft.is_training)
        self.status.say(*self._state(len(characters)))
        self._show_glyph()
        if self._saves_when_trained and draft.is_trained:
            self._saves_when_trained = False
            self.accept()

    def _state(self, characters: int) -> tuple[str, str]:
        draft, model = self.draft, self.draft.model
        counts = f"{counted(len(draft.samples), 'sample')} of {counted(characters, 'character')}."
        if draft.is_training:
            return "Training…", "muted"
        if characters < 2:
            return "A font needs samples of at least two characters.", "muted"
        if model is None or not draft.is_trained:
            return f"{counts} {'Changed since the last training.' if model else 'Not trained yet.'}", "muted"
        if model.accuracy is None:
            return (
                f"Trained on {counts} Too few to hold any out for a test: add more to learn how well it reads.",
                "warning",
            )
        right, total = round(model.accuracy * len(model.held_out)), len(model.held_out)
        verdict = f"Trained on {counts} It read {right:,} of {total:,} held-out samples right"
        return (f"{verdict}.", "good") if right == total else (f"{verdict}: see the confusions.", "warning")

    def accept(self) -> None:
        """Samples are kept inside a trained model, so saving trains first."""
        if self.draft.model is None or not self.draft.is_trained:
            self._saves_when_trained = True
            if not self.draft.is_training:
                self.draft.train()
        elif self._ensure_saved():
            try:
                path = use_model(self.session, self.node, self.draft.model)
            except FilterError as error:
                tell(self, "The font was not saved.", error.cause)
            else:
                self.session.message.emit(f"{self.node} now reads with {path.name}.")
                super().accept()

    def reject(self) -> None:
        answer: str | None = "Discard"
        if self.draft.is_modified and self.draft.samples:
            answers = ["Save and Use", "Discard"] if self.save.isEnabled() else ["Discard"]
            answer = ask(
                self, "This font is not saved.", "Its new samples and labels are lost if you discard it.", answers
            )
        if answer == "Discard":
            super().reject()
        elif answer:
            self.accept()

    def done(self, result: int) -> None:
        self.draft.worker.close()
        self.backup.discard()
        super().done(result)
