"""A regular expression as an automaton that can be followed one character at a time.

The standard library parses the expression and tests single characters; only the wiring between them is made here.
"""

import importlib
import re
from collections.abc import Iterable
from typing import Any

from glyphwire_filters.core import FilterError

# These have no public names, and no type stubs.
_parser: Any = importlib.import_module("re._parser")
_compiler: Any = importlib.import_module("re._compiler")

MOST_PLACES = 5_000
LONGEST_PATTERN = 20_000
_END = 0
_DIGITS, _ASCII_DIGITS = (_parser.CATEGORY, _parser.CATEGORY_DIGIT), (_parser.RANGE, (ord("0"), ord("9")))
_STARTS, _ENDS = (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING), (_parser.AT_END, _parser.AT_END_STRING)

Places = frozenset[int]


class PatternAutomaton:
    """A place either takes one character and leads to one place, or takes none and leads to several."""

    def __init__(self, pattern: str) -> None:
        self._tests: list[re.Pattern[str] | None] = [None]
        self._following: list[list[int]] = [[]]
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._anchors: dict[int, bool] = {}  # Place → whether it is a start.
        if len(pattern) > LONGEST_PATTERN:
            raise FilterError(f"the pattern has over {LONGEST_PATTERN:,} characters: use a word list", "pattern")
        try:
            parsed = _parser.parse(pattern)
            self.start = self._reachable([self._sequence(parsed, _END, parsed.state.flags)])
            self._check_anchors()
        except (re.error, OverflowError) as error:
            raise FilterError(f"the pattern is not a regular expression: {error}", "pattern") from None
        except RecursionError:
            raise FilterError("the pattern's brackets are nested too deeply", "pattern") from None

    def step(self, places: Places, character: str | None) -> Places:
        """Where a character leads: nowhere if the pattern forbids it here. None stands for any character."""
        return self._reachable(
            self._following[place][0]
            for place in places
            if (test := self._tests[place]) and (character is None or test.match(character))
        )

    def asks_for_space(self, places: Places) -> bool:
        """Whether a space is spelt out here, and not merely one of the many things that `.` takes."""
        tests = filter(None, (self._tests[place] for place in places))
        return any(test.match(" ") and not any(map(test.match, "Aa0")) for test in tests)

    @staticmethod
    def is_complete(places: Places) -> bool:
        return _END in places

    def _check_anchors(self) -> None:
        r"""The pattern covers the whole text anyway, so anchors are passed over; but `$\d+` means a price."""
        after_text = self._passed(self._following[place][0] for place, test in enumerate(self._tests) if test)
        for place, is_start in self._anchors.items():
            if place in after_text if is_start else self._reachable([place]) != {_END}:
                raise FilterError(r"^ and $ mark the pattern's ends: write \^ or \$ for the character", "pattern")

    def _reachable(self, places: Iterable[int]) -> Places:
        return frozenset(place for place in self._passed(places) if place == _END or self._tests[place])

    def _passed(self, places: Iterable[int]) -> set[int]:
        """These places, and all that they lead to without taking a character."""
        seen, waiting = set[int](), list(places)
        while waiting:
            if (place := waiting.pop()) not in seen:
                seen.add(place)
                if self._tests[place] is None:
                    waiting += self._following[place]
        return seen

    def _place(self, following: list[int], test: re.Pattern[str] | None = None) -> int:
        if len(self._tests) > MOST_PLACES:
            advice = "lower its counts, or use * or a word list"
            raise FilterError(f"the pattern has over {MOST_PLACES:,} parts when written out: {advice}", "pattern")
        self._tests.append(test)
        self._following.append(following)
        return len(self._tests) - 1

    def _sequence(self, items: Any, then: int, flags: int) -> int:
        """The place where these items start, built from the last one backwards."""
        for kind, detail in reversed(items):
            then = self._item(kind, detail, then, flags)
        return then

    def _item(self, kind: Any, detail: Any, then: int, flags: int) -> int:
        if kind in (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN):
            return self._place([then], self._character_test(kind, detail, flags))
        if kind == _parser.BRANCH:
            return self._place([self._sequence(choice, then, flags) for choice in detail[1]])
        if kind == _parser.SUBPATTERN:
            _, added, removed, items = detail
            return self._sequence(items, then, (flags | added) & ~removed)
        if kind in (_parser.MAX_REPEAT, _parser.MIN_REPEAT):
            return self._repeat(detail, then, flags)
        if kind == _parser.AT and detail in _STARTS + _ENDS:
            self._anchors[place := self._place([then])] = detail in _STARTS
            return place
        raise FilterError(
            r"a format cannot use back-references, look-arounds, \b or possessive repeats: check those after reading",
            "pattern",
        )

    def _repeat(self, repeat: tuple[int, int, Any], then: int, flags: int) -> int:
        least, most, items = repeat
        start = then
        if most == _parser.MAXREPEAT:
            start = self._place([then])
            self._following[start].append(self._sequence(items, start, flags))
        else:
            for _ in range(most - least):
                start = self._place([then, self._sequence(items, start, flags)])
        for _ in range(least):
            start = self._sequence(items, start, flags) if items.getwidth()[1] else self._place([start])
        return start

    def _character_test(self, kind: Any, detail: Any, flags: int) -> re.Pattern[str]:
        if kind == _parser.IN:  # Nobody who writes \d for a lot code means full-width or Arabic digits too.
            detail = [_ASCII_DIGITS if member == _DIGITS else member for member in detail]
        key = repr((kind, detail, flags))
        if key not in self._compiled:
            self._compiled[key] = _compiler.compile(_parser.SubPattern(_parser.State(), [(kind, detail)]), flags)
        return self._compiled[key]
