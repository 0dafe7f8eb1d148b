import numpy as np
import pytest

from glyphwire_filters.readers.network.ctc import places_of

CLASSES = ["", "A", "B", " "]
BLANK, A, B, SPACE = np.eye(4)


def places(*frames):
    return [dict(place.candidates) for place in places_of(np.array(frames, np.float32), CLASSES)]


def test_runs_merge_and_blanks_part_them():
    found = places_of(np.array([BLANK, A, A, BLANK, A, SPACE, B]), CLASSES)
    assert [(place.candidates, place.centre, place.space_before) for place in found] == [
        ([("A", 1)], 2, False),
        ([("A", 1)], 4.5, False),
        ([("B", 1)], 6.5, True),
    ]


def test_a_character_shared_between_two_frames_has_the_odds_of_either():
    assert places([0.4, 0.6, 0, 0], [0.7, 0.3, 0, 0]) == [pytest.approx({"A": 1 - 0.4 * 0.7, "": 0.4 * 0.7})]


def test_a_faint_character_is_a_place_that_is_probably_nothing():
    assert places(A, BLANK, [0.7, 0, 0.3, 0], BLANK) == [{"A": 1}, pytest.approx({"": 0.7, "B": 0.3})]


def test_a_weak_blank_between_twins_casts_doubt_on_the_second():
    assert places(A, [0.6, 0.4, 0, 0], A) == [{"A": 1}, pytest.approx({"A": 0.6, "": 0.4})]
    assert places(A, [0.4, 0.6, 0, 0], A) == [{"A": 1}, pytest.approx({"": 0.6, "A": 0.4})]


def test_a_space_that_wins_no_frame_counts_if_it_is_likelier_than_none():
    def has_space(*gap):
        return places_of(np.array([A, *gap, B], np.float32), CLASSES)[1].space_before

    assert has_space([0.6, 0, 0, 0.4], [0.6, 0, 0, 0.4])
    assert not has_space([0.6, 0, 0, 0.4], BLANK)
