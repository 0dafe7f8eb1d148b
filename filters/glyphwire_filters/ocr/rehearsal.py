"""Shortens the first run after installing: ReadText's loops compile on a second core while ExtractText's do."""

import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import numpy as np

from glyphwire_filters.core import Region
from glyphwire_filters.core.threads import free_cores


@cache
def rehearse_reading_once() -> None:
    from glyphwire_filters.core.jit import awaits_compiling
    from glyphwire_filters.ocr.path_loops import cheapest_ways

    is_python = Path(sys.executable).name.startswith("python")  # And not an application that embeds it.
    if is_python and free_cores() > 1 and awaits_compiling(cheapest_ways):
        command, silent = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
        threading.Thread(target=process.wait, daemon=True).start()


if __name__ == "__main__":
    from glyphwire_filters.ocr.recognition import read_text

    read_text([Region.from_mask(np.ones((32, 20)))])
