"""Scenes with parts at known poses. Shapes are drawn from their outlines, never resampled from the template."""

from itertools import pairwise

import cv2
import numpy as np

from glyphwire_filters import scan_single_edge
from glyphwire_filters.core import Box, CoordinateSystem, Point, Polyline

TEMPLATE_BOX = Box(50, 50, 200, 200)


def disc(x, y, radius):
    turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    return np.column_stack((x + radius * np.cos(turn), y + radius * np.sin(turn)))


# A bracket with no symmetry, as (outline, grey value), around its own (0, 0).
BRACKET = [
    ([(-88, -80), (50, -80), (88, -40), (88, 30), (30, 30), (30, 86), (-88, 86)], 190),
    (disc(-45, -38, 22), 60),
    (disc(45, -15, 13), 60),
    ([(-66, 22), (2, 22), (2, 40), (-46, 40), (-46, 68), (-66, 68)], 110),
    ([(-8, -62), (28, -62), (10, -28)], 120),
]
ON_A_PLATE = [(Box(-105, -105, 210, 210).to_rectangle().corners(), 70), *BRACKET]


def coverage(points, height, width):
    """The exact share of each pixel inside a polygon: each short piece of outline covers what lies to its right."""
    ends = np.vstack((points, points[:1]))
    path = np.vstack([np.linspace(a, b, int(np.abs(b - a).max() * 50) + 2) for a, b in pairwise(ends)])
    x, y = ((path[1:] + path[:-1]) / 2).T
    rises, steps = np.diff(path[:, 1]), np.zeros((height + 2, width + 2))
    rows, x = np.clip(np.floor(y) + 1, 0, height + 1).astype(int), x.clip(0, width)
    np.add.at(steps, (rows, x.astype(int)), rises * (1 - x % 1))
    np.add.at(steps, (rows, x.astype(int) + 1), rises * (x % 1))
    return np.abs(steps.cumsum(1))[1:-1, :width].clip(0, 1)


def paint(picture, shapes, pose):
    for outline, value in shapes:
        points = pose.to_picture(outline)
        left, top = np.maximum(np.floor(points.min(0)).astype(int) - 1, 0)
        right, bottom = np.maximum(np.ceil(points.max(0)).astype(int) + 1, 0)
        window = picture[top:bottom, left:right]
        window += (value - window) * coverage(points - (left, top), *window.shape)


def background(random, size, clutter):
    """`clutter` is the number of discs, bars and triangles in a million pixels."""
    picture = np.full(size[::-1], 70, np.uint8)
    for _ in range(round(clutter * picture.size / 1e6)):
        centre, value, kind = random.uniform(0, size), int(random.integers(20, 230)), random.integers(3)
        if kind == 0:
            outline = disc(*centre, random.uniform(5, 45))
        elif kind == 1:
            outline = cv2.boxPoints((centre, random.uniform((4, 20), (70, 200)), random.uniform(0, 180)))
        else:
            outline = centre + random.uniform(-70, 70, (3, 2))
        cv2.fillPoly(picture, [outline.astype(np.int32)], value, cv2.LINE_AA)
    return picture.astype(np.float32)


def expose(random, picture, noise=4, uneven=False, blur=0.8):
    if uneven:
        picture = picture * cv2.resize(random.uniform(0.35, 1.15, (3, 4)).astype(np.float32), picture.shape[::-1])
    picture = cv2.GaussianBlur(picture, (0, 0), blur) + noise * random.standard_normal(picture.shape, np.float32)
    return np.rint(picture).clip(0, 255).astype(np.uint8)


def template_picture(shapes=BRACKET):
    """The part with its (0, 0) at the centre of TEMPLATE_BOX."""
    random = np.random.default_rng(99)
    picture = background(random, (300, 300), 0)
    paint(picture, shapes, CoordinateSystem(Point(150, 150)))
    return expose(random, picture, noise=2)


def random_pose(random, size, scales=(1, 1)):
    scale = random.uniform(*scales)
    centre = random.uniform(130 * scale, np.subtract(size, 130 * scale))
    return CoordinateSystem(Point(*centre), random.uniform(-180, 180), scale)


def cover(random, pose, share):
    """A slab that comes from a random side and hides this share of the bracket's area."""
    turn = CoordinateSystem(angle=random.uniform(0, 360))
    grid = np.mgrid[-90:90:4, -90:90:4].reshape(2, -1).T.astype(float)
    body = [point for point in grid if cv2.pointPolygonTest(np.float32(BRACKET[0][0]), point, False) > 0]
    edge = np.quantile(turn.inverse().to_picture(body)[:, 0], 1 - share)
    return [(turn.to_picture([(edge, -130), (140, -130), (140, 130), (edge, 130)]), random.uniform(20, 140))], pose


def scene(random, size, poses, clutter=0, hidden=0.0, shapes=BRACKET, **exposure):
    picture = background(random, size, clutter)
    for pose in poses:
        paint(picture, shapes, pose)
        if hidden:
            paint(picture, *cover(random, pose, hidden))
    return expose(random, picture, **exposure)


def tray(random, columns, rows, pitch=245):
    """Poses on a loose grid."""
    centres = (np.mgrid[:columns, :rows].reshape(2, -1).T + 0.5) * pitch + random.uniform(-3, 3, (columns * rows, 2))
    return [CoordinateSystem(Point(*centre), random.uniform(-180, 180)) for centre in centres]


def pose_errors(match, pose):
    """In pixels and in degrees."""
    return np.hypot(*np.subtract(match.point, pose.origin)), abs((match.angle - pose.angle + 180) % 360 - 180)


def edge_error(random, noise, width):
    """How far a scan places a straight edge, at a random place and angle, from where it was drawn."""
    pose = CoordinateSystem(Point(*random.uniform(30, 34, 2)), random.choice([0, 90, random.uniform(0, 360)]))
    image = scene(random, (64, 64), [pose], shapes=[([(0, -50), (50, -50), (50, 50), (0, 50)], 210)], noise=noise)
    start = random.uniform(10, 14)
    return (
        scan_single_edge(image, Polyline.through([(-start, 0), (12, 0)]), pose, scan_width=width).edge.position - start
    )
