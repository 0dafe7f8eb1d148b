"""A reading, character by character: each one's crop, its score, and what else it might be."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from glyphwire.gui.painting import draw_fitted
from glyphwire.gui.preview.pixels import Picture, to_qimage
from glyphwire.gui.preview.summary import percent
from glyphwire.gui.tables import NO_INDEX, Index
from glyphwire.gui.theme import colours, translucent
from glyphwire.gui.widgets import StatusLine, column
from glyphwire_filters.core.reading import ReadCharacter, Reading

_CARD_WIDTH = 58
_CROP_HEIGHT = 34
_RUNNERS_UP = 2
_NOTHING_READ = Reading("", 0, False, ())
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _card_height(metrics: QFontMetrics) -> int:
    return _CROP_HEIGHT + 16 + metrics.height() * (_RUNNERS_UP + 2)


class _Characters(QAbstractListModel):
    reading = _NOTHING_READ

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.reading.characters)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        read = self.reading.characters[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{read.character}, {percent(read.score)}{'' if read.accepted else ', refused'}"
        return None


class _Card(QStyledItemDelegate):
    def __init__(self, characters: _Characters) -> None:
        super().__init__()
        self._characters = characters
        self.picture: Picture | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_CARD_WIDTH, _card_height(option.fontMetrics))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        read, shades = self._characters.reading.characters[index.row()], colours()
        card, line = option.rect.adjusted(2, 2, -2, -2), option.fontMetrics.height()
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(shades.border if read.accepted else shades.error)
        fill = shades.raised if read.accepted else translucent(shades.error, 35)
        painter.setBrush(shades.selection if is_selected else fill)
        painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        self._paint_crop(painter, read, QRect(card.left() + 4, card.top() + 4, card.width() - 8, _CROP_HEIGHT))
        row = QRect(card.left(), card.top() + _CROP_HEIGHT + 6, card.width(), line + 3)
        large = QFont(option.font)
        large.setPointSizeF(large.pointSizeF() * 1.3)
        large.setBold(True)
        painter.setFont(large)
        painter.setPen(shades.text if read.accepted else shades.error)
        painter.drawText(row, _CENTRE, read.character)
        painter.setFont(option.font)
        painter.setPen(shades.good if read.accepted else shades.error)
        painter.drawText(row.translated(0, line + 1), _CENTRE, percent(read.score))
        others = [other for other in read.candidates if other.character != read.character][:_RUNNERS_UP]
        for place, other in enumerate(others, 2):
            painter.setPen(shades.muted if other.score >= 0.01 else shades.faint)
            text = f"{other.character or '∅'}  {percent(other.score)}"
            painter.drawText(row.translated(0, line * place + 1), _CENTRE, text)
        painter.restore()

    def _paint_crop(self, painter: QPainter, read: ReadCharacter, area: QRect) -> None:
        x, y, width, height = read.box
        if self.picture is not None:
            crop = self.picture.image[max(y - 1, 0) : max(y + height + 1, 0), max(x - 1, 0) : max(x + width + 1, 0)]
            if crop.size:
                draw_fitted(painter, to_qimage(self.picture.natural_levels.apply(crop)), area)


class ReadingView(QWidget):
    picked = Signal(frozenset)  # The positions of the characters that the user selected.

    def __init__(self) -> None:
        super().__init__()
        self.verdict = StatusLine()
        self.verdict.setContentsMargins(6, 4, 6, 2)
        self.cards = QListView()
        self._characters = _Characters()
        self._card = _Card(self._characters)
        self.cards.setModel(self._characters)
        self.cards.setItemDelegate(self._card)
        self.cards.setFlow(QListView.Flow.LeftToRight)
        self.cards.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.cards.setResizeMode(QListView.ResizeMode.Adjust)
        self.cards.setUniformItemSizes(True)
        self.cards.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.cards.selectionModel().currentChanged.connect(self._report_selection)
        column(self, self.verdict, self.cards, spacing=0)

    def sizeHint(self) -> QSize:
        """Room for one row of cards."""
        return QSize(4 * _CARD_WIDTH, self.verdict.sizeHint().height() + _card_height(self.fontMetrics()) + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(_CARD_WIDTH, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cards.setWrapping(self.height() > 1.4 * self.sizeHint().height())

    def show_reading(self, reading: Reading | None, picture: Picture | None) -> None:
        reading = reading or _NOTHING_READ
        self._characters.beginResetModel()
        self._characters.reading, self._card.picture = reading, picture
        self._characters.endResetModel()
        verdict = f"{'Accepted' if reading.accepted else 'Refused'}, {percent(reading.score)}: “{reading.text}”"
        self.verdict.say(verdict if reading.text else "No text was read", "good" if reading.accepted else "error")

    def select(self, elements: frozenset[int]) -> None:
        index = self._characters.index(min(elements, default=-1))
        if index != self.cards.currentIndex():
            self.cards.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _report_selection(self, index: Index) -> None:
        if index.isValid():
            self.picked.emit(frozenset({index.row()}))
