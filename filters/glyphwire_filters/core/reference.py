"""Describes filters in Markdown, for the manual and for the studio's help."""

import importlib
import json
import re
from collections.abc import Iterable
from typing import Any

from glyphwire_filters.core.spec import REQUIRED, Hint, NodeSpec, Port
from glyphwire_filters.core.types import Variable, element_type, is_enum
from glyphwire_filters.core.values import to_json

_CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|([\\*<\[]|(?<!\w)_)")
_LONGEST_DEFAULT = 60


def category_help(category: str) -> tuple[str, str]:
    """The title of a folder of the library, and what it holds: the two parts of its docstring."""
    title, _, text = (importlib.import_module(f"glyphwire_filters.{category}").__doc__ or category).partition("\n")
    return title, " ".join(text.split())


def describe_filter(spec: NodeSpec) -> str:
    """A heading, the filter's help, and a table of its ports."""
    paragraphs = [_plain(paragraph) for paragraph in spec.help.split("\n\n")]
    rows = [_port_row(port, _default(port)) for port in spec.inputs] + [_port_row(port, "") for port in spec.outputs]
    table = "\n".join(["| Port | Type | Default | Notes |", "|---|---|---|---|", *rows])
    return "\n\n".join(filter(None, [f"## {spec.name}", *paragraphs, _behaviour(spec), table])) + "\n"


def _plain(text: str) -> str:
    """Help is plain text with `code`; nothing else in it is markup."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))


def _behaviour(spec: NodeSpec) -> str:
    notes = {
        "It drives the loop of its Task.": spec.loops,
        "It remembers earlier iterations.": spec.keeps_state and not spec.loops,
        "It has effects, so a preview does not run it.": spec.has_effects,
        "Its result is never cached.": spec.volatile,
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _default(port: Port) -> str:
    if port.default is REQUIRED:
        return ""
    if port.default is None:
        return "Auto" if port.allows_auto else "Nil"
    text = json.dumps(to_json(port.default), ensure_ascii=False)
    return f"`{text}`" if len(text) <= _LONGEST_DEFAULT else "built in"


def _port_row(port: Port, default: str) -> str:
    limits = f"{str(port.range).capitalize()}." if port.range else ""
    nil = "Accepts Nil." if Hint.ACCEPTS_NIL in port.hints else ""
    notes = " ".join(filter(None, (_plain(port.help), limits, _values(port), nil)))
    cells = (port.name, f"`{port.type}`", default, notes)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _values(port: Port) -> str:
    element: Any = element_type(port.type)
    if isinstance(element, Variable):
        return f"`{element}` is one of {_listed(element.choices)}." if element.choices else ""
    return f"One of {_listed(choice.value for choice in element.cls)}." if is_enum(element) else ""


def _listed(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)
