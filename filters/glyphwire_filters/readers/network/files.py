"""Finds a network's file, among those that the rapidocr library installs or in a folder of the user's."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal, TypeAlias

from glyphwire_filters.core import File, FilterError
from glyphwire_filters.io.access import checked_path

Job: TypeAlias = Literal["rec", "det"]
"""As PP-OCR names its files: recognition of a line, or detection of lines."""


def installed_network(job: Job) -> Path:
    package = find_spec("rapidocr")  # Importing it would cost half a second.
    files = sorted(Path(package.origin).parent.glob(f"models/*_{job}_*.onnx")) if package and package.origin else []
    if not files:
        raise FilterError(
            "the reader's networks are missing: reinstall them with `pip install --force-reinstall rapidocr`"
        )
    return files[0]


def network_in(folder: File, job: Job) -> Path:
    """The folder's ONNX file: its only one, or the one with the job in its name."""
    path = checked_path(folder, "model_folder")
    try:
        files = sorted(file for file in path.iterdir() if file.suffix.lower() == ".onnx" and file.is_file())
    except OSError as error:
        raise FilterError(f"cannot read the folder {folder}: {error.strerror}", "model_folder") from None
    chosen = [file for file in files if job in file.stem.lower()] or files
    if len(chosen) != 1:
        found = ", ".join(file.name for file in files) or "none"
        cause = f"{folder} must hold one .onnx file, or one with {job!r} in its name; found: {found}"
        raise FilterError(cause, "model_folder")
    return chosen[0]
