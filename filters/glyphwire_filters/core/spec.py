"""The description of a node: its ports and how to call it. The engine and the studio know nothing else of it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cached_property, partial
from typing import Annotated, Any, TypeAlias, TypeVar

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.geometry import SHAPE_CLASSES, checked_shape
from glyphwire_filters.core.image import checked_image
from glyphwire_filters.core.types import IMAGE, ArrayOf, PortType, Scalar, element_type, is_enum

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """The limits of a number, both included. None leaves a side open."""

    low: float | None = None
    high: float | None = None

    def __contains__(self, value: float) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"at most {self.high:,}" if self.low is None else f"at least {self.low:,}"
        return f"from {self.low:,} to {self.high:,}"


class Hint(Flag):
    """Marks on a port, written inside `Annotated`."""

    NONE = 0
    ACCEPTS_NIL = auto()  # Written as MaybeNil[...].
    MAIN = auto()  # Shown on the canvas, although it has a default or is not the first output.
    GREY_LEVEL = auto()  # A value of the filter's picture: the studio shows it on the histogram.
    FOLDER = auto()  # A File that is a folder.
    NEW_FILE = auto()  # A File that the filter writes.


MaybeNil: TypeAlias = Annotated[T | None, Hint.ACCEPTS_NIL]
"""An input that takes Nil instead of skipping its node. A plain `T | None` input is one that can be left on Auto."""


class Memory(dict[str, Any]):
    """What a filter keeps from one iteration to the next. Declared as the keyword-only parameter `memory`."""


class _Required(Enum):
    REQUIRED = auto()


REQUIRED = _Required.REQUIRED
"""The default of an input that has none."""


def port_name(prefix: str, python_name: str) -> str:
    """`radius_x` reads `inRadiusX` on the canvas and in files."""
    return prefix + "".join(word[:1].upper() + word[1:] for word in python_name.split("_"))


@dataclass(frozen=True)
class Port:
    name: str
    type: PortType
    parameter: str = ""  # The name in Python.
    default: Any = REQUIRED
    allows_auto: bool = False  # None, as a parameter, means that the filter chooses.
    range: Range | None = None
    help: str = ""
    hints: Hint = Hint.NONE

    @cached_property
    def check(self) -> Callable[[Any], Any] | None:
        """Gives back a value as the filter wants it, or raises FilterError. None where any value will do."""
        if self.type == IMAGE:
            return lambda image: None if image is None and self.allows_auto else checked_image(image, self.parameter)
        if self.type == ArrayOf(IMAGE):
            return self._checked_images
        if isinstance(self.type, Scalar) and self.type.cls in SHAPE_CLASSES:
            return partial(checked_shape, parameter=self.parameter)
        if is_enum(self.type):
            return self._checked_choice
        return self._checked_number if self.range and isinstance(self.type, Scalar) else None

    def _checked_images(self, images: Any) -> Any:
        return None if images is None else [checked_image(image, self.parameter) for image in images]

    def _checked_number(self, value: Any) -> Any:
        if value is None or self.range is None or value in self.range:
            return value
        raise FilterError(f"{value} is out of range: it must be {self.range}", self.parameter)

    def _checked_choice(self, value: Any) -> Any:
        choices: Any = getattr(element_type(self.type), "cls", None)
        try:
            return value if value is None or type(value) is choices else choices(value)
        except ValueError:
            known = ", ".join(str(choice.value) for choice in choices)
            raise FilterError(f"{value!r} is not one of: {known}", self.parameter) from None


@dataclass(frozen=True, eq=False)
class NodeSpec:
    """`call` takes the inputs in order. It gives the one output, or a tuple if there are several.

    If `keeps_state`, it also takes the keyword `memory`. `whole_array` is `call` with a sequence for the first input
    and for each output.
    """

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    call: Callable[..., Any]
    category: str = ""
    help: str = ""
    keywords: tuple[str, ...] = ()
    whole_array: Callable[..., Any] | None = None
    side_by_side: bool = False  # The elements of an array may run at once, on threads.
    reads_files: bool = False
    has_effects: bool = False  # A preview does not run it.
    volatile: bool = False  # Never the same twice: a clock, a camera.
    keeps_state: bool = False
    loops: bool = False  # It drives its Task, and ends it by raising LoopEnded.
    picture_source: bool = False  # Its first output is a picture from outside, which `run` may give instead.
    takes_result_type: bool = False  # A generic filter that is told its settled output type, as `result_type`.
    user_file: str | None = None  # Where a user's filter was written: its errors cite lines of that file.

    @property
    def summary(self) -> str:
        return " ".join(self.help.split("\n\n")[0].split())

    def input(self, name: str) -> Port | None:
        return next((port for port in self.inputs if port.name == name), None)

    def output(self, name: str) -> Port | None:
        return next((port for port in self.outputs if port.name == name), None)
