"""Keeps unsaved edits in a file, and offers them back after a crash."""

import json
import uuid
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from glyphwire.gui.dialogs import ask, tell
from glyphwire.gui.session import Session
from glyphwire.gui.settings import settings_folder
from glyphwire.project.errors import ProjectError
from glyphwire.project.file import project_from_json, project_to_json
from glyphwire_filters.io.atomic import write_atomically

_LONGEST_UNKEPT_MS = 300


def _lock(file: Path) -> QLockFile:
    """It is free again once the studio that held it has died."""
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.file = settings_folder() / "recovery" / f"{uuid.uuid4().hex}.json"
        self._lock = _lock(self.file)
        self._timer = QTimer(self, singleShot=True, interval=_LONGEST_UNKEPT_MS, timeout=self._keep)
        session.project_changed.connect(self._schedule)
        session.file_changed.connect(self._keep)

    def offer(self, parent: QWidget) -> bool:
        """Ask about each crashed studio's edits, newest first, until the user takes one. Tells whether they did."""
        return any(self._offer(parent, file) for file in self._abandoned())

    def close(self) -> None:
        self._timer.stop()
        self._discard()
        self._lock.unlock()

    def _abandoned(self) -> Iterator[Path]:
        for file in sorted(self.file.parent.glob("*.json"), key=lambda file: -file.stat().st_mtime):
            if (lock := _lock(file)).tryLock(0):
                yield file
                lock.unlock()

    def _offer(self, parent: QWidget, file: Path) -> bool:
        try:
            kept = json.loads(file.read_bytes())
            project, path = project_from_json(kept["project"]), kept["path"] and Path(kept["path"])
        except (OSError, ValueError, KeyError, TypeError, ProjectError) as error:
            tell(
                parent,
                "Some unsaved work could not be recovered",
                f"{file.rename(file.with_suffix('.damaged'))}: {error}",
            )
            return False
        when = datetime.fromtimestamp(file.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
        detail = f"The studio ended on {when} with unsaved changes to {path or 'a new project'}."
        answer = ask(parent, "Recover your work?", detail, ("Recover", "Discard"), refusal="Later")
        if answer == "Recover":
            self._session.open(project, path, is_saved=False)
        if answer == "Discard" or (answer and self._keep()):
            file.unlink()
        return answer == "Recover"

    def _schedule(self) -> None:
        if not self._timer.isActive():  # A long drag does not put it off.
            self._timer.start()

    def _discard(self) -> None:
        if self.file.exists():
            self.file.unlink()

    def _keep(self) -> bool:
        session = self._session
        try:
            if not session.modified:
                self._discard()
                return True
            self.file.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            kept = {"path": session.path and str(session.path), "project": project_to_json(session.project)}
            write_atomically(self.file, json.dumps(kept).encode())
        except OSError as error:
            session.message.emit(
                f"Edits cannot be kept for recovery in {self.file.parent}: {error.strerror}. Save often."
            )
            return False
        return True
