"""Knows a picture file by its content, and chooses its reader. Only that reader's library is imported."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Protocol

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image
from glyphwire_filters.io.pdf import open_pdf
from glyphwire_filters.io.stills import bmp_still, in_pillow, jpeg_still, png_still, webp_still

# These remark on harmless quirks of sound files. Without a handler Python would print each remark.
for _library in ("imagecodecs", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_PDF_MARK_REACH = 1024  # A PDF may have other bytes before its mark.
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SIGNATURES = {
    b"\x89PNG": ("png", png_still),
    b"\xff\xd8": ("jpeg", jpeg_still),
    b"BM": ("bmp", bmp_still),
    b"RIFF": ("webp", webp_still),
}


class PictureFile(Protocol):
    @property
    def page_count(self) -> int: ...

    def read(self, index: int) -> Image: ...


@contextmanager
def open_picture(stream: BinaryIO) -> Iterator[PictureFile]:
    """Failures raise FilterError."""
    start = stream.read(_PDF_MARK_REACH)
    stream.seek(0)
    try:
        if picture := _raster_file(stream, start):
            yield picture
        elif b"%PDF-" in start:
            with open_pdf(stream) as document:
                yield document
        else:
            unknown = "it is not a PNG, JPEG, BMP, TIFF or WebP picture, nor a PDF"
            raise FilterError(unknown if start else "the file is empty")
    except FilterError:
        raise
    except Exception as error:  # On damaged data the decoders raise nearly every kind of exception.
        raise FilterError(f"the picture is damaged or of an unsupported kind ({error})") from None


def _raster_file(stream: BinaryIO, start: bytes) -> PictureFile | None:
    for signature, (kind, as_still) in _SIGNATURES.items():
        if start.startswith(signature):
            return as_still(stream) or in_pillow(stream, kind)
    if start.startswith(_TIFF_SIGNATURES):
        from glyphwire_filters.io.tiff import TiffFile

        return TiffFile(stream)
    return None
