"""The outputs that a sample must give: recorded from a run, or typed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from glyphwire.engine.batch import Status
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, column, label, menu_text, set_role
from glyphwire.gui.workbench.filmstrip.sample_model import name_of, output_text, output_type
from glyphwire.gui.workbench.filmstrip.trials import Trial
from glyphwire.project.model import MAIN, Sample
from glyphwire_filters.core.types import STRING, definite


def set_expected(session: Session, expected: Mapping[str, Mapping[str, Any] | None], label: str) -> None:
    """`expected` is by file."""
    samples = session.project.samples
    changed = (replace(one, expected=expected[one.file] or None) if one.file in expected else one for one in samples)
    session.apply(replace(session.project, samples=tuple(changed)), label)


def record(session: Session, samples: Sequence[Sample], trials: Mapping[str, Trial]) -> None:
    """Takes the same outputs as the sample had, or as the other samples have; at first, all of them."""
    usual = {name for sample in session.project.samples for name in sample.expected or ()}
    recorded = {}
    for sample in samples:
        rows = trials[sample.file].rows if sample.file in trials else []
        if rows and all(row.status != Status.ERROR and row.outputs == rows[0].outputs for row in rows):
            wanted, outputs = sample.expected or usual, rows[0].outputs
            names = [name for name in outputs if name in wanted] or outputs
            recorded[sample.file] = {
                name: _with_play(outputs[name], (sample.expected or {}).get(name)) for name in names
            }
    if not session.project.graphs[MAIN].outputs:
        session.message.emit("There is nothing to record: make a port an output of the project first.")
        return
    set_expected(session, recorded, "Record Expected Outputs")
    left_out = len(samples) - len(recorded)
    note = f" Left out: {left_out:,} with an error, or with pages that differ." * bool(left_out)
    session.message.emit(f"Recorded the outputs of {counted(len(recorded), 'sample')}.{note}")


def _with_play(found: Any, earlier: Any) -> Any:
    """A number keeps the play that it was given."""
    has_play = type(found) in (int, float) and isinstance(earlier, dict) and "within" in earlier
    return {**earlier, "about": found} if has_play else found


class ExpectedDialog(QDialog):
    """Where the project reads a sample wrongly, the right answer can be typed."""

    def __init__(self, parent: QWidget, session: Session, sample: Sample, trial: Trial | None) -> None:
        super().__init__(parent, windowTitle="Expected Outputs", minimumWidth=540)
        self._session, self._sample = session, sample
        self.rows: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        found, expected = trial.row.outputs if trial else {}, sample.expected or {}
        form = QWidget()
        grid = QGridLayout(form)
        grid.setHorizontalSpacing(10)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, title in enumerate(("Check", "Expected", "Now")):
            grid.addWidget(label(title, "heading"), 0, place)
            grid.setColumnStretch(place, (0, 3, 2)[place])
        for line, name in enumerate(dict.fromkeys([*session.project.graphs[MAIN].outputs, *expected]), 1):
            tick = QCheckBox(menu_text(name), checked=name in expected)
            field = QLineEdit(maxLength=2**30, placeholderText="Nil")
            field.setText(self._spelt(name, expected.get(name, found.get(name))))
            field.setCursorPosition(0)
            field.textEdited.connect(lambda _, tick=tick: tick.setChecked(True))
            now = StatusLine()
            now.say(output_text(session, name, found[name]) if name in found else "")
            for place, widget in enumerate((tick, field, now)):
                grid.addWidget(widget, line, place)
            self.rows[name] = tick, field
        self.fault = StatusLine(role="error")
        hint = 'Texts are typed as they are, other values as JSON. A number may be {"about": 3, "within": 0.1}.'
        note = label(hint if self.rows else "The project has no outputs yet.", "muted", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column(self, StatusLine(name_of(sample), "title"), form, note, self.fault, self.buttons, margin=12, spacing=8)

    def _is_text(self, name: str) -> bool:
        port_type = output_type(self._session, name)
        return port_type is not None and definite(port_type) == STRING

    def _spelt(self, name: str, data: Any) -> str:
        """An empty field is Nil, so a text that is empty or has several lines is put in quotes."""
        is_bare = self._is_text(name) and isinstance(data, str) and data.isprintable() and data[:1] not in ('"', "")
        return "" if data is None else data if is_bare else json.dumps(data, ensure_ascii=False)

    def accept(self) -> None:
        expected = {}
        for name, (tick, field) in self.rows.items():
            text = field.text()
            set_role(field, "")
            if tick.isChecked():
                try:
                    is_bare = self._is_text(name) and not text.startswith('"')
                    expected[name] = None if not text else text if is_bare else json.loads(text)
                    json.dumps(expected[name], allow_nan=False)
                except (ValueError, RecursionError):
                    set_role(field, "error")
                    self.fault.say(f'{name}: this is not JSON, such as 12, 2.5, true, "text" or [1, 2].', "error")
                    return
        set_expected(self._session, {self._sample.file: expected}, "Change Expected Outputs")
        super().accept()
