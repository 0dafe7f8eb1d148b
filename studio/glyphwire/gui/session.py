"""What the studio is working on. Every panel reads this one model and listens to its signals."""

import os
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from glyphwire.gui.history import History, Step
from glyphwire.project.model import Address, Body, Place, Project, new_project


class Session(QObject):
    opened = Signal()  # Another project; the signals below follow it.
    project_changed = Signal()  # An edit, an undo or a redo.
    file_changed = Signal()  # The project was saved, perhaps in another folder.
    place_changed = Signal()
    selection_changed = Signal()  # `selection` or `port`.
    sample_changed = Signal()
    results_changed = Signal()  # New results, or `stale` changed.
    edit_requested = Signal(object)  # The Address of an input to edit on the picture.
    pin_requested = Signal(object)  # The Address of a port to keep in a preview of its own.
    message = Signal(str)  # A line for the user.

    def __init__(self) -> None:
        super().__init__()
        self.history = History(new_project())
        self.path: Path | None = None
        self.place = Place()
        self.selection: tuple[str, ...] = ()  # Nodes of `place`.
        self.port: Address | None = None  # A port of the selected node, if the user pointed at one.
        self.sample: Path | None = None  # The picture that previews run on.
        self.stale = True  # The results are of an earlier project or picture.
        self._saved: Project | None = self.project

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def body(self) -> Body:
        return self.project.body(self.place)

    @property
    def node(self) -> str | None:
        """The selected node, if exactly one is."""
        return self.selection[0] if len(self.selection) == 1 else None

    @property
    def folder(self) -> Path:
        """Where the project's relative paths start."""
        return self.path.parent if self.path else Path.home()

    @property
    def modified(self) -> bool:
        return self.project != self._saved

    def stored_path(self, file: Path) -> str:
        """A file as the project spells it."""
        if self.path is None or file.anchor != self.folder.anchor:
            return file.as_posix()
        return Path(os.path.relpath(file, self.folder)).as_posix()

    def value(self, address: Address) -> Any:
        """The latest value of an input or output of a node in `place`. None if it is Nil, or if there is none."""
        return None

    def open(self, project: Project, path: Path | None = None) -> None:
        self.history, self.path, self._saved = History(project), path, project
        self.place, self.selection, self.port = Place(), (), None
        self.sample = self.folder / project.samples[0].file if project.samples else None
        for signal in (self.opened, self.project_changed, self.place_changed, self.selection_changed):
            signal.emit()
        self.sample_changed.emit()

    def apply(self, project: Project, label: str, merge_key: Hashable | None = None) -> None:
        """Make an edit. Edits with the same `merge_key` are one undo step, until `end_gesture` or another edit."""
        if project != self.project:
            self.history.record(Step(project, label, self.place), merge_key)
            self.project_changed.emit()

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def select(self, nodes: Sequence[str], port: Address | None = None) -> None:
        if (tuple(nodes), port) != (self.selection, self.port):
            self.selection, self.port = tuple(nodes), port
            self.selection_changed.emit()

    def show_sample(self, picture: Path | None) -> None:
        if picture != self.sample:
            self.sample = picture
            self.sample_changed.emit()
