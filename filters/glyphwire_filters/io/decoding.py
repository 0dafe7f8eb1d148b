"""Turns picture files into pixels.

Pillow reads headers and 8-bit pixels. It would cut deeper colour to 8 bits, so PNG pixels come from imagecodecs and
deep TIFF pixels from tifffile.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import PIL.Image
from PIL import BmpImagePlugin, ExifTags, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image, full_scale
from glyphwire_filters.image.limits import MAX_PIXELS, check_size
from glyphwire_filters.io.pdf import PdfFile, open_pdf
from glyphwire_filters.io.tiff_index import StartingAt, page_offsets
from glyphwire_filters.io.transparency import flatten

# Pillow's own limit, which is lower than ours, has no setting for one call.
if PIL.Image.MAX_IMAGE_PIXELS is not None:
    PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

# These remark on harmless quirks of sound files. Without a handler Python would print each remark.
for _library in ("imagecodecs", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_PIXELS_PER_BAND = 2**16
_PDF_MARK_REACH = 1024  # A PDF may have other bytes before its mark.
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PILLOW_FORMATS: dict[bytes, Callable[[BinaryIO], PIL.Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
}
# EXIF orientation → (swap the axes, then step through rows, and through columns).
_ORIENTATIONS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


class _PillowFile:
    """PNG, JPEG, BMP or WebP. The frames of an animation are its pages."""

    def __init__(self, stream: BinaryIO, picture: PIL.Image.Image) -> None:
        self._stream = stream
        self._picture = picture
        self.page_count: int = getattr(picture, "n_frames", 1)

    def read(self, index: int) -> Image:
        picture = self._picture
        check_size(*picture.size)
        if picture.format == "PNG" and self.page_count == 1:
            return self._read_png()
        picture.seek(index)
        return _upright(_pillow_pixels(picture), picture.getexif().get(ExifTags.Base.Orientation))

    def _read_png(self) -> Image:
        import imagecodecs

        self._stream.seek(0)
        data = self._stream.read()
        if b"IEND" not in data:
            raise EOFError("it ends early")
        pixels = imagecodecs.png_decode(data)
        # Pillow decodes the whole picture to look for EXIF data, so ask only when there may be some.
        orientation = self._picture.getexif().get(ExifTags.Base.Orientation) if b"eXIf" in data else None
        return _upright(flatten(pixels) if pixels.shape[2:] in ((2,), (4,)) else pixels, orientation)


class _TiffFile:
    def __init__(self, stream: BinaryIO) -> None:
        import tifffile

        self._stream = stream
        self._tiff = tifffile.TiffFile(stream)
        self._offsets = page_offsets(self._tiff, stream)
        self.page_count = len(self._offsets)

    def read(self, index: int) -> Image:
        import tifffile

        self._stream.seek(self._offsets[index])
        page: Any = tifffile.TiffPage(self._tiff, index)
        check_size(page.imagewidth, page.imagelength)
        if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > page.parent.filehandle.size:
            raise EOFError("it ends early")
        if page.dtype.itemsize > 1 or page.dtype.kind == "i":
            return _upright(_deep_tiff_pixels(page), page.tags.valueof("Orientation"))
        stream: Any = StartingAt(self._stream, self._tiff, page.offset)
        return _pillow_pixels(TiffImagePlugin.TiffImageFile(stream))  # Pillow turns a TIFF upright itself.


@contextmanager
def open_picture(stream: BinaryIO) -> Iterator[_PillowFile | _TiffFile | PdfFile]:
    """A picture file, known by its content, with a `page_count` and `read(index)`. Failures raise FilterError."""
    signature = stream.read(_PDF_MARK_REACH)
    stream.seek(0)
    pillow_format = next((cls for start, cls in _PILLOW_FORMATS.items() if signature.startswith(start)), None)
    try:
        if pillow_format:
            yield _PillowFile(stream, pillow_format(stream))
        elif signature.startswith(_TIFF_SIGNATURES):
            yield _TiffFile(stream)
        elif b"%PDF-" in signature:
            with open_pdf(stream) as document:
                yield document
        else:
            unknown = "it is not a PNG, JPEG, BMP, TIFF or WebP picture, nor a PDF"
            raise FilterError(unknown if signature else "the file is empty")
    except FilterError:
        raise
    except Exception as error:  # On damaged data the decoders raise nearly every kind of exception.
        raise FilterError(f"the picture is damaged or of an unsupported kind ({error})") from None


def _pillow_pixels(picture: PIL.Image.Image) -> Image:
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if picture.has_transparency_data else ""
    picture.load()  # This may turn it.
    width, height = picture.size
    pixels = np.empty((height, width, len(mode)) if len(mode) > 1 else (height, width), np.uint8)
    rows = _PIXELS_PER_BAND // width + 1  # Handed over whole, the picture would be in memory four times.
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        pixels[top : top + rows] = np.asarray(band if band.mode == mode else band.convert(mode))
    return flatten(pixels) if mode.endswith("A") else pixels


def _deep_tiff_pixels(page: Any) -> Image:
    from tifffile import EXTRASAMPLE, PHOTOMETRIC

    colours = {PHOTOMETRIC.MINISBLACK: 1, PHOTOMETRIC.MINISWHITE: 1, PHOTOMETRIC.RGB: 3, PHOTOMETRIC.SEPARATED: 4}
    count = colours.get(page.photometric, 0)
    if not count or page.samplesperpixel - count not in (0, 1) or page.imagedepth > 1 or page.dtype.kind == "c":
        raise FilterError("a TIFF of more than 8 bits must be grey, RGB or CMYK, with at most one more channel")
    pixels = page.asarray()
    pixels = np.moveaxis(pixels, 0, -1) if page.axes.startswith("S") else np.atleast_3d(pixels)
    pixels = pixels.astype(np.uint16 if (pixels.dtype.kind, pixels.itemsize) == ("u", 2) else np.float32, copy=False)
    white = 2**page.bitspersample - 1 if page.dtype.kind == "u" else full_scale(pixels)
    colour, extra = pixels[..., :count], pixels[..., count:]
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        colour = white - colour
    elif page.photometric == PHOTOMETRIC.SEPARATED:
        colour = ((white - colour[..., :3]) * (1 - colour[..., 3:] / np.float32(white))).astype(pixels.dtype)
    if page.extrasamples in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,)):
        return flatten(np.dstack((colour, extra)), premultiplied=page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA)
    return colour[..., 0] if count == 1 else colour


def _upright(pixels: Image, orientation: Any) -> Image:
    swap, row_step, column_step = _ORIENTATIONS.get(orientation, (False, 1, 1))
    return np.ascontiguousarray((pixels.swapaxes(0, 1) if swap else pixels)[::row_step, ::column_step])
