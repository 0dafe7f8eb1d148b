import numpy as np
import pytest

from glyphwire_filters import read_text_deep
from glyphwire_filters.core import Candidate
from glyphwire_filters.readers import skimming
from glyphwire_filters.readers.network.ctc import LinePlace
from tests.readers.printing import printed

PITCH = 20


class Scripted:
    """A reader with one text for each size. A column's grey level tells it which character stands there."""

    def __init__(self, small, full):
        self.small, self.full, self.closer_looks = small, full, []

    def places(self, line, height=None, _stretch=1):
        text, columns = self.small if height else self.full, range(PITCH // 2, line.shape[1], PITCH // 2)
        shown = {int(line[0, x]): x for x in reversed(columns)}
        self.closer_looks += [] if height else [len(shown)]
        return [
            LinePlace(x, [Candidate(text[at], 0.6 if text[at] == "?" else 1.0)], text[at - 1] == " ")
            for at, x in sorted(shown.items())
            if text[at] != " "
        ]


def read(monkeypatch, small, full, height=48):
    model = Scripted(small, full)
    monkeypatch.setattr(skimming, "installed_model", lambda: model)
    places = skimming.skimmed_places(np.tile(np.arange(len(full), dtype=np.uint8).repeat(PITCH), (height, 1)))
    assert [place.centre for place in places] == sorted(place.centre for place in places)
    return "".join(" " * place.space_before + place.candidates[0].character for place in places), model.closer_looks


TEXT = "one two three four five six seven eight"


def test_a_sure_line_is_read_once(monkeypatch):
    assert read(monkeypatch, TEXT, TEXT.upper()) == (TEXT, [])


def test_narrow_print_is_read_at_full_size(monkeypatch):
    assert read(monkeypatch, TEXT, TEXT.upper(), height=72)[0] == TEXT.upper()


@pytest.mark.parametrize("at", [0, 2, 4, 10, 17, 34, 38])
def test_only_the_words_at_a_doubt_are_read_again(monkeypatch, at):
    text, (length,) = read(monkeypatch, f"{TEXT[:at]}?{TEXT[at + 1 :]}", TEXT)
    assert text == TEXT
    assert length < len(TEXT) / 2


@pytest.mark.parametrize("full", [TEXT.replace("three", "threw"), TEXT.replace("four", "fo?r").replace("one", "ONE")])
def test_the_whole_line_is_read_again_if_a_joint_differs_or_the_doubt_stays(monkeypatch, full):
    text, lengths = read(monkeypatch, TEXT.replace("four", "fo?r"), full)
    assert (text, lengths[-1]) == (full, len(full))


def test_a_long_line_keeps_its_twins_and_its_boxes():
    text = "Keep 1100 bottles off the floor, and add 20.00 a week"
    line = printed(text, margin=4)
    result = read_text_deep(line)
    assert result.text == text
    assert result.boxes[-1].x == pytest.approx(line.shape[1] - 22, abs=10)
