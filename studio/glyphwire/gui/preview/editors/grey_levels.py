"""A node's grey-level inputs, dragged on the histogram of its picture."""

from typing import Any

from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.editors.input_editor import parameter_value
from glyphwire.gui.preview.figures import is_picture
from glyphwire.gui.preview.plot import Histogram
from glyphwire.gui.preview.scene import first_of, picture_before, value_at
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import column, label
from glyphwire.project.model import Address
from glyphwire_filters.core.image import to_grey
from glyphwire_filters.core.spec import Hint, Port
from glyphwire_filters.core.types import INTEGER


def grey_level_editor(session: Session, node_id: str) -> "GreyLevelEditor | None":
    node = session.checked_body.nodes.get(node_id)
    ports = [port for port in node.spec.inputs if Hint.GREY_LEVEL in port.hints] if node and node.spec else []
    return GreyLevelEditor(session, node_id, ports) if ports else None


class GreyLevelEditor(QWidget):
    def __init__(self, session: Session, node_id: str, ports: list[Port]) -> None:
        super().__init__()
        self._session, self._node_id = session, node_id
        self._ports = {port.name: port for port in ports}
        self._counted: Any = None
        self.histogram, self._caption = Histogram(), label(role="muted", wrap=True)
        column(self, self.histogram, self._caption, spacing=0)
        self.histogram.dragged.connect(self._drag)
        self.histogram.released.connect(session.end_gesture)
        session.results_changed.connect(self._refresh)
        session.project_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session, histogram = self._session, self.histogram
        if self._node_id not in session.checked_body.nodes:
            return
        results = session.results
        picture = results and first_of(value_at(results, picture_before(results, self._node_id)))
        if is_picture(picture) and picture is not self._counted:
            self._counted = picture
            histogram.show_image(to_grey(picture))
        addresses = [Address(self._node_id, port) for port in self._ports]
        free = {at.port: parameter_value(session, at) for at in addresses if at not in session.checked_body.wires}
        histogram.setVisible(is_picture(picture) and bool(free))
        self._caption.setVisible(bool(free))
        self._caption.setText(
            f"Drag to set {' and '.join(free)}." if is_picture(picture) else "Wire a picture to see its histogram."
        )
        # A limit on Auto waits at its end of the scale.
        ends = {name: histogram.low if name.startswith("inMin") else histogram.high for name in free}
        marks = {name: ends[name] if level is None else level for name, level in free.items()}
        histogram.idle = frozenset(name for name, level in free.items() if level is None)
        is_range = len(marks) == 2 and len(histogram.idle) < 2
        histogram.set_marks(marks, (min(marks.values()), max(marks.values())) if is_range else None)

    def _drag(self, name: str, level: float) -> None:
        port, marks = self._ports[name], self.histogram.marks
        lower, upper = list(marks)[: list(marks).index(name)], list(marks)[list(marks).index(name) + 1 :]
        level = min([max([level, *(marks[other] for other in lower)]), *(marks[other] for other in upper)])
        if port.range is None or level in port.range:
            address = Address(self._node_id, name)
            self._session.set_parameter(address, round(level) if port.type == INTEGER else level, merge_key=address)
