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
from glyphwire_filters.ocr.ink import TextThreshold, blobs_of, dot_gap, find_ink, grey_levels_at, joined_dots
from glyphwire_filters.ocr.layout import inked_glyphs
from glyphwire_filters.ocr.settings import check_ranges
from glyphwire_filters.ocr.survey import TextSurvey, is_bright_print, survey
from glyphwire_filters.transform.crop import crop_image_to_rectangle
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import Interpolation, resample, whole_size

LINE_HEIGHT = 32
"""Print is brought to this height before it is thresholded: small print gains detail, large print speed."""

_SURVEY_SIDE = 56  # The first look is at a picture whose shorter side is halved down to no less than this.
_LEAST_HEIGHT = 5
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


@filter("ExtractText", keywords=("ocr", "segment", "characters", "threshold", "dot print", "italic", "straighten"))
def extract_text(
    image: Image,
    roi: Annotated[Rectangle | None, Hint.MAIN, "A box around the text, its width along it. Auto: all."] = None,
    roi_alignment: CoordinateSystem | None = None,
    segmentation_model: SegmentationModel = SegmentationModel(),
) -> ExtractTextOutputs:
    """Find the characters in a box: straighten the print, threshold it, join its dots and drop what lies beside it."""
    settings, to_source = segmentation_model, np.eye(3)
    if roi:
        image, cropping = crop_image_to_rectangle(image, roi, roi_alignment)
        to_source = _matrix(cropping)
    look = _first_look(to_uint8(to_grey(image)), settings)
    to_source = to_source @ np.diag((look.shrink, look.shrink, 1))
    if (found := look.found) is None or found.height < _LEAST_HEIGHT:
        return ExtractTextOutputs([], look.grey, MatrixTransform(to_source))
    straight, straightening = _straightened(look.grey, found)
    zoom = LINE_HEIGHT / found.height
    gap = None if settings.dot_gap is None else settings.dot_gap * zoom / look.shrink
    blobs = line_blobs(straight, settings, gap)
    in_bands = _in_bands(inked_glyphs(blobs, "image"), found, straightening, len(look.grey))
    lines = [as_regions(stacked(line), blobs.width, blobs.height) for line in in_bands]
    characters = lines[0] if len(lines) == 1 else RegionArray.of([region for line in lines for region in line])
    return ExtractTextOutputs(characters, straight, MatrixTransform(to_source @ _matrix(straightening)))


