"""The inner loops of template matching. Coordinates are array indices: a pixel's centre is a whole number.

A pose is a row (x, y, angle in radians, scale, score). `limits` has the lowest and highest (angle, scale).
"""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled

Array = npt.NDArray[Any]

_CHUNK = 2048  # Sums for this many places stay in the processor's nearest cache.
_REACH = 2  # An edge is looked for this many pixels to each side of where it is expected.


@compiled
def sum_responses(responses: Array, offsets: Array, scores: Array) -> None:
    """scores[place] = the mean of responses[place + offsets] / 63. The number of offsets is a multiple of four."""
    sums = np.empty(_CHUNK, np.uint16)
    factor = np.float32(1 / (63 * len(offsets)))
    for start in range(0, len(scores), _CHUNK):
        part = scores[start : start + _CHUNK]
        sums[:] = 0
        for point in range(0, len(offsets), 4):
            a, b = responses[start + offsets[point] :], responses[start + offsets[point + 1] :]
            c, d = responses[start + offsets[point + 2] :], responses[start + offsets[point + 3] :]
            for place in range(len(part)):
                sums[place] += np.uint8(a[place] + b[place] + c[place] + d[place])
        for place in range(len(part)):
            part[place] = np.float32(sums[place]) * factor


@compiled
def correlate(pixels: Array, offsets: Array, weights: Array, scores: Array) -> None:
    """scores[place] = the correlation of pixels[place + offsets] with weights of mean 0 and length 1."""
    sums, squares = np.empty(_CHUNK, np.float32), np.empty(_CHUNK, np.float32)
    count = np.float32(len(offsets))
    for start in range(0, len(scores), _CHUNK):
        part = scores[start : start + _CHUNK]
        part[:], sums[:], squares[:] = 0, 0, 0
        for point in range(0, len(offsets), 4):
            row_a, row_b = pixels[start + offsets[point] :], pixels[start + offsets[point + 1] :]
            row_c, row_d = pixels[start + offsets[point + 2] :], pixels[start + offsets[point + 3] :]
            weight_a, weight_b = weights[point], weights[point + 1]
            weight_c, weight_d = weights[point + 2], weights[point + 3]
            for place in range(len(part)):
                a, b, c, d = row_a[place], row_b[place], row_c[place], row_d[place]
                part[place] += (a * weight_a + b * weight_b) + (c * weight_c + d * weight_d)
                sums[place] += (a + b) + (c + d)
                squares[place] += (a * a + b * b) + (c * c + d * d)
        for place in range(len(part)):
            part[place] /= np.sqrt(max(squares[place] - sums[place] * sums[place] * (np.float32(1) / count), count))


@compiled
def peaks(scores: Array, stride: int, allowed: Array, threshold: float, found: Array) -> int:
    """Write the allowed places that reach the threshold and top their allowed neighbours; give their number."""
    count = 0
    for place in range(len(scores)):
        if scores[place] >= threshold and allowed[place]:
            is_peak = True
            for step in (1, stride - 1, stride, stride + 1):
                before, after = place - step, place + step
                if (before >= 0 and allowed[before] and scores[before] >= scores[place]) or (
                    after < len(scores) and allowed[after] and scores[after] > scores[place]
                ):
                    is_peak = False
                    break
            if is_peak:
                found[count] = place
                count += 1
    return count


@compiled
def survivors(poses: Array, twin_distance: float, radius: float, rival_distance: float, share: float) -> Array:
    """Of poses sorted best first, those with no better twin, and no rival nearby that beats them by a wide margin."""
    kept, count = np.empty(len(poses), np.int64), 0
    for index in range(len(poses)):
        survives = True
        for other in kept[:count]:
            apart = max(abs(poses[index, 0] - poses[other, 0]), abs(poses[index, 1] - poses[other, 1]))
            if apart <= twin_distance:
                turn = abs((poses[index, 2] - poses[other, 2] + math.pi) % math.tau - math.pi)
                survives = max(turn * poses[other, 3], abs(poses[index, 3] - poses[other, 3])) * radius > twin_distance
            if not survives or (apart <= rival_distance and poses[index, 4] < share * poses[other, 4]):
                survives = False
                break
        if survives:
            kept[count] = index
            count += 1
    return kept[:count]


@compiled
def _sample(image: Array, x: float, y: float) -> float:
    """Bilinear; past the border, the border's value."""
    x, y = min(max(x, 0.0), image.shape[1] - 1.001), min(max(y, 0.0), image.shape[0] - 1.001)
    column, row, one = np.uint32(x), np.uint32(y), np.uint32(1)
    right, down = x - column, y - row
    upper = image[row, column] * (1 - right) + image[row, column + one] * right
    lower = image[row + one, column] * (1 - right) + image[row + one, column + one] * right
    return upper + (lower - upper) * down


@compiled
def _nearest_edge(
    image: Array, x: float, y: float, nx: float, ny: float, faintest: float, either_way: bool, slopes: Array
) -> tuple[float, float]:
    """How far along the normal the nearest edge lies, and from 0 to 1 how well its direction agrees."""
    behind = _sample(image, x - (_REACH + 2) * nx, y - (_REACH + 2) * ny)
    here = _sample(image, x - (_REACH + 1) * nx, y - (_REACH + 1) * ny)
    for index in range(2 * _REACH + 3):
        ahead = _sample(image, x + (index - _REACH) * nx, y + (index - _REACH) * ny)
        slopes[index] = abs(ahead - behind) if either_way else ahead - behind
        behind, here = here, ahead
    best, strength = 0, 0.0
    for index in range(1, 2 * _REACH + 2):
        slope = slopes[index]
        if slope >= 2 * faintest and slope >= slopes[index - 1] and slope > slopes[index + 1]:
            nearness = slope / (1 + abs(index - _REACH - 1))
            if nearness > strength:
                best, strength = index, nearness
    if not best:
        return 0.0, 0.0
    before, slope, after = slopes[best - 1], slopes[best], slopes[best + 1]
    offset = best - _REACH - 1 + 0.5 * (before - after) / (before - 2 * slope + after)
    x, y = x + offset * nx, y + offset * ny
    sideways = _sample(image, x - ny, y + nx) - _sample(image, x + ny, y - nx)
    return offset, min(max((0.9 - abs(sideways) / slope) / 0.4, 0.0), 1.0)


