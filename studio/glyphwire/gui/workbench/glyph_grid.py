"""Glyphs as a grid of tiles. Only those in sight are ever drawn."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from glyphwire.gui.painting import draw_fitted
from glyphwire.gui.tables import NO_INDEX, Index, selected_rows
from glyphwire.gui.theme import THEMES, colours, theme
from glyphwire_filters.core.region import Region

TILE = QSize(46, 62)
_MOST_KEPT = 1000


class Tile(NamedTuple):
    region: Region
    caption: str = ""
    line_height: float = 0  # If it is known, a small glyph is drawn small: a full stop is then no black square.
    is_wrong: bool = False


def glyph_image(region: Region) -> QImage:
    """In the colour of text, on nothing."""
    if (box := region.box) is None:
        return QImage()
    pixels = region.patch(box).astype("uint8")
    image = QImage(pixels.data, box.width, box.height, box.width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, colours().text.rgba()])
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class _Tiles(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.count = 0

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> None:
        return None


class _TilePainter(QStyledItemDelegate):
    def __init__(self, tiles: _Tiles, tile_of: Callable[[Any], Tile]) -> None:
        super().__init__(tiles)
        self._tiles, self._tile_of = tiles, tile_of
        self._drawn = lru_cache(_MOST_KEPT)(self._draw)  # Scrolling paints every tile in sight again.
        tiles.modelReset.connect(self._drawn.cache_clear)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look = bool(option.state & QStyle.StateFlag.State_Selected), painter.device().devicePixelRatioF(), theme.name
        painter.drawPixmap(option.rect.topLeft(), self._drawn(index.row(), *look))

    def _draw(self, row: int, is_selected: bool, ratio: float, theme_name: str) -> QPixmap:
        tile, shades, card = (
            self._tile_of(self._tiles.items[row]),
            THEMES[theme_name],
            QRect(QPoint(2, 2), TILE - QSize(4, 4)),
        )
        drawn = QPixmap(TILE * ratio)
        drawn.setDevicePixelRatio(ratio)
        drawn.fill(shades.panel)
        area, image = card.adjusted(4, 4, -4, -18), glyph_image(tile.region)
        share = min(image.height() / tile.line_height, 1) if tile.line_height > 0 else 1
        spare = min(round(area.height() * (1 - share) / 2), area.height() // 2 - 1)
        with QPainter(drawn) as painter:
            painter.setBrush(shades.selection if is_selected else shades.raised)
            painter.setPen(shades.accent if is_selected else shades.error if tile.is_wrong else shades.border)
            painter.drawRect(card.adjusted(0, 0, -1, -1))
            draw_fitted(painter, image, area.adjusted(0, spare, 0, -spare))
            painter.setPen(shades.error if tile.is_wrong else shades.muted)
            painter.drawText(card.adjusted(0, card.height() - 17, 0, 0), Qt.AlignmentFlag.AlignCenter, tile.caption)
        return drawn


class GlyphGrid(QListView):
    """It shows items of any kind; `tile_of` says how one looks."""

    def __init__(self, tile_of: Callable[[Any], Tile], is_one_row: bool = False) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True, gridSize=TILE)
        self._tiles = _Tiles()
        self.setModel(self._tiles)
        self.setItemDelegate(_TilePainter(self._tiles, tile_of))
        self.setWrapping(not is_one_row)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        if is_one_row:
            self.setFixedHeight(TILE.height() + 12)

    @property
    def items(self) -> Sequence[Any]:
        return self._tiles.items

    def show_items(self, items: Sequence[Any]) -> None:
        self._tiles.beginResetModel()
        self._tiles.items, self._tiles.count = items, len(items)
        self._tiles.endResetModel()

    @property
    def chosen(self) -> list[Any]:
        return [self.items[row] for row in selected_rows(self.selectionModel())]
