"""Chooses a type: from a list, or by typing a name such as `BoxArray?`."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox

from glyphwire.gui.properties.fields import choice_box
from glyphwire.gui.session import Session
from glyphwire_filters.core.types import BASIC_CLASSES, Scalar, element_type

FROM_WIRES = "(from its wire)"
_COMMON = (*BASIC_CLASSES, "Region", "Mask", "Point", "Box", "Rectangle")


def _type_names(session: Session) -> list[str]:
    ports = (port for spec in session.catalog.specs() for port in spec.inputs + spec.outputs)
    others = {str(element) for port in ports if isinstance(element := element_type(port.type), Scalar)}
    arrays = [f"{name}Array" for name in _COMMON]
    return [*_COMMON, *arrays, *(f"{name}?" for name in _COMMON), *sorted(others.difference(_COMMON))]


def type_box(
    session: Session,
    current: str | None,
    choose: Callable[[str | None], object],
    may_follow: bool,
    only: Sequence[str] = (),
) -> QComboBox:
    """None is the type of the wire, which is offered if `may_follow`."""
    box = choice_box()
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.addItems([*[FROM_WIRES] * may_follow, *(only or _type_names(session))])
    box.setToolTip("Choose a type, or type one. Add Array for an array, and ? if it may be Nil.")
    line = box.lineEdit()
    assert line

    def show_current() -> None:
        box.setCurrentText(current or FROM_WIRES)
        line.setCursorPosition(0)

    def commit() -> None:
        typed = box.currentText().strip()
        show_current()
        if typed != (current or FROM_WIRES):
            try:
                chosen = None if may_follow and typed in ("", FROM_WIRES) else str(session.catalog.parse_type(typed))
            except ValueError as error:
                session.message.emit(f"Refused: {error}")
            else:
                choose(chosen)

    show_current()
    box.activated.connect(commit)
    line.editingFinished.connect(commit)
    return box
