"""Searches for the best reader of the user's print, and assembles its project: `from glyphwire.teach import teach`.

The search is imported on first use, so that reading labels does not load the readers.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glyphwire.teach.teaching import teach

__all__ = ["teach"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'glyphwire.teach' has no attribute {name!r}")
    return getattr(import_module("glyphwire.teach.teaching"), name)
