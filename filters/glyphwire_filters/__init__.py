"""The vision library. Every filter is a plain function: `from glyphwire_filters import load_image`.

Names are looked up on first use, so that a program imports only the filters it calls.
"""

from typing import Any

from glyphwire_filters.core import registry


def __getattr__(name: str) -> Any:
    found = registry.find_public(name)
    if found is None:
        raise AttributeError(f"glyphwire_filters has no filter or type called {name!r}")
    return found


def __dir__() -> list[str]:
    return registry.public_names()
