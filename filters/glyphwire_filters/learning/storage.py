"""Saves a model that is made of frozen dataclasses, tuples, plain values and arrays, and reads it back."""

import dataclasses
import math
import typing
from collections.abc import Mapping
from enum import Enum
from types import UnionType
from typing import Any, TypeVar

import numpy as np

from glyphwire_filters.io.archive import pack_archive, refusing_damage, unpack_archive

Model = TypeVar("Model")

_VERSION = 1


def model_to_bytes(model: Any) -> bytes:
    arrays: dict[str, Any] = {}
    content = _packed(model, "model", arrays)
    return pack_archive(type(model).__name__, _VERSION, {"model": content}, arrays)


def model_from_bytes(cls: type[Model], data: bytes) -> Model:
    """The annotations of the fields say what may stand in the file, so it can name no other class."""
    archive = unpack_archive(data, cls.__name__, _VERSION)
    with refusing_damage():
        return typing.cast(Model, _unpacked(archive.manifest["model"], cls, archive.arrays))


def _packed(value: Any, path: str, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        # Values that half precision holds exactly, as those of the shipped fonts, take half the room.
        with np.errstate(over="ignore"):
            is_half = value.dtype == np.float32 and np.array_equal(value.astype(np.float16), value)
        arrays[path] = value.astype(np.float16) if is_half else value
        return path
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        fields = {name: _packed(getattr(value, name), f"{path}.{name}", arrays) for name in names}
        return {"class": type(value).__name__, **fields}
    if isinstance(value, tuple):
        return [_packed(item, f"{path}.{index}", arrays) for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _unpacked(content: Any, expected: Any, arrays: Mapping[str, Any]) -> Any:
    origin, arguments = typing.get_origin(expected), typing.get_args(expected)
    if origin in (typing.Union, UnionType):
        if content is None and type(None) in arguments:
            return None
        named = [cls for cls in arguments if isinstance(content, dict) and cls.__name__ == content["class"]]
        return _unpacked(content, (named or arguments)[0], arrays)
    if origin is tuple:
        return tuple(_unpacked(item, arguments[0], arrays) for item in content)
    if isinstance(expected, type) and dataclasses.is_dataclass(expected):
        hints = typing.get_type_hints(expected)
        return expected(**{name: _unpacked(content[name], hint, arrays) for name, hint in hints.items()})
    if isinstance(expected, type) and issubclass(expected, Enum):
        return expected(content)
    if expected in (bool, int, float, str):
        if not isinstance(content, (int, float) if expected is float else expected):
            raise TypeError(f"expected {expected.__name__}, found {content!r}")
        if expected is float and not math.isfinite(content):
            raise ValueError(f"it holds the number {content}")
        return content
    element = arguments[-1] if origin is not np.ndarray else typing.get_args(arguments[-1])[0]
    array = arrays[content].astype(element, order="C", casting="same_kind")
    if not np.isfinite(array).all():
        raise ValueError(f"{content} holds values that are not numbers")
    return array
