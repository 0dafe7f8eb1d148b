"""Runs an ONNX network."""

import threading
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import FilterError, Image, to_uint8
from glyphwire_filters.core.threads import free_cores

Floats = npt.NDArray[np.float32]

_MOST_THREADS = 4  # A line is too small a job for more.


class Network:
    """A network from one batch of colour pictures to one array."""

    def __init__(self, graph: bytes) -> None:
        self._graph, self._sessions, self._lock = graph, dict[int, Any](), threading.Lock()
        session = self._session()
        inputs = session.get_inputs()
        if len(inputs) != 1 or len(inputs[0].shape) != 4:
            raise FilterError("the model is no PP-OCR network: it does not take one batch of pictures")
        self._input = inputs[0].name
        self.input_shape: list[Any] = inputs[0].shape
        self.metadata: dict[str, str] = session.get_modelmeta().custom_metadata_map

    def run(self, batch: Floats) -> Floats:
        session = self._session()
        try:
            return session.run(None, {self._input: batch})[0]
        except Exception as error:
            raise FilterError(f"the network cannot take this picture ({error})") from None

    def _session(self) -> Any:
        """A session's number of threads is fixed, so a line on its own and one of several need one each."""
        with self._lock:
            if (threads := min(free_cores(), _MOST_THREADS)) not in self._sessions:
                self._sessions[threads] = _new_session(self._graph, threads)
        return self._sessions[threads]


def _new_session(graph: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # Every line has another width.
    options.log_severity_level = 4
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Leave the cores to the next filter.
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower class.
        raise FilterError(f"the model is damaged, or is no ONNX network ({error})") from None


def resized(image: Image, width: int, height: int) -> Image:
    """The picture in 8 bits at this size, averaged where it shrinks so that thin strokes and dots survive."""
    interpolation = cv2.INTER_AREA if image.shape[0] > height else cv2.INTER_LINEAR
    return cv2.resize(to_uint8(image), (width, height), interpolation=interpolation)


def network_input(pictures: list[Image], width: int) -> Floats:
    """8-bit pictures of one height as PP-OCR takes them: BGR planes from -1 to 1, padded with 0 to this width."""
    batch = np.zeros((len(pictures), 3, len(pictures[0]), width), np.float32)
    for planes, picture in zip(batch, pictures, strict=True):
        channels = picture if picture.ndim == 2 else picture.transpose(2, 0, 1)[::-1]
        planes[:, :, : picture.shape[1]] = channels * np.float32(1 / 127.5) - 1
    return batch
