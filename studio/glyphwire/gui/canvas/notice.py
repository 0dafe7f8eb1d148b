"""A line of text that floats over the top of a view for a moment, where the user is looking."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

_MARGIN = 10


class Notice(QLabel):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._view = view
        self.setProperty("role", "notice")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._fade = QTimer(self, singleShot=True, timeout=self.hide)
        self.hide()

    def say(self, text: str) -> None:
        self.hold(text)
        self._fade.start(2000 + 50 * len(text))

    def hold(self, text: str) -> None:
        """Show the text until another replaces it. An empty one hides the notice."""
        self._fade.stop()
        self.setText(text)
        self.ensurePolished()
        width = min(self.fontMetrics().horizontalAdvance(text) + 4 * _MARGIN, self._view.width() - 2 * _MARGIN)
        self.setGeometry((self._view.width() - width) // 2, _MARGIN, width, self.heightForWidth(width))
        self.setVisible(bool(text))
