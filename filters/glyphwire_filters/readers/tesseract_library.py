"""The system's Tesseract, called through its C interface so that it starts once and stays ready."""

import ctypes
import ctypes.util
import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_void_p
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from glyphwire_filters.core import Candidate, FilterError, Image

_LIBRARY_NAMES = ("tesseract", "libtesseract-5")  # On Linux and macOS; on Windows.
_LSTM_ONLY = 1
_LEAST_ODDS = 0.001
_LINE, _WORD, _SYMBOL = 2, 3, 4
_FUNCTIONS: dict[str, tuple[Any, ...]] = {  # The result's type, then the arguments'.
    "TessBaseAPICreate": (c_void_p,),
    "TessBaseAPIDelete": (None, c_void_p),
    "TessBaseAPIInit2": (c_int, c_void_p, c_char_p, c_char_p, c_int),
    "TessBaseAPIGetLoadedLanguagesAsVector": (POINTER(c_char_p), c_void_p),
    "TessBaseAPISetVariable": (c_int, c_void_p, c_char_p, c_char_p),
    "TessBaseAPISetPageSegMode": (None, c_void_p, c_int),
    "TessBaseAPISetImage": (None, c_void_p, c_void_p, c_int, c_int, c_int, c_int),
    "TessBaseAPIRecognize": (c_int, c_void_p, c_void_p),
    "TessBaseAPIGetIterator": (c_void_p, c_void_p),
    "TessBaseAPIClear": (None, c_void_p),
    "TessPageIteratorIsAtBeginningOf": (c_int, c_void_p, c_int),
    "TessPageIteratorBoundingBox": (c_int, c_void_p, c_int, *[POINTER(c_int)] * 4),
    "TessResultIteratorGetUTF8Text": (c_void_p, c_void_p, c_int),
    "TessResultIteratorConfidence": (c_float, c_void_p, c_int),
    "TessResultIteratorGetChoiceIterator": (c_void_p, c_void_p),
    "TessResultIteratorNext": (c_int, c_void_p, c_int),
    "TessResultIteratorDelete": (None, c_void_p),
    "TessChoiceIteratorGetUTF8Text": (c_char_p, c_void_p),
    "TessChoiceIteratorConfidence": (c_float, c_void_p),
    "TessChoiceIteratorNext": (c_int, c_void_p),
    "TessChoiceIteratorDelete": (None, c_void_p),
    "TessDeleteText": (None, c_void_p),
    "TessDeleteTextArray": (None, POINTER(c_char_p)),
}


class TesseractSymbol(NamedTuple):
    candidates: list[Candidate]
    edges: tuple[int, ...]  # Left, top, right, bottom.
    starts_word: bool
    starts_line: bool


@cache
def _library() -> ctypes.CDLL:
    path = next(filter(None, map(ctypes.util.find_library, _LIBRARY_NAMES)), None)
    if path is None:
        raise FilterError(
            "Tesseract is not installed. On Debian or Ubuntu: `sudo apt install tesseract-ocr`; "
            "on macOS: `brew install tesseract`; on Windows, install Tesseract 5 and put its folder on PATH"
        )
    library = ctypes.CDLL(path)
    for name, (result, *arguments) in _FUNCTIONS.items():
        getattr(library, name).restype, getattr(library, name).argtypes = result, arguments
    return library


class TesseractEngine:
    """Tesseract with one choice of languages loaded."""

    def __init__(self, language: str) -> None:
        self._c, self._lock = _library(), threading.Lock()
        self._handle = self._c.TessBaseAPICreate()
        self._c.TessBaseAPISetVariable(self._handle, b"debug_file", os.devnull.encode())
        failed = self._c.TessBaseAPIInit2(self._handle, None, language.encode(), _LSTM_ONLY)
        # Of several languages, Tesseract would go on with whichever it finds.
        if missing := sorted(set(language.split("+")) - set([] if failed else self._loaded_languages())):
            self._c.TessBaseAPIDelete(self._handle)
            package = f"tesseract-ocr-{missing[0].lower().replace('_', '-')}"
            raise FilterError(f"Tesseract has no language {missing[0]!r}; on Debian, install {package}", "language")
        self._c.TessBaseAPISetVariable(self._handle, b"lstm_choice_mode", b"2")

    def _loaded_languages(self) -> list[str]:
        names, loaded = self._c.TessBaseAPIGetLoadedLanguagesAsVector(self._handle), list[str]()
        while names[len(loaded)]:
            loaded.append(names[len(loaded)].decode())
        self._c.TessDeleteTextArray(names)
        return loaded

    def symbols(self, grey: Image, page_mode: int) -> list[TesseractSymbol]:
        c, pixels = self._c, np.ascontiguousarray(grey, np.uint8)
        with self._lock, self._one_thread():
            c.TessBaseAPISetPageSegMode(self._handle, page_mode)
            c.TessBaseAPISetImage(self._handle, pixels.ctypes.data, pixels.shape[1], len(pixels), 1, pixels.shape[1])
            if c.TessBaseAPIRecognize(self._handle, None):
                raise FilterError("Tesseract could not read the picture", "image")
            found = list(self._found())
            c.TessBaseAPIClear(self._handle)
        return found

    @contextmanager
    def _one_thread(self) -> Iterator[None]:
        """Built with OpenMP, Tesseract starts four threads for each tiny product, and is many times slower for it."""
        if not hasattr(self._c, "omp_set_max_active_levels"):
            yield
            return
        levels = self._c.omp_get_max_active_levels()
        self._c.omp_set_max_active_levels(0)
        try:
            yield
        finally:
            self._c.omp_set_max_active_levels(levels)

    def _found(self) -> Iterator[TesseractSymbol]:
        c = self._c
        place = more = c.TessBaseAPIGetIterator(self._handle)
        while more:
            if text := c.TessResultIteratorGetUTF8Text(place, _SYMBOL):
                best = _candidate(ctypes.string_at(text), c.TessResultIteratorConfidence(place, _SYMBOL))
                c.TessDeleteText(text)
                edges = [c_int() for _ in range(4)]
                c.TessPageIteratorBoundingBox(place, _SYMBOL, *map(byref, edges))
                starts = (bool(c.TessPageIteratorIsAtBeginningOf(place, level)) for level in (_WORD, _LINE))
                if best.character.strip():
                    yield TesseractSymbol(self._ranked(place, best), tuple(edge.value for edge in edges), *starts)
            more = c.TessResultIteratorNext(place, _SYMBOL)
        c.TessResultIteratorDelete(place)

    def _ranked(self, place: int, best: Candidate) -> list[Candidate]:
        """Runners-up come from another search than the best does, so they are held to the odds that it leaves."""
        c, others = self._c, {}
        choice = more = c.TessResultIteratorGetChoiceIterator(place)
        while more:
            text = c.TessChoiceIteratorGetUTF8Text(choice) or b""
            character, score = _candidate(text, c.TessChoiceIteratorConfidence(choice))
            if character.strip() and character != best.character and score >= _LEAST_ODDS:
                others[character] = min(score, best.score, 1 - best.score)
            more = c.TessChoiceIteratorNext(choice)
        c.TessChoiceIteratorDelete(choice)
        return [best, *sorted(map(Candidate._make, others.items()), key=lambda other: -other.score)]


def _candidate(text: bytes, confidence: float) -> Candidate:
    """Tesseract's confidence is 100 + 5 × the logarithm of the odds."""
    return Candidate(text.decode(errors="replace"), math.exp(min(confidence - 100, 0) / 5))
