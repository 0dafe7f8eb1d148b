"""A region held as one bit a pixel, on which set operations and morphology work 64 pixels at a time.

A page of text or a noisy picture has so many runs that merging them is slower than OpenCV is on byte masks. Bits cost
the same whatever the region looks like, so a chain of such filters stays in bits, and runs are made once, when a
filter first asks for them.
"""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.geometry import Box
from glyphwire_filters.core.region import Region, Runs

Words: TypeAlias = npt.NDArray[np.uint64]
"""A C-contiguous table in which each number holds 64 pixels of a row, the leftmost in its lowest bit."""


class WordWindow(NamedTuple):
    """The part of the frame that a table of words covers. `left` and `right` count words, so all windows line up."""

    top: int
    bottom: int
    left: int
    right: int

    @staticmethod
    def around(box: Box) -> "WordWindow":
        return WordWindow(box.y, box.y + box.height, box.x // 64, _words_for(box.x + box.width))

    @staticmethod
    @lru_cache(maxsize=16)
    def whole(width: int, height: int) -> "WordWindow":
        return WordWindow(0, height, 0, _words_for(width))

    @staticmethod
    def of(region: Region) -> "WordWindow":
        """A window that holds all of a region."""
        return region.window if isinstance(region, PackedRegion) else WordWindow.around(region.box or Box(0, 0, 0, 0))

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def pixels_across(self, frame_width: int) -> int:
        return min(self.right * 64, frame_width) - self.left * 64

    def grown(self, by_x: int, by_y: int, width: int, height: int) -> "WordWindow":
        """With room for this many more pixels on each side, as far as the frame goes."""
        if self == WordWindow.whole(width, height):
            return self
        words = _words_for(by_x)
        return WordWindow(
            max(self.top - by_y, 0),
            min(self.bottom + by_y, height),
            max(self.left - words, 0),
            min(self.right + words, _words_for(width)),
        )

    def shared_with(self, other: "WordWindow") -> "WordWindow":
        if self == other:
            return self
        top, left = max(self.top, other.top), max(self.left, other.left)
        return WordWindow(top, max(min(self.bottom, other.bottom), top), left, max(min(self.right, other.right), left))

    def joined_with(self, other: "WordWindow") -> "WordWindow":
        if self == other:
            return self
        top, left = min(self.top, other.top), min(self.left, other.left)
        return WordWindow(top, max(self.bottom, other.bottom), left, max(self.right, other.right))

    def within(self, outer: "WordWindow") -> tuple[slice, slice]:
        """Where this window lies in the table of another."""
        rows = slice(self.top - outer.top, self.bottom - outer.top)
        return rows, slice(self.left - outer.left, self.right - outer.left)


class PackedRegion(Region):
    """The bits of one window of the frame. Bits past the frame's right edge are zero."""

    __slots__ = ("_runs", "window", "words")

    def __init__(self, words: Words, window: WordWindow, width: int, height: int) -> None:
        self.words = words
        self.window = window
        self.width = width
        self.height = height
        self._runs: Runs | None = None

    @staticmethod
    def cut_at_frame(words: Words, window: WordWindow, width: int, height: int) -> "PackedRegion":
        """From words whose bits past the frame's right edge may be set. Those are cleared in place."""
        if words.size and window.right * 64 > width:
            last = words[:, -1]
            last &= np.uint64((1 << width % 64) - 1)
        return PackedRegion(words, window, width, height)

    @staticmethod
    def from_patch(patch: npt.NDArray[Any], x: int, y: int, width: int, height: int) -> "PackedRegion":
        """The non-zero pixels of a boolean or 8-bit array with its top left at (x, y), which lies inside the frame."""
        window = WordWindow.around(Box(x, y, patch.shape[1], patch.shape[0]))
        if x % 8:
            patch = np.hstack((np.zeros((len(patch), x % 8), patch.dtype), patch))
        words, packed = np.zeros(window.shape, np.uint64), np.packbits(patch, axis=1, bitorder="little")
        words.view(np.uint8)[:, x % 64 // 8 :][:, : packed.shape[1]] = packed
        return PackedRegion(words, window, width, height)

    @staticmethod
    def from_mask(mask: npt.NDArray[Any]) -> "PackedRegion":
        return PackedRegion.from_patch(mask, 0, 0, mask.shape[1], mask.shape[0])

    @property
    def runs(self) -> Runs:  # type: ignore[override]  # Read-only, as every region's runs are meant to be.
        if self._runs is None:
            from glyphwire_filters.region import packed_loops

            self._runs = packed_loops.runs_of(self.words, self.window.left * 64, self.window.top)
        return self._runs

    @property
    def area(self) -> int:
        from glyphwire_filters.region import packed_loops

        return packed_loops.count_bits(self.words)

    @property
    def box(self) -> Box | None:
        from glyphwire_filters.region import packed_loops

        x, y, width, height = packed_loops.bounds(self.words, self.window.pixels_across(self.width))
        return Box(x + self.window.left * 64, y + self.window.top, width, height) if width else None

    def patch(self, box: Box) -> npt.NDArray[np.bool_]:
        pixels = np.unpackbits(words_in(self, WordWindow.around(box)).view(np.uint8), axis=1, bitorder="little")
        return np.ascontiguousarray(pixels[:, box.x % 64 : box.x % 64 + box.width]).view(bool)

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedRegion, (self.words, self.window, self.width, self.height)


def words_in(region: Region, window: WordWindow) -> Words:
    """Any region's bits inside a window. The table may be the region's own, so it must not be changed."""
    if not isinstance(region, PackedRegion):
        return words_of_runs(region.runs, window)
    if window == region.window:
        return region.words
    words, shared = np.zeros(window.shape, np.uint64), window.shared_with(region.window)
    words[shared.within(window)] = region.words[shared.within(region.window)]
    return words


def words_of_runs(runs: Runs, window: WordWindow) -> Words:
    """The bits that runs cover inside a window. They may be in any order and overlap."""
    from glyphwire_filters.region import packed_loops

    words = np.zeros(window.shape, np.uint64)
    packed_loops.paint_runs(words, runs, window.left * 64, window.top)
    return words


def _words_for(pixels: int) -> int:
    return (pixels + 63) // 64
