"""Window and level: which of a picture's values a view spreads from black to white."""

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from glyphwire.gui.preview.histogram import Histogram
from glyphwire.gui.preview.pixels import Levels
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.widgets import column, label, push_button, row


class LevelsMenu(QMenu):
    def __init__(self, view: PictureView) -> None:
        super().__init__(view)
        self._view = view
        self.histogram, self._numbers = Histogram(), label(role="muted")
        self.stretch, self.reset = push_button("Stretch", self._stretch), push_button("Reset", lambda: self._set(None))
        self.stretch.setToolTip("Spread all but the darkest and brightest half percent")
        note = label("Drag the black and the white point.\nOnly the view changes, never a result.", "muted")
        content, action = QWidget(), QWidgetAction(self)
        column(content, note, self.histogram, self._numbers, row(None, self.stretch, self.reset), margin=6)
        action.setDefaultWidget(content)
        self.addAction(action)
        self.aboutToShow.connect(self._show_picture)
        self.histogram.dragged.connect(self._drag)

    def _show_picture(self) -> None:
        if self._view.picture:
            self.histogram.show_image(self._view.picture.image)
            self._set(self._view.levels)

    def _set(self, levels: Levels | None) -> None:
        self._view.set_levels(levels)
        if self._view.picture:
            black, white = shown = levels or self._view.picture.natural_levels
            self.histogram.set_marks(shown._asdict(), shown)
            self._numbers.setText(f"Window {number_text(white - black)}, level {number_text((black + white) / 2)}")

    def _drag(self, mark: str, level: float) -> None:
        levels = Levels(**{**self.histogram.marks, mark: level})
        if levels.black < levels.white:
            self._set(levels)

    def _stretch(self) -> None:
        if self._view.picture:
            image = self._view.picture.image
            stride = max(image.shape) // 1000 + 1
            black, white = np.percentile(np.nan_to_num(image[::stride, ::stride], posinf=0, neginf=0), (0.5, 99.5))
            self._set(Levels(float(black), float(white)) if black < white else None)
