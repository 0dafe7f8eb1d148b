"""Reads a camera or plays a video away from the window's thread, and holds only the newest frame."""

import threading

from glyphwire_filters.core import FilterError, Image
from glyphwire_filters.sources.frames import CAMERA, frames_of

_SECONDS_A_VIDEO_FRAME = 1 / 25


class Feed(threading.Thread):
    def __init__(self, source: str, earlier: "Feed | None") -> None:
        super().__init__(daemon=True)
        self.frame: Image | None = None
        self.fault = ""
        self._source, self._earlier, self._ending = source, earlier, threading.Event()
        self.start()

    def end(self) -> None:
        self._ending.set()

    def run(self) -> None:
        if self._earlier:  # A camera opens only once.
            self._earlier.end()
            self._earlier.join()
            self._earlier = None
        if self._ending.is_set():
            return
        try:
            for frame in frames_of(self._source):
                self.frame = frame
                if self._ending.wait(0 if self._source.startswith(CAMERA) else _SECONDS_A_VIDEO_FRAME):
                    break
        except FilterError as error:
            self.fault = error.cause
