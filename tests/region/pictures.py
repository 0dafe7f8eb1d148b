"""Masks and pictures that the region tests share."""

import cv2
import numpy as np

from glyphwire_filters.core.region import Region
from glyphwire_filters.region.packed import PackedRegion

DEPTHS = {np.uint8: 1, np.uint16: 257, np.float32: 1 / 256}
"""What one 8-bit level is at each depth."""

# Widths on each side of a 64-pixel word, and frames one pixel thick.
SHAPES = [(1, 1), (1, 70), (40, 1), (23, 63), (31, 64), (17, 65), (40, 128), (45, 200)]


def random_masks(seed=0):
    """Empty, full, noisy and blobby masks, and some that fill only a part of the frame."""
    random = np.random.default_rng(seed)
    for shape in SHAPES:
        yield from (np.zeros(shape, bool), np.ones(shape, bool))
        yield from (random.random(shape) < share for share in (0.02, 0.5, 0.95))
        blobs = cv2.GaussianBlur(random.normal(size=shape), (0, 0), 2) > 0.02
        yield blobs
        window = np.zeros(shape, bool)
        left, top = random.integers(shape[1]), random.integers(shape[0])
        window[top : top + 15, left : left + 50] = True
        yield blobs & window


def both_kinds(mask):
    """The mask as runs, and as the bits of its bounding box."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return Region.from_mask(mask), PackedRegion.from_patch(mask[y : y + height, x : x + width], x, y, *mask.shape[::-1])


def assert_same(region, mask):
    """Each way of reading the region agrees with the mask."""
    expected = Region.from_mask(np.asarray(mask, bool))
    np.testing.assert_array_equal(np.asarray(region), np.asarray(mask, bool))
    assert (region.area, region.box) == (expected.area, expected.box)
    assert region == expected


def at_depth(image, depth):
    return (image.astype(np.float64) * DEPTHS[depth]).astype(depth)


def drawn(*rows):
    return Region.from_mask(np.array([[pixel == "#" for pixel in row] for row in rows]))
