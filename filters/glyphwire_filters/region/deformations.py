"""Moving, turning and roughening regions; for instance to make more samples of a character."""

from typing import Annotated, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import Box, CoordinateSystem, Point, aligned
from glyphwire_filters.core.region import Region
from glyphwire_filters.core.spec import Range
from glyphwire_filters.region.features import region_mass_center
from glyphwire_filters.region.morphology import Kernel, dilate_region, erode_region
from glyphwire_filters.region.packed import PackedRegion
from glyphwire_filters.region.sets import region_difference, region_intersection, region_union
from glyphwire_filters.region.shapes import FrameSide
from glyphwire_filters.transform.mappings import MatrixTransform
from glyphwire_filters.transform.sampling import Interpolation, resample, whole_size

Matrix: TypeAlias = npt.NDArray[np.float64]
Shift: TypeAlias = Annotated[int, Range(-1_000_000, 1_000_000)]
Factor: TypeAlias = Annotated[float, Range(0.01, 100)]
Centre: TypeAlias = Annotated[Point | None, "The point that stays in place. Auto: the mass centre."]
CentreAlignment: TypeAlias = Annotated[CoordinateSystem | None, "Moves the centre with a located part."]
FitFrame: TypeAlias = Annotated[bool, "Give the result a frame of its own, so that none of it is cut off."]

_TIE_BREAK = 1 / 256  # A pixel centre that lands exactly between two pixels must always fall the same way.


@filter("TranslateRegion", keywords=("move", "shift", "offset"))
def translate_region(region: Region, delta_x: Shift = 0, delta_y: Shift = 0) -> Region:
    """Move a region right and down by whole pixels. What leaves the frame is cut off."""
    runs = region.runs + np.array([delta_y, delta_x, delta_x], np.int32)
    np.clip(runs[:, 1:], 0, region.width, out=runs[:, 1:])
    is_inside = (runs[:, 0] >= 0) & (runs[:, 0] < region.height) & (runs[:, 1] < runs[:, 2])
    return Region(runs.compress(is_inside, axis=0), region.width, region.height)


@filter("RotateRegion", keywords=("turn", "angle", "tilt"))
def rotate_region(
    region: Region,
    angle: Annotated[float, Range(-360, 360), "Degrees, clockwise."] = 0.0,
    centre: Centre = None,
    centre_alignment: CentreAlignment = None,
    fit_frame: FitFrame = False,
) -> Region:
    """Turn a region about a point."""
    return _deformed(region, CoordinateSystem(angle=angle).matrix[:, :2], centre, centre_alignment, fit_frame)


@filter("ShearRegion", keywords=("slant", "italic", "skew"))
def shear_region(
    region: Region,
    angle: Annotated[float, Range(-80, 80), "Degrees, clockwise: 12 makes italics, and -12 undoes them."] = 0.0,
    vertical: Annotated[bool, "Slide columns instead of rows."] = False,
    centre: Centre = None,
    centre_alignment: CentreAlignment = None,
    fit_frame: FitFrame = False,
) -> Region:
    """Slant a region by sliding its rows sideways."""
    slope = np.tan(np.radians(angle))
    linear = np.array([[1, 0], [slope, 1]] if vertical else [[1, -slope], [0, 1]])
    return _deformed(region, linear, centre, centre_alignment, fit_frame)


@filter("ScaleRegion", keywords=("enlarge", "shrink", "stretch", "zoom"))
def scale_region(
    region: Region,
    scale_x: Factor = 1.0,
    scale_y: Annotated[float | None, Range(0.01, 100), "Auto: the same as inScaleX."] = None,
    centre: Centre = None,
    centre_alignment: CentreAlignment = None,
    fit_frame: FitFrame = False,
) -> Region:
    """Enlarge or shrink a region about a point."""
    return _deformed(region, np.diag((scale_x, scale_y or scale_x)), centre, centre_alignment, fit_frame)


@filter("ResizeRegion", keywords=("scale", "frame", "resolution"))
def resize_region(region: Region, frame_width: FrameSide = 640, frame_height: FrameSide = 480) -> Region:
    """Stretch a region together with its frame, so that it fits a resized picture."""
    linear = np.diag((frame_width / max(region.width, 1), frame_height / max(region.height, 1)))
    return mapped_region(region, linear, np.zeros(2), (frame_width, frame_height))


@filter("AddNoiseToRegion", keywords=("random", "speckle", "roughen", "augment"))
def add_noise_to_region(
    region: Region,
    noise_level: Annotated[float, Range(0, 1), "The chance that a pixel is flipped."] = 0.1,
    only_at_edges: Annotated[bool, "Roughen the outline, instead of speckling the whole bounding box."] = False,
    seed: Annotated[int, Range(0), "The same seed gives the same noise."] = 0,
) -> Region:
    """Flip random pixels in a region's bounding box, as poor print would."""
    reach = dilate_region(region, Kernel.CROSS) if only_at_edges else region
    if (box := reach.box) is None:
        return region
    chances = np.random.default_rng(seed).integers(2**16, size=(box.height, box.width), dtype=np.uint16)
    flips: Region = PackedRegion.from_patch(chances < round(noise_level * 2**16), *box[:2], region.width, region.height)
    if only_at_edges:
        flips = region_intersection(flips, region_difference(reach, erode_region(region, Kernel.CROSS)))
    return region_union(region_difference(region, flips), region_difference(flips, region))


def _deformed(
    region: Region, linear: Matrix, centre: Point | None, alignment: CoordinateSystem | None, fit_frame: bool
) -> Region:
    if not region.area:
        return region
    fixed = np.array(aligned(Point(*centre), alignment) if centre else region_mass_center(region))
    return mapped_region(region, linear, fixed - linear @ fixed, None if fit_frame else (region.width, region.height))


def mapped_region(region: Region, linear: Matrix, shift: Matrix, frame: tuple[int, int] | None) -> Region:
    """The region under an affine map, in the given frame or else in one that just holds it."""
    if (box := region.box) is None:
        return Region.empty(*frame or (region.width, region.height))
    corners = box.to_rectangle().corners() @ linear.T + shift
    first, past = np.floor(corners.min(axis=0)), np.ceil(corners.max(axis=0))
    if frame:
        first, past = np.clip((first, past), 0, frame)
        if (first == past).any():
            return Region.empty(*frame)
    back = np.linalg.inv(linear)
    to_patch = MatrixTransform.affine(np.column_stack((back, back @ (first - shift) - box[:2] + _TIE_BREAK)))
    size = whole_size(past[0] - first[0], past[1] - first[1], "region")
    pixels = resample(region.patch(box).view(np.uint8), to_patch, size, Interpolation.NEAREST, 0).image
    if frame:
        return PackedRegion.from_patch(pixels, int(first[0]), int(first[1]), *frame)
    loose = PackedRegion.from_mask(pixels)
    return PackedRegion.from_mask(loose.patch(loose.box or Box(0, 0, 1, 1)))
