"""Finds the ink on a stained or faded page.

1. Measure the strokes' width, and shrink the page if they are wide, so that all later sizes suit any resolution.
2. Divide by the paper's own brightness, which takes out shadows and broad stains.
3. Find the edges of the strokes. The threshold of each pixel is the grey level of the edges near it.
4. Keep the blobs that those edges outline.
"""

import math

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.image import Image, to_grey, to_uint8
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.image.levels import check_finite
from glyphwire_filters.region.blobs import split_region_into_blobs
from glyphwire_filters.region.feature_table import areas
from glyphwire_filters.region.masking import MaskedImage, RoiAlignment, RoiInput, pixels_in_range
from glyphwire_filters.region.morphology import dilate_region, erode_region
from glyphwire_filters.region.packed import PackedRegion, WordWindow, words_in
from glyphwire_filters.region.sets import region_difference, region_intersection, region_union, region_union_of_array
from glyphwire_filters.region.stroke_edges import StrokeEdges, sum_over

_WORKING_STROKE = 7.0  # Pixels. Wider strokes are shrunk to this.
_SMALLEST_SIDE = 64  # Pixels. A smaller picture is not shrunk.
_PAPER_LEVEL = 220  # Of a page divided by its paper; it leaves room for brighter grain.
_PAPER_REACH, _HEADING_REACH = 2, 10  # Stroke widths: half the width of the thickest ink, and of the thickest heading.
_BLACK, _STEP = 0.12, 0.65  # Of the brightest paper, and of the paper two pixels away.
_HEADING_CONTRAST = 1.3  # Times a strong edge's slope, which makes it about a third of the contrast of ink.
_HEADING_DARKNESS = 0.2  # Of the paper's brightness. A heading needs only the lesser of these two contrasts.
_HEADING_SHARPNESS = 0.33  # Slope over contrast.
_HEADING_OUTLINED, _INK_OUTLINED = 0.7, 0.55  # The share of a blob's outline that must lie on edges.
_SURVEY_BLUR, _EDGE_BLUR, _INK_BLUR = 1.0, 0.8, 0.45  # Pixels.
_CELL = 3  # Pixels. The threshold is worked out once for each cell.
_DOT_REACH = 3  # Stroke widths from other ink.
_DOT_DEPTH = 0.5  # Of how far ink usually lies below its threshold.
_OUTWARD = 0.12  # Of an edge's slope.


