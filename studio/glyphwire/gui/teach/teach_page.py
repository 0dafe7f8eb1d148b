"""The step that teaches."""

import os
from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from glyphwire.gui.dialogs import ask, choose_new_file
from glyphwire.gui.teach.draft import Draft
from glyphwire.gui.teach.job import JobBar, Work
from glyphwire.gui.teach.results import Findings
from glyphwire.gui.widgets import column, label, push_button, row
from glyphwire.project.file import SUFFIX
from glyphwire.teach.choice import USUAL_WRONG_ACCEPTS
from glyphwire.teach.teaching import teach
from glyphwire_filters.readers.train_deep import INSTALL_TORCH, can_fine_tune


class TeachPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.project = QLineEdit(str(draft.file.with_name(f"reader{SUFFIX}")))
        self.wrong_accepts = QDoubleSpinBox(minimum=0.01, maximum=20, singleStep=0.5, suffix=" %")
        self.wrong_accepts.setValue(100 * USUAL_WRONG_ACCEPTS)
        cost = "takes a few minutes" if can_fine_tune() else f"needs PyTorch: {INSTALL_TORCH}"
        self.fine_tunes = QCheckBox(f"Fine-tune the deep reader too ({cost})", checked=can_fine_tune())
        self.fine_tunes.setEnabled(can_fine_tune())
        settings = QWidget()
        form = QFormLayout(settings, verticalSpacing=10)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(
            "Write the project to", row(self.project, push_button("Choose…", self._choose), stretch=self.project)
        )
        meaning = label("of the accepted readings. Less means more refusals.", "muted")
        form.addRow("Wrong accepts, at most", row(self.wrong_accepts, meaning, None, spacing=8))
        form.addRow("", self.fine_tunes)
        self.job = JobBar("Teach", self._work)
        self.job.busy_changed.connect(lambda: settings.setEnabled(not self.job.busy))
        column(self, settings, self.job, spacing=18).addStretch(1)
        self.setFocusProxy(self.job.start_button)

    def _choose(self) -> None:
        near, kinds = self._draft.file.parent / self.project.text(), {"Glyphwire projects": SUFFIX}
        if chosen := choose_new_file(self, "Write the Project To", near, kinds, asks_to_replace=False):  # Teach asks.
            self.project.setText(str(chosen))

    def _work(self) -> Work | None:
        path = self._draft.file.parent / (self.project.text().strip().removesuffix(SUFFIX) + SUFFIX)
        overwrite = os.path.exists(path)  # noqa: PTH110 - Path.exists raises on a name that is too long.
        if overwrite and not ask(self, f"Replace {path.name}?", "Its models are replaced too.", ("Replace",)):
            return None
        labels, box, share = self._draft.labels, self._draft.box, self.wrong_accepts.value() / 100
        steps = None if self.fine_tunes.isChecked() else 0

        def work(progress: Callable[[str, float], None]) -> Findings:
            taught = teach(
                labels, path, box=box, max_wrong_accepts=share, steps=steps, overwrite=overwrite, progress=progress
            )
            return Findings.of_teaching(taught, box)

        return work
