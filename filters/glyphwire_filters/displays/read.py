"""Read a row of seven-segment digits."""

from typing import Annotated

from glyphwire_filters.core import (
    CoordinateSystem,
    FilterError,
    Image,
    Rectangle,
    aligned,
    filter,
    to_grey,
    to_uint8,
)
from glyphwire_filters.displays.networks import DIGIT_HEIGHT, STRIP_HEIGHT
from glyphwire_filters.displays.strip import WIDEST_ROW, is_readable, read_strip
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
from glyphwire_filters.readers.field import TextField
from glyphwire_filters.transform.mappings import MatrixTransform

_VIEWS = ((1.0, 0.0), (0.9, -1.0), (0.9, 1.0), (1.1, -1.0), (1.1, 1.0))  # Stretches and shifts in y, read together.


@filter("ReadSegmentDisplay", keywords=("seven segment", "lcd", "led", "meter", "ocr", "digits", "pump"))
def read_segment_display(
    image: Image,
    roi: Annotated[Rectangle, "Tight around the digits, as FindSegmentDisplay gives it."],
    roi_alignment: CoordinateSystem | None = None,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = 0.9,
) -> ReadingOutputs:
    """Read the digits, decimal point, minus and colon of a seven-segment display, also through reflections."""
    row = aligned(roi, roi_alignment)
    if not is_readable(row, image):
        raise FilterError(f"draw it around one row of digits, at most {WIDEST_ROW} times as wide as high", "roi")
    places, strip = read_strip(to_uint8(to_grey(image)), row, _VIEWS)
    top, bottom = (STRIP_HEIGHT - DIGIT_HEIGHT) / 2, (STRIP_HEIGHT + DIGIT_HEIGHT) / 2
    field = TextField(image, MatrixTransform.affine(strip.matrix))
    boxes = field.boxes([(x - reach, top, x + reach, bottom) for x, reach, _ in places])
    edges = [LatticeEdge(at, at + 1, boxes[at], candidates) for at, (_, _, candidates) in enumerate(places)]
    return decode(edges, text_format(alphabet, pattern, words), min_score)
