"""The same work by another library, or by the bare call that a filter wraps. Each takes the filter's inputs by name."""

import re
import statistics

import cv2
import numpy as np
import zxingcpp
from skimage import filters, measure
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from tests.benchmarks.pictures import CASES
from tests.locate import scenes


def _on_image(call):
    return lambda image=None, image1=None, **_: call(image1 if image is None else image)


def _on_mask(call):
    """The peer is given its byte mask for nothing."""
    masks = {}

    def peer(region=None, region1=None, **_):
        region = region or region1
        if id(region) not in masks:
            masks.clear()
            masks[id(region)] = region, np.asarray(region, np.uint8)
        return call(masks[id(region)][1])

    return peer


def _turned(image):
    matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), -7, 1)
    return cv2.warpAffine(image, matrix, image.shape[::-1], flags=cv2.INTER_NEAREST)


def _undistorted(image):
    height, width = image.shape
    camera = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]])
    return cv2.undistort(image, camera, np.array([0.05, 0.01, 0, 0]))


def _polar(image, circle, scan_width, **_):
    size = int(scan_width or circle.radius), int(2 * np.pi * circle.radius)
    return cv2.warpPolar(image, size, circle.centre, circle.radius, cv2.INTER_LINEAR)


def _morphology(operation):
    return lambda picture: cv2.morphologyEx(picture, operation, np.ones((3, 3), np.uint8))


def _profile(image, scan_path, **_):
    return measure.profile_line(image, scan_path.points[0][::-1], scan_path.points[-1][::-1], linewidth=5)


_PATCH = scenes.template_picture()[50:250, 50:250]
_ON_IMAGE = {name: case.bare for name, case in CASES.items() if case.bare and name != "ThresholdImage"} | {
    "AddImages": lambda image: cv2.add(image, image),
    "AverageChannels": lambda image: cv2.transform(image, np.full((1, 3), 1 / 3)),
    "BlendImages": lambda image: cv2.addWeighted(image, 0.5, image, 0.5, 0),
    "CalibrateCamera_Chessboard": lambda image: cv2.findChessboardCornersSB(image, (9, 6)),
    "CloseImage": _morphology(cv2.MORPH_CLOSE),
    "ConvertPixelType": lambda image: cv2.convertScaleAbs(image, alpha=1 / 257),
    "DivideImages": lambda image: cv2.divide(image, image),
    "ErodeImage": _morphology(cv2.MORPH_ERODE),
    "GradientMagnitudeImage": lambda image: cv2.magnitude(*(cv2.Sobel(image, cv2.CV_32F, x, 1 - x) for x in (0, 1))),
    "HsvToRgb": lambda image: cv2.cvtColor(image, cv2.COLOR_HSV2RGB_FULL),
    "ImageProjection": lambda image: cv2.reduce(image, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F),
    "MaxChannels": lambda image: np.maximum.reduce(cv2.split(image)),
    "OpenImage": _morphology(cv2.MORPH_OPEN),
    "PadImage": lambda image: cv2.copyMakeBorder(image, 10, 10, 10, 10, cv2.BORDER_CONSTANT),
    "ReadMultipleCodes": zxingcpp.read_barcodes,
    "ReadSingleCode": zxingcpp.read_barcodes,
    "RectifyImage": _undistorted,
    "SelectChannel": lambda image: cv2.extractChannel(image, 0),
    "ThresholdImage": lambda image: cv2.threshold(image, 0, 255, cv2.THRESH_OTSU),
    "ThresholdToRegion": lambda image: cv2.threshold(image, 0, 255, cv2.THRESH_OTSU),
    "ThresholdToRegion_Color": lambda image: cv2.inRange(image, (0, 0, 0), (99, 99, 99)),
    "ThresholdToRegion_Dynamic": lambda image: cv2.adaptiveThreshold(image, 1, 0, cv2.THRESH_BINARY, 21, 5),
    "ThresholdToRegion_HSV": lambda image: cv2.inRange(cv2.cvtColor(image, cv2.COLOR_RGB2HSV), (0, 0, 0), (99, 99, 99)),
    "ThresholdToRegion_Hysteresis": lambda image: filters.apply_hysteresis_threshold(image, 118, 128),
    "ThresholdToRegion_Sauvola": lambda image: image < filters.threshold_sauvola(image, 31),
    **{
        f"Locate{count}_{method}": lambda image: cv2.matchTemplate(image, _PATCH, cv2.TM_CCOEFF_NORMED)
        for count in ("SingleObject", "MultipleObjects")
        for method in ("Edges", "NCC")
    },
}
_ON_MASK = {
    "CloseRegion": _morphology(cv2.MORPH_CLOSE),
    "DilateRegion": _morphology(cv2.MORPH_DILATE),
    "ErodeRegion": _morphology(cv2.MORPH_ERODE),
    "OpenRegion": _morphology(cv2.MORPH_OPEN),
    "FillRegionHoles": lambda mask: cv2.floodFill(mask.copy(), None, (0, 0), 2),
    "RegionBoundingRectangle": lambda mask: cv2.minAreaRect(cv2.findNonZero(mask)),
    "RegionContours": lambda mask: cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE),
    "RegionConvexHull": lambda mask: cv2.convexHull(cv2.findNonZero(mask)),
    "RegionHuMoments": lambda mask: cv2.HuMoments(cv2.moments(mask, binaryImage=True)),
    "RegionNumberOfHoles": measure.euler_number,
    "RegionUnion": lambda mask: cv2.bitwise_or(mask, mask),
    "ResizeRegion": lambda mask: cv2.resize(mask, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "RotateRegion": _turned,
    "ShearRegion": _turned,
    "SplitRegionIntoBlobs": cv2.connectedComponents,
}
PEERS = {
    **{name: _on_image(call) for name, call in _ON_IMAGE.items()},
    **{name: _on_mask(call) for name, call in _ON_MASK.items()},
    "Average": lambda values: statistics.fmean(values),
    "CompareGoldenTemplate": lambda image, golden_image, **_: cv2.absdiff(
        *(cv2.dilate(cv2.GaussianBlur(each, (3, 3), 0), None) for each in (image, golden_image))
    ),
    "FitCircleToPoints": lambda points, **_: measure.CircleModel.from_estimate(np.array(points)),
    "FitSegmentToPoints": lambda points, **_: cv2.fitLine(np.float32(points), cv2.DIST_HUBER, 0, 0.01, 0.01),
    "ImagePolarTransform": _polar,
    "LoadImage": lambda file, **_: cv2.imread(str(file), cv2.IMREAD_UNCHANGED),
    "MLP_Train": lambda vectors, answers, **_: MLPClassifier(
        (32,), batch_size=min(max(32, len(vectors) // 50), 256), max_iter=40, tol=0
    ).fit(vectors, answers),
    "Median": lambda values: statistics.median(values),
    "RegexFindAll": lambda string, pattern: re.findall(pattern, string),
    "RegexReplace": lambda string, pattern, replacement: re.sub(pattern, replacement, string),
    "SVM_Train": lambda vectors, answers, **_: SVC(C=10).fit(vectors, answers),
    "SaveImage": lambda image, file, **_: cv2.imwrite(str(file), image),
    "ScanMultipleEdges": _profile,
    "ScanSingleEdge": _profile,
    "StandardDeviation": lambda values: np.std(values),
}
