"""Upright boxes as the rows of a table: left, top, right, bottom."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from glyphwire_filters.core import Box, FilterError, Image

Edges: TypeAlias = npt.NDArray[Any]
LEFT, TOP, RIGHT, BOTTOM = range(4)

_MOST_PAIRS = 20_000_000


def edges_of(boxes: Iterable[Box]) -> Edges:
    table = np.array(list(boxes), np.int64).reshape(-1, 4)
    return np.hstack((table[:, :2], table[:, :2] + table[:, 2:]))


def box_of(edges: npt.ArrayLike) -> Box:
    left, top, right, bottom = map(round, np.asarray(edges).tolist())
    return Box(left, top, right - left, bottom - top)


def widths(edges: Edges) -> Edges:
    return edges[..., RIGHT] - edges[..., LEFT]


def heights(edges: Edges) -> Edges:
    return edges[..., BOTTOM] - edges[..., TOP]


def middle_x(edges: Edges) -> Edges:
    return (edges[..., LEFT] + edges[..., RIGHT]) / 2


def middle_y(edges: Edges) -> Edges:
    return (edges[..., TOP] + edges[..., BOTTOM]) / 2


def overlap_x(one: Edges, other: Edges) -> Edges:
    """The width that boxes share; if negative, the gap between them."""
    return np.minimum(one[..., RIGHT], other[..., RIGHT]) - np.maximum(one[..., LEFT], other[..., LEFT])


def overlap_y(one: Edges, other: Edges) -> Edges:
    return np.minimum(one[..., BOTTOM], other[..., BOTTOM]) - np.maximum(one[..., TOP], other[..., TOP])


def centred_in(edges: Edges, area: Edges) -> npt.NDArray[np.bool_]:
    x, y = middle_x(edges), middle_y(edges)
    return (area[..., LEFT] <= x) & (x < area[..., RIGHT]) & (area[..., TOP] <= y) & (y < area[..., BOTTOM])


def each_pair(one: Edges, other: Edges) -> tuple[Edges, Edges]:
    """Views in which each of the one kind meets each of the other, unless a table of those would be too large."""
    if len(one) * len(other) > _MOST_PAIRS:
        cause = f"it has too many strokes and marks to compare ({len(one):,} with {len(other):,})"
        raise FilterError(f"{cause}: crop it, smooth its noise, or check inPrintHeight", "image")
    return one[:, None], other[None]


def level_with(edges: Edges, areas: Edges, margin: float = 0) -> list[npt.NDArray[np.intp]]:
    """For each area, the positions of the boxes whose middles lie between its top and bottom, or within the margin."""
    order = np.argsort(ys := middle_y(edges))
    starts = np.searchsorted(ys, areas[:, TOP] - margin, "right", order)
    ends = np.searchsorted(ys, areas[:, BOTTOM] + margin, "left", order)
    return [order[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def around(edges: Edges) -> Edges:
    return np.concatenate((edges[:, :2].min(axis=0), edges[:, 2:].max(axis=0)))


def around_each(edges: Edges, groups: npt.NDArray[Any]) -> Edges:
    """The box around each group of boxes, in the order of the groups' numbers."""
    if not len(edges):
        return edges
    order = np.argsort(groups, kind="stable")
    starts = np.unique(groups[order], return_index=True)[1]
    return np.hstack((np.minimum.reduceat(edges[order, :2], starts), np.maximum.reduceat(edges[order, 2:], starts)))


def linked_groups(count: int, pairs: Iterable[Iterable[int]]) -> npt.NDArray[np.intp]:
    """A group number for each of `count` things, from 0, shared by things that a chain of pairs links."""
    leaders = list(range(count))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = at = leaders[leaders[at]]
        return at

    for one, other in pairs:
        leaders[leader(one)] = leader(other)
    return np.unique([leader(at) for at in range(count)], return_inverse=True)[1]


def runs_apart(starts: Edges, ends: Edges, gap: float) -> npt.NDArray[np.intp]:
    """A rising number for each interval, shared by intervals that no blank wider than `gap` parts."""
    order = np.argsort(starts, kind="stable")
    numbers = np.zeros(len(starts), np.intp)
    numbers[order[1:]] = np.cumsum(starts[order[1:]] - np.maximum.accumulate(ends[order])[:-1] > gap)
    return numbers


def members_of(groups: npt.NDArray[Any]) -> list[npt.NDArray[np.intp]]:
    """The positions that share each group number, in the numbers' order."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def blobs_in(mask: Image) -> tuple[Image, Edges, Edges]:
    """The picture of blob numbers, from 1, and each blob's box and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    stats = stats[1:].astype(np.int64)
    return labels, np.hstack((stats[:, :2], stats[:, :2] + stats[:, 2:4])), stats[:, cv2.CC_STAT_AREA]


def blob_boxes(mask: Image) -> Edges:
    """The box of each blob. Following outlines is several times quicker than numbering every pixel."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return edges_of(())
    points = np.concatenate(outlines).reshape(-1, 2).astype(np.int64)
    starts = np.cumsum([0, *map(len, outlines[:-1])])
    boxes = np.hstack((np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts) + 1))
    return boxes[family[0, :, 3] < 0]


def window(image: Image, edges: npt.ArrayLike) -> Image:
    left, top, right, bottom = (max(round(edge), 0) for edge in np.asarray(edges).tolist())
    return image[top:bottom, left:right]
