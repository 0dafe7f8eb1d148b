"""When results have been out of date for long enough to be shown so. Dimming them at once would flicker."""

from PySide6.QtCore import QObject, QTimer, Signal

_NOTICEABLE_MS = 200


class Lateness(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_late = False
        self._timer = QTimer(self, singleShot=True, interval=_NOTICEABLE_MS, timeout=lambda: self._set(True))

    def follow(self, is_stale: bool) -> None:
        if not is_stale:
            self._timer.stop()
            self._set(False)
        elif not self._timer.isActive():
            self._timer.start()

    def _set(self, is_late: bool) -> None:
        if is_late != self.is_late:
            self.is_late = is_late
            self.changed.emit()