def line_blobs(
    straight: Image, settings: SegmentationModel = SegmentationModel(), gap: float | None = None
) -> RegionArray:
    """The blobs of dark print of the standard height, with its dots joined and without rules."""
    ink = find_ink(straight, LINE_HEIGHT, settings.threshold, settings.boldness)
    blobs = blobs_of(ink)
    if gap := dot_gap(Glyphs.of(blobs), LINE_HEIGHT) if gap is None else min(gap, LINE_HEIGHT):
        blobs = blobs_of(ink := joined_dots(ink, gap))
    if len(rules := blobs.runs[blobs.runs[:, 2] - blobs.runs[:, 1] > 3 * LINE_HEIGHT]):
        for y, start, end in rules.tolist():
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
    while min(halvings[-1].shape) >= 2 and (
        known >= 1.6 * LINE_HEIGHT * 2 ** (len(halvings) - 1) if known else min(halvings[-1].shape) >= 2 * _SURVEY_SIDE
    ):
        rows, columns = (side // 2 for side in halvings[-1].shape)
        halvings.append(
            cv2.resize(halvings[-1][: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
        )
    while True:
        look = _look_at(halvings.pop(), 2 ** len(halvings), settings)
        if not halvings or known or (look.found and look.found.height >= 0.5 * LINE_HEIGHT):
            return look


def _look_at(grey: Image, shrink: int, settings: SegmentationModel) -> _Look:
    is_auto = settings.polarity == TextPolarity.AUTO
    if is_bright_print(grey) if is_auto else settings.polarity == TextPolarity.BRIGHT:
        grey = ~grey
    known = settings.character_height and settings.character_height / shrink
    ink = find_ink(grey, known or min(0.7 * min(grey.shape), 1.5 * LINE_HEIGHT))
    tilt = None if settings.tilt is None else math.tan(math.radians(settings.tilt))
    slant = None if settings.slant is None else -math.tan(math.radians(settings.slant + (settings.tilt or 0)))
    found = survey(ink, tilt, slant)
    if found and not found.is_one_stretch:
        gap = dot_gap(Glyphs.of(blobs_of(ink)), len(ink)) if settings.dot_gap is None else settings.dot_gap / shrink
        found = survey(joined_dots(ink, min(gap, LINE_HEIGHT)), tilt, slant) if gap else found
    return _Look(grey, shrink, found._replace(height=known) if found and known else found)


def _straightened(grey: Image, found: TextSurvey) -> tuple[Image, Transform]:
    step, margin = found.height / LINE_HEIGHT, _MARGIN * found.height
    top, bottom = found.bands[0].top - margin, found.bands[-1].bottom + margin
    lean = found.slant * (bottom - top)
    left, right = found.left - margin - max(lean, 0), found.right + margin - min(lean, 0)
    rows = [
        [step, found.slant * step, left],
        [found.tilt * step, (1 + found.tilt * found.slant) * step, top + found.tilt * left],
    ]
    size = whole_size((right - left) / step, (bottom - top) / step, "image")
    if step > 1.4:
        grey = cv2.GaussianBlur(grey, (0, 0), 0.35 * step)
    (paper,) = grey_levels_at(grey, 0.67)
    return resample(grey, MatrixTransform.affine(rows), size, Interpolation.LINEAR, paper)


def _in_bands(blobs: Glyphs, found: TextSurvey, straightening: Transform, source_height: int) -> list[Glyphs]:
    """The blobs of each line. Dust is dropped, and so is what lies outside the lines, unless it may be an accent."""
    zoom, origin = LINE_HEIGHT / found.height, found.bands[0].top - _MARGIN * found.height
    bands = (np.array(found.bands) - origin) * zoom
    tops, bottoms = blobs.extents[:, 1:2], blobs.extents[:, 3:4]
    shared_rows = np.minimum(bottoms, bands[:, 1]) - np.maximum(tops, bands[:, 0])
    band_of = shared_rows.argmax(axis=1)
    is_kept = shared_rows.max(axis=1) >= np.minimum(0.3 * blobs.heights, 0.1 * LINE_HEIGHT)
    if len(bands) > 1 or not is_kept.all():
        is_cut_off = _touches_edge(blobs, straightening, source_height) | (tops[:, 0] == 0)
        rise = bands[band_of, 0] - bottoms[:, 0]
        is_kept |= (np.abs(rise) < 0.3 * LINE_HEIGHT) & (blobs.widths < 0.6 * LINE_HEIGHT) & ~is_cut_off
        cut_ink, ink = (np.bincount(band_of, blobs.areas * share, len(bands)) for share in (is_cut_off, 1))
        is_part_of_a_line = (cut_ink > 0.5 * ink) & (bands[:, 1] - bands[:, 0] < 0.85 * np.ptp(bands, axis=1).max())
        is_kept &= ~is_part_of_a_line[band_of]
    band_of[~is_kept | (blobs.areas < 4)] = -1
    order = blobs.left_to_right()
    return [blobs.take(line) for band in range(len(bands)) if len(line := order[band_of[order] == band])]


def _touches_edge(blobs: Glyphs, straightening: Transform, source_height: int) -> np.ndarray:
    """Whether each blob reaches the top or the bottom of the picture that it was found in."""
    middles = (blobs.extents[:, 0] + blobs.extents[:, 2]) / 2
    tops, bottoms = (
        straightening.to_source(np.column_stack((middles, blobs.extents[:, side])))[:, 1] for side in (1, 3)
    )
    return (tops < 1.5) | (bottoms > source_height - 1.5)


def _matrix(transform: Transform) -> np.ndarray:
    assert isinstance(transform, MatrixTransform)
    return transform.matrix
