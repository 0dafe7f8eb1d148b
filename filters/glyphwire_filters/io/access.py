"""File access for filters: a failure becomes a FilterError that names the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.types import File
from glyphwire_filters.io.atomic import write_atomically


@contextmanager
def opened(file: File) -> Iterator[BinaryIO]:
    """The file, open for reading. A FilterError raised meanwhile gains the file's name."""
    try:
        with Path(file).open("rb") as stream:
            yield stream
    except OSError as error:
        raise FilterError(f"cannot read {file}: {error.strerror or error}", "file") from None
    except FilterError as error:
        raise FilterError(f"cannot read {file}: {error.cause}", error.parameter or "file") from None


def write_file(file: File, data: bytes) -> None:
    """Write atomically, making the folder if need be."""
    try:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data)
    except OSError as error:
        raise FilterError(f"cannot write {file}: {error.strerror or error}", "file") from None