@compiled
def edge_offsets(image: Array, edges: Array, either_way: bool) -> Array:
    """`_nearest_edge` for rows (x, y, normal x, normal y)."""
    found, slopes = np.empty((len(edges), 2)), np.empty(2 * _REACH + 3)
    for index in range(len(edges)):
        x, y, nx, ny = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        found[index, 0], found[index, 1] = _nearest_edge(image, x, y, nx, ny, 0.1, either_way, slopes)
    return found


@compiled
def _move(pose: Array, system: Array, radius: float, limits: Array) -> float:
    """Solve the 4 × 5 normal equations for a step in the template's own frame, take it, and give its length."""
    damping = 1e-4 * (system[0, 0] + system[1, 1]) + 1e-9  # A circle says nothing about its angle.
    for row in range(4):
        is_fixed = row >= 2 and limits[0, row - 2] == limits[1, row - 2]
        system[row, row] += 1e18 if is_fixed else damping
    for row in range(4):
        for other in range(4):
            factor = 0.0 if other == row else system[other, row] / system[row, row]
            for column in range(5):
                system[other, column] -= factor * system[row, column]
    x, y = system[0, 4] / system[0, 0], system[1, 4] / system[1, 1]
    turn, growth = system[2, 4] / system[2, 2], system[3, 4] / system[3, 3]
    length = max(abs(x), abs(y), abs(turn), abs(growth))
    share = min(1.0, 2 / (length + 1e-9))
    cos, sin = share * pose[3] * math.cos(pose[2]), share * pose[3] * math.sin(pose[2])
    pose[0] += cos * x - sin * y
    pose[1] += sin * x + cos * y
    pose[2] = min(max(pose[2] + share * turn / radius, limits[0, 0]), limits[1, 0])
    pose[3] = min(max(pose[3] * (1 + share * growth / radius), limits[0, 1]), limits[1, 1])
    return length


@compiled
def fit_edges(
    image: Array,
    edges: Array,
    motions: Array,
    radius: float,
    poses: Array,
    limits: Array,
    precision: float,
    faintest: float,
    either_way: bool,
) -> None:
    """Pull each pose onto the picture's edges. Its score becomes the share of the template's edges that are there."""
    system, slopes = np.empty((4, 5)), np.empty(2 * _REACH + 3)
    for pose in poses:
        tolerance = _REACH + 1.0
        for attempt in range(10):
            system[:] = 0
            cos, sin, scale, found = math.cos(pose[2]), math.sin(pose[2]), pose[3], 0.0
            for index in range(len(edges)):
                u, v, nu, nv = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
                x, y = pose[0] + scale * (cos * u - sin * v), pose[1] + scale * (sin * u + cos * v)
                nx, ny = cos * nu - sin * nv, sin * nu + cos * nv
                offset, agreement = _nearest_edge(image, x, y, nx, ny, faintest, either_way, slopes)
                found += agreement * min(max(1.75 - abs(offset), 0.0), 1.0)
                weight = agreement * max(1 - (offset / tolerance) ** 2, 0.0) ** 2
                for row in range(4):
                    weighted = weight * motions[index, row]
                    system[row, 4] += weighted * offset / scale
                    for column in range(4):
                        system[row, column] += weighted * motions[index, column]
            pose[4] = found / len(edges)
            length = _move(pose, system, radius, limits)
            if length < precision or (attempt >= 2 and pose[4] < 0.3):
                break
            tolerance = min(tolerance, 0.7 + 2 * length)  # Ever tighter, so that clutter lets go.


@compiled
def fit_grey(
    image: Array, samples: Array, motions: Array, radius: float, poses: Array, limits: Array, precision: float
) -> None:
    """Move each pose to where the picture correlates best with rows (x, y, weight), and score it."""
    system, stiffness, seen = np.empty((4, 5)), np.zeros((4, 5)), np.empty(len(samples))
    for index in range(len(samples)):
        for row in range(4):
            for column in range(4):
                stiffness[row, column] += motions[index, row] * motions[index, column]
    for pose in poses:
        for _ in range(12):
            cos, sin = pose[3] * math.cos(pose[2]), pose[3] * math.sin(pose[2])
            total, squares, product = 0.0, 0.0, 0.0
            for index in range(len(samples)):
                u, v = samples[index, 0], samples[index, 1]
                seen[index] = value = _sample(image, pose[0] + cos * u - sin * v, pose[1] + sin * u + cos * v)
                total, squares, product = total + value, squares + value * value, product + value * samples[index, 2]
            spread = math.sqrt(max(squares - total * total / len(samples), len(samples)))
            pose[4] = product / spread
            for row in range(4):
                pull = 0.0
                for index in range(len(samples)):
                    pull -= motions[index, row] * seen[index]
                for column in range(4):
                    system[row, column] = stiffness[row, column]
                system[row, 4] = pull / spread
            if _move(pose, system, radius, limits) < precision:
                break
