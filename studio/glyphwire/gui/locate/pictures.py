"""Keeps pictures that exist only in memory, such as a camera's frame."""

from itertools import count
from pathlib import Path

from glyphwire_filters.core import Image
from glyphwire_filters.io.pictures import save_image


def save_as_new(picture: Image, folder: Path, stem: str) -> Path:
    """Never replaces a file: an undo may bring back the project that uses it. Raises FilterError."""
    suffix = "tif" if picture.dtype.kind == "f" else "png"
    path = next(path for number in count(1) if not (path := folder / f"{stem}-{number:03}.{suffix}").exists())
    save_image(picture, path)
    return path
