"""Evens out light."""

from typing import Annotated

import cv2

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.geometry import CoordinateSystem
from glyphwire_filters.core.image import Image, full_scale, to_grey
from glyphwire_filters.core.mask import Roi
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.arithmetic import divided
from glyphwire_filters.image.levels import to_rgb
from glyphwire_filters.image.morphology import MarkShade, close_image, open_image
from glyphwire_filters.image.parts import in_roi
from glyphwire_filters.image.smoothing import box_mean


@filter("NormalizeLocalBrightness", keywords=("normalise", "uneven light", "shadow", "shading", "vignette"))
def normalize_local_brightness(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    radius: Annotated[int, Range(1, 1000), "Of the window: a character's height or more."] = 30,
    target_mean: Annotated[float | None, Range(0, 65535), "Auto: 70% of white."] = None,
) -> Image:
    """Divide each pixel by the brightness around it, so that one threshold fits light and shadow alike."""
    target = 0.7 * full_scale(image) if target_mean is None else target_mean

    def normalise(part: Image) -> Image:
        mean = box_mean(to_grey(part), radius, radius)
        return divided(part, mean if part.ndim == 2 else to_rgb(mean), target)

    return in_roi(normalise, roi, roi_alignment, image, reach=radius)


@filter("RemoveBackground", keywords=("shadow", "stain", "uneven light", "whiten", "flatten", "rolling ball"))
def remove_background(
    image: Image,
    roi: Roi | None = None,
    roi_alignment: CoordinateSystem | None = None,
    marks: Annotated[MarkShade, "Dark marks end up on white, bright ones on black."] = MarkShade.DARK,
    radius: Annotated[int, Range(1, 200), "More than half the width of the thickest stroke."] = 15,
) -> Image:
    """Remove shadows, stains and the colour of the paper, even where they have sharp edges."""

    def remove(part: Image) -> Image:
        calm = box_mean(part, 1, 1)  # Else the background would ride on the peaks of the noise.
        if marks == MarkShade.BRIGHT:  # Glow and reflections add to a display's light, where a shadow multiplies.
            return cv2.subtract(part, open_image(calm, radius_x=radius))
        return divided(part, close_image(calm, radius_x=radius), full_scale(part))

    return in_roi(remove, roi, roi_alignment, image, reach=2 * radius + 1)
