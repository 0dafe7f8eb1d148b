"""What Pillow reads: EXIF data, animations, and the rarer kinds of JPEG, BMP and TIFF."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
import PIL.Image
from PIL import BmpImagePlugin, ExifTags, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image
from glyphwire_filters.image.limits import MAX_PIXELS, check_size
from glyphwire_filters.io.orientation import upright
from glyphwire_filters.io.transparency import flatten

# Pillow's own limit, which is lower than ours, has no setting for one call.
if PIL.Image.MAX_IMAGE_PIXELS is not None:
    PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

_PIXELS_PER_BAND = 2**16
# PIL.Image.open would take the preview that some cameras append to a JPEG for a second page.
_READERS: dict[str, Callable[[BinaryIO], PIL.Image.Image]] = {
    "png": PngImagePlugin.PngImageFile,
    "jpeg": JpegImagePlugin.JpegImageFile,
    "bmp": BmpImagePlugin.BmpImageFile,
    "webp": WebPImagePlugin.WebPImageFile,
    "tiff": TiffImagePlugin.TiffImageFile,
}


class PillowFile:
    """The frames of an animation are its pages."""

    def __init__(self, stream: BinaryIO, kind: str) -> None:
        stream.seek(0)
        self._picture = _READERS[kind](stream)
        check_size(*self._picture.size)

    @property
    def page_count(self) -> int:
        return getattr(self._picture, "n_frames", 1)

    @property
    def orientation(self) -> Any:
        return self._picture.getexif().get(ExifTags.Base.Orientation)

    def read(self, index: int) -> Image:
        self._picture.seek(index)
        self._picture.load()  # This turns a TIFF upright, and drops its orientation.
        return upright(_pixels(self._picture), self.orientation)


def _pixels(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # Converting would make all but the darkest pixels white.
        raise FilterError("an animation of 16-bit frames cannot be read: save them as a TIFF")
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if picture.has_transparency_data else ""
    width, height = picture.size
    pixels = np.empty((height, width, len(mode)) if len(mode) > 1 else (height, width), np.uint8)
    rows = _PIXELS_PER_BAND // width + 1  # Handed over whole, the picture would be in memory four times.
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        pixels[top : top + rows] = np.asarray(band if band.mode == mode else band.convert(mode))
    return flatten(pixels)
