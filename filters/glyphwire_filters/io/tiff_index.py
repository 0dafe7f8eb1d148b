"""Goes straight to a page of a TIFF file.

A TIFF's pages form a chain. Walking it for each page would make a long file quadratic, so it is walked once.
"""

import os
import struct
from typing import Any, BinaryIO

_MOST_FILES = 16
_known_offsets: dict[tuple[int, ...], list[int]] = {}


def page_offsets(tiff: Any, stream: BinaryIO) -> list[int]:
    """Where each page's tags lie in a `tifffile.TiffFile` that reads this stream. Thumbnails and masks are no pages."""
    status = os.fstat(stream.fileno())
    version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    offsets = _known_offsets.get(version)
    if offsets is None:
        if len(_known_offsets) >= _MOST_FILES:
            _known_offsets.clear()
        offsets = _known_offsets[version] = _walk(tiff, stream)
    return offsets


def _walk(tiff: Any, stream: BinaryIO) -> list[int]:
    pages = [(page.offset, page.is_reduced or page.is_mask) for page in tiff.pages]
    # tifffile only logs a broken chain of pages. A whole chain ends in an offset of zero.
    stream.seek(tiff.pages.next_page_offset or 0)
    if not pages or stream.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise EOFError("pages are missing")
    return [offset for offset, is_extra in pages if not is_extra] or [pages[0][0]]


class StartingAt:
    """The same stream, with a header that names another page as the first."""

    def __init__(self, stream: BinaryIO, tiff: Any, offset: int) -> None:
        self._stream = stream
        stream.seek(0)
        self._header = stream.read(tiff.tiff.offsetsize) + struct.pack(tiff.tiff.offsetformat, offset)
        stream.seek(0)

    def read(self, size: int = -1) -> bytes:
        header = self._header[self._stream.tell() :]
        data = self._stream.read(size)
        return header[: len(data)] + data[len(header) :] if header else data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
