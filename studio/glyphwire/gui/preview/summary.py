"""Any value at a glance: a line of text, or a small picture."""

from enum import Enum
from pathlib import PurePath
from typing import Any

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from glyphwire.gui.preview.figures import is_array, is_picture
from glyphwire.gui.preview.layers import RegionLayer, make_layer
from glyphwire.gui.preview.pixels import Picture
from glyphwire.gui.preview.viewport import Viewport
from glyphwire_filters.core.image import Image
from glyphwire_filters.core.mask import Mask
from glyphwire_filters.core.reading import Reading
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.types import fields_of
from glyphwire_filters.tables.table import Table

_DEPTHS = {"uint8": "8-bit", "uint16": "16-bit", "float32": "float"}
_LONGEST_TEXT = 200
_MOST_UNNAMED_FIELDS = 4


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('x', 's', 'ch')) else 's'}"


def number_text(number: float) -> str:
    """Without needless digits, and without an exponent for everyday sizes."""
    return f"{number:.3f}".rstrip("0").rstrip(".") if 0.1 <= abs(number) < 1e12 else f"{number + 0:.3g}"


def percent(score: float) -> str:
    """Rounded down, so that nothing doubtful looks certain."""
    return f"{int(score * 100 + 1e-6)}%" if score >= 0.01 else "<1%"


def value_text(value: Any) -> str:
    """One short line of plain text."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None:
        return "Nil"
    if isinstance(value, Enum):
        return str(value.value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, str):
        return f"“{value[:_LONGEST_TEXT]}{'…' * (len(value) > _LONGEST_TEXT)}”".replace("\n", " ⏎ ")
    if isinstance(value, PurePath):
        return value.name
    if is_picture(value):
        depth = _DEPTHS.get(value.dtype.name, value.dtype.name)
        return f"{value.shape[1]} × {value.shape[0]} {'grey' if value.ndim == 2 else 'RGB'}, {depth}"
    if isinstance(value, Region):
        return counted(value.area, "pixel") if len(value.runs) else "empty region"
    if isinstance(value, Mask):
        return value.name or counted(len(value.shapes), "shape")
    if isinstance(value, Table):
        return "{} × {} table".format(*value.shape)
    if isinstance(value, Reading):
        return f"{value_text(value.text)} {percent(value.score)}{'' if value.accepted else ', refused'}"
    return _array_text(value) if is_array(value) else _structure_text(value)


def _array_text(array: Any) -> str:
    if not len(array):
        return "empty array"
    first = array[0]
    if first is None or isinstance(first, int | float | str | Reading):
        listed = ", ".join(value_text(element) for element in array[:6])
        return f"[{listed}]" if len(array) <= 6 else f"{len(array):,} values: {listed}, …"
    kind = Region if isinstance(first, Region) else type(first)
    noun = "picture" if is_picture(first) else "array" if is_array(first) else kind.__name__
    return counted(len(array), "".join(f" {c.lower()}" if c.isupper() else c for c in noun).strip())


def _structure_text(value: Any) -> str:
    names = fields_of(value.__class__)
    if type(value).__str__ is not object.__str__:
        return str(value)
    if not names:
        return type(value).__name__
    if isinstance(getattr(value, "text", None), str):
        return value_text(value.text)
    texts = {name: value_text(getattr(value, name)) for name in names}
    if len(names) <= _MOST_UNNAMED_FIELDS:
        return f"({', '.join(texts.values())})"
    return ", ".join(f"{name} {text}" for name, text in texts.items())


def thumbnail(value: Any, picture: Image | None, width: int, height: int) -> QImage | None:
    """A picture, or regions and shapes over theirs, no larger than the size given. None where text says it better.

    It may be called from any thread.
    """
    if is_array(value) and len(value) and is_picture(value[0]):
        value = value[0]
    if is_picture(value):
        layer, picture = None, value
    elif isinstance(value, Reading) or (layer := make_layer(value)) is None:
        return None
    if picture is not None:
        frame_height, frame_width = picture.shape[:2]
    elif isinstance(layer, RegionLayer) and layer.regions.width and layer.regions.height:
        frame_width, frame_height = layer.regions.width, layer.regions.height
    else:
        return None
    scale = min(width / frame_width, height / frame_height, 32)
    viewport = Viewport(max(round(frame_width * scale), 1), max(round(frame_height * scale), 1))
    viewport = viewport.fitted(0, 0, frame_width, frame_height)
    small = QImage(viewport.width, viewport.height, QImage.Format.Format_RGB32)
    small.fill(QColor("black"))
    with QPainter(small) as painter:
        if picture is not None:
            stride = max(int(0.25 / scale), 1)  # Averaging 4 × 4 of the pixels is enough at this size.
            thinned = Picture(np.ascontiguousarray(picture[::stride, ::stride]))
            thinned.paint(painter, viewport.fitted(0, 0, thinned.width, thinned.height))
        if layer is not None:
            layer.paint(painter, viewport)
    return small
