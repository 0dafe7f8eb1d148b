"""Test pictures at every depth."""

import cv2
import numpy as np
import pytest

WHITE = {"uint8": 255, "uint16": 65535, "float32": 1.0}
every_depth = pytest.mark.parametrize("depth", WHITE)
grey_and_colour = pytest.mark.parametrize("channels", [(), (3,)], ids=["grey", "colour"])


def at_depth(shades, depth):
    """Shades from 0 to 1 as a picture."""
    values = np.clip(shades, 0, 1) * WHITE[depth]
    return (values if depth == "float32" else values.round()).astype(depth)


def noise(depth, channels=(), size=(37, 53), seed=0):
    return at_depth(np.random.default_rng(seed).random((*size, *channels)), depth)


def print_on_paper(size=(120, 320)):
    """Shades of dark text on bright paper."""
    page = np.zeros(size, np.uint8)
    for top in range(35, size[0], 35):
        cv2.putText(page, "LOT 4827 EXP 2031", (10, top), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 255, 2, cv2.LINE_AA)
    return 0.85 - 0.65 * page / 255


def assert_close(result, expected, depth, levels=1):
    """Within a few levels of a whole-number depth, after clipping to it."""
    assert result.dtype == depth
    assert result.shape == np.shape(expected)
    if depth == "float32":
        np.testing.assert_allclose(result, expected, atol=2e-5 * levels)
    else:
        np.testing.assert_allclose(result, np.clip(expected, 0, WHITE[depth]), atol=levels + 1e-6, rtol=0)
