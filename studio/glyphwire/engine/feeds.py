"""What an input receives: a constant, a wire, or something worked out from those, such as a field or a conversion."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from glyphwire.engine.wiring import Fit, Layer, Layers, fit, layers_of, unchanged, wrapped
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import (
    FILE,
    Conditional,
    PortType,
    Scalar,
    Variable,
    definite,
    element_type,
    fields_of,
    with_element,
)
from glyphwire_filters.core.values import from_json


@dataclass(frozen=True)
class Constant:
    value: Any


@dataclass(frozen=True)
class Source:
    node: str
    port: str


@dataclass(frozen=True)
class Computed:
    call: Callable[..., Any]
    arguments: Sequence["Argument"]


Feed: TypeAlias = Constant | Source | Computed


class Argument(NamedTuple):
    feed: Feed
    layers: Layers = ()


class Typed(NamedTuple):
    feed: Feed
    type: PortType


def field_type(port_type: PortType, names: Sequence[str]) -> PortType:
    """The type of a field, inside whatever arrays and conditions hold its structure."""
    for name in names:
        structure = element_type(port_type)
        fields = fields_of(structure.cls) if isinstance(structure, Scalar) else {}
        if name not in fields:
            raise FilterError(f"{structure} has no field {name!r}")
        port_type = with_element(port_type, fields[name])
    return port_type


def field_of(source: Typed, names: Sequence[str]) -> Typed:
    for name in names:
        getter = Computed(attrgetter(name), [Argument(source.feed, layers_of(source.type))])
        source = Typed(getter, field_type(source.type, [name]))
    return source


def fit_or_refuse(source: PortType, target: PortType) -> Fit:
    if found := fit(source, target):
        return found
    if isinstance(element_type(source), Variable):
        raise FilterError("the source's type is still open: wire its inputs, or choose its type")
    raise FilterError(f"it takes {target}, but the wire carries {source}")


def adapted(source: Typed, target: PortType, folder: Path) -> Argument:
    found = fit_or_refuse(source.type, target)
    argument = passed_through(Argument(source.feed, found.layers), found.convert)
    if element_type(target) == FILE != element_type(source.type):
        argument = passed_through(argument, lambda paths: absolute(paths, folder))
    if found.needs_every_element and not isinstance(target, Conditional) and found.layers[-1:] != (Layer.NIL,):
        return Argument(argument.feed, (*found.layers, Layer.NIL))
    return argument


def passed_through(argument: Argument, function: Callable[[Any], Any] | None) -> Argument:
    if function is None or function is unchanged:
        return argument
    return Argument(Computed(function, [argument]), argument.layers)


def composed(base: Any, target: PortType, parts: Mapping[tuple[str, ...], Argument]) -> Typed:
    """A structure with some fields wired. The others come from `base`, the input's own value."""
    structure: Any = getattr(definite(target), "cls", None)
    if structure is None:
        raise FilterError(f"only the fields of a single structure can be wired, and this is {target}")
    paths = list(parts)

    def build(*values: Any) -> Any:
        return _with_fields(structure, base, dict(zip(paths, values, strict=True)))

    _check_complete(structure, base, paths)
    layers = [part.layers for part in parts.values()]
    return Typed(Computed(build, list(parts.values())), wrapped(definite(target), layers))


def constant_value(data: Any, port_type: PortType, folder: Path) -> Any:
    value = from_json(data, port_type)
    return absolute(value, folder) if element_type(port_type) == FILE else value


def absolute(paths: Any, folder: Path) -> Any:
    if isinstance(paths, list | tuple):
        return [absolute(path, folder) for path in paths]
    return None if paths is None else folder / paths


def _inner_class(structure: type, name: str) -> Any:
    return getattr(definite(fields_of(structure)[name]), "cls", None)


def _check_complete(structure: type, base: Any, paths: Sequence[tuple[str, ...]]) -> None:
    for name in fields_of(structure):
        own = None if base is None or base is REQUIRED else getattr(base, name)
        below = [path[1:] for path in paths if path[0] == name]
        if not below and (base is None or base is REQUIRED):
            raise FilterError(f"give it a value, or wire its field {name} too")
        if below and () not in below:
            if (inner := _inner_class(structure, name)) is None:
                raise FilterError(f"the fields inside {name} cannot be wired one by one")
            _check_complete(inner, own, below)


def _with_fields(structure: Any, base: Any, values: Mapping[tuple[str, ...], Any]) -> Any:
    has_base = base is not None and base is not REQUIRED
    changes = {path[0]: value for path, value in values.items() if len(path) == 1}
    for name in {path[0] for path in values} - changes.keys():
        below = {path[1:]: value for path, value in values.items() if path[0] == name}
        changes[name] = _with_fields(_inner_class(structure, name), getattr(base, name) if has_base else None, below)
    if not has_base:
        return structure(**changes)
    return dataclasses.replace(base, **changes) if dataclasses.is_dataclass(structure) else base._replace(**changes)
