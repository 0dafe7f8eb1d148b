"""Picture filters through the engine, beside the bare library call: time and peak memory.

    python -m tests.benchmarks.pictures [--megapixels 0.3 5 20] [--depth uint8] [FILTER ...]

Times are the least of several alternating runs, on one thread. Memory is the peak of the arrays that
NumPy and OpenCV hand out, the result included; OpenCV's private buffers are not seen.
"""

import argparse
import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import scipy.fft
import scipy.signal
from skimage.restoration import denoise_wavelet

import glyphwire
from glyphwire_filters.core.registry import find_filter
from tests.image.pictures import WHITE, at_depth, print_on_paper

BOX_3, BOX_15 = np.ones((3, 3), np.uint8), np.ones((15, 15), np.uint8)
GAMMA = (np.linspace(0, 1, 256) ** 0.5 * 255).round().astype(np.uint8)


class Case(NamedTuple):
    bare: Callable | None = None  # For 8 bits. None where no single library call does the job.
    parameters: dict | None = None
    colour: bool = False


def turned(image):
    matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), -7, 1)
    return cv2.warpAffine(image, matrix, image.shape[1::-1])


CASES = {
    "ConvertToGrey": Case(lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), colour=True),
    "SplitChannels": Case(cv2.split, colour=True),
    "RgbToHsv": Case(lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL), colour=True),
    "NegateImage": Case(cv2.bitwise_not),
    "CorrectGamma": Case(lambda image: cv2.LUT(image, GAMMA)),
    "NormalizeImage": Case(lambda image: cv2.normalize(image, None, 0, 255, cv2.NORM_MINMAX)),
    "ImageHistogram": Case(lambda image: cv2.calcHist([image], [0], None, [256], [0, 256])),
    "ImageStatistics": Case(lambda image: (cv2.meanStdDev(image), cv2.minMaxLoc(image))),
    "EqualizeImageHistogram": Case(cv2.equalizeHist),
    "EqualizeImageHistogram_Adaptive": Case(lambda image: cv2.createCLAHE(2, (8, 8)).apply(image)),
    "DifferenceImage": Case(lambda image: cv2.absdiff(image, image)),
    "SelectThresholdValue": Case(lambda image: cv2.threshold(image, 0, 255, cv2.THRESH_OTSU)),
    "ThresholdImage": Case(lambda image: cv2.threshold(image, 128, 255, cv2.THRESH_BINARY), {"inThreshold": 128}),
    "ThresholdImage_Adaptive": Case(
        lambda image: cv2.adaptiveThreshold(image, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 31, 11)
    ),
    "SmoothImage_Mean": Case(lambda image: cv2.blur(image, (3, 3))),
    "SmoothImage_Gauss": Case(lambda image: cv2.GaussianBlur(image, (7, 7), 1)),
    "SmoothImage_Median": Case(lambda image: cv2.medianBlur(image, 3)),
    "DilateImage": Case(lambda image: cv2.dilate(image, BOX_3)),
    "TopHatImage": Case(lambda image: cv2.morphologyEx(image, cv2.MORPH_TOPHAT, BOX_15)),
    "GradientImage": Case(lambda image: cv2.Sobel(image, cv2.CV_32F, 1, 0, scale=1 / 1020)),
    "SharpenImage": Case(lambda image: cv2.addWeighted(image, 2, cv2.GaussianBlur(image, (11, 11), 1.5), -1, 0)),
    "ResizeImage": Case(
        lambda image: cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), {"inScale": 0.5}
    ),
    "MirrorImage": Case(lambda image: cv2.flip(image, 1)),
    "RotateImage": Case(turned, {"inAngle": 7, "inSizeMode": "preserve"}),
    "SmoothImage_Wiener": Case(lambda image: scipy.signal.wiener(image.astype(np.float32), 5)),
    "SmoothImage_Wavelet": Case(
        lambda image: denoise_wavelet(image.astype(np.float32), wavelet="sym4", wavelet_levels=3)
    ),
    "FourierTransform": Case(lambda image: scipy.fft.rfft2(image.astype(np.float32))),
    **dict.fromkeys(
        (
            "GradientMagnitudeImage",
            "NormalizeLocalBrightness",
            "RemoveBackground",
            "RemoveScanBorders",
            "DetectSkewAngle",
            "DeskewImage",
        ),
        Case(),
    ),
}


def through_engine(name, parameters):
    spec = find_filter(name)
    wires = {f"node.{port.name}": "inputs.image" for port in spec.inputs if port.name.startswith("inImage")}
    body = {
        "nodes": {"node": {"filter": name, "parameters": parameters or {}}},
        "wires": wires | {"outputs.result": f"node.{spec.outputs[0].name}"},
    }
    main = {"inputs": {"image": {"type": "Image"}}, "outputs": {"result": {}}, "body": body}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "one.gwproj")).write_text(json.dumps({"format": 1, "graphs": {"Main": main}}))
        program = glyphwire.load(path)
    return lambda image: program.run(image=image)


def least_ms(calls, image):
    times, deadline = [[] for _ in calls], time.perf_counter() + 0.25
    while len(times[0]) < 2 or time.perf_counter() < deadline:
        for call, taken in zip(calls, times, strict=True):
            start = time.perf_counter()
            call(image)
            taken.append(time.perf_counter() - start)
    return [min(taken) * 1e3 for taken in times]


def peak_in_pictures(call, image):
    tracemalloc.start()
    call(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / image.nbytes


def page(megapixels, depth):
    height = round((megapixels * 1e6 * 3 / 4) ** 0.5 / 6) * 6
    tile = print_on_paper((105, 320))
    tile = at_depth(tile + np.random.default_rng(0).normal(0, 0.02, tile.shape), depth)
    return np.pad(tile, ((0, height - 105), (0, height * 4 // 3 - 320)), "wrap")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filters", nargs="*", default=CASES)
    parser.add_argument("--megapixels", nargs="+", type=float, default=[0.3, 5, 20])
    parser.add_argument("--depth", choices=WHITE, default="uint8", help="the library is compared in 8 bits only")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for megapixels in arguments.megapixels:
        grey = page(megapixels, arguments.depth)
        print(f"\n{f'{megapixels} MP':33}      ms  peak/picture   bare ms  time/bare  peak/bare")
        for name in arguments.filters:
            bare, parameters, colour = CASES[name]
            image = cv2.merge((grey, grey, grey[::-1])) if colour else grey
            calls = [through_engine(name, parameters), *([bare] if bare and arguments.depth == "uint8" else [])]
            times, peaks = least_ms(calls, image), [peak_in_pictures(call, image) for call in calls]
            beside = (
                f"{times[1]:10.2f}{times[0] / times[1]:11.2f}{peaks[0] / max(peaks[1], 0.01):11.2f}"
                if times[1:]
                else ""
            )
            print(f"{name:33}{times[0]:8.2f}{peaks[0]:14.1f}{beside}", flush=True)


if __name__ == "__main__":
    main()
