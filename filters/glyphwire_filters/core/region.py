"""Sets of pixels, held as horizontal runs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias, overload

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import Box

Runs: TypeAlias = npt.NDArray[np.int32]
"""A C-contiguous table with a row (y, first x, x past the last) for each run."""


class Region:
    """Pixels of a frame of `width` × `height`. `numpy.asarray(region)` is its boolean mask.

    The runs lie inside the frame, are sorted by y and then x, never touch each other, and are never changed.
    """

    __slots__ = ("height", "runs", "width")

    def __init__(self, runs: Runs, width: int, height: int) -> None:
        self.runs = runs
        self.width = width
        self.height = height

    @staticmethod
    def empty(width: int, height: int) -> "Region":
        return Region(np.empty((0, 3), np.int32), width, height)

    @staticmethod
    def from_mask(mask: npt.NDArray[Any]) -> "Region":
        """The non-zero pixels of a 2-D array."""
        return Region.from_patch(mask, 0, 0, mask.shape[1], mask.shape[0])

    @staticmethod
    def from_patch(patch: npt.NDArray[Any], x: int, y: int, width: int, height: int) -> "Region":
        """The non-zero pixels of a small array whose top left lies at (x, y), and which lies inside the frame."""
        bordered = np.zeros((patch.shape[0], patch.shape[1] + 1), bool)
        bordered[:, :-1] = patch
        rows, columns = np.divmod(np.flatnonzero(np.diff(bordered.ravel(), prepend=False)), bordered.shape[1])
        runs = np.column_stack((rows[::2] + y, columns[::2] + x, columns[1::2] + x))
        return Region(runs.astype(np.int32), width, height)

    @property
    def area(self) -> int:
        return int((self.runs[:, 2] - self.runs[:, 1]).sum())

    @property
    def box(self) -> Box | None:
        """The bounding box; None for an empty region."""
        if not len(self.runs):
            return None
        left, top = int(self.runs[:, 1].min()), int(self.runs[0, 0])
        return Box(left, top, int(self.runs[:, 2].max()) - left, int(self.runs[-1, 0]) + 1 - top)

    def patch(self, box: Box) -> npt.NDArray[np.bool_]:
        """The boolean mask inside a box, which may reach past the frame."""
        first, past = np.searchsorted(self.runs[:, 0], (box.y, box.y + box.height))
        runs = self.runs[first:past].astype(np.int64)
        edges = np.clip(runs[:, 1:] - box.x, 0, box.width) + (runs[:, :1] - box.y) * box.width
        lengths = np.diff(edges.ravel(), prepend=0, append=box.width * box.height)
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(box.height, box.width)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.asarray(self.patch(Box(0, 0, self.width, self.height)), dtype)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Region)
            and (self.width, self.height) == (other.width, other.height)
            and np.array_equal(self.runs, other.runs)
        )

    def __repr__(self) -> str:
        return f"Region(area={self.area}, box={self.box}, frame={self.width}×{self.height})"


class RegionArray(Sequence[Region]):
    """Many regions of one frame in one run table: region i has `runs[offsets[i]:offsets[i + 1]]`."""

    __slots__ = ("height", "offsets", "runs", "width")

    def __init__(self, runs: Runs, offsets: npt.NDArray[np.int64], width: int, height: int) -> None:
        self.runs = runs
        self.offsets = offsets
        self.width = width
        self.height = height

    @staticmethod
    def of(regions: Sequence[Region]) -> "RegionArray":
        """Any sequence of regions as one table, in a frame that holds them all."""
        if isinstance(regions, RegionArray):
            return regions
        tables = [region.runs for region in regions] or [np.empty((0, 3), np.int32)]
        runs = tables[0] if len(tables) == 1 else np.concatenate(tables)  # A lone region may have millions.
        offsets = np.cumsum([0, *(len(region.runs) for region in regions)], dtype=np.int64)
        width = max((region.width for region in regions), default=0)
        return RegionArray(runs, offsets, width, max((region.height for region in regions), default=0))

    def take(self, indices: npt.ArrayLike) -> "RegionArray":
        """The regions at these positions, in this order."""
        chosen = np.asarray(indices, np.int64)
        starts = self.offsets[:-1][chosen]
        counts = self.offsets[1:][chosen] - starts
        offsets = np.concatenate(([0], np.cumsum(counts)))
        rows = np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])
        return RegionArray(self.runs.take(rows, axis=0), offsets, self.width, self.height)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Region: ...
    @overload
    def __getitem__(self, index: slice) -> "RegionArray": ...
    def __getitem__(self, index: int | slice) -> "Region | RegionArray":
        if isinstance(index, slice):
            return self.take(np.arange(len(self))[index])
        index = range(len(self))[index]
        return Region(self.runs[self.offsets[index] : self.offsets[index + 1]], self.width, self.height)

    def __iter__(self) -> Iterator[Region]:
        for first, past in pairwise(self.offsets.tolist()):
            yield Region(self.runs[first:past], self.width, self.height)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"RegionArray({len(self)} regions, frame={self.width}×{self.height})"


def checked_regions(runs: npt.NDArray[Any], offsets: npt.NDArray[Any], width: int, height: int) -> RegionArray:
    """Compiled loops trust a region's runs, so a file must prove them sound. Raises ValueError."""
    y, first, past = runs.astype(np.int64).T
    in_frame = ((y >= 0) & (y < height) & (first >= 0) & (first < past) & (past <= width)).all()
    disordered = np.flatnonzero((y * (width + 1) + first)[1:] <= (y * (width + 1) + past)[:-1]) + 1
    covers_runs = offsets.ndim == 1 and offsets[0] == 0 and offsets[-1] == len(runs) and (np.diff(offsets) >= 0).all()
    if not (in_frame and covers_runs and np.isin(disordered, offsets).all() and runs.dtype == np.int32):
        raise ValueError("a region's runs are not sound")
    return RegionArray(np.ascontiguousarray(runs), offsets.astype(np.int64), width, height)
