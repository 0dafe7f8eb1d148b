"""Finds an installed font that has the characters to be drawn."""

import os
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from PIL import ImageFont

from glyphwire_filters.core.errors import FilterError

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
# Plain faces of wide coverage come first. Symbol fonts, which put other shapes at the letters' codes, come last.
_PREFERRED = ("dejavusans", "segoeui", "arial", "helvetica", "notosans", "liberationsans", "nimbussans", "freesans")
_NO_CHARACTER = "\U0010ffff"
_PROBE_SIZE = 24


def font_runs(line: str, size: int, font_file: Path | None) -> list[tuple[ImageFont.FreeTypeFont, str]]:
    """The line in pieces, each with a font that has its characters. One font is used for all if one will do."""
    needed = frozenset(character for character in line if unicodedata.category(character) not in ("Zs", "Cf", "Cc"))
    if font_file is not None:
        if _load(font_file, size) is None:
            raise FilterError(f"{font_file} is missing or is no TrueType or OpenType font", "font_file")
        if lacking := sorted(character for character in needed if not _has(font_file, character)):
            raise FilterError(f"{font_file.name} has no {_named(lacking[0])}", "font_file")
        return [(_font(font_file, size), line)]
    for character in sorted(needed):
        _font_for(character)
    for path in _candidates():
        if all(_has(path, character) for character in needed):
            return [(_font(path, size), line)]
    paths: list[Path | None] = []
    for character in line:  # Spaces and accents stay with the letter before them.
        stays = paths and (character not in needed or (unicodedata.combining(character) and _has(paths[-1], character)))
        paths.append(paths[-1] if stays else _font_for(character if character in needed else "a"))
    runs = groupby(zip(paths, line, strict=True), key=lambda pair: pair[0])
    return [(_font(path, size), "".join(character for _, character in run)) for path, run in runs]


@lru_cache(maxsize=8192)
def _font_for(character: str) -> Path | None:
    for path in _candidates():
        if _has(path, character):
            return path
    raise FilterError(f"no installed font has {_named(character)}: install one, or choose a font file", "font_file")


def _named(character: str) -> str:
    return f"{character!r} (U+{ord(character):04X})"


@cache
def _candidates() -> list[Path | None]:
    """Font files, best first. None is Pillow's own small Latin font, which a bare machine has too."""
    home = Path.home()
    folders = [home / ".local/share/fonts", home / ".fonts", Path("/usr/share/fonts"), Path("/usr/local/share/fonts")]
    folders += [home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")]
    for variable, below in (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")):
        folders += [Path(os.environ[variable], below)] if variable in os.environ else []
    paths = [path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES]
    paths.sort(
        key=lambda path: (_rank(path), "regular" not in path.stem.lower() and "-" in path.stem, len(path.stem), path)
    )
    preferred = sum(_rank(path) < len(_PREFERRED) for path in paths)
    return [*paths[:preferred], None, *paths[preferred:]]


def _rank(path: Path) -> int:
    return next((rank for rank, name in enumerate(_PREFERRED) if path.stem.lower().startswith(name)), len(_PREFERRED))


@lru_cache(maxsize=2**16)
def _has(path: Path | None, character: str) -> bool:
    """A font draws one and the same stand-in for every character that it lacks."""
    font = _load(path, _PROBE_SIZE, ImageFont.Layout.BASIC)
    try:
        return font is not None and bytes(font.getmask(character)) not in (b"", bytes(font.getmask(_NO_CHARACTER)))
    except OSError:  # A damaged glyph.
        return False


def _font(path: Path | None, size: int) -> ImageFont.FreeTypeFont:
    if (font := _load(path, size)) is None:
        raise FilterError(f"the font {path} cannot be drawn at size {size}", "size")
    return font


@lru_cache(maxsize=32)
def _load(path: Path | None, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont | None:
    try:
        font = (
            ImageFont.load_default(size) if path is None else ImageFont.FreeTypeFont(path, size, layout_engine=layout)
        )
    except OSError:
        return None
    return font if isinstance(font, ImageFont.FreeTypeFont) else None
