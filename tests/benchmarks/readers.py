"""The deep reader beside RapidOCR, on generated lines.

python -m tests.benchmarks.readers
"""

import statistics
import time

import cv2
import numpy as np
from rapidocr import RapidOCR

from glyphwire_filters import detect_text, read_text_deep
from tests.readers.printing import printed

LINES = ("7", "LOT 4471-B", "Store below 25 degrees, away from light and out of the reach of children.")


def median_ms(function, picture):
    times = []
    for _ in range(11):
        start = time.perf_counter()
        function(picture)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def compare(title, ours, theirs, grey):
    own, peer = (median_ms(function, np.dstack([grey] * 3)) for function in (ours, theirs))
    print(f"{title:<28}{own:8.1f} ms   RapidOCR {peer:8.1f} ms   {peer / own:.1f}x")


def read_frame(frame):
    return [read_text_deep(frame, line) for line in detect_text(frame).lines]


def main():
    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": cv2.getNumThreads()}
    peer = RapidOCR(params={"Global.log_level": "critical", **threads})
    for text in LINES:
        title = f"a line of {len(text)} characters"
        compare(title, read_text_deep, lambda line: peer(line, use_det=False, use_cls=False), printed(text))
    frame = np.pad(printed("\n".join(LINES)), ((280, 280), (60, 60)), constant_values=225)
    compare("a frame of three lines", read_frame, lambda frame: peer(frame, use_det=True, use_cls=False), frame)


if __name__ == "__main__":
    main()
