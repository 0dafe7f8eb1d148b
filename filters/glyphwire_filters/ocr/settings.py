"""Checks a structure of settings against the ranges in its own annotations, which the studio shows as sliders."""

import typing
from functools import cache

from glyphwire_filters.core import Range


def check_ranges(settings: object) -> None:
    cls: type = type(settings)
    for name, limits in _ranges(cls):
        if (value := getattr(settings, name)) is not None and value not in limits:
            raise ValueError(f"{name} must be {limits}")


@cache
def _ranges(cls: type) -> list[tuple[str, Range]]:
    hints = typing.get_type_hints(cls, include_extras=True).items()
    return [(name, mark) for name, hint in hints for mark in typing.get_args(hint) if isinstance(mark, Range)]
