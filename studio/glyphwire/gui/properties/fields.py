"""The plain input widgets of the property panel."""

import math
from functools import cache
from typing import TypeVar

from PySide6.QtCore import QEvent, QLocale, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSizePolicy, QSlider, QWidget

from glyphwire.gui.widgets import set_role
from glyphwire_filters.core.spec import Range

Widget = TypeVar("Widget", bound=QWidget)

_LARGEST = 9e15  # Up to here a float holds every whole number.
_WIDEST_EVEN_SPAN = 720
_FINE_STEPS = 1000


class _Guard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_passing_wheel = event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus()
        is_history_key = (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo))
        )
        if is_passing_wheel or is_history_key:
            event.ignore()
        return is_passing_wheel or is_history_key


_guard = cache(_Guard)


def guarded(widget: Widget) -> Widget:
    """Scrolling the panel does not change its value, and Undo goes to the project's one history."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_guard())
    return widget


def show_text(field: QLineEdit, text: str) -> None:
    """From its start; and without moving the cursor of someone who has just typed it."""
    if field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)


class ChoiceBox(QComboBox):
    """It does not widen the panel to its longest choice, but its list is as wide as that needs."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=3, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        guarded(self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()


class NumberBox(QDoubleSpinBox):
    """Holds an integer or a real, or is blank. Numbers are written as in the project's file, whatever the locale."""

    edited = Signal(object)

    def __init__(self, is_whole: bool, limits: Range) -> None:
        self._blank = self._typed = False
        super().__init__()
        self._is_whole = is_whole
        self.setLocale(QLocale.c())
        self.setDecimals(0 if is_whole else 12)
        self.setRange(-_LARGEST if limits.low is None else limits.low, _LARGEST if limits.high is None else limits.high)
        self.setSingleStep(1 if is_whole or self.maximum() - self.minimum() > 20 else 0.05)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.lineEdit().textEdited.connect(self._note_typing)
        self.editingFinished.connect(self._commit_typing)
        guarded(self)

    def sizeHint(self) -> QSize:
        return QSize(44, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_number(self, number: float | None) -> None:
        self._blank, self._typed = number is None, False
        self.setValue(max(-_LARGEST, min(_LARGEST, number or 0)))

    def textFromValue(self, value: float) -> str:
        return "" if self._blank else f"{value:.12f}".rstrip("0").rstrip(".") if abs(value) < 1e-3 else f"{value:.16g}"

    def stepBy(self, steps: int) -> None:
        self._blank = False
        super().stepBy(steps)
        self._emit()

    def _note_typing(self, text: str) -> None:
        self._blank, self._typed = False, True

    def _commit_typing(self) -> None:
        if self._typed:
            self._emit()

    def _emit(self) -> None:
        self._typed = False
        self.edited.emit(round(self.value()) if self._is_whole else self.value())


class NumberSlider(QSlider):
    """Over a wide range it is finer near zero, where the useful values of sizes and areas lie."""

    edited = Signal(float)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._ends, self._power, self._is_whole = (0.0, 1.0), 1.0, False
        self.valueChanged.connect(lambda position: self.edited.emit(self._number_at(position)))
        guarded(self)

    def show_number(self, number: float | None, low: float, high: float, is_whole: bool, is_even: bool) -> None:
        set_role(self, "blank" * (number is None))
        if self.isSliderDown():
            return
        span = high - low
        self._power = 1.0 if is_even or span <= _WIDEST_EVEN_SPAN else math.log10(span)
        self._ends, self._is_whole = (_raised(low, 1 / self._power), _raised(high, 1 / self._power)), is_whole
        self.blockSignals(True)
        self.setRange(0, round(span) if is_whole and self._power == 1 else _FINE_STEPS)
        self.setPageStep(max(1, self.maximum() // 20))
        # A key may have moved it too little to change a whole number; putting it back would pin it there.
        if number is None or self._number_at(self.value()) != number:
            share = (_raised(low if number is None else number, 1 / self._power) - self._ends[0]) / (
                self._ends[1] - self._ends[0]
            )
            self.setValue(round(min(1, max(0, share)) * self.maximum()))
        self.blockSignals(False)

    def _number_at(self, position: int) -> float:
        number = _raised(self._ends[0] + (self._ends[1] - self._ends[0]) * position / self.maximum(), self._power)
        return round(number) if self._is_whole else float(f"{number:.3g}")


def _raised(number: float, power: float) -> float:
    return math.copysign(abs(number) ** power, number)
