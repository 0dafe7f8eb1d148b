"""From a picture to the regions of its characters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import (
    CoordinateSystem,
    FilterError,
    Hint,
    Image,
    Range,
    Rectangle,
    Region,
    RegionArray,
    Transform,
    filter,
    to_grey,
    to_uint8,
)
from glyphwire_filters.ocr.cuts import as_regions, stacked
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.ink import TextThreshold, blobs_of, dot_gap, find_ink, joined_dots
from glyphwire_filters.ocr.layout import inked_glyphs
from glyphwire_filters.ocr.rehearsal import rehearse_reading_once
from glyphwire_filters.ocr.settings import check_ranges
from glyphwire_filters.ocr.survey import TextSurvey, is_bright_print, survey
from glyphwire_filters.region.packed import PackedRegion
from glyphwire_filters.transform.crop import crop_image_to_rectangle
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import MAX_SIDE, whole_size

LINE_HEIGHT = 32
"""Print is brought to this height before it is thresholded: small print gains detail, large print speed."""

_SURVEY_SIDE = 32  # The first look is at a picture whose shorter side is halved down to no less than this.
_SURVEYED_HEIGHT = 14  # Print that is lower in the small picture is surveyed in a larger one.
_LEAST_HEIGHT = 5
_EDGE = 1.5  # A blob this close to the top or bottom of the picture is cut off by it.
_IDENTITY = np.eye(3)
_MARGIN = 0.45  # Around the lines, in character heights.


class TextPolarity(StrEnum):
    AUTO = "auto"
    DARK = "dark"
    BRIGHT = "bright"


@dataclass(frozen=True)
class SegmentationModel:
    """How print is told from its ground. A field on Auto (None) is measured in each picture."""

    polarity: Annotated[TextPolarity, "Whether the print is darker or brighter than its ground."] = TextPolarity.AUTO
    threshold: Annotated[TextThreshold, "Auto bears shadows and fading print."] = TextThreshold.AUTO
    boldness: Annotated[float, Range(-1, 1), "Moves the threshold, to thin or thicken the strokes."] = 0.0
    dot_gap: Annotated[float | None, Range(0, 1000), "The gap between dots to close, in pixels; 0 for none."] = None
    character_height: Annotated[float | None, Range(_LEAST_HEIGHT, 10_000), "Of a capital, in pixels."] = None
    tilt: Annotated[float | None, Range(-45, 45), "The line's angle in the box. Auto finds up to 12°."] = None
    slant: Annotated[float | None, Range(-45, 45), "How far strokes lean to the right. Auto finds up to 20°."] = None

    def __post_init__(self) -> None:
        check_ranges(self)


class ExtractTextOutputs(NamedTuple):
    characters: Annotated[Sequence[Region], "In reading order, on outImage. ReadText cuts and joins them further."]
    image: Annotated[Image, "The print, straightened, dark on bright and at a standard height."]
    transform: Annotated[Transform, Hint.MAIN, "The way back to the picture that came in."]


@filter("ExtractText", keywords=("ocr", "read text", "segment", "threshold", "dot print", "italic", "straighten"))
def extract_text(
    image: Image,
    roi: Annotated[Rectangle | None, Hint.MAIN, "A box around the text, its width along it. Auto: all."] = None,
    roi_alignment: CoordinateSystem | None = None,
    segmentation_model: SegmentationModel = SegmentationModel(),
) -> ExtractTextOutputs:
    """Find the characters in a box: straighten the print, threshold it, join its dots and drop what lies beside it."""
    rehearse_reading_once()
    settings, to_source = segmentation_model, _IDENTITY
    if roi:
        image, cropping = crop_image_to_rectangle(image, roi, roi_alignment)
        assert isinstance(cropping, MatrixTransform)
        to_source = cropping.matrix
    if max(image.shape) > MAX_SIDE:
        raise FilterError(f"this works on at most {MAX_SIDE:,} pixels a side: draw a box around the text", "image")
    grey, shrink, found = _first_look(np.ascontiguousarray(to_uint8(to_grey(image))), settings)
    to_source = to_source * (shrink, shrink, 1)
    if found is None or found.height < _LEAST_HEIGHT:
        return ExtractTextOutputs([], grey, MatrixTransform(to_source))
    straight, straightening = _straightened(grey, found)
    gap = None if settings.dot_gap is None else settings.dot_gap * LINE_HEIGHT / (found.height * shrink)
    blobs = line_blobs(straight, settings, gap)
    in_bands = _in_bands(inked_glyphs(blobs, "image"), found, straightening, len(grey))
    lines = [as_regions(stacked(line), blobs.width, blobs.height) for line in in_bands]
    characters = lines[0] if len(lines) == 1 else RegionArray.of([region for line in lines for region in line])
    return ExtractTextOutputs(characters, straight, MatrixTransform(to_source @ straightening))


def line_blobs(
    straight: Image, settings: SegmentationModel = SegmentationModel(), gap: float | None = None
) -> RegionArray:
    """The blobs of dark print of the standard height, with its dots joined and without rules."""
    ink = find_ink(straight, LINE_HEIGHT, settings.threshold, settings.boldness)
    blobs = blobs_of(ink)
    if gap := dot_gap(Glyphs.of(blobs), LINE_HEIGHT) if gap is None else min(gap, LINE_HEIGHT):
        blobs = blobs_of(ink := joined_dots(ink, gap))
    if len(rules := (blobs.runs[:, 2] - blobs.runs[:, 1] > 3 * LINE_HEIGHT).nonzero()[0]):
        for y, start, end in blobs.runs[rules].tolist():
            ink[max(y - 1, 0) : y + 2, start:end] = 0
        blobs = blobs_of(ink)
    return blobs


class _Look(NamedTuple):
    grey: Image  # Dark print on a bright ground.
    shrink: int
    found: TextSurvey | None


def _first_look(grey: Image, settings: SegmentationModel) -> _Look:
    """Survey a small copy, and a larger one if the print proves too small in it."""
    known, halvings = settings.character_height, [grey]
    while min(halvings[-1].shape) >= 2 * _SURVEY_SIDE and not (known and known < _SURVEYED_HEIGHT * 2 ** len(halvings)):
        rows, columns = (side // 2 for side in halvings[-1].shape)
        even = halvings[-1][: 2 * rows, : 2 * columns]
        halvings.append(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))
    for level in reversed(range(len(halvings))):
        is_auto = settings.polarity == TextPolarity.AUTO
        is_bright = is_bright_print(halvings[level]) if is_auto else settings.polarity == TextPolarity.BRIGHT
        found = _surveyed(~halvings[level] if is_bright else halvings[level], 2**level, settings)
        if (
            found
            and found.height >= _SURVEYED_HEIGHT
            and (known or not _is_paragraph(found, halvings, level, is_bright))
        ):
            break
    while found and level and found.height < 0.75 * LINE_HEIGHT:  # The ink itself is found in more detail.
        found, level = found.doubled(), level - 1
    return _Look(~halvings[level] if is_bright else halvings[level], 2**level, found)


def _is_paragraph(found: TextSurvey, halvings: list[Image], level: int, is_bright: bool) -> bool:
    """Whether what seems one line in a small copy comes apart in a larger one. A strip has no room for that."""
    rows, columns = halvings[level].shape
    if level < 2 or columns > 3 * rows:
        return False
    finer = max(level - 3, 0)
    grey, height = halvings[finer], found.height * 2 ** (level - finer)
    ink = find_ink(~grey if is_bright else grey, height)
    again = survey(PackedRegion.from_mask(ink), None, 0)
    return (
        again is not None
        and len(again.bands) > 2 * len(found.bands)
        and again.height < height / 2
        and not dot_gap(Glyphs.of(blobs_of(ink)), height)
    )


def _surveyed(grey: Image, shrink: int, settings: SegmentationModel) -> TextSurvey | None:
    known = settings.character_height and settings.character_height / shrink
    ink = find_ink(grey, min(known or min(0.7 * min(grey.shape), 1.5 * LINE_HEIGHT), *grey.shape))
    tilt = None if settings.tilt is None else math.tan(math.radians(settings.tilt))
    slant = None if settings.slant is None else -math.tan(math.radians(settings.slant + (settings.tilt or 0)))
    found = survey(PackedRegion.from_mask(ink), tilt, slant)
    if found and not found.is_one_stretch:
        gap = dot_gap(Glyphs.of(blobs_of(ink)), len(ink)) if settings.dot_gap is None else settings.dot_gap / shrink
        found = survey(PackedRegion.from_mask(joined_dots(ink, min(gap, LINE_HEIGHT))), tilt, slant) if gap else found
    return found._replace(height=known) if found and known else found


def _straightened(grey: Image, found: TextSurvey) -> tuple[Image, np.ndarray]:
    """The lines level, upright and at the standard height, and the matrix of the way back."""
    step, margin = found.height / LINE_HEIGHT, _MARGIN * found.height
    top, bottom = found.bands[0].top - margin, found.bands[-1].bottom + margin
    lean = found.slant * (bottom - top)
    left, right = found.left - margin - max(lean, 0), found.right + margin - min(lean, 0)
    size = whole_size((right - left) / step, (bottom - top) / step, "image")
    a, b, c = step, found.slant * step, left
    d, e, f = found.tilt * a, found.tilt * b + step, found.tilt * c + top
    by_centres = np.array([[a, b, c + (a + b - 1) / 2], [d, e, f + (d + e - 1) / 2]])  # As OpenCV counts pixels.
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.35 * step) if step > 1.6 else grey
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    columns = np.arange(left + lean / 2, right + lean / 2 + step, step).astype(np.intp)[: size[0]]
    # What lies outside the picture gets the tone of the paper next to it, since a step there would pass for ink.
    straight = _paper_tones(smooth, found.height).take(columns, axis=1, mode="clip").repeat(size[1], axis=0)
    cv2.warpAffine(smooth, by_centres, size, straight, flags, cv2.BORDER_TRANSPARENT)
    return straight, np.array([[a, b, c], [d, e, f], [0, 0, 1]])


def _paper_tones(grey: Image, height: float) -> Image:
    """One row: the brightest pixel of each column, or of those near it if a stroke fills the whole column."""
    brightest = grey.max(axis=0, keepdims=True)
    nearby = cv2.dilate(brightest, np.ones((1, round(height) | 1), np.uint8))
    return np.where(brightest > 0.75 * nearby + 0.25 * grey.min(), brightest, nearby)


def _in_bands(blobs: Glyphs, found: TextSurvey, straightening: np.ndarray, source_height: int) -> list[Glyphs]:
    """The blobs of each line. Dust is dropped, and so is what lies outside the lines, unless it may be an accent."""
    from glyphwire_filters.ocr.survey_loops import bands_of_blobs

    zoom, origin = LINE_HEIGHT / found.height, found.bands[0].top - _MARGIN * found.height
    bands = np.array([((top - origin) * zoom, (bottom - origin) * zoom) for top, bottom in found.bands], np.float32)
    source_rows = ((straightening[1] - (0, 0, _EDGE)) / max(source_height - 2 * _EDGE, 1)).astype(np.float32)
    order = blobs.left_to_right()
    band_of = bands_of_blobs(blobs.extents, bands, source_rows, LINE_HEIGHT).take(order)
    return [blobs.take(line) for band in range(len(bands)) if len(line := order[band_of == band])]
