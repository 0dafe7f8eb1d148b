"""The types of ports, named as Aurora Vision names them: `Integer`, `RegionArray`, `Real?`, `Box?Array`."""

import dataclasses
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

from glyphwire_filters.core.mask import Mask, Roi

File: TypeAlias = str | Path
"""A path. The engine hands a filter an absolute one; in a project it is relative to the project's folder."""

MOST_LAYERS = 16
"""How many arrays and conditions a type may have around its element."""

BASIC_CLASSES: dict[str, type] = {
    "Bool": bool,
    "Integer": int,
    "Real": float,
    "String": str,
    "File": Path,
    "Image": np.ndarray,
}
_BASIC_NAMES = {cls: name for name, cls in BASIC_CLASSES.items()}


@dataclass(frozen=True)
class Scalar:
    cls: type

    def __str__(self) -> str:
        return _BASIC_NAMES.get(self.cls, self.cls.__name__)


@dataclass(frozen=True)
class ArrayOf:
    inner: "PortType"

    def __str__(self) -> str:
        return f"{self.inner}Array"


@dataclass(frozen=True)
class Conditional:
    """A value that may be Nil."""

    inner: "PortType"

    def __str__(self) -> str:
        return f"{self.inner}?"


@dataclass(frozen=True)
class Variable:
    """The open type of a generic filter. `choices`, if there are any, are all that it may become."""

    name: str
    choices: tuple["PortType", ...] = ()

    def __str__(self) -> str:
        return f"<{self.name}>"


PortType: TypeAlias = Scalar | ArrayOf | Conditional | Variable

BOOL, INTEGER, REAL, STRING, FILE, IMAGE = map(Scalar, BASIC_CLASSES.values())


def conditional(port_type: PortType) -> Conditional:
    return port_type if isinstance(port_type, Conditional) else Conditional(port_type)


def definite(port_type: PortType) -> PortType:
    """The type without its outer `?`."""
    return port_type.inner if isinstance(port_type, Conditional) else port_type


def element_type(port_type: PortType) -> Scalar | Variable:
    """What is left when every `Array` and `?` is taken off."""
    while isinstance(port_type, ArrayOf | Conditional):
        port_type = port_type.inner
    return port_type


def with_element(port_type: PortType, element: PortType) -> PortType:
    """The same arrays and conditions around another element type."""
    if isinstance(port_type, ArrayOf):
        return ArrayOf(with_element(port_type.inner, element))
    if isinstance(port_type, Conditional):
        return conditional(with_element(port_type.inner, element))
    return element


def is_enum(port_type: PortType) -> bool:
    return isinstance(port_type, Scalar) and issubclass(port_type.cls, Enum)


def type_of(annotation: Any) -> PortType:
    """The port type that a Python annotation declares."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return type_of(arguments[0])
    if isinstance(annotation, TypeVar):
        return Variable(annotation.__name__, tuple(map(type_of, annotation.__constraints__)))
    if origin in (typing.Union, UnionType):
        members = [member for member in arguments if member is not NoneType]
        if set(members) == set(typing.get_args(File)):
            members = [Path]
        elif set(members) == set(typing.get_args(Roi)):
            members = [Mask]
        if len(members) == 1:
            return conditional(type_of(members[0])) if NoneType in arguments else type_of(members[0])
    elif origin in (Sequence, list, Iterator) or (origin is tuple and arguments[1:] == (...,)):
        return ArrayOf(type_of(arguments[0]))
    elif origin is np.ndarray or getattr(origin or annotation, "__name__", "") == "NDArray":
        return IMAGE
    elif origin is None and isinstance(annotation, type) and annotation not in (list, tuple, dict, Any):
        return ArrayOf(_element_of_array_class(annotation)) if _is_array_class(annotation) else Scalar(annotation)
    raise TypeError(f"{annotation} cannot be the type of a port")


def _is_array_class(cls: type) -> bool:
    return any(typing.get_origin(base) is Sequence for base in getattr(cls, "__orig_bases__", ()))


def _element_of_array_class(cls: Any) -> PortType:
    return type_of(typing.get_args(cls.__orig_bases__[0])[0])


def parse_type(name: str, find_class: Callable[[str], type | None]) -> PortType:
    """The type that `str()` spells this way."""
    base, wrappers = name.strip(), list[Callable[[PortType], PortType]]()
    while base.endswith(("?", "Array")) and len(wrappers) < MOST_LAYERS:
        wrappers.append(conditional if base.endswith("?") else ArrayOf)
        base = base[:-1] if base.endswith("?") else base.removesuffix("Array")
    cls = BASIC_CLASSES.get(base) or find_class(base)
    if cls is None:
        raise ValueError(f"there is no type called {name!r}")
    port_type: PortType = Scalar(cls)
    for wrap in reversed(wrappers):
        port_type = wrap(port_type)
    return port_type


@cache
def fields_of(cls: type) -> Mapping[str, PortType]:
    """The fields of a structure (a NamedTuple or a dataclass) that can be wired. Other types have none.

    A dataclass hides a field, such as a model's weights, with `field(repr=False)`.
    """
    if dataclasses.is_dataclass(cls):
        names = [field.name for field in dataclasses.fields(cls) if field.repr and not field.name.startswith("_")]
    else:
        names = list(getattr(cls, "_fields", ()))
    hints = typing.get_type_hints(cls) if names else {}
    return {name: type_of(hints[name]) for name in names}
