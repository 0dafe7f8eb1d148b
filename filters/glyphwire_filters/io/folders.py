"""The files of a folder, in the order that a person expects."""

import os
import re
from pathlib import Path

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.types import File
from glyphwire_filters.io.access import checked_path


def files_in(folder: File, subfolders: bool = False) -> list[Path]:
    """Without hidden files and folders, and with `2.png` before `10.png`. Links to folders are not followed."""
    files: list[Path] = []
    for parent, folders, names in os.walk(checked_path(folder, "folder"), onerror=_refuse):
        files += [Path(parent, name) for name in _visible_in_order(names)]
        folders[:] = _visible_in_order(folders) if subfolders else []
    return files


def _refuse(error: OSError) -> None:
    raise FilterError(f"cannot list {error.filename}: {error.strerror}", "folder")


def _visible_in_order(names: list[str]) -> list[str]:
    return sorted((name for name in names if not name.startswith(".")), key=_natural)


def _natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", Path(name).stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
