"""Reads a line of text with a neural network."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import numpy as np

from glyphwire_filters.core import REFUSED, CoordinateSystem, File, FilterError, Hint, Image, filter
from glyphwire_filters.ocr.decoding import (
    Alphabet,
    LatticeEdge,
    MinScore,
    Pattern,
    ReadingOutputs,
    Words,
    decode,
    text_format,
)
from glyphwire_filters.readers.deep_model import DeepModel, model_in
from glyphwire_filters.readers.field import FieldRoi, TextField
from glyphwire_filters.readers.network.ctc import LinePlace
from glyphwire_filters.readers.skimming import skimmed_places

_PLAINLY_UPRIGHT = 0.98  # At this score a model that knows which way is up need not try the other.
_RIVAL = 0.8  # A reading the other way up that scores this much could be the true one.


@filter(
    "ReadText_Deep",
    keywords=("ocr", "neural", "line", "paddle", "rapidocr", "chinese"),
    reads_files=True,
    side_by_side=True,
)
def read_text_deep(
    image: Image,
    roi: FieldRoi = None,
    roi_alignment: CoordinateSystem | None = None,
    model: Annotated[DeepModel | None, "A taught reader. Auto: the installed one."] = None,
    model_folder: Annotated[File | None, Hint.FOLDER, "Holds a PP-OCR recognition model to use instead."] = None,
    either_way_up: Annotated[bool, "Also try the line turned by 180 degrees, and keep the surer reading."] = False,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = 0.8,
) -> ReadingOutputs:
    """Read one line of text, in almost any typeface, without segmentation or training.

    The picture or the box should hold the line and little else. For several lines, wire DetectText to inRoi.
    """
    if model and model_folder:
        raise FilterError("give either a model or a model folder, not both", "model_folder")
    model = model_in(model_folder) if model_folder else model
    places_in = model.places if model else skimmed_places
    allowed, field = text_format(alphabet, pattern, words), TextField.of(image, roi, roi_alignment)
    upright = decode(_edges(places_in, field, turned=False), allowed, min_score)
    if not either_way_up or (model and model.knows_way_up and upright.score >= _PLAINLY_UPRIGHT):
        return upright
    return _surer(upright, decode(_edges(places_in, field, turned=True), allowed, min_score))


def _edges(places_in: Callable[[Image], list[LinePlace]], field: TextField, turned: bool) -> list[LatticeEdge]:
    height, width = field.image.shape[:2]
    places = places_in(field.image[::-1, ::-1] if turned else field.image)
    # The network says where a character is, not how wide: each gets the line's usual pitch.
    centres = np.array([place.centre for place in places])
    steps = np.sort(np.diff(centres[[bool(place.candidates[0].character) for place in places]])) if places else ()
    reach = (steps[len(steps) // 2] if len(steps) else height) / 2
    centres = width - centres if turned else centres
    edges = np.clip(centres[:, None] * (1, 0, 1, 0) + (-reach, 0, reach, height), 0, (width, height) * 2)
    return [
        LatticeEdge(at, at + 1, box, place.candidates, place.space_before)
        for at, (place, box) in enumerate(zip(places, field.boxes(edges), strict=True))
    ]


def _surer(*both: ReadingOutputs) -> ReadingOutputs:
    """Print that reads well both ways up, as 16 and 91 do, is refused."""
    best, other = sorted(both, key=_evidence, reverse=True)
    if other.score < _RIVAL or best.text == other.text or len(other.scores) < len(best.scores):
        return best
    characters = [character._replace(accepted=False) for character in best.reading.characters]
    reading = replace(best.reading, score=best.score / 2, accepted=False, characters=characters)
    return best._replace(characters=REFUSED * len(characters), accepted=False, score=reading.score, reading=reading)


def _evidence(outputs: ReadingOutputs) -> float:
    """Sure characters count for a reading and doubtful ones against it, so one lucky stroke cannot beat a line."""
    return sum(score**2 - 0.5 for score in outputs.scores) + outputs.score if outputs.scores else -np.inf
