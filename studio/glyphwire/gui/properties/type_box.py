"""Chooses a type: from a list, or by typing a name such as `BoxArray?`."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import cast

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from glyphwire.engine.catalog import Catalog
from glyphwire.gui.properties.fields import ChoiceBox
from glyphwire.gui.session import Session
from glyphwire_filters.core.types import BASIC_CLASSES, Scalar, element_type

_FROM_WIRE = "(from its wire)"
_COMMON = (*BASIC_CLASSES, "Region", "Mask", "Point", "Box", "Rectangle")


@lru_cache(maxsize=1)
def _type_names(catalog: Catalog) -> list[str]:
    ports = (port for spec in catalog.specs() for port in spec.inputs + spec.outputs)
    others = {str(element) for port in ports if isinstance(element := element_type(port.type), Scalar)}
    arrays = [f"{name}Array" for name in _COMMON]
    return [*_COMMON, *arrays, *(f"{name}?" for name in _COMMON), *sorted(others.difference(_COMMON))]


class TypeBox(ChoiceBox):
    """None is the type of the wire, which is offered if `may_follow`."""

    def __init__(
        self,
        session: Session,
        current: str | None,
        choose: Callable[[str | None], object],
        may_follow: bool,
        only: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._session, self._choose, self._may_follow, self._only = session, choose, may_follow, only
        self._current = current or _FROM_WIRE
        self.setEditable(True)
        self._line = cast(QLineEdit, self.lineEdit())
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setToolTip("Choose a type, or type one. Add Array for an array, and ? if it may be Nil.")
        self._show_current()
        self.activated.connect(self._commit)
        self._line.editingFinished.connect(self._commit)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The list waits until now, since making it imports the whole library."""
        if not self.count():
            self.addItems([*[_FROM_WIRE] * self._may_follow, *(self._only or _type_names(self._session.catalog))])
            self._show_current()
        super().focusInEvent(event)

    def _show_current(self) -> None:
        self.setCurrentIndex(self.findText(self._current))
        self.setEditText(self._current)
        self._line.setCursorPosition(0)

    def _commit(self) -> None:
        typed = self.currentText().strip()
        if typed == self._current:
            return
        self._show_current()
        try:
            follows = self._may_follow and typed in ("", _FROM_WIRE)
            chosen = None if follows else str(self._session.catalog.parse_type(typed))
        except ValueError as error:
            self._session.message.emit(f"Refused: {error}")
        else:
            self._choose(chosen)
