"""Deformed copies of samples, so that a few samples teach a font that bears real print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core import FilterError, Hint, Range, Region, filter
from glyphwire_filters.ocr.samples import CharacterSample
from glyphwire_filters.ocr.settings import check_ranges

MOST_SAMPLES = 500_000
_LARGEST = 96  # A larger glyph is shrunk to this many pixels first: more would cost time and teach nothing.


@dataclass(frozen=True)
class SampleVariation:
    """The most that a variant differs from its sample."""

    rotation: Annotated[float, Range(0, 180), "Degrees each way."] = 4.0
    shear: Annotated[float, Range(0, 45), "Degrees each way."] = 6.0
    dilation: Annotated[float, Range(0, 2), "As a share of the stroke's width."] = 0.5
    erosion: Annotated[float, Range(0, 0.9), "As a share of the stroke's width."] = 0.35
    noise: Annotated[float, Range(0, 1), "Roughens the outline."] = 0.3

    def __post_init__(self) -> None:
        check_ranges(self)


def variants_of(
    sample: CharacterSample, count: int, variation: SampleVariation, random: np.random.Generator
) -> list[CharacterSample]:
    """Each variant lies in a small picture of its own, at the sample's scale."""
    if not count or (box := sample.region.box) is None:
        return [sample] * count
    zoom = min(1.0, _LARGEST / max(box.width, box.height))
    size = max(1, round(box.width * zoom)), max(1, round(box.height * zoom))
    ink = cv2.resize(sample.region.patch(box).astype(np.float32), size, interpolation=cv2.INTER_AREA)
    depth, stroke = _depth(np.pad(ink >= 0.5 * ink.max(), 8))
    place, variants = sample.line, []
    for _ in range(count):
        mask = _deformed(depth, stroke, variation, random)
        if zoom < 1:
            mask = cv2.resize(mask, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_NEAREST)
        shift = len(mask) / 2 - (box.y + box.height / 2) + random.normal(0, 0.02 * place.line_height)
        variant = CharacterSample(
            Region.from_mask(mask), sample.character, place._replace(line_top=place.line_top + shift)
        )
        variants.append(variant if mask.any() else sample)
    return variants


def _depth(ink: np.ndarray) -> tuple[np.ndarray, float]:
    """How far each pixel lies inside the ink (negative outside), and the width of a stroke."""
    inside, outside = (cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 3) for side in (ink, ~ink))
    return np.where(ink, inside - 0.5, 0.5 - outside), max(1.0, 4 * (float(inside[ink].mean()) - 0.5))


def _deformed(depth: np.ndarray, stroke: float, variation: SampleVariation, random: np.random.Generator) -> np.ndarray:
    turn, shear, stretch = random.uniform(-1, 1, 3) * (variation.rotation, variation.shear, variation.shear / 100)
    matrix = cv2.getRotationMatrix2D((0, 0), turn, 1)
    matrix[:, :2] = matrix[:, :2] @ [[1 + stretch, math.tan(math.radians(shear))], [0, 1]]
    old_size = np.array(depth.shape[::-1])
    size = np.ceil(np.abs(matrix[:, :2]) @ old_size).astype(int)
    matrix[:, 2] = (size - 1) / 2 - matrix[:, :2] @ (old_size - 1) / 2 + random.uniform(-0.5, 0.5, 2)
    warped = cv2.warpAffine(depth, matrix, size.tolist(), borderValue=-100)
    if variation.noise:
        grain = random.standard_normal(np.ceil(size[::-1] / max(stroke, 1.5)).astype(int), np.float32)
        warped += cv2.resize(grain, size.tolist()) * (0.4 * stroke * random.uniform(0, variation.noise))
    return (warped > stroke / 2 * random.uniform(-variation.dilation, variation.erosion)).view(np.uint8)


def check_sample_count(count: int, parameter: str) -> None:
    if count > MOST_SAMPLES:
        raise FilterError(f"that makes {count:,} samples; at most {MOST_SAMPLES:,} are allowed", parameter)


@filter("MakeCharacterVariants", keywords=("augment", "deform", "rotate", "shear", "dilate", "erode", "noise"))
def make_character_variants(
    character_samples: Sequence[CharacterSample],
    count: Annotated[int, Range(0, 1000), Hint.MAIN, "How many variants of each sample."] = 8,
    variation: SampleVariation = SampleVariation(),
    seed: Annotated[int, Range(0, 2**32 - 1)] = 0,
) -> Sequence[CharacterSample]:
    """Make turned, sheared, bolder, thinner and rougher copies of samples, to see what a variation does.

    Give a TrainOcr filter the samples themselves: it makes its own variants, after it has held some samples out.
    """
    check_sample_count(count * len(character_samples), "count")
    random = np.random.default_rng(seed)
    return [variant for sample in character_samples for variant in variants_of(sample, count, variation, random)]
