"""Values to and from JSON: parameters in a project file, and results on the command line."""

import dataclasses
import datetime
import json
import math
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import SHAPE_CLASSES, checked_shape
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import ArrayOf, Conditional, PortType, Variable, fields_of


def to_json(value: Any) -> Any:
    """A structure becomes an object of its fields; a picture, a region or a model becomes a short summary."""
    if type(value) in (int, str) or (type(value) is float and math.isfinite(value)):  # Most of a large array.
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, map(to_json, value), strict=True))
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, np.ndarray) and value.ndim > 1:
        channels = value.shape[2] if value.ndim > 2 else 1
        return {"width": value.shape[1], "height": value.shape[0], "channels": channels, "depth": value.dtype.name}
    if isinstance(value, Region):
        return {"area": value.area, "box": to_json(value.box)}
    if dataclasses.is_dataclass(value):
        return {name: to_json(getattr(value, name)) for name in fields_of(value.__class__)}
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, Sequence | np.ndarray):
        return [to_json(item) for item in value]
    return type(value).__name__


def from_json(data: Any, port_type: PortType) -> Any:
    """The value of this type that the JSON data spells. Raises FilterError if it spells none."""
    if isinstance(port_type, Conditional):
        return None if data is None else from_json(data, port_type.inner)
    if isinstance(port_type, Variable):
        return data
    if isinstance(port_type, ArrayOf):
        if not isinstance(data, list | tuple):
            raise FilterError(f"expected {port_type}, a list in [ ], got {_brief(data)}")
        return [from_json(item, port_type.inner) for item in data]
    if type(data) is port_type.cls and type(data) is not float:
        return data
    reader = _reader(port_type.cls)
    if reader is None:
        raise FilterError(f"{port_type} cannot be written out: wire it from a filter")
    try:
        value = reader.validate_json(json.dumps([data]), strict=True, extra="forbid")[0]
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:]))
        cause = f"{field}: {first['msg']}" if field else first["msg"]
        raise FilterError(f"expected {port_type}, got {_brief(data)} ({cause})") from None
    if port_type.cls in SHAPE_CLASSES:  # A port checks a single shape, but not each of an array.
        return checked_shape(value)
    # A project written on Windows must run elsewhere.
    return Path(data.replace("\\", "/")) if isinstance(value, Path) else value


def can_be_written(port_type: PortType) -> bool:
    """Whether a parameter can hold this type. A picture, a region or a model can only be wired."""
    if isinstance(port_type, ArrayOf | Conditional):
        return can_be_written(port_type.inner)
    return isinstance(port_type, Variable) or _reader(port_type.cls) is not None


@cache
def _reader(cls: Any) -> "TypeAdapter[Any] | None":
    if hasattr(cls, "from_bytes") and cls not in (bool, int):
        return None  # A model lives in a file of its own.
    try:
        # Inside a tuple, since pydantic takes no settings for a dataclass itself.
        return TypeAdapter(tuple[cls], config=ConfigDict(allow_inf_nan=False))
    except PydanticUserError:
        return None


def _brief(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."
