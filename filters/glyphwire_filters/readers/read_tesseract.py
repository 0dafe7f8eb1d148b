"""Reads text with the system's Tesseract."""

import re
from enum import StrEnum
from functools import cache
from typing import Annotated

from glyphwire_filters.core import CoordinateSystem, FilterError, Image, filter, to_grey, to_uint8
from glyphwire_filters.ocr.decoding import (
    Alphabet,
    LatticeEdge,
    MinScore,
    Pattern,
    ReadingOutputs,
    Words,
    decode,
    text_format,
)
from glyphwire_filters.readers.field import FieldRoi, TextField
from glyphwire_filters.readers.tesseract_library import TesseractEngine

_MOST_SIDE = 32_767  # Tesseract holds coordinates in 16 bits.


class TesseractPageMode(StrEnum):
    LINE = "line"
    WORD = "word"
    CHARACTER = "character"
    BLOCK = "block"
    COLUMN = "column"
    PAGE = "page"
    SPARSE = "sparse"


_PAGE_MODE_NUMBERS = dict(zip(TesseractPageMode, (7, 8, 10, 6, 4, 3, 11), strict=True))
_engine = cache(TesseractEngine)


@filter("ReadText_Tesseract", keywords=("ocr", "lstm", "page", "language", "document"))
def read_text_tesseract(
    image: Image,
    roi: FieldRoi = None,
    roi_alignment: CoordinateSystem | None = None,
    language: Annotated[str, "Tesseract's name for it, such as eng or deu, or several: eng+chi_sim."] = "eng",
    page_mode: Annotated[TesseractPageMode, "What the picture or the box holds."] = TesseractPageMode.BLOCK,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = 0.75,
) -> ReadingOutputs:
    """Read clean scanned print, in any of Tesseract's languages, with its LSTM engine.

    Tesseract must be installed on the system. It starts once, so an array of cells costs only their reading.
    """
    if not re.fullmatch(r"\w+(\+\w+)*", language, re.ASCII):
        raise FilterError(f"{language!r} is no language name: write it as eng, or eng+deu", "language")
    allowed, field = text_format(alphabet, pattern, words), TextField.of(image, roi, roi_alignment)
    if max(field.image.shape) > _MOST_SIDE:
        raise FilterError(f"Tesseract takes at most {_MOST_SIDE:,} pixels a side: use CropImage first", "image")
    grey = to_grey(to_uint8(field.image))
    # In its modes for one word or character, Tesseract reads something even in a blank field.
    symbols = _engine(language).symbols(grey, _PAGE_MODE_NUMBERS[page_mode]) if grey.min() < grey.max() else []
    boxes = field.boxes([symbol.edges for symbol in symbols])
    edges = [
        LatticeEdge(at, at + 1, box, symbol.candidates, symbol.starts_word, starts_line=symbol.starts_line)
        for at, (symbol, box) in enumerate(zip(symbols, boxes, strict=True))
    ]
    return decode(edges, allowed, min_score)
