"""Chooses the reader and its refusal threshold from the readings of the examples held out."""

import math
from collections.abc import Sequence

from glyphwire.teach.readers import Attempt, Trial

USUAL_WRONG_ACCEPTS = 0.03

# The most doubt, 1 - score, that is accepted at the usual share. A font's scores also say how familiar a glyph looks,
# so they run lower than a network's.
_DEEP_DOUBT, _CLASSIC_DOUBT = 0.1, 0.5
_UNRELIABLE_DOUBT = 0.02
_LEAST_CLASSIC_SHARE = 0.5  # A classic reader that hands most lines on only adds to the time.
_LEAST_GAIN = 0.15
_ALREADY_GOOD = 0.01  # A character error rate.
_NEARLY_AS_MANY = 0.85  # Of the lines that the best reader accepts.


def least_score(attempts: Sequence[Attempt], max_wrong_accepts: float, floor: float) -> float:
    """The lowest threshold, from `floor` up, at which no more than this share of the accepted attempts is wrong."""
    above_wrong = {min(1.0, math.floor(each.score * 1e4 + 1) / 1e4) for each in attempts if each.errors}
    for threshold in sorted(each for each in {floor, *above_wrong} if each >= floor):
        accepted = [attempt for attempt in attempts if attempt.score >= threshold]
        if sum(attempt.errors > 0 for attempt in accepted) <= max_wrong_accepts * len(accepted):
            return threshold
    return 1.0


def _floor(doubt: float, max_wrong_accepts: float) -> float:
    """A few dozen examples cannot show a share of 1 in 1,000, so a tighter share also asks for surer readings."""
    return round(max(0.5, 1 - doubt * max_wrong_accepts / USUAL_WRONG_ACCEPTS), 4)


def threshold_of(trial: Trial, max_wrong_accepts: float) -> float:
    """For the reader that has the last word. A line that a classic reader kept is accepted whatever this is."""
    if trial.deep is None:
        return least_score(trial.attempts, max_wrong_accepts, _floor(_CLASSIC_DOUBT, max_wrong_accepts))
    attempts = [attempt._replace(score=1.0) if attempt.is_kept else attempt for attempt in trial.attempts]
    return least_score(attempts, max_wrong_accepts, _floor(_DEEP_DOUBT, max_wrong_accepts))


def accepted_share(trial: Trial, max_wrong_accepts: float) -> float:
    threshold = threshold_of(trial, max_wrong_accepts)
    return sum(attempt.is_kept or attempt.score >= threshold for attempt in trial.attempts) / len(trial.attempts)


def cascade(classic: Trial, deep: Trial, max_wrong_accepts: float, is_reliable: bool) -> Trial | None:
    """Classic first, and deep for every line that scores no more than the classic reader's surest mistake.

    A few dozen lines cannot show how sure a font's mistakes get, so one that is not reliable keeps only its surest.
    """
    doubt = _CLASSIC_DOUBT if is_reliable else _UNRELIABLE_DOUBT
    handover = least_score(classic.attempts, 0, _floor(doubt, max_wrong_accepts))
    attempts = [
        first._replace(is_kept=True) if first.score >= handover else second
        for first, second in zip(classic.attempts, deep.attempts, strict=True)
    ]
    if sum(attempt.is_kept for attempt in attempts) < _LEAST_CLASSIC_SHARE * len(attempts):
        return None
    return Trial(f"classic font, then {deep.name} for doubtful lines", attempts, classic.classic, deep.deep, handover)


def best_deep(less_changed: Trial, more_changed: Sequence[Trial]) -> Trial:
    """A change can do harm that few examples do not show, so it must show a clear gain."""
    best = min((trial for trial in (less_changed, *more_changed) if trial.errors <= less_changed.errors), key=_loss)
    chance = max(math.sqrt(less_changed.errors), _LEAST_GAIN * _loss(less_changed))  # A count varies by its root.
    if less_changed.cer <= _ALREADY_GOOD:  # Little to win and much to lose: ask for two deviations of the difference.
        chance = max(chance, 2 * math.sqrt(_loss(less_changed) + _loss(best)))
    return best if _loss(less_changed) - _loss(best) > chance else less_changed


def _loss(trial: Trial) -> float:
    """Errors, and doubt about right readings, which tells readers apart where errors are too few to."""
    return sum(attempt.errors or 1 - attempt.score for attempt in trial.attempts)


def quickest_of_best(trials: Sequence[Trial], max_wrong_accepts: float) -> Trial:
    """Of readers from the quickest to the slowest, the first that errs least and refuses hardly more than any such."""
    fewest = min(trial.errors for trial in trials)
    shares = [(trial, accepted_share(trial, max_wrong_accepts)) for trial in trials if trial.errors == fewest]
    enough = _NEARLY_AS_MANY * max(share for _, share in shares)
    return next(trial for trial, share in shares if share >= enough)


def cannot_be_bettered(classic: Trial, max_wrong_accepts: float) -> bool:
    return not classic.errors and accepted_share(classic, max_wrong_accepts) >= _NEARLY_AS_MANY
