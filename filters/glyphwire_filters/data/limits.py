"""The bound on strings and arrays that a few small inputs could otherwise blow up."""

from glyphwire_filters.core import FilterError

MAX_SIZE = 10_000_000
"""Characters of a string, or elements of an array."""


def check_size(size: int, parameter: str | None = None) -> None:
    """Called before the value is built."""
    if size > MAX_SIZE:
        raise FilterError(f"the result would have more than {MAX_SIZE:,} characters or elements", parameter)
