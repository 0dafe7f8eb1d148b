"""Pictures of any depth and size, turned into the few pixels that a screen shows."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from glyphwire.gui.preview.viewport import Viewport
from glyphwire_filters.core.image import Image


class Levels(NamedTuple):
    """The values that are shown as black and as white."""

    black: float
    white: float

    def apply(self, image: Image) -> Image:
        if image.dtype == np.uint8 and self == (0, 255):
            return image
        scale = 255 / ((self.white - self.black) or 1)
        return cv2.addWeighted(image, scale, image, 0, -self.black * scale, dtype=cv2.CV_8U)


def to_qimage(pixels: Image) -> QImage:
    """A copy of 8-bit grey, RGB or RGBA pixels."""
    pixels = np.ascontiguousarray(pixels)
    formats = {(): "Format_Grayscale8", (3,): "Format_RGB888", (4,): "Format_RGBA8888"}
    layout = QImage.Format[formats[pixels.shape[2:]]]
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels[0].nbytes, layout).copy()


def value_range(image: Image) -> tuple[float, float]:
    """The least and the greatest finite value."""
    low, high = float(image.min()), float(image.max())
    if np.isfinite(low) and np.isfinite(high):
        return low, high
    finite = image[np.isfinite(image)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)


class Picture:
    """An image with its halvings, which are made when a view first needs them."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.height, self.width = image.shape[:2]
        self._halvings = [image]

    @cached_property
    def natural_levels(self) -> Levels:
        """16 bits are shown up to their brightest value, since cameras put 10 or 12 bits in 16."""
        if self.image.dtype == np.uint8:
            return Levels(0, 255)
        low, high = value_range(self.image)
        return Levels(min(low, 0), max(high, 1))

    def paint(self, painter: QPainter, viewport: Viewport, levels: Levels | None = None) -> None:
        """The work follows the size of the screen, not that of the picture."""
        screen = viewport.magnified(ratio := painter.device().devicePixelRatioF())
        corners = screen.to_screen([(0, 0), (self.width, self.height)])
        start, end = np.clip(np.round(corners), 0, (screen.width, screen.height)).astype(int)
        if (end <= start).any():
            return
        source = self._halving_for(screen.scale)
        shrink = np.array(source.shape[1::-1]) / (self.width, self.height)
        step, first = shrink / screen.scale, np.array(screen.to_picture(*(start + 0.5))) * shrink
        left, top = np.maximum(first - 1, 0).astype(int).clip(max=np.array(source.shape[1::-1]) - 1)
        right, bottom = (first + step * (end - start) + 2).astype(int)
        matrix = np.array([[step[0], 0, first[0] - left - 0.5], [0, step[1], first[1] - top - 0.5]])
        flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if screen.scale < 3 else cv2.INTER_NEAREST)
        size = (end - start).tolist()
        shown = cv2.warpAffine(source[top:bottom, left:right], matrix, size, None, flags, cv2.BORDER_REPLICATE)
        target = QRectF(*(start / ratio), *((end - start) / ratio))
        painter.drawImage(target, to_qimage((levels or self.natural_levels).apply(shown)))

    def _halving_for(self, scale: float) -> Image:
        depth = max(int(-np.log2(scale)), 0)
        while len(self._halvings) <= depth:
            last = self._halvings[-1]
            height, width = max(last.shape[0] // 2, 1), max(last.shape[1] // 2, 1)
            even = last[: 2 * height, : 2 * width]  # OpenCV is several times faster on an exact half.
            self._halvings.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._halvings[depth]
