"""The pixel contract: a picture is a NumPy array, grey or RGB, 8-bit, 16-bit or float."""

from typing import Any, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.errors import FilterError

Image: TypeAlias = npt.NDArray[Any]

_FULL_SCALE = {np.dtype(np.uint8): 255.0, np.dtype(np.uint16): 65535.0, np.dtype(np.float32): 1.0}


def checked_image(image: object, parameter: str | None = None) -> Image:
    """The picture in one of the three depths, or an error that says why it is no picture."""
    if not isinstance(image, np.ndarray):
        raise FilterError(f"expected a picture (a NumPy array), got {type(image).__name__}", parameter)
    if image.ndim != 2 and image.shape[2:] != (3,):
        if image.shape[2:] != (1,):
            raise FilterError(f"a picture is height × width, or height × width × 3; got {image.shape}", parameter)
        image = image[..., 0]
    if not image.size:
        raise FilterError("the picture is empty", parameter)
    if image.dtype in _FULL_SCALE:
        return image
    if image.dtype.kind == "f":
        return image.astype(np.float32)
    raise FilterError(f"a picture's pixels are uint8, uint16 or float; got {image.dtype}", parameter)


def full_scale(image: Image) -> float:
    """The value of white: 255, 65535, or 1 for a float picture."""
    return _FULL_SCALE[image.dtype]


def to_grey(image: Image) -> Image:
    """A colour picture's luma, at the same depth. A grey picture comes back as it is."""
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def to_uint8(image: Image) -> Image:
    """The picture in 8 bits, for code that takes no other depth.

    A deeper picture is stretched over the values that it uses, since cameras put 10 or 12 bits in 16.
    """
    if image.dtype == np.uint8:
        return image
    finite = np.nan_to_num(image, posinf=0, neginf=0) if image.dtype.kind == "f" else image
    darkest, brightest = min(float(finite.min()), 0.0), float(finite.max())
    scale = 255 / ((brightest - darkest) or 1)
    return cv2.convertScaleAbs(finite, alpha=scale, beta=-darkest * scale)
