"""Reads the usual kinds of PNG, JPEG, BMP and WebP, which hold one picture.

Pillow would cut deep colour to 8 bits and copy colour twice, and importing it and having it parse a header take longer
than reading a small picture does. So each function here reads only as much of a header as the limit on size needs. It
gives None for any other kind, and for a header that makes no sense.
"""

import io
import struct
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, Any, BinaryIO

import cv2
import imagecodecs
import numpy as np

from glyphwire_filters.core.image import Image
from glyphwire_filters.image.limits import check_size
from glyphwire_filters.io.orientation import upright
from glyphwire_filters.io.transparency import flatten

if TYPE_CHECKING:
    from glyphwire_filters.io.pillow_files import PillowFile

_JPEG_FRAMES, _JPEG_EXIF, _JPEG_SCAN, _JPEG_END = (0xFFC0, 0xFFC1, 0xFFC2), 0xFFE1, 0xFFDA, b"\xff\xd9"
_JPEG_SEGMENTS = {*_JPEG_FRAMES, 0xFFC4, *range(0xFFDB, 0xFFFF)}  # What may come before the scan, each with a length.
_BMP_GREYS = bytes(range(256))
_BYTES_PER_BAND = 2**18


class Still:
    page_count = 1

    def __init__(self, width: int, height: int, decode: Callable[[], Image]) -> None:
        self._size = width, height
        self._decode = decode

    def read(self, index: int) -> Image:
        check_size(*self._size)
        return self._decode()


def png_still(stream: BinaryIO) -> Still | None:
    first_chunk, width, height = _fields(stream, ">12x4sII")
    if first_chunk != b"IHDR" or b"acTL" in takewhile(b"IDAT".__ne__, _png_chunks(stream)):
        return None

    def decode() -> Image:
        data = _content(stream)
        chunks = set(_png_chunks(io.BytesIO(data)))
        pixels = flatten(imagecodecs.png_decode(data))
        return upright(pixels, in_pillow(stream, "png").orientation) if b"eXIf" in chunks else pixels

    return Still(width, height, decode)


def _png_chunks(stream: BinaryIO) -> Iterator[bytes]:
    place, name = 8, b""
    while name != b"IEND":
        stream.seek(place)
        length, name = _fields(stream, ">I4s")
        place += length + 12
        yield name


def jpeg_still(stream: BinaryIO) -> Still | None:
    place, frames, has_exif = 2, [], False
    while True:
        stream.seek(place)
        marker, length, bits, height, width, channels = _fields(stream, ">HHBHHB")
        if marker == _JPEG_SCAN:
            break
        if marker not in _JPEG_SEGMENTS:
            return None
        if marker in _JPEG_FRAMES:
            if bits != 8 or channels not in (1, 3):
                return None
            frames.append((width, height))
        has_exif |= marker == _JPEG_EXIF
        place += length + 2

    def decode() -> Image:
        data = _content(stream)
        if data.rfind(_JPEG_END, place) < 0:  # Pillow can tell if rows are missing. This decoder makes them grey.
            return in_pillow(stream, "jpeg").read(0)
        pixels = imagecodecs.jpeg8_decode(data)
        return upright(pixels, in_pillow(stream, "jpeg").orientation) if has_exif else pixels

    return Still(*frames[0], decode) if len(frames) == 1 else None


def bmp_still(stream: BinaryIO) -> Still | None:
    """Uncompressed grey or 24-bit colour with the bottom row first, as cameras write it."""
    start, header = _fields(stream, "<10xII")
    if header < 40:
        return None
    width, height, bits, compression, colours = _fields(stream, "<ii2xHI12xI")
    if compression or min(width, height) < 1 or start < 14 + header + 1024 * (bits == 8):
        return None
    stream.seek(14 + header)
    palette = stream.read(1024)
    is_grey = bits == 8 and colours in (0, 256) and palette[::4] == palette[1::4] == palette[2::4] == _BMP_GREYS
    if bits != 24 and not is_grey:
        return None

    def decode() -> Image:
        pixels = np.empty((height, width) if is_grey else (height, width, 3), np.uint8)
        row_bytes = pixels[0].size
        stride = (row_bytes + 3) // 4 * 4
        rows = _BYTES_PER_BAND // stride + 1  # A band is turned over while it is in the processor's cache.
        stream.seek(start)
        for bottom in range(height, 0, -rows):
            band = pixels[max(bottom - rows, 0) : bottom]
            if len(data := stream.read(len(band) * stride)) < (len(band) - 1) * stride + row_bytes:
                raise EOFError("it ends early")
            stored = np.ndarray(band.shape, np.uint8, data, strides=(stride, *band.strides[1:]))
            band[::-1] = stored if is_grey else cv2.cvtColor(stored, cv2.COLOR_BGR2RGB)
        return pixels

    return Still(width, height, decode)


def webp_still(stream: BinaryIO) -> Still | None:
    """The two simple forms, which have no room for frames or EXIF data and at most 16,384 pixels a side."""
    if stream.read(16)[8:] not in (b"WEBPVP8 ", b"WEBPVP8L"):
        return None
    return Still(2**14, 2**14, lambda: flatten(imagecodecs.webp_decode(_content(stream))))


def _fields(stream: BinaryIO, layout: str) -> tuple[Any, ...]:
    try:
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))
    except struct.error:
        raise EOFError("it ends early") from None


def _content(stream: BinaryIO) -> bytes:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return stream.read(size)  # Without a size, a buffered stream would copy it all once more.


def in_pillow(stream: BinaryIO, kind: str) -> "PillowFile":
    from glyphwire_filters.io.pillow_files import PillowFile

    return PillowFile(stream, kind)
