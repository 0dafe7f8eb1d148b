"""What every filter is written with: the declaration, the value types and the errors."""

from glyphwire_filters.core.arrays import RecordArray
from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError, LoopEnded
from glyphwire_filters.core.geometry import (
    Box,
    Circle,
    CoordinateSystem,
    Point,
    Polyline,
    Rectangle,
    Segment,
    Transform,
    aligned,
)
from glyphwire_filters.core.image import Image, full_scale, to_grey, to_uint8
from glyphwire_filters.core.mask import Mask, MaskShape, Roi, ShapeKind, roi_region
from glyphwire_filters.core.reading import REFUSED, Candidate, ReadCharacter, Reading
from glyphwire_filters.core.region import Region, RegionArray
from glyphwire_filters.core.shipped import shipped
from glyphwire_filters.core.spec import Hint, MaybeNil, Memory, Range
from glyphwire_filters.core.types import File

__all__ = [
    "REFUSED",
    "Box",
    "Candidate",
    "Circle",
    "CoordinateSystem",
    "File",
    "FilterError",
    "Hint",
    "Image",
    "LoopEnded",
    "Mask",
    "MaskShape",
    "MaybeNil",
    "Memory",
    "Point",
    "Polyline",
    "Range",
    "ReadCharacter",
    "Reading",
    "RecordArray",
    "Rectangle",
    "Region",
    "RegionArray",
    "Roi",
    "Segment",
    "ShapeKind",
    "Transform",
    "aligned",
    "filter",
    "full_scale",
    "roi_region",
    "shipped",
    "to_grey",
    "to_uint8",
]
