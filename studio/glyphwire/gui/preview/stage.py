"""A scene on the screen: the picture with its layers, and the details beside it. What is selected in one is in both."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from glyphwire.gui.preview.details import Details, is_numeric
from glyphwire.gui.preview.figures import as_one_table, element_of, first_of, is_array, is_picture
from glyphwire.gui.preview.frames import Stacked
from glyphwire.gui.preview.layers import Layer, make_layer
from glyphwire.gui.preview.scene import Scene
from glyphwire.gui.preview.view import REACH, PictureView
from glyphwire_filters.core.geometry import Point
from glyphwire_filters.core.reading import Reading


def _length(value: Any) -> int | None:
    if table := as_one_table(value):
        return len(table.cells)
    return len(value.characters) if isinstance(value, Reading) else len(value) if is_array(value) else None


class Stage(QSplitter):
    selection_changed = Signal()  # By the user.

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.view, self.details = PictureView(), Details()
        self.scene = Scene()
        self.selected: frozenset[int] = frozenset()
        self.shows_details = True
        self._linked: Layer | None = None  # The layer whose elements are the table's rows.
        self._arrangement: Any = None
        self.addWidget(self.view)
        self.addWidget(self.details)
        self.view.clicked.connect(self._pick_at)
        self.details.picked.connect(self._pick)

    @property
    def element(self) -> int:
        """Which picture is shown, where array mode made several."""
        return min(self.selected, default=0)

    @property
    def is_empty(self) -> bool:
        return self.view.isHidden() and not self.details.parts

    def show_scene(self, scene: Scene, type_name: str = "", keeps_selection: bool = False) -> None:
        if not keeps_selection or _length(scene.value) != _length(self.scene.value):
            self.selected = frozenset()
        self.scene = scene
        self.details.show_scene(scene, type_name)
        self._show_picture()
        self._show_selection()
        self.arrange()

    def arrange(self) -> None:
        is_only_a_plot = is_numeric(self.scene.value) and not self.scene.is_drawn_on
        has_picture = bool(self.view.layers) or (self.view.picture is not None and not is_only_a_plot)
        has_details = bool(self.details.parts) and (self.shows_details or not has_picture)
        # The cards of a line of text go under it, each near its character.
        is_wide = self.view.picture is not None and self.view.picture.width > 2 * self.view.picture.height
        is_line = self.details.parts == [self.details.reading] and (is_wide or self.height() > self.width())
        arrangement = has_picture, has_details, is_line, tuple(self.details.parts)
        if arrangement != self._arrangement:
            self._arrangement = arrangement
            self.view.setVisible(has_picture)
            self.details.setVisible(has_details)
            self.setOrientation(Qt.Orientation.Vertical if is_line else Qt.Orientation.Horizontal)
            self.details.setOrientation(Qt.Orientation.Vertical if has_picture else Qt.Orientation.Horizontal)
            self.details.share_room()
            self.setSizes([10_000, 1] if is_line else [6000, 4000])

    def _show_picture(self) -> None:
        scene = self.scene
        is_one_of_many = is_array(scene.frame.picture)

        def layer_of(stacked: Stacked, colour: int) -> Layer | None:
            if not is_one_of_many:
                return make_layer(stacked.value, colour, stacked.transforms)
            value, *transforms = (element_of(part, self.element) for part in (stacked.value, *stacked.transforms))
            return make_layer(value, colour, transforms)

        subject = scene.subject and layer_of(scene.subject, 0)
        others = [layer_of(stacked, colour) for colour, stacked in enumerate(scene.others, bool(subject))]
        is_in_step = scene.subject and _length(scene.subject.value) == _length(scene.value) is not None
        self._linked = subject if is_in_step and not is_one_of_many else None
        picture = first_of(element_of(scene.frame.picture, self.element))
        self.view.show_picture(picture if is_picture(picture) else None, list(filter(None, (subject, *others))))

    def _show_selection(self) -> None:
        self.details.select(self.selected)
        if self._linked:
            self._linked.selected = self.selected
            self.view.redraw()

    def _pick(self, elements: frozenset[int]) -> None:
        if elements == self.selected or _length(self.scene.value) is None:
            return
        added, self.selected = elements - self.selected, elements
        if is_array(self.scene.frame.picture):
            self._show_picture()
        self._show_selection()
        self.selection_changed.emit()
        if self._linked and len(added) == 1 and (extent := self._linked.extent(min(added))) is not None:
            self.view.reveal(extent)

    def _pick_at(self, at: Point, modifiers: Qt.KeyboardModifier) -> None:
        if self._linked:
            element = self._linked.element_at(at, REACH / 2 / self.view.viewport.scale)
            hit = frozenset(() if element is None else (element,))
            adds = modifiers & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
            self.selected = self.selected ^ hit if adds else hit
            self._show_selection()
            self.selection_changed.emit()
