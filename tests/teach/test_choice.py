from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from glyphwire.project.errors import ProjectError
from glyphwire.teach import choice
from glyphwire.teach.examples import Example, closed_alphabet, split
from glyphwire.teach.labels import Label
from glyphwire.teach.outcome import upper_bound
from glyphwire.teach.readers import Attempt, DeepReader, Trial
from glyphwire.teach.suspects import find_suspects


def example(number, text="AB", group=""):
    return Example(Label(Path(f"{number}.png"), text, group), np.array([[number]]))


def attempts(right=(), wrong=()):
    readings = [("AB", score) for score in right] + [("A8", score) for score in wrong]
    return [Attempt(example(number), *reading) for number, reading in enumerate(readings)]


def deep(name, *scores):
    return Trial(name, attempts(*scores), deep=DeepReader())


def test_the_threshold_is_the_lowest_that_keeps_the_share_of_wrong_accepts():
    trial = deep("", [0.9999] * 40, [0.5, 0.93, 0.97])
    assert [choice.threshold_of(trial, share) for share in (0.05, 0.03, 0.02)] == [0.8333, 0.9301, 0.9701]


def test_a_tighter_share_raises_the_threshold_even_without_mistakes():
    trial = deep("", [0.99] * 5)
    assert [choice.threshold_of(trial, share) for share in (0.03, 0.003)] == [0.9, 0.99]


def test_a_taught_reader_that_errs_more_is_never_chosen():
    untaught = deep("untaught", [0.3] * 10, [0.2])
    assert choice.best_deep(untaught, [deep("taught", [1.0] * 9, [1.0] * 2)]) is untaught
    assert choice.best_deep(untaught, [deep("taught", [1.0] * 10, [0.2])]).name == "taught"


@pytest.mark.parametrize(
    ("right", "wrong", "name"),
    [
        ([0.9] * 10, [], "classic"),
        ([0.9] * 9, [0.6], "both"),
        ([0.9] * 6 + [0.2] * 4, [], "both"),
        ([0.9] * 9, [0.95], "deep"),
    ],
)
def test_the_quickest_reader_that_is_as_accurate_is_kept(right, wrong, name):
    classic, best = Trial("classic", attempts(right, wrong)), deep("deep", [1.0] * 10)
    both = choice.cascade(classic, best, 0.03, is_reliable=True)
    chosen = choice.quickest_of_best([classic, *filter(None, [both]), best], 0.03)
    assert ("both" if chosen is both else chosen.name) == name


def test_a_gain_that_chance_could_give_does_not_earn_a_change():
    untaught = deep("untaught", [1.0] * 40, [0.5] * 3)
    assert choice.best_deep(untaught, [deep("taught", [1.0] * 41, [0.5] * 2)]) is untaught


@pytest.mark.parametrize(
    ("lines", "errors_before", "name"), [(250, 3, "adapted"), (50, 3, "tuned"), (1000, 12, "tuned")]
)
def test_a_reader_that_is_good_already_is_changed_only_on_strong_evidence(lines, errors_before, name):
    adapted = deep("adapted", [1.0] * (lines - errors_before), [0.5] * errors_before)
    assert choice.best_deep(adapted, [deep("tuned", [1.0] * (lines - 1), [0.5])]).name == name


def test_a_font_that_is_not_reliable_keeps_only_its_surest_lines():
    classic, best = Trial("classic", attempts([0.99] * 6 + [0.7] * 4)), deep("deep", [1.0] * 10)
    assert [choice.cascade(classic, best, 0.03, reliable).handover for reliable in (True, False)] == [0.5, 0.98]


@pytest.mark.parametrize("seed", range(5))
def test_groups_and_copies_are_held_out_whole(seed):
    examples = [example(number, group=f"lot {number // 5}") for number in range(40)]
    examples += [example(number) for number in [*range(40, 50)] * 2]
    learning, held_out = split(examples, seed)
    sides = [{each.label.group or each.label.file for each in side} for side in (learning, held_out)]
    assert not sides[0] & sides[1]
    assert (len(learning) + len(held_out), len(held_out)) == (60, pytest.approx(15, abs=2))


def test_one_group_cannot_be_judged_but_two_unequal_ones_can():
    examples = [example(number, group="aA"[number % 2]) for number in range(9)]
    with pytest.raises(ProjectError, match="one group"):
        split(examples, 0)
    assert [len(side) for side in split([*examples, example(9)], 0)] == [9, 1]


def test_the_alphabet_is_closed_only_when_new_characters_have_stopped_coming():
    digits = [example(number, f"{number % 10} {number % 7}") for number in range(30)]
    assert closed_alphabet(digits) == "0123456789"
    assert closed_alphabet([*digits, example(30, "X")]) == closed_alphabet(digits[:12]) == ""


def test_only_a_reader_that_mostly_agrees_with_the_labels_casts_doubt_on_one():
    trusted, lost = attempts([0.99] * 9, [0.99, 0.5]), attempts([0.99] * 2, [0.99] * 5)
    assert [str(suspect) for suspect in find_suspects([(lost, 0.9), (trusted, 0.9)])] == [
        "9.png is labelled 'AB' but reads 'A8'"
    ]


@pytest.mark.parametrize(("count", "trials"), [(0, 3), (1, 50), (7, 7)])
def test_the_bound_is_the_exact_binomial_one(count, trials):
    assert upper_bound(count, trials) == pytest.approx(
        binomtest(count, trials, alternative="less").proportion_ci().high
    )