@filter(
    "ThresholdToRegion_Page",
    keywords=("binarise", "binarize", "document", "stained", "faded", "old", "handwriting", "show-through", "ink"),
)
def threshold_to_region_page(image: Image, roi: RoiInput = None, roi_alignment: RoiAlignment = None) -> Region:
    """Find dark ink on a stained, faded or unevenly lit page, printed or handwritten, with nothing to tune.

    It takes what has sharp edges for ink, and leaves out stains and writing that shows through from the back.
    """
    masked = MaskedImage(image, roi, roi_alignment, margin=4)
    check_finite(masked.pixels)
    grey = to_uint8(to_grey(masked.pixels))
    page, edges, stroke = _at_working_size(grey)
    if not edges.show_ink:
        return Region.empty(image.shape[1], image.shape[0])
    paper = _paper(edges, stroke)
    del edges  # Each of these pictures is as large as the page.
    ink, threshold = _ink(page, paper, stroke)
    if page is grey:
        return ink if roi is None else masked.region(np.asarray(ink))
    # Wide strokes get their outlines from the full-size picture.
    limit = cv2.multiply(threshold, paper, scale=1 / _PAPER_LEVEL)
    near_ink = np.asarray(dilate_region(ink)).view(np.uint8)
    is_near_ink = cv2.resize(near_ink, grey.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    smooth = _blurred(grey, _INK_BLUR * len(grey) / len(page))
    return masked.region((smooth < cv2.resize(limit, grey.shape[::-1])) & is_near_ink.view(bool))


def _at_working_size(full_size: Image) -> tuple[Image, StrokeEdges, float]:
    """The page, shrunk until its strokes are thin and stand out from the grain; its edges; and the strokes' width."""
    page = full_size
    while True:
        edges = StrokeEdges(_blurred(page, _SURVEY_BLUR))
        stroke = edges.stroke_width(edges.strong)
        if (
            stroke is None or stroke > _WORKING_STROKE
        ):  # Those may be the edges of holes or borders, beside faint print.
            stroke = edges.stroke_width(edges.with_faint(_WORKING_STROKE))
        # Without edges, look again at half the size; but only once, as in the end mere shading would have edges.
        stroke = stroke or _WORKING_STROKE * (2 if page is full_size and not edges.show_ink else 1)
        scale = max(_WORKING_STROKE / stroke, 0.5)
        if scale > 0.8 or min(page.shape) < _SMALLEST_SIDE:
            return page, edges, min(stroke, 4 * _WORKING_STROKE)
        page = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _paper(edges: StrokeEdges, stroke: float) -> Image:
    """The page without its ink."""
    paper = _closed(edges.picture, _PAPER_REACH * stroke)
    broad = cv2.resize(_closed(paper[::_CELL, ::_CELL], _HEADING_REACH * stroke / _CELL), paper.shape[::-1])
    headings = _headings(edges, paper, broad)
    if headings.area:
        np.copyto(paper, broad, where=np.asarray(dilate_region(headings, radius_x=3)))
    return paper


def _headings(edges: StrokeEdges, paper: Image, broad_paper: Image) -> Region:
    """What was too thick to be closed is a stain, or part of a heading if it meets the paper in a sharp edge."""
    least_contrast = min(_HEADING_CONTRAST * edges.strong_slope, _HEADING_DARKNESS * cv2.mean(broad_paper)[0])
    thick, dark = (
        pixels_in_range(cv2.subtract(broad_paper, picture), int(least_contrast) + 1, None)
        for picture in (paper, edges.picture)
    )
    if not thick.area:
        return thick
    contrast = cv2.subtract(broad_paper, cv2.erode(edges.picture, np.ones((7, 7), np.uint8)))
    sharp = PackedRegion.from_mask(edges.slope > cv2.convertScaleAbs(contrast, contrast, _HEADING_SHARPNESS))
    blobs, outline = split_region_into_blobs(thick), region_difference(thick, erode_region(dark, radius_x=2))
    return region_union_of_array(blobs.take(np.flatnonzero(_share_near(blobs, outline, sharp) > _HEADING_OUTLINED)))


def _ink(page: Image, paper: Image, stroke: float) -> tuple[Region, Image]:
    """The ink, and the threshold that found it in the page divided by its paper."""
    from glyphwire_filters.region import edge_loops

    thinness = min(stroke / 5, 1)
    off_page = _off_page(paper)
    edges = StrokeEdges(_flattened(page, _EDGE_BLUR * thinness, paper, off_page))
    outlines = edges.with_faint(stroke)
    # An edge's own pixels count as ink, so its level is taken a little way up its slope; less so for hairlines.
    outward = _OUTWARD * min(stroke / 2.5 - 1, 1)
    cells = edge_loops.sum_in_cells(outlines.runs, edges.picture, edges.slope, outward, _CELL)
    del edges
    threshold = cv2.resize(cv2.convertScaleAbs(_spread(cells)), page.shape[::-1])
    del cells
    depth = cv2.subtract(threshold, _flattened(page, _INK_BLUR * thinness, paper, off_page))
    return _ink_blobs(depth, outlines, stroke), threshold


def _off_page(paper: Image) -> Region:
    """Black surroundings, and the steps down to them. Dividing by such paper would make ink of noise and blur."""
    least, most = cv2.minMaxLoc(paper)[:2]
    if least >= _STEP * most:
        return Region.empty(*paper.shape[::-1])
    square = np.ones((5, 5), np.uint8)
    darkest, limit = cv2.erode(paper, square), cv2.convertScaleAbs(cv2.dilate(paper, square), alpha=_STEP)
    return region_union(PackedRegion.from_mask(darkest < limit), pixels_in_range(darkest, None, int(_BLACK * most) - 1))


def _flattened(page: Image, blur: float, paper: Image, off_page: Region) -> Image:
    flat = cv2.divide(_blurred(page, blur), paper, scale=_PAPER_LEVEL)
    if off_page.area:
        flat[np.asarray(off_page)] = _PAPER_LEVEL
    return flat


def _ink_blobs(depth: Image, edges: Region, stroke: float) -> Region:
    """Of the blobs below the threshold: those that edges outline, and dots that are too small to have strong edges."""
    dark = pixels_in_range(depth, 1, None)
    blobs = split_region_into_blobs(dark)
    is_ink = _share_near(blobs, region_difference(dark, erode_region(dark)), edges) > _INK_OUTLINED
    depths, sizes = sum_over(blobs, depth), areas(blobs)
    usual_depth = depths[is_ink].sum() / sizes[is_ink].sum() if is_ink.any() else np.inf
    is_dot = (sizes <= stroke**2) & (depths >= _DOT_DEPTH * usual_depth * sizes)
    is_dot &= _overlaps(blobs, dilate_region(edges, radius_x=round(_DOT_REACH * stroke))) > 0
    return region_union_of_array(blobs.take(np.flatnonzero(is_ink | is_dot)))


def _spread(cells: Image) -> Image:
    """The local means of (weighted sum, weight) cells. Where there is little weight, coarser cells fill in."""
    if cells.shape[:2] == (1, 1):
        return cells[..., 0] / np.maximum(cells[..., 1], 1e-9)
    coarser = cv2.resize(_spread(cv2.pyrDown(cells)), cells.shape[1::-1])
    sums, weights = cv2.split(_blurred(cells, 0.6))
    return (sums + coarser) / (weights + 1)


def _share_near(blobs: RegionArray, outline: Region, edges: Region) -> npt.NDArray[np.float64]:
    """For each blob, the share of its part of the outline that lies next to edges."""
    near = region_intersection(outline, dilate_region(edges))
    return _overlaps(blobs, near) / np.maximum(_overlaps(blobs, outline), 1)


def _overlaps(blobs: RegionArray, region: Region) -> npt.NDArray[np.int64]:
    from glyphwire_filters.region import packed_loops

    words = words_in(region, WordWindow.whole(region.width, region.height))
    return packed_loops.count_under(words, blobs.runs, blobs.offsets)


def _closed(picture: Image, reach: float) -> Image:
    """With dark things narrower than twice the reach filled in. A dark border goes on outside, and so stays."""
    radius = max(round(reach), 1)
    padded = cv2.copyMakeBorder(picture, *[radius] * 4, cv2.BORDER_REPLICATE)
    cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((2 * radius + 1,) * 2, np.uint8), dst=padded)
    return padded[radius:-radius, radius:-radius]


def _blurred(picture: Image, sigma: float) -> Image:
    return cv2.GaussianBlur(picture, (2 * math.ceil(2 * sigma) + 1,) * 2, sigma)
