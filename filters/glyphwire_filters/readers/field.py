"""The part of a picture that a reader is asked to read, and the way back for its boxes."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Box, CoordinateSystem, Hint, Image, Rectangle, Transform
from glyphwire_filters.transform.crop import crop_image_to_rectangle

FieldRoi: TypeAlias = Annotated[Rectangle | None, Hint.MAIN, "The box around the text. Auto: the whole picture."]


class TextField(NamedTuple):
    image: Image
    transform: Transform | None

    @staticmethod
    def of(image: Image, roi: Rectangle | None, alignment: CoordinateSystem | None) -> "TextField":
        if roi is None:
            return TextField(image, None)
        return TextField(*crop_image_to_rectangle(image, roi, alignment))

    def boxes(self, edges: npt.ArrayLike) -> list[Box]:
        """The upright boxes in the whole picture, for rows of left, top, right and bottom in the field."""
        placed = edges_in_source(edges, self.transform).round().astype(int)
        placed[:, 2:] -= placed[:, :2]
        return list(map(Box._make, placed.tolist()))


def edges_in_source(edges: npt.ArrayLike, transform: Transform | None) -> npt.NDArray[np.float64]:
    """Rows of left, top, right and bottom, as those of upright boxes in the picture that the transform leads to."""
    corners = np.asarray(edges, np.float64).reshape(-1, 4)[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
    placed = (transform.to_source(corners) if transform else corners).reshape(-1, 4, 2)
    return np.hstack((placed.min(axis=1), placed.max(axis=1)))
