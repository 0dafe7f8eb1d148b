"""Templates: the piece of a picture that a part is recognised by."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Self

import cv2
import numpy as np

from glyphwire_filters.core import (
    Box,
    CoordinateSystem,
    FilterError,
    Hint,
    Image,
    Range,
    Region,
    Roi,
    filter,
    roi_region,
    to_grey,
    to_uint8,
)
from glyphwire_filters.core.geometry import checked_shape
from glyphwire_filters.io.archive import pack_archive, refusing_damage, unpack_archive
from glyphwire_filters.locate.levels import Array, EdgeLevel, GreyLevel, Level
from glyphwire_filters.locate.pyramid import Pyramid
from glyphwire_filters.locate.search import SCAN_STEP, SCORE, Search, scan

_FORMAT = 1
_FEWEST_POINTS = 16
_LEAST_HEIGHT_GAINED = 0.2
_EDGE_THRESHOLDS = Range(1, 128)

TemplateRegion = Annotated[
    Roi | None, Hint.MAIN, "The mark to find. Rub out what varies from part to part. Auto: the whole picture."
]
MaxPyramidLevel = Annotated[
    int | None, Range(0, 10), "Halvings of the picture for the first pass: lower is slower and surer. Auto: measured."
]


class TemplateModel(ABC):
    """`patch` is the grey picture around the template, `inside` marks the template, and `corner` is where both lay."""

    smallest_side: int
    """A level narrower than this no longer tells the part from clutter."""

    def __init__(self, patch: Image, inside: Array, corner: Sequence[int], settings: Mapping[str, Any]) -> None:
        self.patch, self.inside, self.corner, self.settings = patch, inside, corner, settings
        x, y, width, height = cv2.boundingRect(inside.view(np.uint8))
        self.box = Box(corner[0] + x, corner[1] + y, width, height)
        self._centre = np.array([x + (width - 1) / 2, y + (height - 1) / 2])
        self.levels = self._useful_levels()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.box.width}×{self.box.height}, {len(self.levels)} levels)"

    @abstractmethod
    def _level(self, image: Image, inside: Array, centre: Array) -> Level: ...

    def _useful_levels(self) -> dict[float, Level]:
        """Levels by their height, for as long as the template stays recognisable between the steps of a scan."""
        asked, images, covers = (
            self.settings["max_pyramid_level"],
            Pyramid(self.patch),
            Pyramid(self.inside * np.uint8(255)),
        )
        levels: dict[float, Level] = {}
        for height in self._heights(asked):
            if min(images[height].shape) < 3:
                break
            level = self._level(images[height], covers[height] > 160, self._centre / 2**height)
            if len(level.points) < _FEWEST_POINTS or (
                height and asked is None and not self._is_recognised(level, height)
            ):
                break
            levels[height] = level
        if not levels or self._is_only_noise():
            raise FilterError("the template has too little detail: draw it around a clear mark", "template_region")
        return levels

    def _heights(self, asked: int | None) -> Sequence[float]:
        """A scan's time goes with the cube of the template's side, so the last step goes as far as it may."""
        if asked is not None:
            return range(asked + 1)
        top = max(math.log2(math.sqrt(self.box.width * self.box.height) / self.smallest_side), 0)
        return [*range(int(top) + 1), *([top] if top % 1 > _LEAST_HEIGHT_GAINED else [])]

    def _is_only_noise(self) -> bool:
        """Faint grain, which a slight blur removes, is the camera's and will never be seen again."""
        spread, blurred = (picture[self.inside].std() for picture in (self.patch, cv2.blur(self.patch, (3, 3))))
        return spread < 10 and blurred < 0.5 * spread

    def _is_recognised(self, level: Level, height: float) -> bool:
        """Whether a scan scores the template well when it lies between the scan's places and angles."""
        turn = SCAN_STEP / level.radius / 2
        moved = cv2.getRotationMatrix2D(self._centre.tolist(), np.degrees(turn), 1)
        moved[:, 2] += (np.floor(self._centre / 2**height) + 0.4) * 2**height - self._centre
        picture = cv2.warpAffine(self.patch, moved, self.patch.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        poses = scan(Pyramid(picture)[height], height, level, height, Search((0, 0), (1, 1), 0.5, 1), (1, 1))
        return poses[:, SCORE].max(initial=0) >= 0.65

    def to_bytes(self) -> bytes:
        manifest = {"corner": list(self.corner), "settings": self.settings}
        return pack_archive(type(self).__name__, _FORMAT, manifest, {"patch": self.patch, "inside": self.inside})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        archive = unpack_archive(data, cls.__name__, _FORMAT)
        with refusing_damage():
            patch, inside = archive.arrays["patch"].astype(np.uint8), archive.arrays["inside"].astype(bool)
            if patch.ndim != 2 or patch.shape != inside.shape or not inside.any():
                raise ValueError("its picture and mask do not fit together")
            x, y = checked_shape(tuple(map(int, archive.manifest["corner"])))
            return cls(patch, inside, (x, y), archive.manifest["settings"])


class EdgeModel(TemplateModel):
    """A part's edges and their directions."""

    smallest_side = 22

    def _level(self, image: Image, inside: Array, centre: Array) -> Level:
        threshold = self.settings["edge_threshold"] or _clear_edge_strength(image, inside)
        if threshold not in _EDGE_THRESHOLDS:
            raise FilterError(f"the edge threshold must be {_EDGE_THRESHOLDS}", "edge_threshold")
        return EdgeLevel(image, inside, centre, threshold, bool(self.settings["ignore_polarity"]))


class GrayModel(TemplateModel):
    """A part's grey pattern."""

    smallest_side = 11

    def _level(self, image: Image, inside: Array, centre: Array) -> Level:
        has_contrast = inside.any() and image[inside].std() >= 1.5
        return GreyLevel(image, inside & has_contrast, centre)


def _clear_edge_strength(image: Image, inside: Array) -> float:
    """A gradient that is a fair part of the template's strongest, and well above its noise."""
    strengths = np.hypot(*cv2.spatialGradient(image))[inside] / 8
    noise, strongest = np.quantile(strengths, (0.3, 0.998)) if len(strengths) else (0, 0)
    return float(max(0.3 * strongest, min(5 * noise, 0.6 * strongest), 2))


def _cut_out(image: Image, region: Region) -> tuple[Image, Array, tuple[int, int]]:
    """The template with some surroundings, which its coarse levels blur into."""
    if (box := region.box) is None:
        raise FilterError("the template is empty: draw it on the picture", "template_region")
    margin = max(box.width, box.height) // 4 + 8
    left, top = max(box.x - margin, 0), max(box.y - margin, 0)
    patch = to_uint8(to_grey(image))[top : box.y + box.height + margin, left : box.x + box.width + margin].copy()
    return patch, region.patch(Box(left, top, patch.shape[1], patch.shape[0])), (left, top)


def _template_pixels(image: Image, roi: Roi | None, alignment: CoordinateSystem | None) -> Region:
    height, width = image.shape[:2]
    whole = Box(0, 0, width, height)
    return roi_region(whole, None, width, height) if roi is None else roi_region(roi, alignment, width, height)


class EdgeModelOutputs(NamedTuple):
    edge_model: EdgeModel
    edges: Annotated[Region, Hint.MAIN, "The edges that the part will be recognised by."]


@filter("CreateEdgeModel", keywords=("template", "teach", "pattern", "shape", "mark", "fiducial"))
def create_edge_model(
    image: Image,
    template_region: TemplateRegion = None,
    template_region_alignment: CoordinateSystem | None = None,
    edge_threshold: Annotated[
        float | None, _EDGE_THRESHOLDS, "The weakest edge to learn, in grey levels (of 255) a pixel. Auto: measured."
    ] = None,
    ignore_polarity: Annotated[bool, "Also find the part where dark and bright have changed places."] = False,
    max_pyramid_level: MaxPyramidLevel = None,
) -> EdgeModelOutputs:
    """Learn a part's edges from a picture of it, for LocateSingleObject_Edges and LocateMultipleObjects_Edges."""
    settings = {"edge_threshold": edge_threshold, "ignore_polarity": ignore_polarity}
    cut = _cut_out(image, _template_pixels(image, template_region, template_region_alignment))
    model = EdgeModel(*cut, {**settings, "max_pyramid_level": max_pyramid_level})
    return EdgeModelOutputs(model, edge_pixels(model, [CoordinateSystem()], image))


@filter("CreateGrayModel", output="gray_model", keywords=("template", "teach", "pattern", "grey", "correlation"))
def create_gray_model(
    image: Image,
    template_region: TemplateRegion = None,
    template_region_alignment: CoordinateSystem | None = None,
    max_pyramid_level: MaxPyramidLevel = None,
) -> GrayModel:
    """Learn a part's grey pattern from a picture of it, for LocateSingleObject_NCC and LocateMultipleObjects_NCC."""
    cut = _cut_out(image, _template_pixels(image, template_region, template_region_alignment))
    return GrayModel(*cut, {"max_pyramid_level": max_pyramid_level})


def edge_pixels(model: EdgeModel, alignments: Sequence[CoordinateSystem], image: Image) -> Region:
    """The pixels of a picture on which the model's edges fall, under each alignment."""
    height, width = image.shape[:2]
    taught = model.levels[0].points[:, :2] + model.box.to_rectangle().centre
    points = np.concatenate([np.empty((0, 2)), *(alignment.to_picture(taught) for alignment in alignments)])
    x, y = points[((points >= 0) & (points < (width, height))).all(1)].astype(np.int64).T
    places = np.sort(y * (width + 1) + x)  # The spare column keeps a run from passing into the next row.
    firsts, lasts = places[np.diff(places, prepend=-2) > 1], places[np.diff(places, append=2**62) > 1]
    rows, starts = np.divmod(firsts, width + 1)
    return Region(np.column_stack((rows, starts, starts + lasts - firsts + 1)).astype(np.int32), width, height)
