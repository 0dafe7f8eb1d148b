"""Accuracy and speed of template matching and edge scans, on generated scenes with known poses.

python -m tests.benchmarks.locate [accuracy] [absent] [edges] [speed]
"""

import statistics
import sys
import time

import cv2
import numpy as np

import glyphwire_filters as filters
from tests.locate import scenes

FRAME = (1280, 1024)
TEMPLATE = scenes.template_picture()
EDGES = filters.create_edge_model(TEMPLATE, scenes.TEMPLATE_BOX).edge_model
GREY = filters.create_gray_model(TEMPLATE, scenes.TEMPLATE_BOX)
METHODS = {
    "edges": (filters.locate_single_object_edges, filters.locate_multiple_objects_edges, EDGES),
    "NCC": (filters.locate_single_object_ncc, filters.locate_multiple_objects_ncc, GREY),
}


def accuracy():
    for title, names, scales, conditions in (
        ("noise", METHODS, (1, 1), {}),
        ("noise, scale 0.7 to 1.4", METHODS, (0.7, 1.4), {}),
        ("clutter, uneven light", ["edges"], (1, 1), {"clutter": 250, "uneven": True}),
        ("clutter, uneven light, 30% hidden", ["edges"], (1, 1), {"clutter": 250, "uneven": True, "hidden": 0.3}),
    ):
        random, errors, count = np.random.default_rng(0), {name: [] for name in names}, 50
        for _ in range(count):
            pose = scenes.random_pose(random, FRAME, scales)
            image = scenes.scene(random, FRAME, [pose], **conditions)
            for name in names:
                single, _, model = METHODS[name]
                if found := single(image, model, min_scale=scales[0], max_scale=scales[1]):
                    errors[name].append((*scenes.pose_errors(found.object, pose), -found.object.score))
        for name, rows in errors.items():
            pixels, degrees, score = np.max(rows, axis=0)
            print(f"{name:6}{title:35} found {len(rows)}/{count}, worst {pixels:.3f} px, {degrees:.3f}°, {-score:.2f}")


def absent():
    random, matches = np.random.default_rng(1), dict.fromkeys(METHODS, 0)
    for index in range(200):
        image = scenes.scene(random, FRAME, [], clutter=3 * index, uneven=index % 2, noise=2 + index % 9)
        for name, (single, _, model) in METHODS.items():
            matches[name] += single(image, model) is not None
    print(f"matches in 200 scenes without the part: {matches}")


def edges():
    random = np.random.default_rng(3)
    for noise, width in ((0, 5), (2, 5), (2, 15), (4, 31)):
        errors = np.abs([scenes.edge_error(random, noise, width) for _ in range(300)])
        print(
            f"edges, noise {noise}, {width} px wide: rms {np.sqrt(np.mean(errors**2)):.3f} px, worst {errors.max():.3f}"
        )


def milliseconds(function, *arguments):
    times = []
    for _ in range(8):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return statistics.median(times[1:]) * 1e3


def speed():
    random, patch = np.random.default_rng(2), TEMPLATE[50:250, 50:250]
    for title, size, poses, clutter in (
        ("1280 × 1024", FRAME, [scenes.random_pose(random, FRAME)], 0),
        ("1280 × 1024, clutter", FRAME, [scenes.random_pose(random, FRAME)], 250),
        ("5 MP, clutter", (2448, 2048), [scenes.random_pose(random, FRAME)], 250),
        ("5 MP, 50 parts", (2448, 2048), scenes.tray(random, 10, 5), 0),
    ):
        image = scenes.scene(random, size, poses, clutter, shapes=scenes.ON_A_PLATE if clutter else scenes.BRACKET)
        peer = milliseconds(cv2.matchTemplate, image, patch, cv2.TM_CCOEFF_NORMED)
        for name, (single, multiple, model) in METHODS.items():
            count = len(multiple(image, model).objects) if len(poses) > 1 else int(single(image, model) is not None)
            own = milliseconds(single if len(poses) == 1 else multiple, image, model)
            print(f"{name:6}{title:22} found {count} in {own:.1f} ms; matchTemplate {peer:.1f} ms ({peer / own:.1f}x)")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (accuracy, absent, edges, speed)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
