"""Splits a region into its lines of print."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import Hint, Range, Region, RegionArray, filter
from glyphwire_filters.ocr.glyphs import Glyphs, Integers
from glyphwire_filters.ocr.layout import inked_glyphs, typical_height
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.morphology import dilate_region


class LineSplitting(StrEnum):
    PROJECTION = "projection"  # For level lines that run across the picture.
    DILATION = "dilation"  # For lines that slope, bend or stand side by side.


class SplitIntoLinesOutputs(NamedTuple):
    lines: Sequence[Region]
    projection: Annotated[Sequence[int], "The number of pixels in each row."]


@filter("SplitRegionIntoLines", keywords=("ocr", "rows", "text lines", "segment", "projection", "smear"))
def split_region_into_lines(
    region: Region,
    method: Annotated[LineSplitting, Hint.MAIN] = LineSplitting.PROJECTION,
    max_gap: Annotated[
        int | None, Range(0, 2000), "Dilation: the widest gap inside a line. Auto: 1.5 character heights."
    ] = None,
) -> SplitIntoLinesOutputs:
    """Split print into its lines, from the top down. Dots and accents stay with their line."""
    runs = region.runs
    projection = np.bincount(runs[:, 0], runs[:, 2] - runs[:, 1], region.height).astype(np.int64)
    if not len(runs):
        return SplitIntoLinesOutputs([], projection.tolist())
    blobs = split_region_into_blobs(region)
    glyphs = Glyphs.of(blobs)
    height = typical_height(glyphs)
    if method == LineSplitting.PROJECTION:
        line_of_run = np.searchsorted(_line_borders(projection, height), runs[:, 0], "right")
    else:
        line_of_run = _smeared_lines(region, height, round(1.5 * height) if max_gap is None else max_gap)
    counts = np.bincount(line_of_run)
    offsets = np.concatenate(([0], counts[counts > 0].cumsum()))
    lines = RegionArray(runs[np.argsort(line_of_run, kind="stable")], offsets, region.width, region.height)
    return SplitIntoLinesOutputs(lines, projection.tolist())


def _line_borders(projection: Integers, height: int) -> list[int]:
    """The emptiest row between each two bands of ink that are high enough to be lines."""
    bands = []
    for top, bottom in _stretches(projection > 0):
        # Lines that touch are parted where the projection falls to a small share of its usual level.
        level = 0.2 * np.median(projection[top:bottom]) if bottom - top > 1.8 * height else 0
        bands += [(top + a, top + b) for a, b in _stretches(projection[top:bottom] > level) if b - a >= 0.45 * height]
    borders = []
    for (_, start), (end, _) in pairwise(bands):
        between = projection[start:end]
        first, past = max(_stretches(between == between.min()), key=lambda rows: rows[1] - rows[0])
        borders.append(start + (first + past) // 2)
    return borders


def _stretches(marks: np.ndarray) -> list[list[int]]:
    return np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2).tolist()


def _smeared_lines(region: Region, height: int, max_gap: int) -> Integers:
    """For each run, the number of its line."""
    smears = split_region_into_blobs(dilate_region(region, radius_x=min((max_gap + 1) // 2, 2000), radius_y=0))
    glyphs = inked_glyphs(smears, "region")
    line_of = np.arange(len(glyphs))
    tall = np.flatnonzero(glyphs.heights >= 0.45 * height)
    for mark in np.flatnonzero(glyphs.heights < 0.45 * height):
        own, others = glyphs.extents[mark], glyphs.extents[tall]
        apart = np.maximum(others[:, :2] - own[2:4], own[:2] - others[:, 2:4]).clip(0).sum(axis=1)
        if apart.min() <= height:
            line_of[mark] = tall[apart.argmin()]
    smear_keys, keys = (runs[:, 0].astype(np.int64) * region.width + runs[:, 1] for runs in (smears.runs, region.runs))
    order = np.argsort(smear_keys)
    return line_of.repeat(np.diff(smears.offsets))[order[np.searchsorted(smear_keys[order], keys, "right") - 1]]
