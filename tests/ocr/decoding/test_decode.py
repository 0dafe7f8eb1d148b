import itertools
import math
import random
import re

import pytest

from glyphwire_filters.core import REFUSED, Box, Candidate
from glyphwire_filters.ocr.decoding import NOTHING, LatticeEdge, decode, text_format


def edge(start, end, scores, **more):
    ranked = sorted(map(Candidate._make, scores.items()), key=lambda candidate: -candidate.score)
    return LatticeEdge(start, end, Box(10 * start, 0, 10 * (end - start), 20), ranked, **more)


def line(*places):
    """A place is a sure character, with or without a space before it, or the scores of its candidates."""
    return [
        edge(at, at + 1, place)
        if isinstance(place, dict)
        else edge(at, at + 1, {place[-1]: 0.99}, space_before=len(place) > 1)
        for at, place in enumerate(places)
    ]


def read(edges, **format_settings):
    return decode(edges, text_format(**format_settings), 0.6)


def test_without_a_format_the_best_candidates_are_read():
    result = read(line("A", {"8": 0.7, "B": 0.3}, " 1"))
    assert (result.characters, result.text, result.score, result.accepted) == ("A8 1", "A8 1", 0.7, True)
    assert result.scores == (0.99, 0.7, 0.99)
    assert result.boxes[1] == Box(10, 0, 10, 20)
    assert result.candidates[1] == [("8", 0.7), ("B", 0.3)]


def test_a_weak_or_unknown_character_is_marked():
    result = read(line("A", {"8": 0.5, "B": 0.4}, {}))
    assert (result.characters, result.text, result.accepted) == (f"A{REFUSED}{REFUSED}", f"A8{REFUSED}", False)


@pytest.mark.parametrize("edges", [[], line({NOTHING: 1.0})])
@pytest.mark.parametrize("pattern", ["", r"\d*"])
def test_an_empty_field_is_refused(edges, pattern):
    result = read(edges, pattern=pattern)
    assert (result.characters, result.text, result.accepted) == (REFUSED, "", False)


@pytest.mark.parametrize("scores", [{"O": 0.5, "0": 0.45}, {"O": 0.98}])
@pytest.mark.parametrize("settings", [{"pattern": r"\d\d"}, {"alphabet": "0123"}, {"words": ["02", "O3"]}])
def test_the_format_settles_a_look_alike_without_raising_its_score(scores, settings):
    result = read(line(scores, "2"), **settings)
    assert (result.characters, result.accepted, result.score) == ("02", True, scores["O"])


def test_a_format_that_allows_both_look_alikes_settles_nothing():
    assert read(line({"O": 0.5, "0": 0.45}), alphabet="O0").characters == REFUSED


@pytest.mark.parametrize(("scores", "text"), [({"A": 0.99, "4": 0.001}, "1A2"), ({"S": 0.8, "5": 0.2}, "152")])
def test_print_that_contradicts_the_format_is_refused_at_that_place(scores, text):
    result = read(line("1", scores, "2"), pattern=r"\d{3}")
    assert (result.characters, result.text, result.accepted) == (f"1{REFUSED}2", text, False)
    assert result.score <= 0.2


@pytest.mark.parametrize("settings", [{"pattern": r"\d{3}"}, {"pattern": r"\d"}, {"words": ["13", "123"]}])
def test_print_of_another_shape_is_given_as_it_stands_and_refused(settings):
    result = read(line("1", "2"), **settings)
    assert (result.characters, result.text, result.score, result.accepted) == (REFUSED * 2, "12", 0, False)


def test_a_likely_character_is_not_dropped_in_silence():
    assert read(line("1", {"7": 0.7, NOTHING: 0.3}, "2"), pattern="..").characters == f"1{REFUSED}2"
    assert read(line("1", {"7": 0.1, NOTHING: 0.9}, "2"), pattern="..").characters == "12"


def test_the_format_decides_on_spaces():
    assert read(line("1", " 2"), pattern=r"\d\d").characters == "12"
    assert not read(line("1", "2"), pattern="...").accepted
    assert not read(line(" 1", "2"), pattern="...").accepted
    assert read(line("1", "2"), words=["1 2"]).characters == "1 2"
    assert read(line("1", "2"), pattern=r"\d \d").characters == "1 2"
    assert read(line("1", " 2", "3"), alphabet="123").characters == "1 23"


@pytest.mark.parametrize("alphabet", ["", "12"])
def test_a_gap_before_a_speck_still_parts_the_words(alphabet):
    edges = [edge(0, 1, {"1": 1}), edge(1, 2, {NOTHING: 1}, space_before=True), edge(2, 3, {"2": 1})]
    assert read(edges, alphabet=alphabet).characters == "1 2"


def test_the_format_chooses_among_ways_of_cutting():
    edges = [edge(0, 2, {"m": 0.9}), edge(0, 1, {"r": 0.8}), edge(1, 2, {"n": 0.8})]
    assert (read(edges).characters, read(edges, pattern="..").characters) == ("m", "rn")


def test_a_long_word_list_picks_its_entry():
    words = [f"P{number:05}" for number in range(0, 90_000, 3)]
    assert read(line(*"P", "O", "l", *"234"), words=words).characters == REFUSED * 6
    assert read(line(*"P", "O", "l", *"233"), words=words).characters == "P01233"


@pytest.mark.parametrize("seed", range(20))
def test_the_path_is_the_one_that_trying_all_of_them_finds(seed):
    rng, pattern = random.Random(seed), r"[AB]+2[23]*"
    edges = [
        edge(start, start + length, {character: rng.uniform(0.2, 1) for character in "AB23"})
        for start, length in itertools.product(range(4), (1, 2))
        if start + length <= 4
    ]

    def paths(start):
        if start == 4:
            return [("", 1.0)]
        leaving = [(each.end, candidate) for each in edges if each.start == start for candidate in each.candidates]
        return [(first + rest, score * more) for end, (first, score) in leaving for rest, more in paths(end)]

    text, score = max((path for path in paths(0) if re.fullmatch(pattern, path[0])), key=lambda path: path[1])
    result = read(edges, pattern=pattern)
    assert result.text == text
    assert math.prod(result.scores) == pytest.approx(score)
