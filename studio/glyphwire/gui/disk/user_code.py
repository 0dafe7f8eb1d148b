"""The project's own Python filters: asking before they run, making one from a template, and reloading on save."""

import hashlib
from dataclasses import replace
from keyword import iskeyword
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from glyphwire.engine.scope import FileStamps, file_stamp
from glyphwire.gui.dialogs import ask, ask_for_text, choose_file, file_kind
from glyphwire.gui.disk.files import ProjectFiles
from glyphwire.gui.session import Session
from glyphwire.gui.settings import settings, stored_list
from glyphwire.project.errors import ProjectError
from glyphwire.project.names import check_new_name, snake_case, unused_name
from glyphwire_filters.core import shipped

_WATCH_MS = 400
_MOST_REMEMBERED = 500


def _fingerprint(file: Path) -> str:
    """An answer holds for this file with this content: code that changes while the project is closed asks again."""
    content = file.read_bytes() if file.is_file() else b""
    return hashlib.sha256(bytes(file.resolve()) + b"\0" + content).hexdigest()


class UserCode(QObject):
    def __init__(self, window: QWidget, session: Session, files: ProjectFiles) -> None:
        super().__init__(window)
        self._window, self._session, self._files = window, session, files
        self._stamps: FileStamps = {}
        self._asked_about: list[Path] = []
        self._soon = QTimer(self, singleShot=True, interval=0, timeout=self._ask_once)
        session.opened.connect(self._asked_about.clear)
        session.project_changed.connect(self._soon.start)
        QTimer(self, interval=_WATCH_MS, timeout=self._reload_if_saved).start()

    def ask_to_allow(self) -> None:
        files = self._session.user_files
        detail = "\n".join(map(str, files))
        detail += "\n\nSuch code can do anything that you can. Allow it only if you trust where it came from."
        if (
            ask(self._window, "Run this project's own Python code?", detail, ["Allow"], "Not Now", is_risky=True)
            == "Allow"
        ):
            self._allow(files)

    def ask_for_filter(self) -> None:
        if not self._files.ensure_saved():
            return
        name = unused_name("MyFilter", self._session.catalog.names())
        prompt = "It starts from a template, in a Python file beside the project. Its name:"
        ask_for_text(self._window, "New User Filter", prompt, name, lambda typed: self.reveal(self.create(typed)))

    def create(self, name: str) -> Path:
        """Raises ProjectError if the name or its file is taken."""
        session = self._session
        check_new_name(name, {*session.catalog.names(), *session.project.graphs})
        file = session.folder / f"{snake_case(name)}.py"
        template = Template(shipped("resources/user_filter.py.template").read_text(encoding="utf-8"))
        try:
            with file.open("x", encoding="utf-8") as stream:
                stream.write(template.substitute(name=name, function=f"{file.stem}{'_' * iskeyword(file.stem)}"))
        except OSError as error:
            raise ProjectError(f"{file}: {error.strerror}") from None
        self._trust([file])
        session.apply(
            replace(session.project, user_filters=(*session.project.user_filters, file.name)), "New User Filter"
        )
        session.message.emit(f"{name} is in the toolbox, and is reloaded whenever you save {file.name}.")
        return file

    def add_existing(self) -> None:
        session = self._session
        chosen = choose_file(self._window, "Add a File of Filters", session.usual_folder, file_kind("Python", ".py"))
        if chosen and (name := session.stored_path(chosen)) not in session.project.user_filters:
            session.apply(
                replace(session.project, user_filters=(*session.project.user_filters, name)), "Add User Filters"
            )

    def reveal(self, file: Path) -> None:
        """Shows its folder, since on some systems opening a Python file runs it."""
        QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent))

    def _ask_once(self) -> None:
        files = self._session.user_files
        if not self._session.code_allowed and files != self._asked_about:
            self._asked_about[:] = files
            if set(stored_list("allowed_code")).issuperset(map(_fingerprint, files)):
                self._allow(files)
            else:
                self.ask_to_allow()

    def _allow(self, files: list[Path]) -> None:
        self._trust(files)
        self._session.reload_code()

    def _trust(self, files: list[Path]) -> None:
        self._session.allowed_files.update(file.resolve() for file in files)
        self._stamps.update({file.resolve(): file_stamp(file) for file in files})
        remembered = dict.fromkeys([*map(_fingerprint, files), *stored_list("allowed_code")])
        settings().setValue("allowed_code", list(remembered)[:_MOST_REMEMBERED])

    def _reload_if_saved(self) -> None:
        session = self._session
        changed = [file for file in session.user_files if file_stamp(file) != self._stamps.get(file.resolve())]
        if changed and session.code_allowed:
            self._allow(changed)
            problems = session.catalog.problems
            session.message.emit(str(problems[0]) if problems else f"Reloaded {changed[0].name}.")
