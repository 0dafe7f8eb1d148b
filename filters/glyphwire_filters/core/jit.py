"""Compiles a hot loop with Numba.

Importing Numba takes a sixth of a second. Keep compiled loops in modules of their own, named
`*_loops.py`, and import those inside the functions that need them.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop) -> Loop:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True)(loop)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles for itself.
        dispatcher._cache = _DiskCache(loop)
    return cast(Loop, dispatcher)


def awaits_compiling(loop: Any) -> bool:
    """Whether the loop is not on disk yet, and will be once some process has compiled it."""
    return isinstance(loop._cache, _DiskCache) and not loop._cache._cache_file._load_index()


class _DiskCache(FunctionCache):
    """What `cache=True` does, but quicker to start. It overrides private parts, so Numba's version has a ceiling."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole compiler and SciPy, which is a third of a short run.
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # A full disk must not fail a picture.
            self._save_overload(signature, result)
