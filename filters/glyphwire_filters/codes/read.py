"""Read barcodes and matrix codes, with zxing-cpp."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.codes.bars import slant_of_bars, slanted_bars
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
    aligned,
    filter,
    roi_region,
    to_grey,
    to_uint8,
)
from glyphwire_filters.transform.crop import crop_image, crop_image_to_rectangle
from glyphwire_filters.transform.sampling import MAX_SIDE, Interpolation, TransformedOutputs

_KEYWORDS = ("barcode", "qr", "data matrix", "datamatrix", "ean", "code128", "gs1", "scan")
_MATRIX_CODES = ("Aztec", "DataMatrix", "MaxiCode", "PDF417", "QRCode")
_QUIET_ZONE = 12  # Pixels read around a mask, since a code needs clear space around it.
_MOST_AREA_PIXELS = 2_000_000  # Of a cut-out that is set upright.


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
    """Read a barcode, QR code or Data Matrix code at any angle. Nil if none can be read.

    Of several, it gives the topmost of those that are easiest to read: use a mask to choose one.
    """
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
    # One way of looking may see only a strip of a barcode that another sees whole.
    for code in sorted(chain.from_iterable(_attempts(image, roi, roi_alignment, format)), key=_area, reverse=True):
        if not any(_is_same(image, code, known) for known in found):
            found.append(code)
    found.sort(key=_reading_order)
    return CodesOutputs([code.text for code in found], found, [code.outline for code in found])


def _reading_order(code: Code) -> tuple[float, float]:
    return code.centre.y, code.centre.x


def _is_same(image: Image, code: Code, other: Code) -> bool:
    return code.text == other.text and (
        any(_covers(other, point) for point in (code.centre, *code.outline.points))
        or _bars_reach(image, other, code.centre)
    )


def _bars_reach(image: Image, code: Code, point: Point) -> bool:
    """Whether a code's bars run on to a point. Two labels, one above the other, have plain rows between them."""
    system, length = CoordinateSystem(code.centre, code.angle), _length(code)
    along, across = aligned(point, system.inverse())
    if abs(along) > length / 4 or abs(across) > length:
        return False
    between = Rectangle(Point(0, across / 2), 0.8 * length, abs(across) + 2)
    contrasts = to_grey(crop_image_to_rectangle(image, between, system).image).std(axis=1)
    return bool(contrasts.min() > 0.6 * contrasts.max())


def _area(code: Code) -> float:
    return cv2.contourArea(np.array(code.outline.points, np.float32))


def _covers(code: Code, point: Point) -> bool:
    return cv2.pointPolygonTest(np.array(code.outline.points, np.float32), point, measureDist=True) > -5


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
        codes = [_checked(grey, code) if is_bars else code for code, is_bars in _decode(*view)]
        yield [code for code in codes if code and (region is None or _holds(region, code.centre))]


def _holds(region: Region, point: Point) -> bool:
    return bool(region.patch(Box(int(point.x), int(point.y), 1, 1)).any())


def _views(crop: TransformedOutputs, format: CodeFormat) -> Iterator[tuple[Image, list[Transform], list[CodeFormat]]]:
    """Pictures to decode, each with the way back for its points and the formats to look for."""
    yield crop.image, [crop.transform], [format]
    # Bars are read along rows and columns only, so slanted ones are cut out and set upright.
    if format not in (CodeFormat.DATA_MATRIX, CodeFormat.QR_CODE, CodeFormat.AZTEC):
        formats: list[CodeFormat] = (
            [CodeFormat.ANY_BARCODE, CodeFormat.PDF417] if format == CodeFormat.ANY else [format]
        )
        for area, shrink in sorted(slanted_bars(crop.image), key=lambda found: -found[0].width * found[0].height):
            picture, turn = _upright(crop.image, area, 2 / shrink)
            yield picture, [turn, crop.transform], formats
    yield cv2.GaussianBlur(crop.image, (0, 0), 1.2), [crop.transform], [format]  # Joins the dots of peened codes.


def _upright(grey: Image, area: Rectangle, scale: float = 2) -> TransformedOutputs:
    """Enlarged, so that turning it does not cost the finest bars."""
    scale = min(scale, math.sqrt(_MOST_AREA_PIXELS / (area.width * area.height)), MAX_SIDE / max(area[1:3]))
    return crop_image_to_rectangle(grey, area, scale=scale, interpolation=Interpolation.CUBIC)


def _decode(picture: Image, ways_back: list[Transform], formats: list[CodeFormat]) -> Iterator[tuple[Code, bool]]:
    """Each code, and whether it is made of bars."""
    import zxingcpp

    wanted = zxingcpp.BarcodeFormats([getattr(zxingcpp.BarcodeFormat, format.value) for format in formats])
    for result in zxingcpp.read_barcodes(np.ascontiguousarray(picture), wanted, text_mode=zxingcpp.TextMode.Plain):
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


def _checked(grey: Image, code: Code) -> Code | None:
    """A barcode that was scanned at a slant is read again across its bars, which places it truly or proves it wrong.

    A piece of an ITF code is often a valid code itself, so one counts only if it is seen to end on both sides.
    """
    length, is_itf = _length(code), code.format.startswith("ITF")
    slant = slant_of_bars(crop_image_to_rectangle(grey, Rectangle(code.centre, length / 2, 12, code.angle)).image)
    if abs(slant) >= 1:
        picture, way_back = _upright(grey, Rectangle(code.centre, 1.5 * length, length, code.angle + slant))
        again = [other for other, _ in _decode(picture, [way_back], [CodeFormat.ANY_BARCODE])]
        here = [other for other in again if _covers(other, code.centre)]
        confirmed = [other for other in here if other.text == code.text]
        if not confirmed and (here or is_itf):
            return None
        code = max(confirmed, key=_area, default=code)
    return None if is_itf and not _ends_in_the_clear(grey, code) else code


def _length(code: Code) -> float:
    return max(math.dist(*code.outline.points[:2]), 16)


def _ends_in_the_clear(grey: Image, code: Code) -> bool:
    """Whether the picture shows plain space before and after an ITF code."""
    length = _length(code)
    narrow = length / (8 * len(code.text) + 8)  # About the width of a narrow bar.
    strip = Rectangle(code.centre, length + 12 * narrow, 4 * narrow + 4, code.angle)
    ends = Rectangle(code.centre, length + 8 * narrow, 0, code.angle).corners()
    if (ends < 0).any() or (ends > grey.shape[::-1]).any():
        return False
    profile = crop_image_to_rectangle(grey, strip).image.mean(axis=0)
    zone = max(round(4 * narrow), 2)
    return bool(max(np.ptp(profile[:zone]), np.ptp(profile[-zone:])) < 0.2 * np.ptp(profile))
