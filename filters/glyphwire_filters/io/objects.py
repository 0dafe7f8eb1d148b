"""Saves and loads a value of any type."""

from typing import Annotated, TypeVar

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import Hint
from glyphwire_filters.core.types import File, PortType
from glyphwire_filters.io.access import opened, write_file
from glyphwire_filters.io.archive import MAX_UNPACKED_BYTES
from glyphwire_filters.io.storage import value_from_bytes, value_to_bytes

T = TypeVar("T")


@filter("SaveObject", keywords=("write", "store", "model", "export"), has_effects=True)
def save_object(object: T, file: Annotated[File, Hint.NEW_FILE, "An existing file is replaced."]) -> None:
    """Write a trained model, a region or any other value to a file, exactly."""
    write_file(file, value_to_bytes(object))


@filter("LoadObject", keywords=("read", "open", "model", "import"), output="object", reads_files=True)
def load_object(file: Annotated[File, "Written by SaveObject."], *, result_type: PortType | None = None) -> T:  # type: ignore[type-var]
    """Read a value back from a file. It takes the type of the input that it is wired to."""
    with opened(file) as stream:
        if stream.seek(0, 2) > MAX_UNPACKED_BYTES:
            raise FilterError(f"it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        stream.seek(0)
        return value_from_bytes(stream.read(), result_type)
