"""Compiles a hot loop with Numba.

Importing Numba takes a quarter of a second. Keep compiled loops in modules of their own, named
`*_loops.py`, and import those inside the functions that need them.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop) -> Loop:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    return cast(Loop, numba.njit(cache=True, nogil=True)(loop))
