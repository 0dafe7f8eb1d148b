"""The one picture loader, and its counterpart."""

import io
from pathlib import Path
from typing import Annotated

import cv2

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image, checked_image
from glyphwire_filters.core.spec import Hint, Range
from glyphwire_filters.core.types import File
from glyphwire_filters.io.access import opened, write_file
from glyphwire_filters.io.decoding import open_picture
from glyphwire_filters.io.folders import files_in

# Suffix → the most bytes that the format holds for one channel of a pixel.
_DEEPEST = {".png": 2, ".jpg": 1, ".jpeg": 1, ".bmp": 1, ".tif": 4, ".tiff": 4, ".webp": 1}
PICTURE_SUFFIXES = (*_DEEPEST, ".pdf")


@filter(
    "LoadImage", keywords=("open", "read", "picture", "photo", "scan", "pdf"), reads_files=True, picture_source=True
)
def load_image(
    file: Annotated[File, "A PNG, JPEG, BMP, TIFF, WebP or PDF file."],
    page: Annotated[int | None, Range(1), "The first is 1. Auto: the file must have only one."] = None,
) -> Image:
    """Read a picture from a file, upright and at its own depth. A page of a PDF is drawn at 300 dots an inch."""
    with opened(file) as stream, open_picture(stream) as picture:
        count = picture.page_count
        if page is None and count > 1:
            raise FilterError(f"it has {count} pages: choose one, from 1 to {count}", "page")
        if page is not None and page > count:
            raise FilterError(f"it has no page {page}: its last is page {count}", "page")
        return checked_image(picture.read((page or 1) - 1))


@filter("SaveImage", keywords=("write", "export", "picture"), has_effects=True)
def save_image(
    image: Image,
    file: Annotated[File, Hint.NEW_FILE, "Its suffix chooses the format. An existing file is replaced."],
    jpeg_quality: Annotated[int, Range(1, 100), "The other formats lose nothing."] = 95,
) -> None:
    """Write a picture to a file. 16 bits need PNG or TIFF, and float needs TIFF."""
    suffix = Path(file).suffix.lower()
    fitting = [known for known, deepest in _DEEPEST.items() if image.itemsize <= deepest]
    if suffix not in fitting:
        raise FilterError(f"{file}: a {image.dtype} picture is saved as one of {', '.join(fitting)}", "file")
    write_file(file, encoded_image(image, suffix, jpeg_quality))


def count_pages(file: File) -> int:
    """How many pages a picture file has, without decoding any."""
    with opened(file) as stream, open_picture(stream) as picture:
        return picture.page_count


def picture_files(folder: File) -> list[Path]:
    """The pictures directly in a folder, without hidden files, and with `2.png` before `10.png`."""
    return [path for path in files_in(folder) if path.suffix.lower() in PICTURE_SUFFIXES]


def _tiff_bytes(image: Image) -> bytes:
    import tifffile

    stream = io.BytesIO()
    photometric = "rgb" if image.ndim == 3 else "minisblack"
    tifffile.imwrite(stream, image, photometric=photometric, compression="zlib", metadata=None)
    return stream.getvalue()


def encoded_image(image: Image, suffix: str, jpeg_quality: int = 95) -> bytes:
    """The bytes of a picture file of this kind, which must hold the picture's depth."""
    if suffix in (".tif", ".tiff"):
        return _tiff_bytes(image)
    jpeg = ([cv2.IMWRITE_JPEG_QUALITY, jpeg_quality], 65_500)
    webp = ([cv2.IMWRITE_WEBP_QUALITY, 101], 16_383)  # A quality over 100 is lossless.
    settings, longest_side = {".jpg": jpeg, ".jpeg": jpeg, ".webp": webp}.get(suffix, ([], 1_000_000))
    if max(image.shape[:2]) > longest_side:
        raise FilterError(f"a {suffix} file holds at most {longest_side:,} pixels a side: use .tif", "file")
    is_done, data = cv2.imencode(suffix, cv2.cvtColor(image, cv2.COLOR_RGB2BGR) if image.ndim == 3 else image, settings)
    if not is_done:
        raise FilterError(f"the picture cannot be written as {suffix}: use .tif", "file")
    return data.tobytes()
