"""File access for filters: a failure becomes a FilterError that names the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.types import File
from glyphwire_filters.io.atomic import write_atomically


def checked_path(file: File, parameter: str = "file") -> Path:
    """Python refuses these with a bare ValueError."""
    try:
        if b"\0" in os.fsencode(file):
            raise FilterError(f"{str(file)!r} cannot be a path: it has a null character", parameter)
    except UnicodeEncodeError:
        raise FilterError(f"{str(file)!r} cannot be a path: this system cannot spell it", parameter) from None
    return Path(file)


@contextmanager
def opened(file: File) -> Iterator[BinaryIO]:
    """The file, open for reading. A FilterError raised meanwhile gains the file's name."""
    path = checked_path(file)
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise FilterError(f"cannot read {file}: {error.strerror or error}", "file") from None
    except FilterError as error:
        raise FilterError(f"cannot read {file}: {error.cause}", error.parameter or "file") from None


def write_file(file: File, data: bytes) -> None:
    """Write atomically, making the folder if need be."""
    try:
        checked_path(file).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data)
    except OSError as error:
        raise FilterError(f"cannot write {file}: {error.strerror or error}", "file") from None
