"""What the two display networks take and give. resources/scripts/displays trains them to this contract."""

from functools import cache
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Image, shipped

FINDER = "resources/models/display_finder.onnx"
"""For each cell of a frame: the logit of "on a row of digits", and that row's offset in y, log height and slope."""
FRAME_SIDE = 256
CELL = 8
USUAL_HEIGHT = 24  # The finder's heights are relative to this, and its offsets to the row's height.

READER = "resources/models/display_reader.onnx"
"""For each column of a strip: the logits of "nothing" and of each character of ALPHABET."""
ALPHABET = "0123456789.-:"
STRIP_HEIGHT = 32
DIGIT_HEIGHT = 22
COLUMN = 4


def network_input(grey: Image) -> npt.NDArray[np.float32]:
    """Two planes: the picture, and its detail at even contrast, which brings out dim digits beside a bright panel."""
    plane = grey.astype(np.float32)
    plane -= plane.mean()
    plane /= plane.std() + 2
    detail = plane - cv2.blur(plane, (9, 9))
    detail /= cv2.blur(np.abs(detail), (13, 13)) + 1 / (float(grey.std()) + 2)
    return np.stack((plane, detail))


def run_network(file: str, pictures: list[Image]) -> npt.NDArray[np.float32]:
    """The network's output for each of some 8-bit grey pictures of one size."""
    return _session(file).run(None, {"pictures": np.stack([network_input(picture) for picture in pictures])})[0]


@cache
def _session(file: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A run takes a millisecond: threads would cost more than they save.
    return onnxruntime.InferenceSession(shipped(file), options, providers=["CPUExecutionProvider"])
