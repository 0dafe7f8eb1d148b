"""Read barcodes and matrix codes, with zxing-cpp."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.codes.gs1 import bracketed
from glyphwire_filters.core import (
    Box,
    CoordinateSystem,
    Hint,
    Image,
    Point,
    Polyline,
    Rectangle,
    Region,
    Roi,
    Transform,
    filter,
    roi_region,
    to_grey,
    to_uint8,
)
from glyphwire_filters.transform.crop import crop_image, crop_image_to_rectangle
from glyphwire_filters.transform.sampling import TransformedOutputs
from glyphwire_filters.transform.whole import rotate_image

_KEYWORDS = ("barcode", "qr", "data matrix", "datamatrix", "ean", "code128", "gs1", "scan")
_MATRIX_CODES = ("Aztec", "DataMatrix", "MaxiCode", "PDF417", "QRCode")
_QUIET_ZONE = 12  # Pixels read around a mask, since a code needs clear space around it.
_TURNS = (30, 60, 15, 45, 75)  # Bars are read along rows and columns only, so a slanted code needs the picture turned.


class CodeFormat(StrEnum):
    """The values are zxing-cpp's names."""

    ANY = "All"
    ANY_BARCODE = "AllLinear"
    DATA_MATRIX = "DataMatrix"
    QR_CODE = "QRCode"
    AZTEC = "Aztec"
    PDF417 = "PDF417"
    CODE_128 = "Code128"
    CODE_39 = "Code39"
    CODE_93 = "Code93"
    CODABAR = "Codabar"
    DATA_BAR = "DataBar"
    EAN_UPC = "EANUPC"
    ITF = "ITF"


class Code(NamedTuple):
    """`outline` starts at the code's own top left. A GS1 code's text reads (01)09506000134352(10)AB12."""

    text: str
    format: str
    outline: Polyline
    centre: Point
    angle: float
    is_gs1: bool


class CodeOutputs(NamedTuple):
    text: str
    code: Annotated[Code, Hint.MAIN]
    outline: Polyline


class CodesOutputs(NamedTuple):
    texts: Sequence[str]
    codes: Annotated[Sequence[Code], Hint.MAIN]
    outlines: Sequence[Polyline]


CodeRoi = Annotated[Roi | None, "Around the whole code. Auto: the whole picture."]


@filter("ReadSingleCode", keywords=(*_KEYWORDS, "ReadSingleBarcode", "ReadSingleQRCode", "ReadSingleDataMatrixCode"))
def read_single_code(
    image: Image,
    roi: CodeRoi = None,
    roi_alignment: CoordinateSystem | None = None,
    format: Annotated[CodeFormat, "Naming it is faster, and rules out a chance reading as another."] = CodeFormat.ANY,
) -> CodeOutputs | None:
    """Read a barcode, QR code or Data Matrix code at any angle: of several, the topmost. Nil if none can be read."""
    for codes in _attempts(image, roi, roi_alignment, format):
        if codes:
            code = min(codes, key=_reading_order)
            return CodeOutputs(code.text, code, code.outline)
    return None


@filter("ReadMultipleCodes", keywords=(*_KEYWORDS, "ReadMultipleBarcodes", "ReadMultipleQRCodes"))
def read_multiple_codes(
    image: Image,
    roi: CodeRoi = None,
    roi_alignment: CoordinateSystem | None = None,
    format: Annotated[CodeFormat, "Naming it is faster, and rules out a chance reading as another."] = CodeFormat.ANY,
) -> CodesOutputs:
    """Read every barcode, QR code and Data Matrix code, at any angle, and give them from top to bottom."""
    found: list[Code] = []
    for codes in _attempts(image, roi, roi_alignment, format):
        for code in codes:
            if not any(_is_same(code, known) for known in found):
                found.append(code)
    found.sort(key=_reading_order)
    return CodesOutputs([code.text for code in found], found, [code.outline for code in found])


