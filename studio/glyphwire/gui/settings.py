"""What the studio remembers between runs. It is all in one folder, which GLYPHWIRE_SETTINGS can move."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 8


def settings_folder() -> Path:
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation), "glyphwire")
    return Path(os.environ.get("GLYPHWIRE_SETTINGS") or usual)


def examples_folder() -> Path:
    """Where the user's own copies of the examples go."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(os.environ.get("GLYPHWIRE_SETTINGS") or documents, "Glyphwire examples")


def settings() -> QSettings:
    return QSettings(str(settings_folder() / "studio.ini"), QSettings.Format.IniFormat)


def stored_list(key: str) -> list[str]:
    stored = settings().value(key, [], list)
    return [str(entry) for entry in stored] if isinstance(stored, list) else []


def recent_projects() -> list[Path]:
    return [path for path in map(Path, stored_list("recent")) if path.is_file()]


def remember_project(path: Path) -> None:
    others = (str(other) for other in recent_projects() if other != path)
    settings().setValue("recent", [str(path), *others][:MOST_RECENT])
