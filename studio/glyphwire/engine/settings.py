"""Reads `--set NAME=VALUE` by the type of the input or global parameter that it names."""

import json
from contextlib import suppress
from typing import Any

from glyphwire.engine.entry import Entry
from glyphwire.project.errors import ProjectError
from glyphwire_filters.core import FilterError
from glyphwire_filters.core.types import (
    BOOL,
    FILE,
    IMAGE,
    INTEGER,
    REAL,
    STRING,
    ArrayOf,
    Conditional,
    PortType,
    definite,
    is_enum,
)
from glyphwire_filters.io.pictures import load_image

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def parse_setting(entry: Entry, name: str, text: str) -> Any:
    try:
        return entry.accepted(name, _read(text, entry.port(name).type))
    except FilterError as error:
        raise ProjectError(f"{name}: {error.cause}") from None


def _read(text: str, port_type: PortType) -> Any:
    """Text that spells no value of the type comes back as it is, to be refused with the type's name."""
    plain, word = definite(port_type), text.strip().lower()
    if isinstance(port_type, Conditional) and text == "Nil":
        return None
    if plain in (STRING, FILE):
        return text
    if plain == IMAGE:
        return load_image(text)
    if plain == BOOL:
        return _TRUTH.get(word, text)
    if is_enum(plain):
        choices: Any = getattr(plain, "cls", ())
        return next((choice for choice in choices if str(choice.value).lower() == word), text)
    with suppress(ValueError, RecursionError):
        if plain in (INTEGER, REAL):
            return int(text) if plain == INTEGER else float(text)
        if word.startswith(("[", "{")):
            return json.loads(text)
        if isinstance(plain, ArrayOf):
            return [_read(item.strip(), plain.inner) for item in text.split(",")] if word else []
        return json.loads(f"[{text}]")  # A structure's fields in order: 10,20,80,30.
    return text
