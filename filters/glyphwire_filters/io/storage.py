"""Any value as an archive.

A class with `to_bytes()` and `from_bytes(data)`, such as a trained model, writes its own. Every other value is a tree
in the manifest: JSON's own values stand for themselves, and the rest are objects with a `kind`.
"""

import dataclasses
import datetime
import math
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from pathlib import Path, PurePath
from typing import Any, get_origin, get_type_hints

import numpy as np

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.region import Region, RegionArray, checked_regions
from glyphwire_filters.core.registry import find_class
from glyphwire_filters.core.types import (
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    Variable,
    element_type,
    fields_of,
)
from glyphwire_filters.image.limits import check_size
from glyphwire_filters.io.archive import Archive, archive_type, pack_archive, refusing_damage, unpack_archive

_PLAIN_TYPE, _VERSION = "a plain value", 1
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "real": float,
    "file": Path,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
}
# What else passes for a type, as it would on a wire.
_ALSO_FITS: dict[type, tuple[type, ...]] = {float: (int,), Path: (str,), Mask: (Region,)}
_type_hints = cache(get_type_hints)


def value_to_bytes(value: Any) -> bytes:
    if _stores_itself(type(value)):
        return value.to_bytes()
    writer = _Writer()
    return pack_archive(_PLAIN_TYPE, _VERSION, {"value": writer.tree(value)}, writer.arrays, writer.members)


def value_from_bytes(data: bytes, expected: PortType | None = None) -> Any:
    """Builds only the library's own types and those within `expected`."""
    name, classes = archive_type(data), _classes_within(expected)
    with refusing_damage():
        if name == _PLAIN_TYPE:
            archive = unpack_archive(data, _PLAIN_TYPE, _VERSION)
            value = _Reader(archive, classes).value(archive.manifest["value"])
        else:
            value = _find(name, classes).from_bytes(data)
    if expected is not None and not _fits(value, expected):
        raise FilterError(f"it holds {_type_name(value)}, but {expected} is needed here")
    return value


def _stores_itself(cls: type) -> bool:
    return hasattr(cls, "to_bytes") and hasattr(cls, "from_bytes") and not issubclass(cls, int)


def _field_names(cls: Any) -> Sequence[str] | None:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls) if field.init]
    return getattr(cls, "_fields", None)


class _Writer:
    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self.members: dict[str, bytes] = {}

    def tree(self, value: Any) -> Any:
        value = _plain(value)
        name = type(value).__name__
        if isinstance(value, Enum):
            return {"kind": "choice", "class": name, "value": value.value}
        if isinstance(value, float) and not math.isfinite(value):
            return {"kind": "real", "text": str(value)}
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, PurePath):
            return {"kind": "file", "text": value.as_posix()}
        if isinstance(value, datetime.date):
            return {"kind": name, "text": value.isoformat()}
        if isinstance(value, np.ndarray):
            return {"kind": "array", "name": _add(self.arrays, value)}
        if isinstance(value, Region | RegionArray):
            table = RegionArray.of([value]) if isinstance(value, Region) else value
            names = [_add(self.arrays, part) for part in (table.runs, table.offsets)]
            kind = "Region" if isinstance(value, Region) else "RegionArray"
            return {"kind": kind, "arrays": names, "frame": [int(value.width), int(value.height)]}
        if _stores_itself(type(value)):
            return {"kind": "member", "class": name, "name": _add(self.members, value.to_bytes())}
        if (fields := _field_names(type(value))) is not None:
            if misfit := _misfit(value):  # Or the file could not be loaded again.
                raise FilterError(f"{name} cannot be saved: {misfit}", "object")
            trees = {field: self.tree(getattr(value, field)) for field in fields}
            return {"kind": "structure", "class": name, "fields": trees}
        if isinstance(value, Sequence):
            items = [self.tree(item) for item in value]
            return {"kind": "tuple", "items": items} if isinstance(value, tuple) else items
        raise FilterError(f"{name} cannot be saved", "object")


def _add(parts: dict[str, Any], part: Any) -> str:
    name = str(len(parts))
    parts[name] = part
    return name


class _Reader:
    def __init__(self, archive: Archive, classes: dict[str, type]) -> None:
        self._archive = archive
        self._classes = classes

    def value(self, tree: Any) -> Any:
        if not isinstance(tree, dict):
            return [self.value(item) for item in tree] if isinstance(tree, list) else tree
        kind, arrays = tree["kind"], self._archive.arrays
        if kind in _FROM_TEXT:
            return _FROM_TEXT[kind](tree["text"])
        if kind == "tuple":
            return tuple(map(self.value, tree["items"]))
        if kind == "array":
            return arrays[tree["name"]]
        if kind in ("Region", "RegionArray"):
            (runs, offsets), (width, height) = tree["arrays"], tree["frame"]
            check_size(width, height)
            regions = checked_regions(arrays[runs], arrays[offsets], int(width), int(height))
            return regions[0] if kind == "Region" else regions
        cls = _find(tree["class"], self._classes)
        if kind == "member":
            return cls.from_bytes(self._archive.members[tree["name"]])
        if kind == "choice" and issubclass(cls, Enum):
            return cls(tree["value"])
        if kind == "structure" and _field_names(cls) is not None:
            fields = {field: self.value(item) for field, item in tree["fields"].items()}
            for field, hint in _type_hints(cls).items():
                if get_origin(hint) is tuple and isinstance(fields.get(field), list):  # Masks are hashed.
                    fields[field] = tuple(fields[field])
            structure = cls(**fields)
            if misfit := _misfit(structure):
                raise ValueError(misfit)
            return structure
        raise ValueError(f"{tree['class']} is no {kind}")


def _find(name: str, classes: dict[str, type]) -> Any:
    if cls := classes.get(name) or find_class(name):
        return cls
    raise FilterError(f"it holds {name}, a type that this version of Glyphwire does not know")


def _classes_within(port_type: PortType | None) -> dict[str, type]:
    """A project's own types are in no registry."""
    classes: dict[str, type] = {}
    waiting = [port_type] if port_type else []
    while waiting:
        element = element_type(waiting.pop())
        if isinstance(element, Scalar) and element.cls.__name__ not in classes:
            classes[element.cls.__name__] = element.cls
            waiting += () if _stores_itself(element.cls) else fields_of(element.cls).values()
    return classes


def _is_array(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str) and not hasattr(value, "_fields")


def _fits(value: Any, port_type: PortType) -> bool:
    if isinstance(port_type, Variable):
        return True
    if isinstance(port_type, Conditional):
        return value is None or _fits(value, port_type.inner)
    if isinstance(port_type, ArrayOf):
        return _is_array(value) and all(_fits(_plain(item), port_type.inner) for item in value)
    if isinstance(value, bool):
        return port_type.cls is bool
    return isinstance(value, (port_type.cls, *_ALSO_FITS.get(port_type.cls, ())))


def _misfit(structure: Any) -> str | None:
    """Names a field that does not hold what it is declared to. NumPy takes no integer beyond 64 bits."""
    cls: type = type(structure)
    for field, port_type in fields_of(cls).items():
        value = _plain(getattr(structure, field))
        if not _fits(value, port_type) or (isinstance(value, int) and abs(value) >= 2**63):
            return f"the {field} of a {cls.__name__} is not {port_type}"
    return None


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _type_name(value: Any) -> str:
    if _is_array(value):
        return f"{_type_name(value[0])}Array" if len(value) else "an empty array"
    cls = next((base for base in (Path, Region) if isinstance(value, base)), type(value))
    return "Nil" if value is None else str(Scalar(cls))
