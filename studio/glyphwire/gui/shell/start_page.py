"""The first screen: ways to begin, recent projects, and the examples as pictures."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImageReader, QPainter, QPainterPath, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from glyphwire.gui.disk.examples import Example, shipped_examples
from glyphwire.gui.painting import write_wrapped
from glyphwire.gui.settings import recent_projects
from glyphwire.gui.tables import Index
from glyphwire.gui.theme import colours, icon
from glyphwire.gui.widgets import column, label, on_choice, push_button, row, tip

_DATA = Qt.ItemDataRole.UserRole
_CARD = QSize(246, 200)
_PICTURE_HEIGHT = 108


class _CardPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._pictures: dict[Path | None, QPixmap] = {None: QPixmap()}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _CARD

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        example: Example = index.data(_DATA)
        shades, card = colours(), option.rect.adjusted(1, 1, -12, -12)
        outline = QPainterPath()
        outline.addRoundedRect(card, 7, 7)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillPath(outline, shades.raised)
        painter.setClipPath(outline)
        self._paint_picture(painter, QRect(card.topLeft(), QSize(card.width() + 1, _PICTURE_HEIGHT)), example)
        _paint_words(painter, card.adjusted(10, _PICTURE_HEIGHT + 7, -10, -5), example)
        painter.setClipping(False)
        is_active = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        painter.strokePath(outline, QPen(shades.accent, 2) if is_active else QPen(shades.border, 1))
        painter.restore()

    def _paint_picture(self, painter: QPainter, area: QRect, example: Example) -> None:
        if example.picture not in self._pictures:
            reader = QImageReader(str(example.picture))
            reader.setScaledSize(reader.size().scaled(2 * area.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding))
            self._pictures[example.picture] = QPixmap.fromImageReader(reader)
        picture = self._pictures[example.picture]
        painter.fillRect(area, colours().canvas)
        if picture.isNull():
            icon("image", "faint").paint(painter, area.adjusted(0, 34, 0, -34))
            return
        # A strip of text is shown whole; any other picture fills the card.
        is_strip = picture.width() * area.height() > area.width() * picture.height()
        mode = Qt.AspectRatioMode.KeepAspectRatio if is_strip else Qt.AspectRatioMode.KeepAspectRatioByExpanding
        target = QRect(area.topLeft(), picture.size().scaled(area.size(), mode))
        target.moveCenter(area.center())
        painter.save()
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(target, picture)
        painter.restore()


def _paint_words(painter: QPainter, area: QRect, example: Example) -> None:
    font = painter.font()
    painter.setPen(colours().muted)
    write_wrapped(painter, QRectF(area.adjusted(0, painter.fontMetrics().height() + 3, 0, 0)), example.summary)
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(colours().text)
    painter.drawText(area, Qt.TextFlag.TextSingleLine, example.title)


class StartPage(QWidget):
    project_chosen = Signal(Path)
    example_chosen = Signal(Example)

    def __init__(self) -> None:
        super().__init__()
        self.examples = QListWidget(viewMode=QListWidget.ViewMode.IconMode, mouseTracking=True, uniformItemSizes=True)
        self.examples.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.examples.setMovement(QListWidget.Movement.Static)
        self.examples.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.examples.setItemDelegate(_CardPainter(self))
        self.recent = QListWidget(mouseTracking=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._no_recent = label("Projects that you open will be listed here.", "muted", wrap=True)
        for listing in (self.examples, self.recent):
            listing.setProperty("role", "bare")
            listing.setAcceptDrops(False)
            listing.viewport().setAcceptDrops(False)
        on_choice(self.examples, lambda item: self.example_chosen.emit(item.data(_DATA)))
        on_choice(self.recent, lambda item: self.project_chosen.emit(item.data(_DATA)))
        gallery = QFrame()
        gallery.setProperty("role", "panel")
        intro = label("Each opens as your own copy, with its sample pictures.", "muted")
        column(gallery, label("Examples", "title"), intro, self.examples, spacing=8).setContentsMargins(28, 28, 8, 0)
        layout = QHBoxLayout(self, spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._side())
        layout.addWidget(gallery, 1)

    def _side(self) -> QWidget:
        side, logo, tasks = QWidget(), label(), QWidget()
        side.setFixedWidth(310)
        logo.setPixmap(icon("glyphwire").pixmap(QSize(44, 44), self.devicePixelRatioF()))
        self._tasks = column(tasks, spacing=2)
        drop = label("Drop a picture or a folder here\nto start a project on it", "dropzone")
        drop.setAlignment(Qt.AlignmentFlag.AlignCenter)
        name = row(logo, label("Glyphwire", "display"), None, spacing=12)
        parts = name, label("Machine vision and OCR, by wiring filters.", "muted", wrap=True), tasks, drop
        column(side, *parts, label("Recent", "heading"), self._no_recent, self.recent, margin=24, spacing=12)
        return side

    def add_task(self, title: str, icon_name: str, slot: Callable[[], object]) -> None:
        button = push_button(f" {title}", slot, icon_name, "task")
        button.setIconSize(QSize(18, 18))
        self._tasks.addWidget(button)

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent_projects():
            item = QListWidgetItem(
                icon("file", "muted"),
                path.stem + f"  ({path.parent.name})" * (path.parent.name != path.stem),
                self.recent,
            )
            item.setData(_DATA, path)
            item.setToolTip(tip(str(path)))
        self._no_recent.setVisible(not self.recent.count())
        for example in () if self.examples.count() else shipped_examples():
            item = QListWidgetItem(example.title, self.examples)
            item.setData(_DATA, example)
            item.setToolTip(tip(example.summary))
