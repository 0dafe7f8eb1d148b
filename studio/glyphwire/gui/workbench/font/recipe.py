"""How a font is trained, and what that makes of one sample: its deformed copies, as the classifier sees them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from glyphwire.gui.painting import draw_fitted
from glyphwire.gui.preview.pixels import to_qimage
from glyphwire.gui.properties.editors import make_editor
from glyphwire.gui.properties.fields import ChoiceBox
from glyphwire.gui.properties.form import Form
from glyphwire.gui.properties.simple_editors import Context, Editor
from glyphwire.gui.session import Session
from glyphwire.gui.theme import colours
from glyphwire.gui.widgets import column, label, tip
from glyphwire.gui.workbench.font.draft import FontDraft
from glyphwire_filters.core import FilterError
from glyphwire_filters.core.registry import find_filter
from glyphwire_filters.core.spec import Port
from glyphwire_filters.core.values import from_json, to_json
from glyphwire_filters.learning.clusters import ClusterTrainer
from glyphwire_filters.learning.network import NetworkTrainer
from glyphwire_filters.learning.support_vectors import SupportVectorTrainer
from glyphwire_filters.ocr.model import OcrRecipe
from glyphwire_filters.ocr.samples import CharacterSample, SampleTable
from glyphwire_filters.ocr.variants import variants_of

_TRAINERS = {"Neural network": NetworkTrainer, "Support vectors": SupportVectorTrainer, "Clusters": ClusterTrainer}
_SETTINGS = {
    "normalization_size": "Glyph size",
    "tolerance": "Tolerance",
    "variation": "Deformations",
    "features": "Features",
}
_COLUMNS, _ROWS, _CELL_HEIGHT = 7, 2, 50


class GlyphPreview(QWidget):
    """The first cell is the sample itself, normalised; the others are deformed."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures = np.zeros((0, 1, 1), np.uint8)
        self.setFixedHeight(_ROWS * _CELL_HEIGHT)

    def show_sample(self, sample: CharacterSample | None, recipe: OcrRecipe) -> None:
        self.pictures = self.pictures[:0]
        if sample:
            variants = variants_of(sample, _COLUMNS * _ROWS - 1, recipe.variation, np.random.default_rng(recipe.seed))
            ink = recipe.encoding.pictures(SampleTable.of([sample, *variants]).glyphs())
            self.pictures = np.rint(255 * ink.clip(0, 1)).astype(np.uint8)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() // _COLUMNS
        with QPainter(self) as painter:
            painter.setPen(colours().faint)
            if not len(self.pictures):
                painter.fillRect(self.rect(), colours().panel)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No sample to show")
            for place, picture in enumerate(self.pictures):
                cell = QRect(place % _COLUMNS * width, place // _COLUMNS * _CELL_HEIGHT, width - 2, _CELL_HEIGHT - 2)
                painter.fillRect(cell, colours().accent if place == 0 else Qt.GlobalColor.black)
                draw_fitted(painter, to_qimage(picture), cell.adjusted(2, 2, -2, -2))


class RecipePanel(QWidget):
    """The settings are the ports of the TrainOcr filters, with their limits and help."""

    def __init__(self, session: Session, draft: FontDraft) -> None:
        super().__init__()
        self._draft = draft
        self.preview, self.fault, self.classifier = GlyphPreview(), label(role="error", wrap=True), ChoiceBox()
        self.classifier.addItems(list(_TRAINERS))
        self.classifier.textActivated.connect(
            lambda name: draft.set_recipe(replace(draft.recipe, trainer=_TRAINERS[name]()))
        )
        self.editors: dict[str, Editor] = {}
        form, spec = Form(name_width=96), find_filter("TrainOcr_MLP")
        form.rows.setContentsMargins(0, 0, 6, 0)
        form.add_value("Classifier", self.classifier)
        ports = {port.parameter: port for port in spec.inputs} if spec else {}
        for name, title in _SETTINGS.items():
            editor = self.editors[name] = make_editor(ports[name], Context(session, partial(self._write, ports[name])))
            form.add_value(title, editor.head, editor.body, tip(ports[name].help))
        scroll = QScrollArea(widgetResizable=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(form)
        note = label(
            "The selected sample as the classifier sees it, then the deformed copies it also learns from.",
            "muted",
            wrap=True,
        )
        column(self, label("Training", "title"), note, self.preview, scroll, self.fault, margin=8, spacing=6)
        self.setFixedWidth(310)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _holder(self, name: str) -> Any:
        recipe = self._draft.recipe
        return recipe if hasattr(recipe, name) else recipe.encoding

    def _write(self, port: Port, data: Any) -> None:
        recipe, holder = self._draft.recipe, self._holder(port.parameter)
        try:
            changed = replace(holder, **{port.parameter: from_json(data, port.type)})
        except ValueError as error:
            self._refresh()
            self.fault.setText(error.cause if isinstance(error, FilterError) else str(error))
            self.fault.show()
        else:
            self._draft.set_recipe(changed if holder is recipe else replace(recipe, encoding=changed))

    def _refresh(self) -> None:
        self.fault.hide()
        self.classifier.setCurrentIndex(list(_TRAINERS.values()).index(type(self._draft.recipe.trainer)))
        for name, editor in self.editors.items():
            editor.show(to_json(getattr(self._holder(name), name)))
