"""Region filters through the engine, beside OpenCV on byte masks and scikit-image's Sauvola: time and peak memory.

    python -m tests.benchmarks.regions [--megapixels 0.3 5 20] [FILTER ...]

Each cell is how many times faster Glyphwire is, and its peak memory in 8-bit pictures. A filter gets its region as a
threshold gives it, so one that needs runs pays for making them. Times and memory are measured as in pictures.py.
"""

import argparse
from itertools import starmap

import cv2
import numpy as np
from skimage.filters import threshold_sauvola

from glyphwire_filters import threshold_to_region
from glyphwire_filters.core.registry import find_filter
from glyphwire_filters.region.packed import PackedRegion
from tests.benchmarks.pictures import least_ms, page, peak_in_pictures, through_engine
from tests.engine.building import graph, node, program


def morphology(operation, kernel, radius):
    shape = {"box": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE, "cross": cv2.MORPH_CROSS}[kernel]
    element = cv2.getStructuringElement(shape, (2 * radius + 1,) * 2)
    return lambda mask, _: cv2.morphologyEx(mask, operation, element), {"inKernel": kernel, "inRadiusX": radius}


def outer_points(mask):
    return np.vstack(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(mask, _):
    outside = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(outside, None, (0, 0), 255)
    return mask | ~outside[1:-1, 1:-1]


# By label: OpenCV's way with two masks, and the filter's parameters.
REGION_CASES = {
    "DilateRegion box 1": morphology(cv2.MORPH_DILATE, "box", 1),
    "DilateRegion box 15": morphology(cv2.MORPH_DILATE, "box", 15),
    "ErodeRegion cross 1": morphology(cv2.MORPH_ERODE, "cross", 1),
    "OpenRegion box 2": morphology(cv2.MORPH_OPEN, "box", 2),
    "CloseRegion ellipse 5": morphology(cv2.MORPH_CLOSE, "ellipse", 5),
    "FillRegionHoles": (filled, {}),
    "RegionUnion": (cv2.bitwise_or, {}),
    "RegionIntersection": (cv2.bitwise_and, {}),
    "RegionDifference": (cv2.subtract, {}),
    "RegionComplement": (lambda mask, _: cv2.bitwise_not(mask), {}),
    "SplitRegionIntoBlobs": (lambda mask, _: cv2.connectedComponents(mask), {}),
    "RegionArea": (lambda mask, _: cv2.countNonZero(mask), {}),
    "RegionBoundingBox": (lambda mask, _: cv2.boundingRect(mask), {}),
    "RegionMassCenter": (lambda mask, _: cv2.moments(mask, True), {}),
    "RegionOrientation": (lambda mask, _: cv2.moments(mask, True), {}),
    "RegionHuMoments": (lambda mask, _: cv2.HuMoments(cv2.moments(mask, True)), {}),
    "RegionConvexity": (lambda mask, _: cv2.contourArea(cv2.convexHull(outer_points(mask))), {}),
    "RegionBoundingRectangle": (lambda mask, _: cv2.minAreaRect(outer_points(mask)), {}),
    "RegionNumberOfHoles": (lambda mask, _: cv2.connectedComponents(~mask, connectivity=4), {}),
}
PICTURE_CASES = {
    "ThresholdToRegion": (lambda image: cv2.threshold(image, 128, 255, cv2.THRESH_BINARY), {"inMinValue": 129}),
    "ThresholdToRegion_Dynamic": (
        lambda image: cv2.adaptiveThreshold(image, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 10),
        {"inMaxRelativeValue": -10},
    ),
    "ThresholdToRegion_Sauvola 15": (lambda image: image <= threshold_sauvola(image, 31), {"inRadius": 15}),
    "ThresholdToRegion_Sauvola 150": (lambda image: image <= threshold_sauvola(image, 301), {"inRadius": 150}),
    "ThresholdToRegion_Page (beside Sauvola)": (lambda image: image <= threshold_sauvola(image, 31), {}),
}


def scenes(text):
    random, parts = np.random.default_rng(0), np.zeros_like(text)
    for x, y, radius in random.integers((0, 0, 3), (*text.shape[::-1], 40), (text.size // 25_000, 3)).tolist():
        cv2.circle(parts, (x, y), radius, 255, -1)
    noise = random.integers(0, 2, text.shape, np.uint8) * 255
    return np.asarray(threshold_to_region(text)) * np.uint8(255), parts, noise


def on_regions(name, parameters):
    spec = find_filter(name)
    ports = [port.name for port in spec.inputs if port.name.startswith("inRegion")]
    measured = node(name, **parameters, **{port: f"@inputs.{port}" for port in ports})
    loaded = program(graph(dict.fromkeys(ports, "Region"), {"result": f"it.{spec.outputs[0].name}"}, it=measured))
    return lambda *regions: loaded.run(**dict(zip(ports, regions, strict=False)))


def cell(ours, peer, picture):
    ours(picture)  # Compiles.
    own_ms, peer_ms = least_ms([ours, peer], picture)
    return f"{own_ms:9.3f} ms {peer_ms / own_ms:6.1f}x {peak_in_pictures(ours, picture):4.1f}"


def region_cell(run, peer, mask):
    other = np.roll(mask, (3, 5), (0, 1))
    regions = [threshold_to_region(picture, min_value=1) for picture in (mask, other)]
    parts = [(region.words, region.window, region.width, region.height) for region in regions]
    # New regions each time, since a region keeps the runs that were made for it.
    return cell(lambda _: run(*starmap(PackedRegion, parts)), lambda mask: peer(mask, other), mask)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filters", nargs="*")
    parser.add_argument("--megapixels", nargs="+", type=float, default=[0.3, 5, 20])
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for megapixels in arguments.megapixels:
        text = page(megapixels, "uint8")
        masks = scenes(text)
        print(f"\n{f'{megapixels} MP':40}{'text':>25}{'parts':>25}{'noise':>25}")
        for label, (peer, parameters) in (PICTURE_CASES | REGION_CASES).items():
            name = label.split()[0]
            if name in (arguments.filters or [name]):
                if label in PICTURE_CASES:
                    cells = [cell(through_engine(name, parameters), peer, text)]
                else:
                    cells = [region_cell(on_regions(name, parameters), peer, mask) for mask in masks]
                print(f"{label:40}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
