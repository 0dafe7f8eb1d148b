"""A geometric input as a flat list of shapes, which is all that the editor needs to know of its type."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

from glyphwire.gui.preview.editors.tools import TOOLS
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.types import ArrayOf, PortType, Scalar, definite
from glyphwire_filters.core.values import to_json


class Item(NamedTuple):
    shape: Any
    field: str = ""  # The name of the mask that the shape is part of.


class SketchKind(NamedTuple):
    cls: type
    is_array: bool

    @staticmethod
    def of(port_type: PortType) -> "SketchKind | None":
        """None for a type that cannot be drawn."""
        outer = definite(port_type)
        inner = outer.inner if isinstance(outer, ArrayOf) else outer
        return SketchKind(inner.cls, inner is not outer) if isinstance(inner, Scalar) and inner.cls in TOOLS else None

    @property
    def is_mask(self) -> bool:
        return self.cls is Mask

    @property
    def has_fields(self) -> bool:
        return self.is_mask and self.is_array

    @property
    def holds_many(self) -> bool:
        return self.is_mask or self.is_array

    def items(self, value: Any) -> tuple[Item, ...]:
        elements = () if value is None else value if self.is_array else (value,)
        if not self.is_mask:
            return tuple(map(Item, elements))
        names: list[str] = []
        for mask in elements:
            is_usable = not self.has_fields or (mask.name and mask.name not in names)
            names.append(mask.name if is_usable else new_field_name([*names, *(mask.name for mask in elements)]))
        return tuple(Item(shape, name) for mask, name in zip(elements, names, strict=True) for shape in mask.shapes)

    def json(self, items: Sequence[Item]) -> Any:
        """The parameter that holds these items. None where there is nothing to hold."""
        elements = masks_of(items) if self.is_mask else [item.shape for item in items]
        return _rounded(to_json(elements if self.is_array else elements[0])) if elements else None


def can_draw(port_type: PortType) -> bool:
    return SketchKind.of(port_type) is not None


def masks_of(items: Sequence[Item]) -> list[Mask]:
    return [Mask(tuple(item.shape for item in items if item.field == name), name) for name in field_names(items)]


def field_names(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(item.field for item in items))


def new_field_name(taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for number in count(1) if (name := f"field{number}") not in names)


def _rounded(data: Any) -> Any:
    """A thousandth of a pixel is enough, and keeps the project's file readable."""
    if isinstance(data, dict):
        return {key: _rounded(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_rounded(value) for value in data]
    return round(data, 3) + 0.0 if isinstance(data, float) else data
