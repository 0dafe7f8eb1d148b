"""The readers that Teach chooses among, and what each made of the examples held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from glyphwire.teach.examples import Example
from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.ocr.decoding import ReadingOutputs
from glyphwire_filters.ocr.extraction import SegmentationModel, extract_text
from glyphwire_filters.ocr.model import OcrModel
from glyphwire_filters.ocr.recognition import read_text
from glyphwire_filters.readers.deep_model import DeepModel
from glyphwire_filters.readers.read_deep import read_text_deep


@dataclass(frozen=True)
class ClassicReader:
    segmentation: SegmentationModel
    font: OcrModel
    min_space_width: float | None
    is_reliable: bool = False  # The examples showed every character, and each always looks much the same.

    def read(self, line: Image) -> ReadingOutputs:
        characters = extract_text(line, segmentation_model=self.segmentation).characters
        return read_text(characters, ocr_model=self.font, min_space_width=self.min_space_width)


@dataclass(frozen=True)
class DeepReader:
    model: DeepModel | None = None  # None: the installed one.
    either_way_up: bool = False
    alphabet: str = ""

    def read(self, line: Image) -> ReadingOutputs:
        return read_text_deep(line, model=self.model, either_way_up=self.either_way_up, alphabet=self.alphabet)


class Attempt(NamedTuple):
    """One reading of one example. Spaces are not judged: no score covers them, and people type them unevenly."""

    example: Example
    text: str
    score: float
    is_kept: bool = False  # By a classic reader that could have handed it on.

    @property
    def errors(self) -> int:
        return Levenshtein.distance(self.text, self.example.text, processor=lambda text: "".join(text.split()))


def attempts_of(reader: ClassicReader | DeepReader, examples: Sequence[Example], progress: Progress) -> list[Attempt]:
    attempts = []
    for done, example in enumerate(examples):
        progress(done / len(examples))
        outputs = reader.read(example.line)
        attempts.append(Attempt(example, outputs.text, outputs.score))
    return attempts


@dataclass(frozen=True)
class Trial:
    """A reader with its readings of the examples held out.

    With both parts, the classic one reads first and hands lines that score under `handover` to the deep one.
    """

    name: str
    attempts: Sequence[Attempt]
    classic: ClassicReader | None = None
    deep: DeepReader | None = None
    handover: float = 0.0

    @property
    def errors(self) -> int:
        return sum(attempt.errors for attempt in self.attempts)

    @property
    def cer(self) -> float:
        return self.errors / sum(len(attempt.example.text.replace(" ", "")) for attempt in self.attempts)
