"""Reads TIFF files: with tifffile, or with Pillow the pages of up to 8 bits that it knows better."""

import os
import struct
from typing import Any, BinaryIO

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.image.limits import check_size
from glyphwire_filters.io.orientation import upright
from glyphwire_filters.io.stills import in_pillow
from glyphwire_filters.io.transparency import flatten

_COLOURS = {PHOTOMETRIC.MINISBLACK: 1, PHOTOMETRIC.MINISWHITE: 1, PHOTOMETRIC.RGB: 3, PHOTOMETRIC.SEPARATED: 4}
_QUICK_COMPRESSIONS = (COMPRESSION.NONE, COMPRESSION.ADOBE_DEFLATE)  # Pillow is quicker at LZW.
_MOST_FILES = 16
_known_offsets: dict[tuple[int, ...], list[int]] = {}


class TiffFile:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._tiff = tifffile.TiffFile(stream)
        self._offsets = _page_offsets(self._tiff, stream)
        self.page_count = len(self._offsets)

    def read(self, index: int) -> Image:
        self._stream.seek(self._offsets[index])
        page: Any = tifffile.TiffPage(self._tiff, index)
        check_size(page.imagewidth, page.imagelength)
        check_size(page.tilewidth, page.tilelength * page.tiledepth)  # A tile may be larger than its picture.
        if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > page.parent.filehandle.size:
            raise EOFError("it ends early")
        is_quick = page.bitspersample == 8 and page.compression in _QUICK_COMPRESSIONS and _has_plain_channels(page)
        if is_quick or page.dtype.itemsize > 1 or page.dtype.kind == "i":
            return upright(_pixels(page), page.tags.valueof("Orientation"))
        stream: Any = _StartingAt(self._stream, self._tiff, page.offset)
        return in_pillow(stream, "tiff").read(0)


def _has_plain_channels(page: Any) -> bool:
    colours = _COLOURS.get(page.photometric)
    return colours is not None and page.samplesperpixel - colours in (0, 1) and page.imagedepth == 1


def _pixels(page: Any) -> Image:
    if not _has_plain_channels(page) or page.dtype.kind == "c":
        raise FilterError("a TIFF of more than 8 bits must be grey, RGB or CMYK, with at most one more channel")
    pixels, count = page.asarray(), _COLOURS[page.photometric]
    pixels = np.moveaxis(pixels, 0, -1) if page.axes.startswith("S") else np.atleast_3d(pixels)
    is_kept = pixels.dtype.kind == "u" and pixels.itemsize <= 2
    pixels = pixels.astype(f"u{pixels.itemsize}" if is_kept else np.float32, copy=False)
    white = 2**page.bitspersample - 1 if page.dtype.kind == "u" else full_scale(pixels)
    colour, extra = pixels[..., :count], pixels[..., count:]
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        colour = white - colour
    elif page.photometric == PHOTOMETRIC.SEPARATED:
        colour = ((white - colour[..., :3]) * (1 - colour[..., 3:] / np.float32(white))).astype(pixels.dtype)
    if page.extrasamples in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,)):
        return flatten(np.dstack((colour, extra)), premultiplied=page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA)
    return colour[..., 0] if count == 1 else colour


def _page_offsets(tiff: Any, stream: BinaryIO) -> list[int]:
    """Where each page's tags lie. Thumbnails and masks are no pages.

    The pages form a chain. Walking it for each page would make a long file quadratic, so it is walked once.
    """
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


class _StartingAt:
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
