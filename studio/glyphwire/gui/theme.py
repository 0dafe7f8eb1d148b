"""The dark and the light look: colours, the colour of each port type, and icons that follow the theme."""

import zlib
from dataclasses import dataclass, fields
from functools import cache
from string import Template

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from glyphwire_filters.core.shipped import shipped
from glyphwire_filters.core.types import PortType, Variable, element_type, is_enum


@dataclass(frozen=True)
class Colours:
    window: QColor  # Bars and the frames of docks.
    panel: QColor  # Lists, tables and forms.
    raised: QColor  # Nodes, menus and buttons.
    field: QColor  # Where the user types.
    canvas: QColor  # Behind nodes and pictures.
    border: QColor
    hover: QColor
    selection: QColor
    accent: QColor
    text: QColor
    muted: QColor
    faint: QColor
    good: QColor
    warning: QColor
    error: QColor


_SHADES = {  # Dark, light.
    "window": ("#23262d", "#eef0f3"),
    "panel": ("#1e2127", "#f9fafb"),
    "raised": ("#2d313a", "#ffffff"),
    "field": ("#16181d", "#ffffff"),
    "canvas": ("#15171b", "#e2e5ea"),
    "border": ("#3a3f4a", "#c9ced6"),
    "hover": ("#373c47", "#dfe3e9"),
    "selection": ("#2c4570", "#cfe0fb"),
    "accent": ("#4585f2", "#2563d6"),
    "text": ("#e1e4ea", "#1d222b"),
    "muted": ("#9ba3b1", "#586170"),
    "faint": ("#666e7c", "#949ba7"),
    "good": ("#56c786", "#17803f"),
    "warning": ("#e8b04a", "#9a6200"),
    "error": ("#ff7070", "#c92a2a"),
}
THEMES = {
    name: Colours(**{role: QColor(shades[column]) for role, shades in _SHADES.items()})
    for column, name in enumerate(("dark", "light"))
}

_TYPE_HUES = {
    name: hue
    for hue, names in {
        42: "Image",
        140: "Region Mask",
        208: "Integer",
        184: "Real",
        350: "Bool",
        305: "String File",
        262: "Point Segment Polyline Circle Box Rectangle CoordinateSystem Transform",
        20: "Reading ReadCharacter Candidate",
    }.items()
    for name in names.split()
}


class _Theme(QObject):
    changed = Signal()
    name = "dark"


theme = _Theme()
"""A widget that paints itself reads `colours()` each time; one that keeps colours listens to `theme.changed`."""


def colours() -> Colours:
    return THEMES[theme.name]


def hue_colour(hue: int) -> QColor:
    """A colour of this hue that stands out on the theme's backgrounds."""
    return QColor.fromHsl(hue, *((170, 160) if theme.name == "dark" else (190, 100)))


def type_colour(port_type: PortType) -> QColor:
    element = element_type(port_type)
    if isinstance(element, Variable) or is_enum(element):
        return colours().muted
    return hue_colour(_TYPE_HUES.get(str(element), 65 + zlib.crc32(str(element).encode()) % 45))


def translucent(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme.name = name
    application.setStyle("Fusion")
    application.setPalette(_palette(colours()))
    values = {field.name: getattr(colours(), field.name).name() for field in fields(Colours)}
    sheet = Template(shipped("resources/studio.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(values, icons=shipped("resources/icons").as_posix()))
    theme.changed.emit()


def _palette(shades: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(shades.raised, shades.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for part, colour in {
        **dict.fromkeys(texts, shades.text),
        role.Base: shades.panel,
        role.AlternateBase: shades.window,
        role.ToolTipBase: shades.raised,
        role.Highlight: shades.selection,
        role.Accent: shades.accent,
        role.Link: shades.accent,
        role.PlaceholderText: shades.faint,
        role.Mid: shades.border,
    }.items():
        palette.setColor(part, colour)
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, shades.faint)
    return palette


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """The icon resources/icons/NAME.svg, drawn in the field of Colours called `colour`."""
    return QIcon(_ThemedIcon(name, colour))


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(shipped(f"resources/icons/{name}.svg").read_bytes().replace(b"currentColor", colour.encode()))


class _ThemedIcon(QIconEngine):
    """Draws from the SVG, so that an icon is sharp at any scale and changes with the theme."""

    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self._pixmaps: dict[object, QPixmap] = {}

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = getattr(colours(), "faint" if mode == QIcon.Mode.Disabled else self._colour)
        side = min(rect.width(), rect.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(rect).center())
        _renderer(self._name, colour.name()).render(painter, square)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = size.toTuple(), mode, theme.name
        if key not in self._pixmaps:
            self._pixmaps[key] = QPixmap(size)
            self._pixmaps[key].fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmaps[key]) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return self._pixmaps[key]

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._colour)
