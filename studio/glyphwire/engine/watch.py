"""Takes pictures as they arrive in folders: each once, and only when it is fully written."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from glyphwire.engine.pictures import Picture, pictures_of
from glyphwire_filters.core import FilterError
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES

Stamp: TypeAlias = tuple[int, int]

QUIET_SECONDS = 1.0  # A file must have stopped changing for this long.
PATIENCE_SECONDS = 30.0  # One that still cannot be decoded is waited for this long, and is then an error.
_POLL_SECONDS = 0.2


def arrivals(folders: Sequence[str], is_done: Callable[[Picture], bool] = lambda _: False) -> Iterator[Picture | None]:
    """Never ends. Gives None while nothing is ready. A file that is written again is a new picture."""
    taken: dict[str, Stamp] = {}
    changed_at: dict[str, tuple[Stamp, float]] = {}
    while True:
        now = time.monotonic()
        present = {path: stamp for folder in folders for path, stamp in _stamps(folder)}
        scan_seconds = time.monotonic() - now
        # A share that drops out for a moment lists nothing; its files must not come again as new.
        if all(Path(folder).is_dir() for folder in folders):
            taken = {path: stamp for path, stamp in taken.items() if path in present}
        changed_at = {
            path: changed_at[path] if path in changed_at and changed_at[path][0] == stamp else (stamp, now)
            for path, stamp in present.items()
            if taken.get(path) != stamp
        }
        for path, (stamp, since) in sorted(changed_at.items(), key=lambda item: (item[1][0][0], item[0])):
            if now - since >= QUIET_SECONDS:
                pictures = [picture for picture in pictures_of(path) if not is_done(picture)]
                if not pictures:
                    taken[path] = stamp
                    continue
                try:
                    pictures[-1] = replace(pictures[-1], image=pictures[-1].load())
                except FilterError:
                    if now - since < PATIENCE_SECONDS:
                        continue
                taken[path] = stamp
                yield from pictures
        time.sleep(max(_POLL_SECONDS, 4 * scan_seconds))
        yield None


def _stamps(folder: str) -> Iterator[tuple[str, Stamp]]:
    with suppress(OSError), os.scandir(Path(folder)) as entries:
        for entry in entries:
            if entry.name.lower().endswith(tuple(PICTURE_SUFFIXES)) and not entry.name.startswith("."):
                with suppress(OSError):  # It may be gone already.
                    status = entry.stat()
                    yield str(Path(folder, entry.name)), (status.st_mtime_ns, status.st_size)
