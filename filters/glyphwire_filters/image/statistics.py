"""Measures grey levels. A colour picture is measured by its brightness."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem, Polyline
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.levels import histogram
from glyphwire_filters.image.parts import grey_pixels
from glyphwire_filters.transform.unwrap import image_along_path


class ProfileAxis(StrEnum):
    ROWS = "rows"
    COLUMNS = "columns"


class ImageStatisticsOutputs(NamedTuple):
    mean: float
    std_dev: Annotated[float, "The standard deviation: a measure of contrast."]
    minimum: float
    maximum: float
    pixel_count: int


class ImageHistogramOutputs(NamedTuple):
    counts: Sequence[int]
    bin_starts: Annotated[Sequence[float], "The lowest value that each bin counts."]


@filter("ImageStatistics", keywords=("mean", "average", "brightness", "deviation", "minimum", "maximum"))
def image_statistics(
    image: Image, roi: Roi | None = None, roi_alignment: CoordinateSystem | None = None
) -> ImageStatisticsOutputs | None:
    """Measure brightness and contrast. Nil for an empty mask."""
    pixels = grey_pixels(image, roi, roi_alignment)
    if not pixels.size:
        return None
    mean, std_dev = cv2.meanStdDev(pixels)
    minimum, maximum, _, _ = cv2.minMaxLoc(pixels)
    return ImageStatisticsOutputs(mean.item(), std_dev.item(), minimum, maximum, pixels.size)


@filter("ImageHistogram", keywords=("distribution", "levels", "count"))
def image_histogram(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    bin_count: Annotated[int, Range(1, 65536), "Equal bins from black to white."] = 256,
) -> ImageHistogramOutputs:
    """Count the pixels of each grey level. The bins of a float picture widen to take in all its values."""
    pixels = grey_pixels(image, roi, roi_alignment)
    if image.dtype.kind == "f":
        counts, edges = np.histogram(pixels, bin_count, (float(pixels.min(initial=0)), float(pixels.max(initial=1))))
    else:
        counts, edges = np.zeros(bin_count), np.linspace(0, full_scale(image) + 1, bin_count + 1)
        if pixels.size:
            levels, level_counts = histogram(pixels)
            counts = np.bincount((levels * bin_count // edges[-1]).astype(np.intp), level_counts, bin_count)
    return ImageHistogramOutputs(counts.astype(np.int64).tolist(), edges[:-1].tolist())


@filter("ImageProjection", keywords=("profile", "rows", "columns", "lines"), output="profile")
def image_projection(
    image: Image, axis: Annotated[ProfileAxis, "Rows: one value for each row."] = ProfileAxis.ROWS
) -> Sequence[float]:
    """The mean brightness of each row or column."""
    grey, along = to_grey(image), int(axis == ProfileAxis.ROWS)
    sums_fit = grey.dtype == np.uint8 and 255 * grey.shape[along] < 2**31  # Whole sums are forty times quicker.
    sums = cv2.reduce(grey, along, cv2.REDUCE_SUM, dtype=cv2.CV_32S if sums_fit else cv2.CV_64F)
    return (sums.ravel() / grey.shape[along]).tolist()


@filter("ImageProfileAlongPath", keywords=("line scan", "section", "intensity"), output="profile")
def image_profile_along_path(
    image: Image,
    path: Polyline,
    path_alignment: CoordinateSystem | None = None,
    scan_width: Annotated[int, Range(1, 10_000), "Pixels averaged across the path."] = 1,
) -> Sequence[float]:
    """The brightness at each pixel's step along a path."""
    return image_projection(image_along_path(image, path, path_alignment, scan_width).image, ProfileAxis.COLUMNS)
