"""Finding files that have moved."""

import os
from pathlib import Path

from PySide6.QtWidgets import QWidget

from glyphwire.engine.files import missing_files, with_paths_changed
from glyphwire.gui.dialogs import choose_file, choose_folder
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session


def ask_to_relink(parent: QWidget, session: Session, lost: Path | None = None) -> None:
    lost = lost or next((path for _, path in missing_files(session.checked)), None)
    if lost is None:
        session.message.emit("No file is missing.")
    elif found := (choose_file if lost.suffix else choose_folder)(
        parent, f"Where is {lost.name} now?", session.usual_folder
    ):
        relink(session, lost, found)


def relink(session: Session, lost: Path, found: Path) -> None:
    """Other missing files that moved along with this one are found too."""
    moves: dict[Path, Path] = {}

    def follow(stored: str) -> str:
        old = session.folder / stored
        new = found if old == lost else Path(os.path.normpath(found.parent / os.path.relpath(old, lost.parent)))
        if old.exists() or not new.exists():
            return stored
        moves[old] = new
        return session.stored_path(new)

    sample = session.sample
    session.apply(with_paths_changed(session.checked, follow), "Relink")
    if sample in moves:
        session.show_sample(session.folder / session.stored_path(moves[sample]))
    session.message.emit(f"Relinked {counted(len(moves), 'file')}.")
