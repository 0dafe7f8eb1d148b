"""The samples as small pictures, each with its verdict."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from glyphwire.engine.batch import Status
from glyphwire.gui.painting import draw_fitted
from glyphwire.gui.session import Session
from glyphwire.gui.tables import Index
from glyphwire.gui.theme import colours, icon
from glyphwire.gui.workbench.filmstrip.sample_model import SampleModel, look_of, name_of
from glyphwire.gui.workbench.filmstrip.thumbnails import Thumbnails
from glyphwire.gui.workbench.filmstrip.trials import Trial
from glyphwire.gui.workbench.stepping import is_shown

_CARD = QSize(124, 104)
_LOWEST_CARD = 52
_CENTRE = Qt.AlignmentFlag.AlignCenter


class Strip(QListView):
    """One row while it is low, and a sheet of rows when it has the room."""

    def __init__(self, session: Session, model: SampleModel) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.thumbnails = Thumbnails(self, _CARD * self.devicePixelRatioF())
        self._card = _Card(session, model, self.thumbnails)
        self.setModel(model)
        self.setItemDelegate(self._card)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(QListView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(_LOWEST_CARD + 12)
        self.thumbnails.arrived.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = QSize(_CARD.width(), min(max(self.height() - 12, _LOWEST_CARD), _CARD.height()))
        wraps = self.height() >= 2 * _CARD.height()
        if (size, wraps) != (self._card.size, self.isWrapping()):
            self._card.size = size
            self.setGridSize(size)
            self.setWrapping(wraps)
        super().resizeEvent(event)


class _Card(QStyledItemDelegate):
    def __init__(self, session: Session, model: SampleModel, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._session, self._model, self._thumbnails = session, model, thumbnails
        self.size = _CARD

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sample, shades, line = self._model.shown[index.row()], colours(), option.fontMetrics.height()
        file, trial = self._session.folder / sample.file, self._model.trial(sample)
        card = option.rect.adjusted(4, 3, -2, -2)
        area = card.adjusted(3, 3, -3, -line - 3)
        is_bad = trial is not None and trial.row.status != Status.OK
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_current = is_shown(sample, self._session)
        painter.setPen(QPen(shades.accent, 2) if is_current else QPen(shades.error if is_bad else shades.border, 1))
        painter.setBrush(shades.selection if option.state & QStyle.StateFlag.State_Selected else shades.raised)
        painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.setPen(shades.muted)
        if (small := self._thumbnails.get(file)) is not None and not small.isNull():
            draw_fitted(painter, small, area)
        else:
            painter.drawText(area, _CENTRE, "…" if small is None else "unreadable")
        caption = QRect(area.left(), area.bottom() + 2, area.width(), line)
        if sample.expected:
            icon("record", "muted").paint(
                painter, QRect(caption.right() - line + 3, caption.top() + 2, line - 3, line - 3)
            )
            caption.adjust(0, 0, -line, 0)
        if trial:
            painter.setOpacity(1 if self._model.trials.is_current(trial) else 0.35)
            self._paint_verdict(painter, trial, area, QRect(caption.left(), caption.top(), line, line))
            painter.setOpacity(1)
            caption.adjust(line + 1, 0, 0, 0)
        painter.setPen(shades.text)
        name = option.fontMetrics.elidedText(name_of(sample), Qt.TextElideMode.ElideMiddle, caption.width())
        painter.drawText(caption, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def _paint_verdict(self, painter: QPainter, trial: Trial, area: QRect, corner: QRect) -> None:
        icon_name, colour = look_of(trial)
        icon(icon_name, colour).paint(painter, corner)
        if trial.change:
            tag = QRect(
                area.left(), area.top(), painter.fontMetrics().horizontalAdvance(trial.change) + 10, corner.height() + 2
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours().good if trial.row.status == Status.OK else colours().error)
            painter.drawRoundedRect(tag, 3, 3)
            painter.setPen(colours().field)
            painter.drawText(tag, _CENTRE, trial.change)
