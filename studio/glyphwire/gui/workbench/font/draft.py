"""A font as it is being edited: its samples and recipe, their history, and the model that was last trained."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from glyphwire.engine.errors import Stopped
from glyphwire.gui.worker import Worker
from glyphwire_filters.core import REFUSED
from glyphwire_filters.ocr.model import HeldOutSample, OcrModel, OcrRecipe
from glyphwire_filters.ocr.samples import CharacterSample
from glyphwire_filters.ocr.training import train_model

Samples = tuple[CharacterSample, ...]


class FontDraft(QObject):
    samples_changed = Signal()
    changed = Signal()  # The recipe, the model, or whether training goes on.
    progressed = Signal(float)
    failed = Signal(str)

    def __init__(self, parent: QObject, model: OcrModel | None) -> None:
        super().__init__(parent)
        self.samples: Samples = tuple(model.samples) if model else ()
        self.recipe = model.recipe if model and self.samples else OcrRecipe()
        self.model: OcrModel | None = None
        self._trained_on: Samples = ()
        self._readings: dict[int, HeldOutSample] = {}
        self._earlier: list[Samples] = []
        self._later: list[Samples] = []
        self._ticket: object = None
        self.worker = Worker(self)
        self.worker.failed.connect(self._fail)
        if model and self.samples:
            self._adopt(model, self.samples, None)
        self._first = self.samples, self.model

    @property
    def is_training(self) -> bool:
        return self._ticket is not None

    @property
    def is_trained(self) -> bool:
        """Whether the model is that of the present samples and recipe."""
        return self.model is not None and self._trained_on is self.samples and self.model.recipe == self.recipe

    @property
    def is_modified(self) -> bool:
        return self.samples is not self._first[0] or self.model is not self._first[1]

    def misreading(self, sample: CharacterSample) -> str | None:
        """What a sample was wrongly read as, when the last training held it out."""
        reading = self._readings.get(id(sample))
        return reading.read_as if reading and reading.read_as != (sample.character or REFUSED) else None

    def add(self, samples: Sequence[CharacterSample]) -> None:
        """A line that is typed again replaces itself: a copy among the held-out samples would flatter the test."""
        added = {sample.region.runs.tobytes() for sample in samples}
        is_repeated = added <= {old.region.runs.tobytes() for old in self.samples}
        kept = (old for old in self.samples if not (is_repeated and old.region.runs.tobytes() in added))
        self.change((*kept, *samples))

    def relabel(self, chosen: Sequence[CharacterSample], character: str) -> None:
        if ids := {id(sample) for sample in chosen if sample.character != character}:
            self.change(tuple(replace(one, character=character) if id(one) in ids else one for one in self.samples))

    def delete(self, chosen: Sequence[CharacterSample]) -> None:
        if ids := set(map(id, chosen)):
            self.change(tuple(sample for sample in self.samples if id(sample) not in ids))

    def undo(self) -> None:
        self._move(self._earlier, self._later)

    def redo(self) -> None:
        self._move(self._later, self._earlier)

    def set_recipe(self, recipe: OcrRecipe) -> None:
        self.recipe = recipe
        self.changed.emit()

    def train(self) -> None:
        self._ticket = object()
        self.worker.submit(partial(self._train, self.samples, self.recipe, self._ticket))
        self.changed.emit()

    def stop(self) -> None:
        self._ticket = None
        self.worker.stop()
        self.changed.emit()

    def change(self, samples: Samples) -> None:
        self._later = [samples]
        self.redo()

    def _move(self, source: list[Samples], other: list[Samples]) -> None:
        if source:
            other.append(self.samples)
            self.samples = source.pop()
            self.samples_changed.emit()
            self.changed.emit()

    def _train(self, samples: Samples, recipe: OcrRecipe, ticket: object, stop: threading.Event) -> None:
        """In the worker's thread."""

        def progress(share: float) -> None:
            if stop.is_set():
                raise Stopped
            self.worker.post(self.progressed.emit, share)

        self.worker.post(self._adopt, train_model(samples, recipe, progress), samples, ticket)

    def _adopt(self, model: OcrModel, samples: Samples, ticket: object) -> None:
        if ticket is self._ticket:
            self.model, self._trained_on, self._ticket = model, samples, None
            self._readings = {id(samples[reading.index]): reading for reading in model.held_out}
            self.samples_changed.emit()
            self.changed.emit()

    def _fail(self, cause: str) -> None:
        self._ticket = None
        self.changed.emit()
        self.failed.emit(cause)
