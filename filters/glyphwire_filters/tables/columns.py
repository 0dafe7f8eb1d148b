"""Finds the borders between a table's columns, from its vertical rules and from the blank strips in its text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glyphwire_filters.pages.boxes import LEFT, RIGHT, Edges, widths


class _Evidence(NamedTuple):
    """What the lines of text say of one border."""

    parted: int  # Lines that have text in the column on each side.
    crossing: int
    gap: float  # The usual blank between those texts.
    parts_heading: bool
    text_width: float  # The usual one on the side where it is less.


def column_borders(lines: list[Edges], area: Edges, ruled: Edges, size: float) -> Edges:
    """The x of each border, both outer ones included. `ruled` are those of the inner vertical rules."""
    phrases, line_of = np.vstack(lines), np.repeat(np.arange(len(lines)), list(map(len, lines)))
    blanks = [
        x for x, clear in _valleys(phrases, area) if not ((clear[0] - 2 <= ruled) & (ruled <= clear[1] + 2)).any()
    ]
    while True:
        borders = np.sort(np.concatenate((area[[LEFT, RIGHT]], ruled, blanks)))
        evidence = {
            x: _evidence(phrases, line_of, *borders[at : at + 3]) for at, x in enumerate(borders[1:-1].tolist())
        }
        usual_gap = _usual(np.array([each.gap for each in evidence.values()]))
        doubtful = [x for x in blanks if not _is_border(evidence[x], usual_gap, len(lines), len(ruled), size)]
        if not doubtful:
            return borders
        # One at a time: a false border beside a true one makes both look doubtful.
        blanks.remove(min(doubtful, key=lambda x: (evidence[x].parted - evidence[x].crossing, evidence[x].gap)))


def _valleys(phrases: Edges, area: Edges) -> Iterator[tuple[float, tuple[float, float]]]:
    """The middle and the extent of each strip that far fewer phrases cover than cover its surroundings."""
    left, width = int(area[LEFT]), int(area[RIGHT]) - int(area[LEFT]) + 1
    starts, ends = (
        np.bincount((phrases[:, side] - left).clip(0, width), minlength=width + 1) for side in (LEFT, RIGHT)
    )
    cover = np.cumsum(starts - ends)
    steps = np.flatnonzero(np.diff(cover, prepend=-1))
    levels = cover[steps]
    for at in range(1, len(levels) - 1):
        level = levels[at]
        if levels[at - 1] > level < levels[at + 1]:
            peaks = (
                side[: np.argmax(np.append(side, -1) < level)].max()
                for side in (levels[at - 1 :: -1], levels[at + 1 :])
            )
            if min(peaks) >= 1.5 * level:
                start, end = left + float(steps[at]), left + float(steps[at + 1])
                yield (start + end) / 2, (start, end)


def _evidence(phrases: Edges, line_of: Edges, before: float, x: float, after: float) -> _Evidence:
    count = line_of[-1] + 1
    lefts, rights = phrases[:, LEFT], phrases[:, RIGHT]
    ends, starts = np.full(count, -np.inf), np.full(count, np.inf)
    on_left, on_right = (before < rights) & (rights <= x), (x <= lefts) & (lefts < after)
    np.maximum.at(ends, line_of[on_left], rights[on_left])
    np.minimum.at(starts, line_of[on_right], lefts[on_right])
    crossed = np.isin(np.arange(count), line_of[(lefts < x) & (x < rights)])
    gaps = np.where(crossed, np.inf, starts - ends)
    is_parted = np.isfinite(gaps)
    heading = np.argmax(crossed | np.isfinite(ends) | np.isfinite(starts))
    text_width = min(_usual(widths(phrases[side])) for side in (on_left, on_right))
    return _Evidence(
        int(is_parted.sum()), int(crossed.sum()), _usual(gaps[is_parted]), bool(is_parted[heading]), text_width
    )


def _is_border(evidence: _Evidence, usual_gap: float, line_count: int, rule_count: int, size: float) -> bool:
    parted, crossing, gap, parts_heading, text_width = evidence
    if rule_count >= 2:  # A table that rules its columns needs strong evidence for another.
        is_headed = parts_heading or (crossing > 0 and gap >= 2.5 * size)
        return parted >= max(3, 0.5 * line_count) and gap >= 1.5 * size and is_headed
    if gap >= 1.6 * size:
        return parted > crossing
    # So narrow a gap may be a space: in "5 ± 2", after a bullet, or between typewritten words that happen to line up.
    if gap < 0.5 * usual_gap and text_width < 3 * size and (gap < size or (crossing and not parts_heading)):
        return False
    return parted > max(crossing, 1) if parts_heading else parted >= max(4, 4 * crossing)


def _usual(values: Edges) -> float:
    return float(np.median(values)) if len(values) else 0.0
