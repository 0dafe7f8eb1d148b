"""A node's grey-level inputs, dragged on the histogram of its picture."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.editors.inputs import is_settable, parameter_value, with_value
from glyphwire.gui.preview.figures import first_of, is_picture
from glyphwire.gui.preview.frames import picture_before, value_at
from glyphwire.gui.preview.histogram import Histogram
from glyphwire.gui.preview.summary import number_text
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import column, label
from glyphwire.project.model import Address
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.spec import Hint, Port
from glyphwire_filters.core.types import INTEGER
from glyphwire_filters.image.levels import histogram
from glyphwire_filters.image.parts import grey_pixels
from glyphwire_filters.image.select_threshold import threshold_in
from glyphwire_filters.region.thresholds import auto_range

_AUTO_LEVELS: dict[str, Callable[[Image], Sequence[float | None]]] = {  # What a filter takes with every level on Auto.
    "ThresholdToRegion": auto_range,
    "ThresholdToRegion_Hysteresis": auto_range,
    "ThresholdImage": lambda pixels: [threshold_in(histogram(pixels))],
}


def grey_level_editor(session: Session, node_id: str) -> "GreyLevelEditor | None":
    node = session.checked_body.nodes.get(node_id)
    ports = [port for port in node.spec.inputs if Hint.GREY_LEVEL in port.hints] if node and node.spec else []
    return GreyLevelEditor(session, node_id, ports) if ports else None


class GreyLevelEditor(QWidget):
    def __init__(self, session: Session, node_id: str, ports: list[Port]) -> None:
        super().__init__()
        self._session, self._node_id = session, node_id
        self._ports = {port.name: port for port in ports}
        self._counted: tuple[Any, Any, Any] = None, None, None
        self._pixels: Image = np.zeros(0)
        self._chosen: dict[str, float] | None = None
        self._places: dict[str, float] = {}
        self.histogram, self._caption = Histogram(), label(role="muted", wrap=True)
        column(self, self.histogram, self._caption, spacing=0)
        self.histogram.dragged.connect(self._drag)
        self.histogram.released.connect(session.end_gesture)
        session.results_changed.connect(self._refresh)
        session.project_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if self._node_id not in session.body.nodes:
            return
        has_picture = self._count_pixels()
        levels, free = {}, []
        for address in (Address(self._node_id, name) for name in self._ports):
            if not is_settable(session, address):
                levels[address.port] = first_of(session.value(address))
            else:
                levels[address.port] = parameter_value(session, address)
                free.append(address.port)
        self.histogram.setVisible(has_picture and bool(free))
        self._caption.setVisible(bool(free))
        self._caption.setText(
            f"Drag to set {' and '.join(free)}." if has_picture else "A picture's histogram will show here."
        )
        # A limit on Auto waits at its end of the scale.
        ends = {name: self.histogram.low if name.startswith("inMin") else self.histogram.high for name in levels}
        self._places = {name: ends[name] if level is None else level for name, level in levels.items()}
        on_auto = [name for name, level in levels.items() if level is None]
        chosen = self._chosen_levels() if has_picture and len(on_auto) == len(levels) else {}
        self.histogram.idle = {
            name: f"Auto: {number_text(chosen[name])}" if name in chosen else "Auto" for name in on_auto
        }
        shown = self._places | chosen
        is_range = len(levels) == 2 and (len(on_auto) < 2 or chosen)
        band = min(shown.values()), max(shown.values())
        self.histogram.set_marks({name: shown[name] for name in free}, band if is_range else None)

    def _chosen_levels(self) -> dict[str, float]:
        if self._chosen is None:
            choose = _AUTO_LEVELS.get(self._session.body.nodes[self._node_id].filter)
            levels = zip(self._ports, choose(self._pixels) if choose and self._pixels.size else (), strict=False)
            self._chosen = {name: level for name, level in levels if level is not None and np.isfinite(level)}
        return self._chosen

    def _count_pixels(self) -> bool:
        """Those under the node's mask, since only they are thresholded. False if there is no picture."""
        session, results = self._session, self._session.results
        picture: Any = results and first_of(value_at(results, picture_before(results, self._node_id)))
        roi, alignment = (first_of(session.value(Address(self._node_id, port))) for port in ("inRoi", "inRoiAlignment"))
        if not is_picture(picture):
            return False
        is_known = picture is self._counted[0] and (roi, alignment) == self._counted[1:]
        if not is_known and not (session.stale and self._counted[0] is not None):
            self._counted = picture, roi, alignment
            grey = to_grey(picture)
            self._pixels, self._chosen = grey_pixels(grey, roi, alignment), None
            self.histogram.show_image(grey, self._pixels)
        return True

    def _drag(self, name: str, level: float) -> None:
        """A limit stops at its neighbours."""
        port, places, position = self._ports[name], list(self._places.values()), list(self._places).index(name)
        level = min([max([level, *places[:position]]), *places[position + 1 :]])
        if port.range is None or level in port.range:
            address = Address(self._node_id, name)
            project = with_value(self._session, address, round(level) if port.type == INTEGER else level)
            self._session.apply(project, f"Change {name}", merge_key=address)
