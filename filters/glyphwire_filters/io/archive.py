"""The file format of trained models and saved values: a zip of a JSON manifest, plain arrays and raw members.

Reading one runs no code. The same content always gives the same bytes.
"""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError

MAX_UNPACKED_BYTES = 2**31
_MAX_MANIFEST_BYTES = 2**26
_MANIFEST = "manifest.json"
_ARRAYS, _MEMBERS = "arrays/", "members/"

Part = TypeVar("Part")


class _Parts(dict[str, Part]):
    def __missing__(self, name: str) -> Part:
        raise FilterError(f"the file is damaged: it has no {name!r}")


class Archive(NamedTuple):
    """An unpacked file. Asking any of its mappings for a name that the file lacks raises FilterError."""

    manifest: Mapping[str, Any]
    arrays: Mapping[str, npt.NDArray[Any]]
    members: Mapping[str, bytes]


def pack_archive(
    type_name: str,
    version: int,
    manifest: Mapping[str, Any],
    arrays: Mapping[str, npt.NDArray[Any]] | None = None,
    members: Mapping[str, bytes] | None = None,
) -> bytes:
    """`type_name` is the class whose `from_bytes` reads the result; it and `version` join the manifest."""
    heading = {"type": type_name, "version": version}
    entries = {_MANIFEST: json.dumps({**heading, **manifest, **heading}, indent=1).encode()}
    for name, array in (arrays or {}).items():
        stream = io.BytesIO()
        np.save(stream, array, allow_pickle=False)
        entries[f"{_ARRAYS}{name}.npy"] = stream.getvalue()
    entries |= {_MEMBERS + name: data for name, data in (members or {}).items()}
    _check_sizes({name: len(data) for name, data in entries.items()})
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack_archive(data: bytes, type_name: str, version: int) -> Archive:
    """Read a file of this type, written in this version of its format or an earlier one."""
    with _opened_zip(data) as archive:
        manifest = _manifest(archive)
        if manifest["type"] != type_name:
            raise FilterError(f"the file holds {manifest['type']}, not {type_name}")
        if manifest["version"] > version:
            raise FilterError(f"the file has format {manifest['version']}, which needs a newer Glyphwire")
        arrays, members = _Parts[npt.NDArray[Any]](), _Parts[bytes]()
        for name in archive.namelist():
            if name.startswith(_ARRAYS) and name.endswith(".npy"):
                array = np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                arrays[name.removeprefix(_ARRAYS).removesuffix(".npy")] = array
            elif name.startswith(_MEMBERS):
                members[name.removeprefix(_MEMBERS)] = archive.read(name)
        return Archive(manifest, arrays, members)


def archive_type(data: bytes) -> str:
    """The name of the type that a file holds."""
    with _opened_zip(data) as archive:
        return _manifest(archive)["type"]


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Turn what goes wrong while building a value from a file's content into a FilterError."""
    try:
        yield
    except FilterError:
        raise
    except Exception as error:  # Damaged content can reach NumPy, OpenCV or ONNX, which each have their own.
        raise FilterError(f"the file is damaged, or was not saved by Glyphwire ({error})") from None


@contextmanager
def _opened_zip(data: bytes) -> Iterator[zipfile.ZipFile]:
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in archive.filelist):
            raise zipfile.BadZipFile("unknown compression")
        if len(set(archive.namelist())) < len(archive.filelist):  # Its sizes would not be those of what is read.
            raise zipfile.BadZipFile("two entries have one name")
        _check_sizes({entry.filename: entry.file_size for entry in archive.filelist})
        yield archive


def _check_sizes(sizes: Mapping[str, int]) -> None:
    if sum(sizes.values()) > MAX_UNPACKED_BYTES or sizes.get(_MANIFEST, 0) > _MAX_MANIFEST_BYTES:
        limits = f"{MAX_UNPACKED_BYTES >> 30} GiB in all, {_MAX_MANIFEST_BYTES >> 20} MiB of it plain values"
        raise FilterError(f"the content is too large: the limit is {limits}")


def _manifest(archive: zipfile.ZipFile) -> Mapping[str, Any]:
    manifest = _Parts[Any](json.loads(archive.read(_MANIFEST)))
    if not isinstance(manifest["type"], str) or not isinstance(manifest["version"], int):
        raise FilterError("the file is damaged: its manifest gives no type and version")
    return manifest
