"""How large a picture may be."""

from glyphwire_filters.core.errors import FilterError

MAX_PIXELS = 400_000_000


def check_size(width: int, height: int, parameter: str | None = None) -> None:
    """Refuse a picture before any memory is spent on it."""
    if width * height > MAX_PIXELS:
        size = f"{width:,} × {height:,}"
        raise FilterError(f"a picture of {size} is over the limit of {MAX_PIXELS // 10**6} megapixels", parameter)
