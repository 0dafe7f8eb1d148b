"""The pieces of a line of print, which can be left out, joined and cut until there is one for each character."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from glyphwire_filters.core.region import Region
from glyphwire_filters.ocr.samples import CharacterSample, make_character_samples, printed_characters
from glyphwire_filters.ocr.splitting import split_region_into_exactly_n_characters
from glyphwire_filters.region.sets import region_union, region_union_of_array

_MOST_FITTED = 1000


def _in_reading_order(regions: Sequence[Region]) -> tuple[Region, ...]:
    inked = [region for region in regions if len(region.runs)]
    return tuple(sample.region for sample in make_character_samples(inked, "?" * len(inked))) if inked else ()


@dataclass(frozen=True)
class Line:
    """`pieces` count the kept ones first, in reading order, and then those that are left out."""

    kept: tuple[Region, ...] = ()
    left_out: tuple[Region, ...] = ()

    @staticmethod
    def of(regions: Sequence[Region]) -> "Line":
        return Line(_in_reading_order(regions))

    @property
    def pieces(self) -> tuple[Region, ...]:
        return self.kept + self.left_out

    def toggled(self, index: int) -> "Line":
        piece = self.pieces[index]
        others = tuple(other for other in self.left_out if other is not piece)
        if index >= len(self.kept):
            return Line(_in_reading_order([*self.kept, piece]), others)
        return Line(self.kept[:index] + self.kept[index + 1 :], (*others, piece))

    def joined_with_next(self, index: int) -> "Line":
        if index + 1 >= len(self.kept):
            return self
        return self._replacing(index, 2, [region_union(*self.kept[index : index + 2])])

    def cut(self, index: int, x: int) -> "Line":
        if index >= len(self.kept):
            return self
        piece, halves = self.kept[index], []
        for low, high in ((0, x), (x, piece.width)):
            runs = np.column_stack((piece.runs[:, 0], piece.runs[:, 1:].clip(low, high))).astype(np.int32)
            halves.append(Region(runs[runs[:, 1] < runs[:, 2]], piece.width, piece.height))
        return self._replacing(index, 1, halves)

    def fitted(self, count: int) -> "Line":
        """With the closest pieces joined and the widest cut, if that gives so many likely characters."""
        is_within_reach = 0 < count <= _MOST_FITTED and self.kept
        split = is_within_reach and split_region_into_exactly_n_characters(region_union_of_array(self.kept), count)
        return self._replacing(0, len(self.kept), split[0]) if split else self

    def _replacing(self, index: int, count: int, pieces: Sequence[Region]) -> "Line":
        return replace(self, kept=_in_reading_order([*self.kept[:index], *pieces, *self.kept[index + count :]]))

    def fits(self, text: str) -> bool:
        return len(printed_characters(text)) == len(self.kept) > 0

    def samples(self, text: str) -> Sequence[CharacterSample]:
        return make_character_samples(self.kept, text)
