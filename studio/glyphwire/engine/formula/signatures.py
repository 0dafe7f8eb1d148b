"""What types an operator or function takes and gives, and whether given types fit it."""

from collections.abc import Callable, Iterable, Sequence
from types import NoneType
from typing import Any, NamedTuple

from glyphwire_filters.core.types import (
    FILE,
    INTEGER,
    REAL,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    Scalar,
    Variable,
    conditional,
    definite,
    element_type,
    is_enum,
    with_element,
)

NOTHING = Scalar(NoneType)
"""The element type of `Nil` and of `[]`, which fits any other."""


class Signature(NamedTuple):
    parameters: tuple[PortType, ...]
    result: PortType
    code: str | Callable[..., Any]  # Python, with {0} and {1} for the arguments; or a function to call.


class Fit(NamedTuple):
    """A signature with its variables settled."""

    parameters: tuple[PortType, ...]
    result: PortType


def common_type(a: PortType | None, b: PortType) -> PortType | None:
    """The narrowest type that holds the values of both, if there is one."""
    if a is None or a == b or b == NOTHING:
        return a
    if a == NOTHING:
        return b
    if isinstance(a, Conditional) or isinstance(b, Conditional):
        inner = common_type(definite(a), definite(b))
        return inner and conditional(inner)
    if isinstance(a, ArrayOf) and isinstance(b, ArrayOf):
        inner = common_type(a.inner, b.inner)
        return inner and ArrayOf(inner)
    if {a, b} == {INTEGER, REAL}:
        return REAL
    return STRING if STRING in (a, b) and (FILE in (a, b) or is_enum(a) or is_enum(b)) else None


def shared_type(types: Iterable[PortType]) -> PortType | None:
    shared: PortType | None = NOTHING
    for each in types:
        shared = common_type(shared, each)
    return shared


def converter(source: PortType, target: PortType) -> Callable[[Any], Any] | None:
    """What turns a value into one of a wider type. None where it can stay as it is."""
    if element_type(source) in (element_type(target), NOTHING):
        return None
    if isinstance(source, ArrayOf | Conditional):
        inner_target = definite(target)
        if isinstance(source, ArrayOf) and isinstance(inner_target, ArrayOf):
            inner_target = inner_target.inner
        convert: Any = converter(source.inner, inner_target)
        if isinstance(source, ArrayOf):
            return lambda array: [convert(element) for element in array]
        return lambda value: None if value is None else convert(value)
    return float if source == INTEGER else str


def array_depth(port_type: PortType) -> int:
    port_type = definite(port_type)
    return 1 + array_depth(port_type.inner) if isinstance(port_type, ArrayOf) else 0


def element_of(array_type: PortType) -> PortType:
    array_type = definite(array_type)
    return array_type.inner if isinstance(array_type, ArrayOf) else array_type


def fit(signature: Signature, arguments: Sequence[PortType]) -> Fit | None:
    """Whether the signature takes these types as they are, or widened. It has at most one variable."""
    if len(arguments) != len(signature.parameters):
        return None
    open_places = [pair for pair in zip(signature.parameters, arguments, strict=True) if _is_open(pair[0])]
    settled = shared_type(_under(*pair) for pair in open_places)
    if settled is None:
        return None
    choices = getattr(element_type(open_places[0][0]), "choices", ()) if open_places else ()
    if choices:
        settled = next((choice for choice in choices if common_type(settled, choice) == choice), None)
        if settled is None:
            return None
    *parameters, result = (
        with_element(each, settled) if _is_open(each) else each for each in (*signature.parameters, signature.result)
    )
    fits = all(common_type(given, wanted) == wanted for given, wanted in zip(arguments, parameters, strict=True))
    return Fit(tuple(parameters), result) if fits else None


def _is_open(port_type: PortType) -> bool:
    return isinstance(element_type(port_type), Variable)


def _under(parameter: PortType, argument: PortType) -> PortType:
    """The part of the argument's type that lies where the parameter has its variable."""
    if isinstance(parameter, Conditional):
        return _under(parameter.inner, definite(argument))
    return _under(parameter.inner, element_of(argument)) if isinstance(parameter, ArrayOf) else argument


def surplus_arrays(signature: Signature, arguments: Sequence[PortType]) -> list[bool]:
    """Which arguments are arrays of what the signature takes."""
    return [
        array_depth(given) > array_depth(wanted) for given, wanted in zip(arguments, signature.parameters, strict=True)
    ]


def fits_in_array_mode(signature: Signature, arguments: Sequence[PortType]) -> bool:
    """Whether the signature takes these types, once Nil has skipped it and arrays go an element at a time."""
    if len(arguments) != len(signature.parameters):
        return False
    arguments = list(map(definite, arguments))
    if fit(signature, arguments):
        return True
    surplus = surplus_arrays(signature, arguments)
    elements = [element_of(given) if is_array else given for given, is_array in zip(arguments, surplus, strict=True)]
    return any(surplus) and fits_in_array_mode(signature, elements)
