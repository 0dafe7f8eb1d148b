"""Draws the pages of a PDF file, with pdfium."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import numpy as np

from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image
from glyphwire_filters.image.limits import check_size

_POINTS_PER_INCH = 72
_DOTS_PER_INCH = 300
_AMPLE_PIXELS = 40_000_000  # A poster, or a photo stored at a point a pixel, is drawn more coarsely.
_END_MARK_REACH = 4096

_pdfium_in_use = threading.RLock()  # It allows one call at a time, even on different documents.


class PdfFile:
    def __init__(self, document: Any) -> None:
        self._document = document
        self.page_count = len(document)

    def read(self, index: int) -> Image:
        with closing(self._document[index]) as page:
            width, height = page.get_size()
            scale = min(_DOTS_PER_INCH / _POINTS_PER_INCH, max(math.sqrt(_AMPLE_PIXELS / (width * height)), 1))
            check_size(math.ceil(width * scale), math.ceil(height * scale))
            # Sizes are rounded up, and a rounding error must not add a row to a scan.
            with closing(page.render(scale * (1 - 1e-6), rev_byteorder=True)) as bitmap:
                return np.array(bitmap.to_numpy()[..., :3])


@contextmanager
def open_pdf(stream: BinaryIO) -> Iterator[PdfFile]:
    import pypdfium2

    # pdfium would repair a file that was cut short, and draw its lost pages blank.
    stream.seek(max(stream.seek(0, io.SEEK_END) - _END_MARK_REACH, 0))
    if b"%%EOF" not in stream.read():
        raise EOFError("it ends early")
    with _pdfium_in_use:
        try:
            document = pypdfium2.PdfDocument(stream)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise FilterError("the PDF is encrypted: save a copy without its password") from None
            raise
        with closing(document):
            document.init_forms()  # Or what was typed into a form would be missing.
            yield PdfFile(document)
