"""Finds the library's filters and value types by name, importing only the module that holds the one asked for.

The index is read from the source text, so adding a filter needs no list to be kept.
"""

import importlib
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from glyphwire_filters.core.spec import NodeSpec

_PACKAGE = Path(__file__).resolve().parents[1]
_FILTER = re.compile(r'\n@filter\(\s*"(\w+)".*?\ndef (\w+)', re.DOTALL)
_CLASS = re.compile(r"\nclass ([A-Z]\w*)")


class _Index(NamedTuple):
    functions: dict[str, str]  # Filter name → function name.
    modules: dict[str, str]  # Function or class name → module.


@cache
def _index() -> _Index:
    index = _Index({}, {})
    # The core comes last, so that its types keep their names.
    for path in sorted(_PACKAGE.glob("*/**/*.py"), key=lambda path: (path.parent.name == "core", path)):
        module = ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
        if module.split(".")[1] != "shipped":
            source = path.read_text(encoding="utf-8")
            functions = dict(_FILTER.findall(source))
            index.functions.update(functions)
            index.modules.update(dict.fromkeys([*functions.values(), *_CLASS.findall(source)], module))
    return index


def filter_names() -> list[str]:
    return sorted(_index().functions)


def public_names() -> list[str]:
    return sorted(_index().modules)


def find_public(name: str) -> Any:
    """The filter function or class of this Python name, or None."""
    module = _index().modules.get(name)
    return module and getattr(importlib.import_module(module), name)


def find_filter(name: str) -> NodeSpec | None:
    function = _index().functions.get(name)
    return find_public(function).spec if function else None


def find_class(name: str) -> type | None:
    found = find_public(name)
    return found if isinstance(found, type) else None
