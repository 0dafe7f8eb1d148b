"""Stepping through the project's samples."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from glyphwire.gui.locate.live_view import open_live_view
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, column, row, tool_button
from glyphwire.project.model import Sample


def is_shown(sample: Sample, session: Session) -> bool:
    shown = session.sample
    is_named_alike = shown is not None and sample.file.endswith(shown.name)  # Cheaper than a path for each of many.
    return is_named_alike and os.path.normpath(session.folder / sample.file) == os.path.normpath(shown or "")


def place_among(samples: Sequence[Sample], session: Session) -> int | None:
    """Which of these samples is shown."""
    return next((place for place, sample in enumerate(samples) if is_shown(sample, session)), None)


def step_through(samples: Sequence[Sample], session: Session, by: int) -> None:
    """Through the pages of a sample, and then to the first page of the next."""
    if samples and not session.turn_page(by):
        place = place_among(samples, session)
        session.show_sample(session.folder / samples[0 if place is None else (place + by) % len(samples)].file)


class SampleStepper(QWidget):
    def __init__(self, session: Session, step: Callable[[int], None]) -> None:
        super().__init__()
        self._session = session
        self.name = StatusLine()
        self.back = tool_button("left", "Previous (Page Up)", partial(step, -1))
        self.on = tool_button("right", "Next (Page Down)", partial(step, 1))
        self.back.setShortcut(QKeySequence(Qt.Key.Key_PageUp))
        self.on.setShortcut(QKeySequence(Qt.Key.Key_PageDown))
        grab = tool_button("camera", "Grab frames from a camera", lambda: open_live_view(self.window(), session))
        column(self, row(self.back, self.on, grab, self.name, stretch=self.name, spacing=2))

    def refresh(self, detail: str = "") -> None:
        session, place = self._session, place_among(self._session.project.samples, self._session)
        count = f"  ({place + 1} of {len(session.project.samples):,})" if place is not None else ""
        self.name.say(f"{session.sample_name}{count}{detail}" if session.sample else "No sample picture", "")
