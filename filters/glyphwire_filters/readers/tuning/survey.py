"""What the untaught reader can tell of the examples before any training: their way up, their case, their pitch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.readers.deep_model import LINE_HEIGHT, installed_model
from glyphwire_filters.readers.read_deep import read_text_deep

_BEST_PITCH = 26  # Pixels for each character, at the network's line height. A frame is 8.
_LEAST_PITCH = 17
_LEAST_STRETCH, MOST_STRETCH = 0.8, 3.0
_NEAR_ENOUGH = 0.25  # The network reads print of an ordinary pitch best as it is.


class LineSurvey(NamedTuple):
    upright_lines: list[Image]
    some_were_turned: bool
    upper_case: bool  # The texts are in capitals although the print is not.
    stretch: float


def survey_lines(lines: Sequence[Image], texts: Sequence[str], progress: Progress) -> LineSurvey:
    pitches = [LINE_HEIGHT * line.shape[1] / line.shape[0] / len(text) for line, text in zip(lines, texts, strict=True)]
    wanted = max(_BEST_PITCH / np.median(pitches), _LEAST_PITCH / np.percentile(pitches, 5))
    stretch = 1.0 if abs(wanted - 1) < _NEAR_ENOUGH else round(float(np.clip(wanted, _LEAST_STRETCH, MOST_STRETCH)), 2)
    model = replace(installed_model(), stretch=stretch)
    upright, turned_count, lower_case_count = [], 0, 0
    for line, text in zip(lines, texts, strict=True):
        reading, turned = read_text_deep(line, model=model).text, line[::-1, ::-1]
        likeness = _likeness(reading, text)
        is_turned = likeness < 0.7 and _likeness(read_text_deep(turned, model=model).text, text) > likeness + 0.3
        upright.append(turned if is_turned else line)
        turned_count += is_turned
        lower_case_count += sum(map(str.islower, reading)) >= 2 and likeness >= 0.7
        progress(len(upright) / len(lines))
    # One such line in a hundred is more likely chance than a way that parts really arrive.
    if turned_count < 0.02 * len(lines):
        upright, turned_count = list(lines), 0
    in_capitals = "".join(texts).isupper()
    return LineSurvey(upright, turned_count > 0, in_capitals and lower_case_count >= 0.03 * len(lines), stretch)


def _likeness(reading: str, text: str) -> float:
    return Levenshtein.normalized_similarity(reading, text, processor=lambda each: each.replace(" ", "").upper())