def _reading_order(code: Code) -> tuple[float, float]:
    return code.centre.y, code.centre.x


def _is_same(code: Code, other: Code) -> bool:
    outline = np.array(other.outline.points, np.float32)
    return code.text == other.text and cv2.pointPolygonTest(outline, code.centre, measureDist=True) > -5


def _attempts(
    image: Image, roi: Roi | None, alignment: CoordinateSystem | None, format: CodeFormat
) -> Iterator[list[Code]]:
    """The codes that each way of looking finds, the quickest way first."""
    region = None if roi is None else roi_region(roi, alignment, image.shape[1], image.shape[0])
    box = Box(0, 0, image.shape[1], image.shape[0]) if region is None else region.box
    if box is None:
        return
    grey = to_uint8(to_grey(image))
    for view in _views(crop_image(grey, box, margin=_QUIET_ZONE), format):
        codes = [_squared_up(grey, code) if is_bars else code for code, is_bars in _decode(*view)]
        yield [code for code in codes if region is None or _holds(region, code.centre)]


def _holds(region: Region, point: Point) -> bool:
    return bool(region.patch(Box(int(point.x), int(point.y), 1, 1)).any())


def _views(crop: TransformedOutputs, format: CodeFormat) -> Iterator[tuple[Image, list[Transform], CodeFormat]]:
    """Pictures to decode, each with the way back for its points and the formats to look for."""
    yield crop.image, [crop.transform], format
    yield cv2.GaussianBlur(crop.image, (0, 0), 1.2), [crop.transform], format  # Joins the dots of peened codes.
    if format not in (CodeFormat.DATA_MATRIX, CodeFormat.QR_CODE, CodeFormat.AZTEC):
        for angle in _TURNS:
            picture, turn = rotate_image(crop.image, angle)
            yield picture, [turn, crop.transform], CodeFormat.ANY_BARCODE if format == CodeFormat.ANY else format


def _decode(picture: Image, ways_back: list[Transform], format: CodeFormat) -> Iterator[tuple[Code, bool]]:
    """Each code, and whether it is made of bars."""
    import zxingcpp

    formats, plain = getattr(zxingcpp.BarcodeFormat, format.value), zxingcpp.TextMode.Plain
    for result in zxingcpp.read_barcodes(np.ascontiguousarray(picture), formats, text_mode=plain):
        at = result.position
        corners = np.array(
            [(one.x, one.y) for one in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)], float
        )
        for transform in ways_back:
            corners = transform.to_source(corners)
        is_gs1 = result.content_type == zxingcpp.ContentType.GS1
        text, way = (is_gs1 and bracketed(result.text)) or result.text, corners[[1, 2]].sum(0) - corners[[0, 3]].sum(0)
        centre, angle = Point(*corners.mean(0).tolist()), math.degrees(math.atan2(way[1], way[0]))
        code = Code(text, result.format.name, Polyline.through(corners, closed=True), centre, angle, is_gs1)
        yield code, result.symbology.name not in _MATRIX_CODES


def _squared_up(grey: Image, code: Code) -> Code:
    """A barcode that was scanned at a slant is placed by the scan. Reading it again across its bars places it truly."""
    length = max(math.dist(*code.outline.points[:2]), 16)
    bars = crop_image_to_rectangle(grey, Rectangle(code.centre, length / 2, 12, code.angle)).image
    along, across = cv2.spatialGradient(cv2.GaussianBlur(bars, (3, 3), 0))
    slant = float(np.angle(((along + 1j * across)[2:-2] ** 2).sum(), deg=True)) / 2
    if abs(slant) < 1:
        return code
    picture, way_back = crop_image_to_rectangle(grey, Rectangle(code.centre, 1.5 * length, length, code.angle + slant))
    again = [other for other, _ in _decode(picture, [way_back], CodeFormat.ANY_BARCODE) if other.text == code.text]
    return min(again, key=lambda other: math.dist(other.centre, code.centre), default=code)
