"""How large a picture may be."""

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image

MAX_PIXELS = 400_000_000
_MOST_MARGIN_PIXELS = 150_000_000


def check_size(width: int, height: int, parameter: str | None = None) -> None:
    """Refuse a picture before any memory is spent on it."""
    if width * height > MAX_PIXELS:
        size = f"{width:,} × {height:,}"
        raise FilterError(f"a picture of {size} is over the limit of {MAX_PIXELS // 10**6} megapixels", parameter)


def check_reach(image: Image, reach: int) -> None:
    """Working on neighbourhoods takes a margin of this reach, in floats, which could dwarf a long, thin picture."""
    if 2 * reach * (side := max(image.shape[:2])) > _MOST_MARGIN_PIXELS:
        raise FilterError(f"a picture {side:,} pixels long needs a smaller radius, or CropImage first", "image")
