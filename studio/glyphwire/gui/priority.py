"""Gives the window's thread the first call on Python's lock.

Qt lets go of the lock hundreds of times in one click. Each time, a filter in plain Python takes it, and keeps it until
the window's thread has waited out the switch interval. That interval is the same for every thread, but on Linux a
thread can say how late its waits may end.
"""

import ctypes
import sys

_PR_SET_TIMERSLACK = 29


def take_precedence() -> None:
    """For the window's thread."""
    sys.setswitchinterval(5e-6)
    _let_waits_overrun(nanoseconds=1)


def give_way() -> None:
    """For any other thread."""
    _let_waits_overrun(nanoseconds=1_000_000)


def _let_waits_overrun(nanoseconds: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(nanoseconds))
