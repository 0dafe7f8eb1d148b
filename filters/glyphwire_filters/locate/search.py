"""The pyramid search: try every pose on a small copy of the picture, then follow the promising ones down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from glyphwire_filters.core import Image
from glyphwire_filters.locate.levels import Array, Level

X, Y, ANGLE, SCALE, SCORE = range(5)
"""The columns of a table of poses. x and y are array indices, and angles are radians."""

SCAN_STEP = 1.5
"""The largest step, in pixels at the template's rim, between the angles or scales that a scan tries."""

_SCAN_ALLOWANCE = 0.65  # A true match keeps this share of its score in a scan's coarse steps,
_FIT_ALLOWANCE = 0.75  # and this share once it is fitted at a coarse level.
_MOST_CANDIDATES = 20_000


@dataclass(frozen=True)
class Search:
    """`allowed` marks the pixels where the template's centre may lie. `count` is None for every match."""

    angles: tuple[float, float]
    scales: tuple[float, float]
    min_score: float
    count: int | None
    allowed: Array | None = None


def pyramid(image: Image, height: int) -> list[Image]:
    """Index i of each level lies at index 2i of the level below."""
    levels = [np.ascontiguousarray(image)]
    while len(levels) < height:
        levels.append(cv2.pyrDown(levels[-1]))
    return levels


def find_poses(image: Image, levels: Sequence[Level], search: Search) -> Array:
    """The poses that reach the score, best first. Several may lie on one part."""
    lowest, highest = (round(math.log2(scale)) for scale in search.scales)
    octaves = range(max(lowest, 1 - len(levels)), max(highest, 1 - len(levels)) + 1)
    images = pyramid(image, len(levels) + octaves[-1])
    poses = np.concatenate([_search_octave(images, levels, search, octave, octaves) for octave in octaves])
    return _best_first(poses[poses[:, SCORE] >= search.min_score])


def _search_octave(images: list[Image], levels: Sequence[Level], search: Search, octave: int, octaves: range) -> Array:
    """A part 2**octave times the template's size is compared with the picture that many levels higher up."""
    from glyphwire_filters.locate.matching_loops import survivors

    top = len(levels) - 1 + octave
    if min(images[top].shape) < 2:
        return np.empty((0, 5))
    smallest = search.scales[0] if octave == octaves[0] else 2 ** (octave - 0.5)
    largest = search.scales[1] if octave == octaves[-1] else 2 ** (octave + 0.5)
    poses = scan(images[top], top, levels[-1], len(levels) - 1, search, (smallest, largest))
    is_full_turn = search.angles[1] - search.angles[0] >= math.tau
    limits = np.column_stack(((-np.inf, np.inf) if is_full_turn else search.angles, search.scales))
    for height in range(top, -1, -1):
        index = max(height - octave, 0)
        level, units = levels[index], np.array([2.0**height, 2.0**height, 1, 2.0 ** (height - index), 1])
        poses /= units
        level.fit(images[height], poses, limits / units[ANGLE : SCALE + 1], is_last=height == 0)
        poses = _best_first(poses[poses[:, SCORE] >= _FIT_ALLOWANCE * search.min_score] * units)
        poses = poses[_is_allowed(poses, search.allowed, images[0].shape)] if height == 0 else poses
        radius = level.radius * 2**index
        # Only one match is wanted of one place, or of the whole picture. The scan's level is too coarse to say which.
        is_single = search.count == 1 and search.allowed is None and height < top
        rival_distance = math.inf if is_single else radius * smallest / 8
        poses = poses[survivors(poses, 2.0**height, radius, rival_distance, _FIT_ALLOWANCE)]
    return poses


def scan(image: Image, height: int, level: Level, index: int, search: Search, scales: tuple[float, float]) -> Array:
    """The best poses on a grid, for a template's level `index` on a picture's level `height`."""
    from glyphwire_filters.locate.matching_loops import peaks, survivors

    shrink = 2.0 ** (index - height)
    rim = level.radius * scales[1] * shrink
    angles, sizes = _pose_grid(search.angles, scales, SCAN_STEP / rim)
    margin = math.ceil(rim) + 1
    padded = cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    score_pose, stride = level.scorer(padded, margin, angles, sizes * shrink), padded.shape[1]
    allowed = np.zeros((len(image), stride), bool)
    allowed[:, : image.shape[1]] = True if search.allowed is None else _shrunk(search.allowed, height)
    places = allowed.ravel()[: allowed.size - 2 * margin]
    scores, found = np.empty(len(places), np.float32), np.empty(len(places), np.int64)
    most = _MOST_CANDIDATES if search.count is None else min(300 + 100 * search.count, _MOST_CANDIDATES)
    threshold, pool, pooled = _SCAN_ALLOWANCE * search.min_score, [], 0
    for pose in range(len(angles)):
        score_pose(pose, scores)
        at = found[: peaks(scores, stride, places, threshold, found)]
        pool.append(np.array((at, np.full(len(at), pose), scores[at])))
        pooled += len(at)
        if pooled > 2 * most:
            pool, pooled = [_top_columns(np.hstack(pool), most)], most
            threshold = pool[0][2, -1]
    place, grid_index, score = _top_columns(np.hstack(pool), most)
    chosen = grid_index.astype(np.int64)
    poses = np.column_stack(
        (*np.array(np.divmod(place, stride))[::-1] * 2**height, angles[chosen], sizes[chosen], score)
    )
    radius = level.radius * 2**index
    return poses[survivors(poses, (SCAN_STEP + 0.1) * 2**height, radius, radius * scales[0] / 4, _SCAN_ALLOWANCE)]


def _pose_grid(angles: tuple[float, float], scales: tuple[float, float], step: float) -> tuple[Array, Array]:
    def middles(low: float, high: float) -> Array:
        count = max(math.ceil((high - low) / step), 1)
        return low + (np.arange(count) + 0.5) * (high - low) / count

    turns, sizes = np.meshgrid(middles(angles[0], min(angles[1], angles[0] + math.tau)), middles(*np.log(scales)))
    return turns.ravel(), np.exp(sizes.ravel())


def _shrunk(allowed: Array, height: int) -> Array:
    """The pixels of a pyramid's level that are near any allowed pixel."""
    marks = allowed.view(np.uint8)
    for _ in range(height):
        marks = cv2.dilate(marks, None)[::2, ::2]
    return marks


def _is_allowed(poses: Array, allowed: Array | None, shape: tuple[int, ...]) -> Array:
    columns, rows = np.rint(poses[:, :2]).astype(np.int64).T
    inside = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    return inside if allowed is None else inside & allowed[rows * inside, columns * inside]


def _top_columns(pool: Array, count: int) -> Array:
    return pool[:, np.argsort(-pool[2], kind="stable")[:count]]


def _best_first(poses: Array) -> Array:
    return poses[np.argsort(-poses[:, SCORE], kind="stable")]
