"""A picture as waves."""

from dataclasses import dataclass, field, replace
from typing import Annotated

import cv2
import numpy as np

from glyphwire_filters.core.declaration import filter
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.image import Image, to_grey
from glyphwire_filters.core.spec import Range
from glyphwire_filters.image.channels import PixelDepth
from glyphwire_filters.image.levels import at_depth, check_finite
from glyphwire_filters.image.limits import check_size


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The Fourier transform of a grey picture with a mirrored margin. Only the half that is not redundant is held."""

    width: int
    height: int
    margin: int
    waves: np.ndarray = field(repr=False)
    padded_width: int = field(repr=False)
    depth: str = field(repr=False)

    def __post_init__(self) -> None:
        rows, columns = self.waves.shape
        fits = 0 < self.width <= self.padded_width - self.margin and 0 < self.height <= rows - self.margin
        is_whole = columns == self.padded_width // 2 + 1 and self.waves.dtype == np.complex64
        if not (fits and is_whole and self.margin >= 0 and self.depth in tuple(PixelDepth)):
            raise ValueError("a spectrum's waves do not fit its picture")


@filter("FourierTransform", keywords=("fft", "frequency", "spectrum"))
def fourier_transform(
    image: Image,
    margin: Annotated[
        int, Range(0, 2000), "Mirrored round the picture, so that filtering does not mix opposite edges."
    ] = 48,
) -> Spectrum:
    """Take a picture's brightness apart into waves, to filter them by length."""
    import scipy.fft

    check_finite(image)
    height, width = image.shape[:2]
    check_size(width + 2 * margin, height + 2 * margin, "margin")
    # With a margin the size is free, and sizes with small factors are several times faster.
    below, right = (
        cv2.getOptimalDFTSize(side + 2 * margin) - side - margin if margin else 0 for side in (height, width)
    )
    padded = cv2.copyMakeBorder(to_grey(image), margin, below, margin, right, cv2.BORDER_REFLECT)
    padded = padded.astype(np.float32, copy=False)
    return Spectrum(width, height, margin, scipy.fft.rfft2(padded), padded.shape[1], image.dtype.name)


@filter("InverseFourierTransform", keywords=("ifft", "frequency", "spectrum"))
def inverse_fourier_transform(spectrum: Spectrum) -> Image:
    """Put waves together again, as a grey picture of the first one's size and depth."""
    import scipy.fft

    padded = scipy.fft.irfft2(spectrum.waves, (len(spectrum.waves), spectrum.padded_width))
    values = padded[spectrum.margin :, spectrum.margin :][: spectrum.height, : spectrum.width]
    return at_depth(values, np.dtype(spectrum.depth))


@filter("FrequencyDomain_FilterFrequencies", keywords=("high pass", "low pass", "band pass", "damp", "uneven light"))
def frequency_domain_filter_frequencies(
    spectrum: Spectrum,
    max_period: Annotated[
        float | None, Range(2, 100_000), "Waves this many pixels long are halved, longer ones damped. Auto: none."
    ] = 100.0,
    min_period: Annotated[
        float | None, Range(2, 100_000), "Waves this many pixels long are halved, shorter ones damped. Auto: none."
    ] = None,
) -> Spectrum:
    """Damp slow changes such as uneven light, or fast ones such as grain. The mean brightness stays.

    The cut is Gaussian, so that no ripples appear beside strokes.
    """
    if max_period and min_period and min_period >= max_period:
        raise FilterError(f"it must be below the longest period, {max_period:g}", "min_period")
    down, across = np.fft.fftfreq(len(spectrum.waves)), np.fft.rfftfreq(spectrum.padded_width)

    def low_pass(period: float) -> np.ndarray:
        return np.outer(*(np.exp2(-((side * period) ** 2)).astype(np.float32) for side in (down, across)))

    waves = spectrum.waves * (1 - low_pass(max_period)) if max_period else spectrum.waves.copy()
    if min_period:
        waves *= low_pass(min_period)
    waves[0, 0] = spectrum.waves[0, 0]
    return replace(spectrum, waves=waves)


@filter("FrequencyDomain_ModulusImage", keywords=("spectrum", "magnitude", "show", "fft"))
def frequency_domain_modulus_image(spectrum: Spectrum) -> Image:
    """Show the waves' strengths on a logarithmic scale, with the slowest in the middle."""
    half = cv2.normalize(np.log1p(np.abs(spectrum.waves)), None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    opposite = np.roll(half[::-1, spectrum.padded_width - half.shape[1] : 0 : -1], 1, axis=0)
    return np.fft.fftshift(np.hstack((half, opposite)))
