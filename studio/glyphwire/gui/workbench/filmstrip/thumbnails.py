"""Small pictures of files, made in the background for those in sight, and forgotten when there are too many."""

import threading
from collections import OrderedDict, deque
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage

from glyphwire.engine.pictures import pictures_of
from glyphwire.engine.scope import FileStamps, file_stamp
from glyphwire.gui.preview.summary import thumbnail
from glyphwire.gui.worker import Worker
from glyphwire_filters.core import FilterError

MOST_KEPT = 400
_MOST_WANTED = 100  # Older wishes are for pictures that have scrolled out of sight.


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, size: QSize) -> None:
        super().__init__(parent)
        self._size = size
        self.kept: OrderedDict[Path, QImage] = OrderedDict()
        self._stamps: FileStamps = {}
        self._wanted: deque[Path] = deque(maxlen=_MOST_WANTED)
        self.worker = Worker(self)
        self.worker.idle.connect(self._make_next)

    def get(self, file: Path) -> QImage | None:
        """None until it is made; a null image if the file cannot be read."""
        if file in self.kept:
            self.kept.move_to_end(file)
            return self.kept[file]
        if file in self._wanted:
            self._wanted.remove(file)
        self._wanted.append(file)
        self._make_next()
        return None

    def forget(self) -> None:
        self._wanted.clear()
        self.kept.clear()
        self._stamps.clear()

    def forget_changed(self) -> None:
        for file in [file for file in self.kept if file_stamp(file) != self._stamps[file]]:
            del self.kept[file], self._stamps[file]

    def _make_next(self) -> None:
        while self._wanted and not self.worker.busy:
            if (file := self._wanted.pop()) not in self.kept:
                self.worker.submit(partial(self._make, file))

    def _make(self, file: Path, _stop: threading.Event) -> None:
        """In the worker's thread."""
        small = None
        try:
            if picture := next(pictures_of(str(file)), None):
                small = thumbnail(picture.load(), None, self._size.width(), self._size.height())
        except FilterError:
            pass  # The sample's result says why.
        finally:
            self.worker.post(self._keep, file, small or QImage())

    def _keep(self, file: Path, small: QImage) -> None:
        self.kept[file], self._stamps[file] = small, file_stamp(file)
        if len(self.kept) > MOST_KEPT:
            del self._stamps[self.kept.popitem(last=False)[0]]
        self.arrived.emit()
