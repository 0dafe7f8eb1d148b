"""Glyphwire: `glyphwire.load("project.gwproj").run(image=picture)`.

The engine is imported on first use, so that `glyphwire --help` answers at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glyphwire.engine.errors import NodeError
    from glyphwire.engine.program import Program, load
    from glyphwire.project.errors import ProjectError

__all__ = ["NodeError", "Program", "ProjectError", "load"]

_MODULES = {
    "NodeError": "engine.errors",
    "Program": "engine.program",
    "ProjectError": "project.errors",
    "load": "engine.program",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'glyphwire' has no attribute {name!r}")
    return getattr(import_module(f"glyphwire.{_MODULES[name]}"), name)
