"""What the untaught reader can tell of the examples before any training: their way up, their case, their pitch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.readers.deep_model import LINE_HEIGHT, MOST_WIDTH, DeepModel, installed_model
from glyphwire_filters.readers.read_deep import read_text_deep

_BEST_PITCH = 26  # Pixels for each character, at the network's line height. A frame is 8.
_LEAST_PITCH = 17
_LEAST_STRETCH, _MOST_STRETCH = 1.25, 3.0  # The network reads print of an ordinary pitch best as it is.
_ALIKE = 0.7
_LEAST_TELLING_LENGTH = 3  # A shorter text may match by chance when it is turned.


class LineSurvey(NamedTuple):
    upright_lines: list[Image]
    some_were_turned: bool
    upper_case: bool  # The texts are in capitals although the print is not.
    stretch: float
    read_share: float  # Of the lines, those that it reads already.


def survey_lines(lines: Sequence[Image], texts: Sequence[str], progress: Progress) -> LineSurvey:
    stretch = _stretch(lines, texts)
    model = replace(installed_model(), stretch=stretch)
    looks = []
    for done, (line, text) in enumerate(zip(lines, texts, strict=True)):
        progress(done / len(lines))
        looks.append(_look_at(line, text, model))
    telling = sum(
        look.is_turned and len(text) >= _LEAST_TELLING_LENGTH for look, text in zip(looks, texts, strict=True)
    )
    # One such line in a hundred is more likely chance than a way that parts really arrive.
    some_were_turned = telling >= 0.02 * len(lines)
    turned = [some_were_turned and look.is_turned for look in looks]
    in_lower_case = sum(sum(map(str.islower, look.reading)) >= 2 and look.likeness >= _ALIKE for look in looks)
    return LineSurvey(
        [line[::-1, ::-1] if is_turned else line for line, is_turned in zip(lines, turned, strict=True)],
        some_were_turned,
        upper_case="".join(texts).isupper() and in_lower_case >= 0.03 * len(lines),
        stretch=stretch,
        read_share=sum(look.likeness == 1 for look in looks) / len(lines),
    )


class _Look(NamedTuple):
    reading: str
    likeness: float
    is_turned: bool


def _look_at(line: Image, text: str, model: DeepModel) -> _Look:
    reading = read_text_deep(line, model=model).text
    if (likeness := _likeness(reading, text)) < _ALIKE:
        turned = read_text_deep(line[::-1, ::-1], model=model).text
        if _likeness(turned, text) > likeness + 0.3:
            return _Look(turned, _likeness(turned, text), True)
    return _Look(reading, likeness, False)


def _stretch(lines: Sequence[Image], texts: Sequence[str]) -> float:
    """Narrow characters need widening, or two would share a frame."""
    widths = np.array([LINE_HEIGHT * line.shape[1] / line.shape[0] for line in lines])
    pitches = widths / [len(text) for text in texts]
    wanted = max(_BEST_PITCH / np.median(pitches), _LEAST_PITCH / np.percentile(pitches, 5))
    stretch = float(min(wanted, _MOST_STRETCH, MOST_WIDTH / 2 / widths.max()))
    return round(stretch, 2) if stretch >= _LEAST_STRETCH else 1.0


def _likeness(reading: str, text: str) -> float:
    return Levenshtein.normalized_similarity(reading, text, processor=lambda each: each.replace(" ", "").upper())
