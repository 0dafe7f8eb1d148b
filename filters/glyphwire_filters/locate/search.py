"""The pyramid search: try every pose on a small copy of the picture, then follow the promising ones down."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from glyphwire_filters.core import FilterError, Image
from glyphwire_filters.locate.levels import Array, Level, Scorer
from glyphwire_filters.locate.pyramid import Pyramid

X, Y, ANGLE, SCALE, SCORE = range(5)
"""The columns of a table of poses. x and y are array indices, and angles are radians."""

SCAN_STEP = 1.5
"""The largest step, in pixels at the template's rim, between the angles or scales that a scan tries."""

_SCAN_ALLOWANCE = 0.65  # A true match keeps this share of its score in a scan's coarse steps,
_FIT_ALLOWANCE = 0.75  # and this share once it is fitted at a coarse level.
_MOST_CANDIDATES = 20_000
_MOST_TRIALS = 10**10  # Poses times places: some minutes.


@dataclass(frozen=True)
class Search:
    """`allowed` marks the pixels where the template's centre may lie. `count` is None for every match."""

    angles: tuple[float, float]
    scales: tuple[float, float]
    min_score: float
    count: int | None
    allowed: Array | None = None


def find_poses(image: Image, levels: Mapping[float, Level], search: Search) -> Array:
    """The poses that reach the score, best first. Several may lie on one part. `levels` go by their height."""
    lowest, highest = (max(round(math.log2(scale)), -int(max(levels))) for scale in search.scales)
    images, octaves = Pyramid(image), range(lowest, highest + 1)
    poses = np.concatenate([_search_octave(images, levels, search, octave, octaves) for octave in octaves])
    return _best_first(poses[poses[:, SCORE] >= search.min_score])


def _search_octave(
    images: Pyramid, levels: Mapping[float, Level], search: Search, octave: int, octaves: range
) -> Array:
    """A part 2**octave times the template's size is compared with the picture that many levels higher up."""
    from glyphwire_filters.locate.matching_loops import survivors

    top = max(levels) + octave
    if min(images[top].shape) < 2:
        return np.empty((0, 5))
    smallest = search.scales[0] if octave == octaves[0] else 2 ** (octave - 0.5)
    largest = search.scales[1] if octave == octaves[-1] else 2 ** (octave + 0.5)
    poses = scan(images[top], top, levels[max(levels)], max(levels), search, (smallest, largest))
    is_full_turn = search.angles[1] - search.angles[0] >= math.tau
    limits = np.column_stack(((-np.inf, np.inf) if is_full_turn else search.angles, search.scales))
    for above in sorted({*range(-octave, 0), *(index for index in levels if index >= -octave)}, reverse=True):
        height, index = above + octave, max(above, 0)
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


def scan(image: Image, height: float, level: Level, index: float, search: Search, scales: tuple[float, float]) -> Array:
    """The best poses on a grid, for a template's level `index` on a picture's level `height`."""
    from glyphwire_filters.locate.matching_loops import survivors

    shrink = 2.0 ** (index - height)
    rim = level.radius * scales[1] * shrink
    angles, sizes = _pose_grid(search.angles, scales, SCAN_STEP / rim)
    if len(angles) * image.size > _MOST_TRIALS:
        raise FilterError(
            "the search would take too long: narrow its region, angles or scales, or choose a template with coarser "
            "detail and leave its inMaxPyramidLevel on Auto"
        )
    margin = math.ceil(rim) + 1
    padded = cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    score_pose, stride = level.scorer(padded, margin, angles, sizes * shrink), padded.shape[1]
    allowed = np.zeros((len(image), stride), bool)
    allowed[:, : image.shape[1]] = True if search.allowed is None else _near(search.allowed, height)
    places = allowed.ravel()[: allowed.size - 2 * margin]
    place, grid_index, score = _candidates(score_pose, len(angles), places, stride, search)
    chosen = grid_index.astype(np.int64)
    poses = np.column_stack(
        (*np.array(np.divmod(place, stride))[::-1] * 2**height, angles[chosen], sizes[chosen], score)
    )
    radius = level.radius * 2**index
    return poses[survivors(poses, (SCAN_STEP + 0.1) * 2**height, radius, radius * scales[0] / 4, _SCAN_ALLOWANCE)]


def _candidates(score_pose: Scorer, pose_count: int, places: Array, stride: int, search: Search) -> Array:
    """Columns (place, pose, score), best first."""
    from glyphwire_filters.locate.matching_loops import peaks

    scores, found = np.empty(len(places), np.float32), np.empty(len(places), np.int64)
    most = _MOST_CANDIDATES if search.count is None else min(300 + 100 * search.count, _MOST_CANDIDATES)
    threshold, pool, fresh = _SCAN_ALLOWANCE * search.min_score, [], 0
    for pose in range(pose_count):
        score_pose(pose, scores)
        at = found[: peaks(scores, stride, places, threshold, found)]
        pool.append(np.array((at, np.full(len(at), pose), scores[at])))
        fresh += len(at)
        if fresh > 2 * most or pose == pose_count - 1:
            ranked = np.hstack(pool)
            ranked = ranked[:, np.argsort(-ranked[2], kind="stable")]
            # Each place keeps its best pose. Else the many poses of some round parts would crowd out the other parts.
            bests = np.sort(np.unique(ranked[0], return_index=True)[1])[:most]
            pool, fresh = [ranked[:, np.union1d(bests, np.arange(min(most, ranked.shape[1])))]], 0
            threshold = ranked[2, bests[-1]] if len(bests) == most else threshold
    if search.count is None and threshold >= search.min_score:
        raise FilterError(f"over {most:,} places look like the template: search a smaller region", "search_region")
    return pool[0]


def _pose_grid(angles: tuple[float, float], scales: tuple[float, float], step: float) -> tuple[Array, Array]:
    def middles(low: float, high: float) -> Array:
        count = max(math.ceil((high - low) / step), 1)
        return low + (np.arange(count) + 0.5) * (high - low) / count

    turns, sizes = np.meshgrid(middles(angles[0], min(angles[1], angles[0] + math.tau)), middles(*np.log(scales)))
    return turns.ravel(), np.exp(sizes.ravel())


def _near(allowed: Array, height: float) -> Array:
    """The pixels of a pyramid's level that are near any allowed pixel."""
    marks = allowed * np.uint8(255)
    for _ in range(int(height)):
        marks = cv2.dilate(marks, None)[::2, ::2]
    return Pyramid(cv2.dilate(marks, None))[height % 1] > 0 if height % 1 else marks


def _is_allowed(poses: Array, allowed: Array | None, shape: tuple[int, ...]) -> Array:
    columns, rows = np.rint(poses[:, :2]).astype(np.int64).T
    inside = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    return inside if allowed is None else inside & allowed[rows * inside, columns * inside]


def _best_first(poses: Array) -> Array:
    return poses[np.argsort(-poses[:, SCORE], kind="stable")]
