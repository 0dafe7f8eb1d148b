"""Regular expressions, with limits on the time and memory that a careless one can take."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

import regex

from glyphwire_filters.core import REFUSED, FilterError, Hint, filter
from glyphwire_filters.data.limits import check_size

T = TypeVar("T")

_MAX_SECONDS = 1.0
_MAX_PATTERN_SIZE = 20_000  # With its repeats written out, which is how the library compiles it.

_Pattern = Annotated[str, Hint.MAIN, r"A regular expression, such as `LOT (\d{6})`. `(?i)` first ignores case."]
_PIECE = re.compile(
    r"""\{0*(?P<count>\d{1,9})[\d,]*\}
    |(?P<transparent>\(\?[\w-]*\)|\{[^{}()\[\]\\]*\})  # A count after these repeats what stands before them.
    |\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]\\])*+\]
    |\\?.""",
    re.DOTALL | re.VERBOSE,
)
_COMMENTS = re.compile(r"\(\?(#|[\w-]*(x|V1)[\w-]*[:)])")


def _written_out_size(pattern: str) -> int:
    """An upper bound, as `(a{1000}){1000}` takes gigabytes to compile."""
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(0)
        elif piece[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif piece["transparent"]:
            groups[-1] += len(piece[0])
            last = max(last, 1)
        else:
            copies = 1 if piece[0] == "+" else int(piece["count"] or 0)
            groups[-1] += last * copies or 1
            last = last * (copies + 1) if copies else 1
    return sum(groups)


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> Any:
    if _COMMENTS.search(pattern):  # They would hide brackets from the size check.
        raise FilterError("comments and the flags x and V1 are not supported", "pattern")
    if len(pattern) > _MAX_PATTERN_SIZE or _written_out_size(pattern) > _MAX_PATTERN_SIZE:
        raise FilterError(f"with its repeats written out, it is over {_MAX_PATTERN_SIZE:,} characters long", "pattern")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, RecursionError, ValueError) as error:
        raise FilterError(f"this is not a regular expression: {error}", "pattern") from None


def _within_limits(search: Callable[..., T], *arguments: Any) -> T:
    try:
        return search(*arguments, timeout=_MAX_SECONDS)
    except (TimeoutError, MemoryError):
        cause = f"the search took over {_MAX_SECONDS:g} s or too much memory: avoid repeats of repeats, such as (a+)+"
        raise FilterError(cause, "pattern") from None


@filter("TestStringMatches", keywords=("regular expression", "regex", "format", "validate"), output="matches")
def string_matches(string: str, pattern: _Pattern) -> bool:
    """Tell whether the whole of a string fits a regular expression. One with a refused character never does."""
    return _within_limits(_compiled(pattern).fullmatch, string) is not None and REFUSED not in string


class RegexSearchOutputs(NamedTuple):
    match: str
    groups: Annotated[Sequence[str], "What each pair of round brackets took; empty for one that took no part."]
    position: int


def _is_sure(match: Any) -> bool:
    """A refused character beside a match may belong to it: "12" is only a part of the number in "12\\ufffd4"."""
    return REFUSED not in match.string[max(match.start() - 1, 0) : match.end() + 1]


def _groups(match: Any) -> Sequence[str]:
    check_size(sum(end - start for start, end in match.regs))
    return list(match.groups(""))


@filter("RegexSearch", keywords=("regular expression", "find", "extract", "pattern", "groups"))
def regex_search(string: str, pattern: _Pattern) -> RegexSearchOutputs | None:
    """Find the first part of a string that fits a regular expression; Nil if none does.

    It is also Nil if that part holds or touches a refused character.
    """
    match = _within_limits(_compiled(pattern).search, string)
    return RegexSearchOutputs(match[0], _groups(match), match.start()) if match and _is_sure(match) else None


@filter("RegexFindAll", keywords=("regular expression", "search", "extract", "pattern", "every"), output="matches")
def regex_find_all(string: str, pattern: _Pattern) -> Sequence[str]:
    """Find every part of a string that fits a regular expression, but none at a refused character."""

    def sure_matches(timeout: float) -> list[str]:
        return [match[0] for match in _compiled(pattern).finditer(string, timeout=timeout) if _is_sure(match)]

    return _within_limits(sure_matches)


@filter("RegexReplace", keywords=("regular expression", "substitute", "remove", "pattern"))
def regex_replace(
    string: str,
    pattern: _Pattern,
    replacement: Annotated[str, r"`\1` stands for what the first pair of round brackets took."] = "",
) -> str:
    """Replace every part of a string that fits a regular expression.

    A part with a refused character is left as it is, so that removing all but digits cannot make a number of the rest.
    """
    size, references = len(string), replacement.count("\\")

    def replace(match: Any) -> str:
        nonlocal size
        if REFUSED in match[0]:
            return str(match[0])
        check_size(size := size + len(replacement) + references * max(end - start for start, end in match.regs))
        try:
            return str(match.expand(replacement))
        except (regex.error, IndexError, ValueError, OverflowError) as error:
            raise FilterError(f"this is not a valid replacement: {error}", "replacement") from None

    return str(_within_limits(_compiled(pattern).sub, replace, string))
