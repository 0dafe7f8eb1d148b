"""New, open and save, with the questions that keep work from being lost."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from glyphwire.engine.check import check_project
from glyphwire.engine.files import moved_to, with_every_parameter
from glyphwire.engine.scope import file_stamp
from glyphwire.gui.dialogs import ask, choose_file, choose_files, choose_folder, choose_new_file, file_kind, tell
from glyphwire.gui.disk.examples import Example
from glyphwire.gui.session import Session
from glyphwire.gui.settings import recent_projects, remember_project
from glyphwire.gui.widgets import commit_typing
from glyphwire.project.errors import ProjectError
from glyphwire.project.file import SUFFIX, read_project, write_project
from glyphwire.project.model import new_project
from glyphwire_filters.core import FilterError
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES, picture_files

_PROJECTS = "Glyphwire projects"
_WATCH_MS = 700


class ProjectFiles(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._stamp: tuple[int, int] | None = None  # Of the file as it was last read or written here.
        session.opened.connect(self._note_file)
        QTimer(self, interval=_WATCH_MS, timeout=self._notice_change_on_disk).start()

    def may_discard(self) -> bool:
        """True once there are no unsaved changes, or the user has let them go."""
        commit_typing()
        if not self._session.modified:
            return True
        question = f"Save the changes to {self._session.title}?"
        answer = ask(self._window, question, "They will be lost otherwise.", ("Save", "Discard"))
        return self.save() if answer == "Save" else answer == "Discard"

    def new(self) -> bool:
        if may_go_on := self.may_discard():
            self._session.open(new_project())
        return may_go_on

    def ask_to_open(self) -> None:
        near = next((path.parent for path in recent_projects()), self._session.usual_folder)
        if chosen := choose_file(self._window, "Open a Project", near, file_kind(_PROJECTS, SUFFIX)):
            self.open(chosen)

    def open(self, path: Path) -> bool:
        if not self.may_discard():
            return False
        try:
            project = read_project(path)
        except ProjectError as error:
            tell(self._window, f"{path.name} cannot be opened", str(error))
            return False
        self._session.open(project, path.absolute())
        return True

    def open_example(self, example: Example) -> None:
        try:
            self.open(example.own_copy())
        except OSError as error:
            tell(self._window, "The example could not be copied", str(error))

    def ask_for_pictures(self, starts_project: bool = False) -> None:
        kind = file_kind("Pictures", *PICTURE_SUFFIXES)
        self.take(choose_files(self._window, "Choose Pictures", self._picture_folder, kind), starts_project)

    def ask_for_folder(self) -> None:
        if chosen := choose_folder(self._window, "Choose a Folder of Pictures", self._picture_folder):
            self.take([chosen], starts_project=False)

    def take(self, paths: Sequence[Path], starts_project: bool) -> None:
        """A project is opened. Pictures, and those in folders, become the samples of a new or of the open project."""
        if projects := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.open(projects[0])
            return
        try:
            files = [file for path in paths for file in (picture_files(path) if path.is_dir() else [path])]
        except FilterError as error:
            tell(self._window, "That folder cannot be read", error.cause)
            return
        pictures = [file for file in files if file.suffix.lower() in PICTURE_SUFFIXES]
        if paths and not pictures:
            tell(self._window, "There are no pictures in that", f"The studio reads {', '.join(PICTURE_SUFFIXES)}.")
        elif pictures and (not starts_project or self.new()):
            self._session.add_samples(pictures)

    def ensure_saved(self) -> bool:
        """For whatever must put a file into the project's folder."""
        return self._session.path is not None or self.save_as()

    def save(self) -> bool:
        path = self._session.path
        if path is None:
            return self.save_as()
        if file_stamp(path) not in (self._stamp, None):
            detail = "Another program has changed it since it was opened here."
            if not ask(self._window, f"Overwrite {path.name}?", detail, ["Overwrite"]):
                return False
        return self.save_to(path)

    def save_as(self) -> bool:
        proposal = self._session.usual_folder / (self._session.title + SUFFIX)
        chosen = choose_new_file(self._window, "Save the Project", proposal, {_PROJECTS: SUFFIX})
        return chosen is not None and self.save_to(chosen)

    def save_to(self, path: Path) -> bool:
        session, path = self._session, path.absolute()
        project = with_every_parameter(session.checked)
        if session.path is None or path.parent != session.folder:
            project = moved_to(check_project(project, session.catalog), path.parent)
        try:
            write_project(project, path)
        except OSError as error:
            tell(self._window, f"{path.name} was not saved", f"{path}: {error.strerror}")
            return False
        session.note_saved(path)
        self._note_file()
        return True

    def _notice_change_on_disk(self) -> None:
        """The other program's version comes in as an edit, so Undo gives back the one that was here."""
        session, path = self._session, self._session.path
        if path is None or file_stamp(path) == self._stamp or QApplication.activeModalWidget():
            return
        self._stamp = file_stamp(path)
        try:
            project = read_project(path)
        except ProjectError as error:
            session.note_on_disk(None)
            session.message.emit(f"The project's file is gone or damaged; saving will write it again. {error}")
            return
        question, detail = f"{path.name} has changed on disk", "You also have unsaved changes here."
        is_conflict = session.modified and project not in (session.project, session.saved)
        if project != session.saved and (
            not is_conflict or ask(self._window, question, detail, ["Reload"], "Keep Mine")
        ):
            session.apply(project, "Reload")
            session.message.emit(f"{path.name} changed on disk and was reloaded.")
        session.note_on_disk(project)

    def _note_file(self) -> None:
        path = self._session.path
        self._stamp = file_stamp(path) if path else None
        if path:
            remember_project(path)

    @property
    def _picture_folder(self) -> Path:
        return self._session.sample.parent if self._session.sample else self._session.usual_folder
