"""Finds which way is up, by reading a little of the page each way."""

from itertools import compress
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Image, Rectangle, filter
from glyphwire_filters.core.threads import map_side_by_side
from glyphwire_filters.pages.ink import normalize_print_size, plain_grey
from glyphwire_filters.pages.lines import lines_of
from glyphwire_filters.pages.pieces import WorkingPage
from glyphwire_filters.readers.read_deep import read_text_deep
from glyphwire_filters.transform.skew import detect_skew_angle
from glyphwire_filters.transform.whole import rotate_image

Evidence = npt.NDArray[np.float64]

_SAMPLE_COUNT = 4
_SAMPLE_LENGTH = 9  # In line heights.
_PLAIN_LEAD = 12  # So many more sure characters than upside down leave no doubt.
_LEAST_LEAD = 1.5


class DetectPageOrientationOutputs(NamedTuple):
    angle: Annotated[float, "How far the page is turned clockwise, its tilt included. Undo it with RotateImage."]
    quarter_turns: Annotated[int, "The same without the tilt: 0, 1, 2 or 3."]


@filter("DetectPageOrientation", keywords=("upside down", "sideways", "rotation", "way up", "osd", "landscape"))
def detect_page_orientation(image: Image) -> DetectPageOrientationOutputs:
    """Find which way is up on a page, and its tilt. A page that shows no sign of being turned counts as upright."""
    grey, size, _ = normalize_print_size(plain_grey(image), 12, 18)
    evidence, tilts = np.zeros(4), [0.0, 0.0]
    for axis in (1, 0) if _seems_sideways(grey, size) else (0, 1):
        turned = rotate_image(grey, -90 * axis).image
        tilts[axis] = detect_skew_angle(turned) or 0.0
        evidence[axis::2] = _evidence_both_ways(WorkingPage.of(rotate_image(turned, -tilts[axis]).image))
        if _is_plain(evidence[axis::2]):
            break
    turns = int(evidence.argmax()) if evidence.max() > max(evidence[0], 0) + _LEAST_LEAD else 0
    return DetectPageOrientationOutputs(90 * turns + tilts[turns % 2], turns)


def _seems_sideways(grey: Image, size: float) -> bool:
    """Lines survive a blur along them, but not one across. This only decides which way is tried first."""
    reach = int(3 * size) | 1
    level, upright = cv2.blur(grey, (reach, 1)), cv2.blur(grey, (1, reach))
    both = cv2.blur(level, (1, reach))
    return cv2.norm(upright, both, cv2.NORM_L1) > cv2.norm(level, both, cv2.NORM_L1)


def _evidence_both_ways(page: WorkingPage) -> Evidence:
    """For the page as it is and upside down: sure characters count for it, and doubtful ones against."""
    evidence = np.zeros(2)
    for sample in _samples(lines_of(page.ink, page.size)):
        both_ways = sample, sample._replace(angle=sample.angle + 180)
        readings = map_side_by_side(read_text_deep, [page.grey] * 2, both_ways)
        evidence += [sum(score**8 - 0.3 for score in reading.scores) for reading in readings]
        if _is_plain(evidence):
            break
    return evidence


def _is_plain(evidence: Evidence) -> bool:
    return bool(evidence.max() - max(evidence.min(), 0) > _PLAIN_LEAD)


def _samples(lines: list[Rectangle]) -> list[Rectangle]:
    """The middles of some of the longer lines, from all over the page."""
    if not lines:
        return []
    lengths = np.array([line.width / line.height for line in lines])
    longer = list(compress(lines, lengths >= 0.5 * np.quantile(lengths, 0.9)))
    chosen = np.unique(np.linspace(0, len(longer), _SAMPLE_COUNT + 2)[1:-1].astype(int))
    return [longer[at]._replace(width=min(longer[at].width, _SAMPLE_LENGTH * longer[at].height)) for at in chosen]
