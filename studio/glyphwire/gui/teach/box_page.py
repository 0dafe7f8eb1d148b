"""The step in which the text's box is drawn, once for all the pictures."""

from functools import partial

from PySide6.QtWidgets import QWidget

from glyphwire.gui.preview.editors.shape_editor import ShapeEditor
from glyphwire.gui.preview.editors.sketch import Item, SketchKind
from glyphwire.gui.preview.editors.toolbar import DrawingToolbar
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.teach.draft import Draft
from glyphwire.gui.widgets import ShortenedLabel, column, label, row, tool_button
from glyphwire_filters.core import CoordinateSystem, FilterError, Rectangle
from glyphwire_filters.io.pictures import load_image


class BoxPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._shown = draft, 0
        self.view, self._name = PictureView(), ShortenedLabel(role="muted")
        self.editor = self.view.overlay = ShapeEditor(self.view, SketchKind(Rectangle, is_array=False))
        toolbar = DrawingToolbar(self.editor, self.view, label("Box"))
        back = tool_button("left", "Previous picture", partial(self._step, -1))
        on = tool_button("right", "Next picture", partial(self._step, 1))
        column(self, toolbar, self.view, row(back, on, self._name, stretch=self._name)).setStretchFactor(self.view, 1)
        self.editor.show((Item(draft.box),) if draft.box else (), CoordinateSystem())
        self.editor.take(None if draft.box else self.editor.tools[0])
        self.editor.edited.connect(self._keep_box)
        self.setFocusProxy(self.view)
        self._step(0)

    def _keep_box(self) -> None:
        self._draft.box = self.editor.items[0].shape if self.editor.items else None

    def _step(self, by: int) -> None:
        pictures = self._draft.pictures
        self._shown = (self._shown + by) % len(pictures)
        try:
            self.view.show_picture(load_image(pictures[self._shown]))
            self._name.setText(f"{pictures[self._shown].name}  ({self._shown + 1} of {len(pictures):,})")
        except FilterError as error:
            self.view.show_picture(None)
            self._name.setText(error.cause)
